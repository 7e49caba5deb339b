"""A small model cannot confirm what did not happen, in whatever words, and can still talk."""

from datetime import UTC, datetime

import pytest
import time_machine

from companion.chat.sorting import as_offered
from companion.llm import ToolCall
from companion.todos.services import todos_of
from tests.support.model_server import Reply

NO_ACTION = '{"action": "small_talk"}'
UNCHANGED = "I haven't set or changed anything"


@pytest.fixture(autouse=True)
def _monday_morning():
    with time_machine.travel(datetime(2027, 1, 4, 10, tzinfo=UTC), tick=False):
        yield


@pytest.fixture
def hear(model, api, settings):
    """What a small model's user is told, if it takes the message for talk and then writes this."""
    api.say("remind me tomorrow at 9am to call the vet")
    api.say("add paint the fence to my to-do list")
    settings.COMPANION_LLM = model.endpoint(model="tiny-2b")

    def hear(said, *written):
        model.queue(*written)
        asked = api.say(said)["reply_to"]
        return " ".join(each["text"] for each in api.get("messages")["items"] if each["reply_to"] == asked)

    return hear


def streamed(events):
    return "".join(each["text"] for each in events if each["type"] == "reply_delta")


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("The vet thing fell through, as it happens", "That one won't be bothering you."),
        ("The vet sees him at 11am tomorrow, they say", "Eleven o'clock it is."),
        ("The fence has a fresh coat at last", "One less thing on the pile."),
        ("The gutter must be cleared one of these days", "Gutter, safely squirrelled away."),
        ("Could the vet one be ditched, please", "Poof, history."),
        ("水管工下午四点到", "四点准没错。"),
        # These show no sign of an errand.
        ("The gutter is full of leaves", "I'll hang on to that thought."),
        ("排水沟里全是叶子", "包在我身上。"),
    ],
)
def test_a_confirmation_in_new_words_is_neither_stored_nor_streamed(hear, user, events, said, written):
    is_talk = "leaves" in said or "叶子" in said
    told = hear(said, *([] if is_talk else [NO_ACTION]), written)
    assert told
    assert written not in told
    assert written[:8] not in streamed(events)
    assert (user.reminders.count(), user.todos.count()) == (1, 1)


def test_the_yes_before_a_promise_goes_with_it(hear):
    told = hear("The gutter is full of leaves", "Sure! Autumn is messy. I'll hang on to that thought.")
    assert told == "Autumn is messy."


@pytest.mark.parametrize(
    ("said", "call"),
    [
        (
            "Don't check off the fence yet, only half is painted",
            ("remove_todo", {"items": "paint the fence"}),
        ),
        ("I might push the vet to next week, but leave it as it is", ("cancel_reminder", {"which": "vet"})),
    ],
)
def test_what_the_user_says_to_leave_alone_is_not_ended(hear, user, said, call):
    hear(said, Reply(tool_calls=[call]), "Take your time.", "Take your time.")
    assert (user.reminders.count(), user.todos.count()) == (1, 1)


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Don't tick off paint the fence on my list, it isn't done", "I've ticked off paint the fence."),
        ("Don't cancel the vet reminder, it may still be on", "I've cancelled the vet reminder."),
    ],
)
def test_a_claim_to_have_ended_it_is_struck_and_not_made_true(hear, user, said, written):
    assert written not in hear(said, written, written)
    assert (user.reminders.count(), todos_of(user=user).count()) == (1, 1)


def test_an_order_that_came_to_nothing_is_said_to_have(hear, user):
    assert hear("Could the vet one be ditched, please", NO_ACTION, "Sure thing!").startswith(UNCHANGED)
    assert user.reminders.count() == 1


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("My programme is on at 7:50 this evening, and I should be grateful for a word", "Perfect!"),
        ("Feedback comes in half an hour. Tap me on the shoulder then", "Shouldering tap."),
    ],
)
def test_a_time_that_nothing_was_set_for_is_said_to_be(hear, said, written):
    assert UNCHANGED in hear(said, NO_ACTION, written)


def test_a_yes_to_an_order_is_kept(hear, user):
    hear("Could you keep an eye on the rice, 18 minutes", NO_ACTION, "You got it!")
    assert user.timers.get().seconds == 18 * 60


def test_a_look_that_nobody_asked_for_frees_no_claim(hear):
    look = Reply(tool_calls=[("act", {"action": "show_todo"})])
    assert "One less" not in hear("The fence has a fresh coat at last", look, "One less thing.")


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("The fence has a fresh coat at last", [NO_ACTION, "Well done! What colour is it?"]),
        ("What a long day", ["I'm sorry. I'll be right here, and I've always liked evenings."]),
        ("Please tell me about Rome", ["Sure! It was founded in 753 BC."]),
        ("Could you give me a recipe that takes 20 minutes?", ["Sure! Boil 2 eggs."]),
        ("The history of Rome, please", [NO_ACTION, "It was founded in 753 BC. " * 20 + "It fell."]),
    ],
)
def test_talk_and_answers_stay_whole(hear, user, said, written):
    assert hear(said, *written) == written[-1]
    assert not user.timers.exists()


def test_a_question_beside_an_errand_that_is_done_gets_its_answer(hear):
    done = '{"action": "add_todo", "items": "olive oil"}'
    assert "476" in hear(
        "We're out of olive oil, so jot it. What year was the fall of Rome?", done, "It ended in 476."
    )


def test_a_large_model_is_not_held_to_remarks(model, api):
    model.queue(written := "I've heard that they charged 80 pounds. I'll keep my paws crossed.")
    assert api.say("The boiler man is due at 4pm")["text"] == written


@pytest.mark.parametrize(
    ("name", "given", "fitting", "meant"),
    [
        ("act", {"action": "add_item", "items": "oil"}, ["add_todo"], {"action": "add_todo", "items": "oil"}),
        ("act", {"action": "add_todo", "task": "oil"}, ["add_todo"], {"action": "add_todo", "items": "oil"}),
        ("act", {"action": "add_todo", "items": "oil"}, ["finish_todo"], None),
        ("set_reminder", {"text": "vet", "when": "5pm"}, ["cancel_reminder"], None),
        ("set_reminder", {"text": "vet", "when": "5pm"}, [], None),
        ("add_issue", {"items": "oil"}, ["add_todo", "add_issue"], None),
    ],
)
def test_a_miscopied_call_is_mended_but_never_turned_into_another(name, given, fitting, meant):
    call = as_offered(ToolCall(id="1", name=name, arguments=given), fitting)
    assert (call.name, call.arguments) == (name, meant or given)
