"""A reply never confirms a change that did not happen, and a plain request is not lost."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from companion.chat.claims import claims_in
from tests.support.model_server import Reply

NOW = datetime(2027, 1, 4, 10, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _monday_morning():
    with time_machine.travel(NOW, tick=False):
        yield


@pytest.mark.parametrize(
    ("reply", "tool"),
    [
        ("Sure! I'll remind you at 5 p.m. to stretch.", "set_reminder"),
        ("Your reminder has been set.", "set_reminder"),
        ("Okay, I’ve started a 10-minute timer!", "start_timer"),
        ("Added milk to your shopping list.", "add_todo"),
        ("I have cancelled the dentist reminder.", "cancel_reminder"),
        ("I've made a note of that.", "note_memory"),
        ("好的，明天早上八点我会提醒你吃药。", "set_reminder"),
        ("已经帮你设好10分钟的计时器啦！", "start_timer"),
        ("已把牛奶加到购物清单。", "add_todo"),
        ("I'll check back with you in an hour to see if it's done.", "set_reminder"),
        ("I've checked the coats off.", "finish_todo"),
        ("I just checked: the varnish is almost done.", None),
        ("Shall I set a reminder?", None),
        ("I can set a timer if you like.", None),
        ("I haven't set a reminder.", None),
        ("That reminds me of a song. Let me remind you that rest matters.", None),
        ("```js\n// I set a timer here.\n```", None),
        ("要不要我帮你设个提醒？", None),
    ],
)
def test_claims_are_told_from_offers_and_examples(reply, tool):
    found = [name for claim in claims_in(reply) for name in claim.tools]
    assert tool in found if tool else not found


@pytest.mark.parametrize(
    ("said", "claim", "text"),
    [
        (
            "The bread wants a look in 45 minutes",
            "I'll remind you to look at the bread!",
            "look at the bread",
        ),
        ("面包四十五分钟后得看一下", "好，到时候我提醒你看面包。", "看面包"),
    ],
)
def test_a_claimed_reminder_is_made_from_the_users_time(model, api, user, said, claim, text):
    model.queue(claim)
    reply = api.say(said)
    assert (reply["text"], reply["calls"][0]["by_model"]) == (claim, False)
    assert (user.reminders.get().text, user.reminders.get().due_at) == (text, NOW + timedelta(minutes=45))


def test_a_claimed_timer_to_do_or_note_is_made(model, api, user):
    model.queue("Timer set!", "I've added flour to your shopping list.", "I've made a note of that.")
    for said in (
        "Eggs are on, 9 minutes should do",
        "The flour has run out",
        "The gate code changed to 8812",
    ):
        api.say(said)
    assert user.timers.get().seconds == 540
    assert (user.todos.get().text, user.todos.get().list_name) == ("flour", "shopping")
    assert "8812" in user.memories.get(source="note").text


def test_a_claim_that_cannot_be_kept_is_struck_out_and_corrected(model, api, user):
    model.queue("Pasta, lovely. I've started a timer for you.")
    text = api.say("Pasta is boiling")["text"]
    assert text.startswith("Pasta, lovely. I haven't actually done that")
    assert not user.timers.exists()
    assert not user.messages.filter(text__contains="started a timer").exists()


def test_a_claim_after_a_call_that_missed_gives_way_to_what_happened(model, api, user):
    api.say("remind me tomorrow at 9am to call the vet")
    model.queue(
        Reply(tool_calls=[("cancel_reminder", {"which": "gym"})]), "I've cancelled your gym reminder."
    )
    reply = api.say("The gym is off")
    assert reply["text"] == reply["calls"][0]["result"]
    assert user.reminders.count() == 1


def test_speaking_of_what_is_already_there_makes_no_second(model, api, user):
    api.say("remind me tomorrow at 9am to call the vet")
    model.queue(answer := "Yes, I've set a reminder to call the vet.")
    assert api.say("Are you quite certain about that?")["text"] == answer
    assert user.reminders.count() == 1


def test_a_plain_request_beside_talk_is_done_once_whatever_the_model_does(model, api, user):
    said = "Set a timer for 5 minutes and tell me why comets have tails"
    assert api.say(said)["skills"] == ["timer"]
    model.queue(Reply(tool_calls=[("timer", {"action": "start", "length": "5 minutes"})]))
    api.say(said)
    assert user.timers.count() == 2
