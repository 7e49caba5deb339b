from datetime import UTC, datetime, timedelta

import pytest

from companion.accounts.models import User
from companion.brain.prompt import build_prompt
from companion.memory import services

LONG = (
    "今天下午和同事开了很久的会，讨论了明年的预算和招聘计划，回来的路上顺便买了杯奶茶，晚上还要继续写报告。"
)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("我养了一只猫", "猫"),
        ("我养了一只猫", "貓"),
        ("我换了iPhone手机", "ＩＰＨＯＮＥ"),
        ("We went hiking", "hikes"),
        ("I bought a kettle", "What did I buy?"),
        ("Her mentorship helped", "mentor"),
        ("Lunch at the café", "cafe"),
        ("My sister's wedding", "sister"),
        ("I adopted a hamster", "Which pets do I have?"),
        ("我在学钢琴", "我会什么乐器"),
        ("I read 1984", "1984"),
        ("Yoga is on Monday", "monday"),
        ("Я люблю кофе", "КОФЕ"),
        ("ラーメンが好きです", "ラーメン"),
        ("고양이를 키워요", "고양이"),
        ("ฉันชอบแมวมาก", "แมว"),
        ("मुझे किताब पसंद है", "किताब"),
        ("أحب القهوة", "القهوة"),
        ("Friday is for 🍕", "🍕"),
    ],
)
def test_finds(store, text, query):
    store.add_all("The printer is broken", text, "明天要下雨")
    assert store.search(query) == [text]


@pytest.mark.parametrize("query", ["submarine", "潜水艇", "", "  ", "?!", "the", "\x00\ud800猪", "1 " * 4000])
def test_nothing_matches(store, query):
    assert store.search(query) == []
    store.talk("I like the tea", "我也喜欢")
    assert store.search(query) == []


@pytest.mark.parametrize("speaker", ["", "ann"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("query", ["奶茶", "奶茶呢？"])
def test_a_short_note_comes_before_a_passing_mention(store, speaker, order, query):
    for day, text in enumerate(["我喜欢奶茶", "周末去爬山", LONG][::order]):
        store.add(text, store.now - timedelta(day), speaker)
    assert store.search(query) == ["我喜欢奶茶", LONG]


def test_an_answer_is_found_through_its_question(store):
    store.talk("Morning!", "What is your landlord called?", "Mr Okafor, from upstairs")
    store.talk("The printer is broken", at=store.now + timedelta(hours=2))
    assert "Mr Okafor, from upstairs" in store.search("Who is my landlord?", top_k=2)
    assert "Mr Okafor, from upstairs" in store.recall("Who is my landlord?")
    assert "The printer is broken" not in store.search("Who is my landlord?")


@pytest.mark.parametrize(
    ("text", "other", "query"),
    [
        ("The couch arrives by van", "The kettle arrives by post", "How does the sofa arrive?"),
        ("My sis lives in Leeds", "My boss lives in Hull", "Where does my sister live?"),
        ("The plumber charged forty", "The taxi charged ten", "What did the tradesman charge?"),
        ("老公住在成都", "同学住在上海", "丈夫住在哪里？"),
    ],
)
def test_a_question_prefers_another_word_for_the_same_thing(store, text, other, query):
    store.add_all(text, other)
    assert store.recall(query)[0] == text


@pytest.mark.parametrize(
    ("akin", "other", "said"),
    [
        ("Sam enjoyed the sushi", "Sam enjoyed the chess", "Do you know how Sam enjoyed the pizza?"),
        ("小明很喜欢饺子", "小明很喜欢围棋", "你知道小明今天有多喜欢那个披萨吗？"),
    ],
)
def test_of_notes_with_the_same_words_the_one_on_a_like_thing_comes_first(store, akin, other, said):
    store.add_all(akin, other)
    assert store.recall(said) == [akin, other]


def test_another_word_is_second_best_and_no_keyword(store):
    store.add_all("The sofa is green", "The couch is brown")
    assert store.search("Where is the sofa?") == ["The sofa is green", "The couch is brown"]
    assert store.search("sofa") == ["The sofa is green"]


def test_synonyms_do_not_outweigh_a_second_idea(store):
    store.add_all("The sofa is stained", "A sofa, a couch, a settee", "The rug is stained", "Buy stamps")
    assert store.search("Is the sofa stained?")[0] == "The sofa is stained"


def test_a_how_question_reaches_the_talk_around_its_match(store):
    store.talk("We took the twins to the aquarium", "Lovely", "They were thrilled")
    store.talk("A good day for the printer", at=store.now + timedelta(hours=2))
    found = store.recall("How good was the aquarium?")
    assert "They were thrilled" in found
    assert "A good day for the printer" not in found


def test_an_answer_is_found_in_a_conversation_longer_than_the_shortlist(store):
    chatter = [f"I sorted my shelf number {n}" for n in range(150)]
    store.talk("Morning!", "What is your landlord called?", "Okafor", *chatter)
    assert "Okafor" in store.search("Who is my landlord?", top_k=3)


def test_of_many_equal_matches_the_latest_come_first(store):
    store.add_all(*(f"tea {n}" for n in range(100, 200)))
    assert store.search("tea", top_k=3) == ["tea 199", "tea 198", "tea 197"]


def test_unrelated_notes_are_not_each_others_context(store):
    store.add_all("Is the landlord away?", "Buy stamps")
    assert store.search("Where is the landlord?") == ["Is the landlord away?"]


def test_the_named_speaker_comes_first(store):
    store.add("I play chess", store.now - timedelta(2), "Bo")
    store.add("I play cards", store.now - timedelta(1), "小雨")
    store.add("I play darts", store.now, "ann")
    assert store.search("What does Bo play?")[0] == "I play chess"
    assert store.search("小雨play什么")[0] == "I play cards"
    assert store.search("Bo, what do I play?")[0] == "I play darts"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("What did I cook yesterday?", "cook 做饭 B"),
        ("上周我做饭了吗", "cook 做饭 C"),
        ("what did I cook in May 2023", "cook 做饭 E"),
        ("5月4日做饭", "cook 做饭 D"),
        ("昨天我说了什么", "cook 做饭 B"),
        ("yesterday", "cook 做饭 B"),
    ],
)
def test_dates_are_in_the_users_zone(store, query, expected):
    store.user.timezone = "Asia/Shanghai"
    store.add("Yesterday I said 昨天我说 nothing", datetime(2020, 1, 1, tzinfo=UTC))
    times = {"E": (2023, 5, 20, 0), "D": (2024, 5, 3, 17), "C": (2024, 5, 8, 0), "B": (2024, 5, 13, 17)}
    for name, at in (times | {"A": (2024, 5, 14, 17)}).items():
        store.add(f"cook 做饭 {name}", datetime(*at, tzinfo=UTC))
    assert store.search(query)[0] == expected


def test_a_plan_is_found_on_its_day(store):
    store.add("The dentist is tomorrow", store.now - timedelta(1))
    store.add("The plumber is tomorrow", store.now - timedelta(9))
    assert store.recall("What is on today?") == ["The dentist is tomorrow"]


def test_pins_and_notes_lift_only_what_matches(store):
    pinned, _ = store.add_all("green tea", "black tea")
    assert store.search("tea") == ["black tea", "green tea"]
    services.edit(memory=pinned, pinned=True)
    assert store.search("tea") == ["green tea", "black tea"]
    assert store.search("black tea") == ["black tea", "green tea"]
    store.add("red wine", source="note")
    store.add("white wine")
    assert store.search("wine") == ["red wine", "white wine"]


def test_a_speakers_name_can_also_be_a_word(store):
    store.talk("Red bean mochi is the best", "Purr")
    assert store.search("mochi") == ["Red bean mochi is the best"]


def test_a_note_like_the_best_ones_moves_up(store):
    store.add_all("tea from Hangzhou", "tea from Leeds", "stamps")
    store.add_all("green tea, Hangzhou", "green tea leaves", "green tea pot")
    assert store.search("Which green tea?")[3:] == ["tea from Hangzhou", "tea from Leeds"]


def test_top_k_and_other_users(store):
    store.add_all("tea one", "tea two", "tea six")
    assert len(store.search("tea", top_k=2)) == 2
    assert store.search("tea", top_k=0) == []
    assert services.search(user=User.objects.create_user("bo"), query="tea", now=store.now) == []


@pytest.mark.parametrize(
    "query",
    [
        "hi",
        "ok",
        "Thanks, that is really good!",
        "Hi Mochi",
        "你好",
        "好的，谢谢",
        "我觉得可以",
        "nice day today",
        "How are you today?",
        "What is the weather today?",
    ],
)
def test_small_talk_recalls_nothing(store, query):
    store.talk("hi Mochi, ok, thanks, a really good day", "你好，好的，谢谢，我觉得猫可以")
    assert store.recall(query) == []


def test_one_chinese_character_recalls_only_when_it_is_the_subject(store):
    store.add_all("我养了一只猫", "我买了电池")
    assert store.recall("我的猫叫什么") == ["我养了一只猫"]
    assert store.recall("推荐一部科幻电影") == []


def test_an_excluded_memory_is_neither_recalled_nor_context(store):
    store.add("The kettle is blue")
    asked, _ = store.talk("Where is the kettle?", "No idea")
    assert store.recall("Where is the kettle?", exclude=[asked.pk]) == ["The kettle is blue"]


def test_a_result_is_the_stored_memory(store):
    stored = store.add("tea", datetime.fromisoformat("2024-05-04T08:00:00.25+08:00"), "Bo", "note")
    [(found, score)] = services.search(user=store.user, query="tea", now=store.now)
    assert (found, found.at, found.speaker, found.source) == (stored, stored.at, "Bo", "note")
    assert found.pinned is False
    assert score > 0


@pytest.mark.parametrize(("context_tokens", "recalled"), [(4096, 6), (16_000, 10)])
def test_a_larger_context_gets_more_memories(store, pet, context_tokens, recalled):
    store.add_all(*(f"My orchid number {n} is on shelf {n}" for n in range(15)))
    asked = "where are my orchids?"
    prompt = build_prompt(pet=pet, request=asked, topic=asked, now=store.now, context_tokens=context_tokens)
    assert len(prompt.recalled) == recalled


def test_a_question_for_a_name_prefers_the_turn_that_holds_one(store):
    store.talk("I flew to Lisbon for a holiday", at=store.now - timedelta(days=9))
    store.talk("I flew to a beach for a holiday", at=store.now - timedelta(days=3))
    assert "Lisbon" in store.search("Where did I go on holiday?")[0]
    assert "beach" in store.search("What did I do on holiday?")[0]
