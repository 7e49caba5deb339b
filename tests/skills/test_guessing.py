"""It is Monday, 4 January 2027, at 09:00."""

import subprocess
import sys

import pytest

from companion.brain.lines import lines_in
from companion.language import packs
from companion.language.guessing.model import LABELS, NO_SKILL, trained_weights, weights_file
from companion.language.guessing.train import train
from companion.skills.registry import skills

UNFORESEEN = [
    ("am I tied up on Thursday afternoon", "agenda"),
    ("rouse me at half six", "reminder"),
    ("which errands are unfinished", "todo"),
    ("is it past noon yet", "clock"),
    ("crunch a few figures", "calculate"),
    ("show me your comedy skills", "play"),
    ("周四的聚餐都有谁出席", "agenda"),
    ("把七点那个铃撤掉", "reminder"),
    ("把这个条目抹掉", "todo"),
]


@pytest.mark.parametrize(("text", "skill"), UNFORESEEN)
def test_an_unforeseen_wording_reaches_its_skill_and_changes_nothing(desk, reading, text, skill):
    desk.api.say("remind me at 7pm to stretch and add tea to my list")
    stored = [list(rows.values()) for rows in (desk.user.reminders, desk.user.todos, desk.user.timers)]

    assert reading(text) == []
    assert desk.api.post("understand", text=text)["skills"] == desk.api.say(text)["skills"] == [skill]
    assert [
        list(rows.values()) for rows in (desk.user.reminders, desk.user.todos, desk.user.timers)
    ] == stored


def test_a_guess_at_the_agenda_shows_the_day_that_was_named(desk):
    desk.api.say("remind me on Thursday at 3pm to see the vet")
    desk.api.say("remind me on Friday at 3pm to swim")
    reply = desk.api.say("am I tied up on Thursday afternoon")["text"]
    assert "see the vet" in reply
    assert "swim" not in reply


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("where is my vet appointment", "see the vet"),
        ("who am I meeting on Friday?", "swim"),
        ("what time is my dentist appointment?", None),
        ("who am I meeting on Saturday?", None),
        ("体检是哪天", None),
    ],
)
def test_a_question_about_one_thing_gets_that_thing_or_no_answer(desk, question, shown):
    desk.api.say("remind me on Thursday at 3pm to see the vet")
    desk.api.say("remind me on Friday at 3pm to swim")
    reply = desk.api.say(question)["text"]
    assert [each for each in ("see the vet", "swim") if each in reply] == ([shown] if shown else [])
    assert shown or reply in lines_in("en")["never_told"]


@pytest.mark.parametrize(
    "question",
    ["how many times have I been to Rome?", "what's the alarm code?", "我的吉他多少钱", "我家猫几斤"],
)
def test_a_question_about_ones_life_is_no_sum_alarm_or_conversion(desk, question):
    assert desk.api.post("understand", text=question)["skills"] == []


@pytest.mark.parametrize("question", ["what time is my meeting with Sam?", "what is my son going to study?"])
def test_a_detail_that_was_never_given_is_not_known(desk, question):
    desk.api.say("I have a meeting with Sam on Friday")
    assert desk.api.say(question)["text"] in lines_in("en")["never_told"]


@pytest.mark.parametrize("text", ["alarm's set for 6:20 on weekdays", "the alarm is set for 7"])
def test_telling_of_an_alarm_sets_none(desk, text):
    desk.api.say(text)
    assert not desk.user.reminders.exists()


def test_a_guess_shows_what_there_is_and_asks_with_the_nearest_example(desk):
    desk.api.say("remind me at 7pm to stretch")
    shown, _, question = desk.api.say("rouse me up every weekday around 6")["text"].rpartition("\n")
    assert "stretch" in shown
    assert "“wake me up every weekday at 7”" in question


@pytest.mark.parametrize(
    "text",
    [
        "that meeting drained me",
        "I'm nervous about Friday's interview",
        "my cousin lives in Paris",
        "put some reggae on",
        "any emails about the budget meeting",
        "when does the coach to Oxford leave",
        "leave me alone",
        "今天开会被老板骂了",
        "我表哥住在东京",
        "把客厅的灯调暗",
    ],
)
def test_talk_and_requests_that_no_skill_serves_are_not_guessed_at(desk, text):
    assert desk.api.post("understand", text=text)["skills"] == []


def test_with_a_model_a_guess_plays_no_part(model, api):
    model.default_reply = "Let me see."
    reply = api.say("rouse me at half six")
    assert (reply["text"], reply["skills"]) == ("Let me see.", [])


def test_no_skill_changes_anything_on_a_guess():
    assert [name for name, skill in skills().items() if skill.actions["unsure"].changes] == []


@pytest.mark.parametrize("language", packs.folders())
def test_the_committed_weights_are_those_of_the_phrases(language):
    """If this fails, run `python -m companion.language.guessing.train`."""
    fresh, committed = train(language), trained_weights(language)

    assert fresh[LABELS] == committed[LABELS]
    assert set(fresh[LABELS].split()) <= {NO_SKILL, *skills()}
    # Another platform may round a weight the other way, or drop a feature that lies on the cut.
    assert len(fresh.keys() ^ committed.keys()) <= len(committed) // 200
    differences = [
        abs(int(ours) - int(theirs))
        for name in (fresh.keys() & committed.keys()) - {LABELS}
        for ours, theirs in zip(fresh[name].split(), committed[name].split(), strict=True)
    ]
    assert max(differences) <= 1
    assert weights_file(language).stat().st_size < 250_000


def test_guessing_loads_no_heavy_library():
    script = (
        "import sys; from companion.language.guessing import guess_skill; "
        "print(guess_skill('toss me a penny').skill, *{'sklearn', 'numpy', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "chance"
