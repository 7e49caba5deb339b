"""Answers with no model. `benchmarks/memory_truth` measures how often they are right."""

import re
from datetime import timedelta

import pytest

from companion.memory.models import Change
from companion.memory.rules.reader.judging import trained
from companion.memory.rules.reader.network import shapes
from companion.memory.rules.reader.quoting import quoted
from companion.memory.rules.reader.texts import MOST_TOKENS, Text, nearest_part
from companion.memory.rules.reader.tracking import Statement, Value
from companion.memory.services import answer_to
from scripts.reader.talks import talks_in


def last_answer(api, messages):
    return re.sub(r"\d\d:\d\d", "", [api.say(text)["text"] for text in messages.split("|")][-1])


def test_the_weights_fit_the_network():
    vocabulary, networks = trained()
    for weights in networks:
        assert {name: each.shape for name, each in weights.items()} == shapes(len(vocabulary))


def test_a_training_line_is_read_with_its_marks_and_times(tmp_path):
    file = tmp_path / "talks.txt"
    file.write_text("# A comment.\nI ride [a the 46 bus] | +2h | and [a+ a tram] || a how? || - why?\n")
    (talk,) = talks_in(file)
    assert [(text.typed, at, *marks["a"]) for text, at, marks in talk.messages] == [
        ("I ride the 46 bus", 20, range(2, 5), False),
        ("and a tram", 7240, range(1, 3), True),
    ]
    assert [(label, text.typed) for label, text in talk.questions] == [("a", "how?"), ("-", "why?")]


def test_of_a_long_message_the_part_nearest_the_question_is_read():
    told = "it rained again, " * 40 + "my locker is 17, " + "the bus was late, " * 40
    part = nearest_part(told, Text("what is my locker?"))
    assert "my locker is 17" in part.typed
    assert len(part.keys) <= MOST_TOKENS


@pytest.mark.parametrize("question", ["?", "???", "🐱?", "\u200d?"])
def test_a_question_of_no_sense_has_no_answer(store, question):
    store.add_all("my locker is 17", "…", "🐱")
    assert answer_to(user=store.user, question=question, counts=lambda _: True).current == ()


def test_a_change_is_found_far_back_in_a_long_history(store):
    others = ["the bus was late", "I made soup", "it rained all day", "so tired", "watched a film"] * 40
    told = ["I bank with Ally", *others, "closed my Ally account, I'm with Monzo now", *others]
    for hours, text in enumerate(told):
        store.add(text, store.now + timedelta(hours=hours))
    answered = answer_to(user=store.user, question="who do I bank with?", counts=lambda _: True)
    assert [[each.words for each in part] for part in (answered.current, answered.replaced)] == [
        ["I'm with Monzo now"],
        ["I bank with Ally"],
    ]
    assert answer_to(user=store.user, question="what's my dog called?", counts=lambda _: True).current == ()


def test_the_pets_own_words_and_forgotten_ones_answer_nothing(store):
    store.talk("nice day", "my locker is 17")
    store.add("my locker is 30").delete()
    assert answer_to(user=store.user, question="what's my locker?", counts=lambda _: True).current == ()


@pytest.mark.parametrize(
    ("messages", "new", "old"),
    [
        ("I live in Leeds|we've relocated to Sheffield|where do I live?", "Sheffield", "Leeds"),
        ("my rent is 1150|signed the renewal, it went up to 1240|how much is my rent?", "1240", "1150"),
        (
            "I lent my drill to Owen|no, Owen's got the ladder. Pavel has the drill|who has my drill?",
            "Pavel",
            "Owen",
        ),
        ("scored 72 on the test|wait that's the class average. I got 81!!|what did I score?", "81", "72"),
        ("I used to be a chef but I drive a delivery van now|what do I do for a living?", "van", "chef"),
        ("we're at the Hilton|my bad, Ibis. Hilton was full|which hotel are we at?", "Ibis", "Hilton"),
        ("我以前住南京，现在住苏州|我住在哪？", "苏州", "南京"),
        ("我每天早上一杯美式|胃受不了了，现在早上改喝豆浆|我现在喝什么？", "豆浆", "美式"),
    ],
)
def test_a_change_in_other_words_is_followed(api, messages, new, old):
    answer = last_answer(api, messages)
    assert (new in answer, old in answer) == (True, False), answer


def test_the_agenda_does_not_give_a_day_that_has_since_changed(desk):
    desk.api.say("my presentation is on Thursday")
    desk.sleep(hours=3)
    later = "boss swapped the agenda round, I'm presenting next Tuesday|what day is my presentation?"
    assert "“I'm presenting next Tuesday”" in last_answer(desk.api, later)


@pytest.mark.parametrize("question", ["whats my brothers name", "whats the capital of australia"])
def test_a_note_on_somebody_or_something_else_is_no_answer(api, question):
    for text in ("my sister Priya lives in Bristol and shes a vet", "i work as a hygienist in Leeds"):
        api.say(text)
    answer = api.say(question)
    assert (answer["recalled"], answer["skills"]) == ([], [])


@pytest.mark.parametrize("second", ["I'm allergic to nuts", "Turns out I'm allergic to nuts"])
def test_a_second_allergy_never_hides_the_first(api, second):
    answer = last_answer(api, f"I'm allergic to cats|{second}|what am I allergic to?")
    assert ("cats" in answer, "nuts" in answer) == (True, True), answer


def test_small_talk_in_the_weeks_after_a_note_does_not_replace_it(store):
    told = [
        "the spare key is under the blue flowerpot",
        "Thanks, that helped!",
        "So tired.",
        "You're the best!",
    ]
    for week, text in enumerate(told):
        store.add(text, store.now + timedelta(weeks=week))
    answered = answer_to(user=store.user, question="Where is the spare key?", counts=lambda _: True)
    assert [each.words for each in answered.current] == told[:1]


@pytest.mark.parametrize(
    ("messages", "wanted", "other"),
    [
        ("piano is on Monday and therapy is Thursday|what day is therapy?", "Thursday", "Monday"),
        (
            "I put tomatoes in the greenhouse and garlic in the raised bed|what's in the raised bed?",
            "garlic",
            "tomato",
        ),
        ("支付项目是大刘负责，会员那块归婷婷|支付项目谁负责", "大刘", "婷婷"),
    ],
)
def test_of_two_facts_in_one_breath_only_the_one_asked_for_is_quoted(api, messages, wanted, other):
    answer = last_answer(api, messages)
    assert (wanted in answer, other in answer) == (True, False), answer


def test_a_list_is_quoted_whole():
    told = Text("I can't eat peanuts, shellfish and eggs")
    assert quoted(Value(Statement(told, 0, 0), range(4, 5)), Text("what can't I eat?")) == told.typed


@pytest.mark.parametrize(
    "messages",
    [
        "my phone's with Vodafone|no signal in my own kitchen",
        "remember that the stopcock is behind the panel|the insurance people actually got in touch first",
        "remember that the brand font is Cormorant|My trial ends soon. Three days from now at 10am, it does",
        "我的工号是20817|刚帮小刘提了个单，他工号31954，老是输错",
        "我的相机是富士的|拍婚礼借了台索尼，已经还回去了",
    ],
)
def test_what_only_has_the_form_of_a_correction_rewrites_nothing(api, messages):
    last_answer(api, messages)
    assert not Change.objects.exists()


@pytest.mark.parametrize(("correction", "time"), [("they moved standup to 10", "10"), ("sorry, 45", "9:45")])
def test_a_bare_number_replaces_the_hour_or_else_the_minutes(api, correction, time):
    api.say("standup is at 9:30")
    assert f"“standup is at {time}”" in api.say(correction)["text"]


@pytest.mark.parametrize(
    ("messages", "kept"),
    [
        ("my scarf's from Zara|no, the label says Muji", "my scarf's from Muji"),
        ("my surname is Clark|it's spelled Clarke, sorry", "my surname is Clarke"),
        ("my cousin Jon runs a bakery|it's spelt John sorry", "my cousin John runs a bakery"),
        ("饭卡里有200|刚刷了下显示85，记错了", "饭卡里有85"),
    ],
)
def test_only_the_value_of_a_correction_goes_in_and_only_the_old_one_out(api, messages, kept):
    assert f"“{kept}”" in last_answer(api, messages)


@pytest.mark.parametrize(
    ("said", "is_asked"),
    [
        ("my wifi password", True),
        ("the guest needs it, what's my wifi password", True),
        ("changed the password", False),
        ("the wifi is slow, which is my problem today", False),
        ("wifi密码", True),
        ("我改了wifi密码", False),
    ],
)
def test_a_fact_is_given_for_its_bare_name_but_not_for_talk_of_it(api, said, is_asked):
    told = "my wifi password is otter42" if said.isascii() else "wifi密码是otter42"
    assert ("otter42" in last_answer(api, f"{told}|{said}")) == is_asked
