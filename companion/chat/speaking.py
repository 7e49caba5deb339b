"""The second half of a turn: store the pet's reply and announce it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from companion.accounts.locking import user_transaction
from companion.brain.citations import cite, recalled_by
from companion.brain.lines import say
from companion.chat.answering import Line, answer_with_skills
from companion.chat.asking import let_lapse, question_about
from companion.chat.company import keep_company
from companion.chat.deeds import Deeds, drop_unkept_calls, is_a_models_note
from companion.chat.hearing import Heard
from companion.chat.judging import model_has_judged_lately
from companion.chat.promises import do_what_was_ignored, settle_claims
from companion.chat.replying import Draft
from companion.chat.threads import save_thread
from companion.chat.understanding import understand
from companion.chat.wording import tool_line
from companion.emotion.services import emotion_of
from companion.favorability.rules import Gesture
from companion.favorability.services import note_gesture
from companion.language.intent import Intent
from companion.language.talk import is_question
from companion.llm import Action
from companion.memory.models import Memory
from companion.memory.services import remember
from companion.pets.models import Pet
from companion.pets.services import active_pet
from companion.realtime.events import publish, refresh_pages
from companion.realtime.shapes import Outcome
from companion.skills.registry import action_of
from companion.skills.running import prepare
from companion.transcript.calls import describe_calls
from companion.transcript.models import MAX_TEXT_LENGTH, Call, Message
from companion.transcript.services import add_message

# So that the question always fits into its message.
BEFORE_A_QUESTION = 600
PESTERING_REPEATS = 3
PESTERING_WITHIN = timedelta(minutes=5)


def speak_without_model(*, heard: Heard, now: datetime) -> Outcome:
    pet = heard.message.pet
    if heard.message.snubbed:
        return _outcome(heard, None)
    if heard.line:
        if not heard.line.skills:
            _move_on(heard)
        return _announce(heard, heard.line, now)
    context = replace(heard.context, errands_only=False)
    understanding = understand(heard.message.text, context)
    prepare(understanding.reading.requests, context)
    with user_transaction(pet.user_id):
        if heard.confirmation and heard.memory:
            line = Line(heard.confirmation, (heard.memory.pk,), ("memory",))
        elif understanding.reading.requests:
            line = answer_with_skills(understanding, context)
        else:
            _move_on(heard)
            line = Line(
                keep_company(
                    heard.message.text,
                    context,
                    intent=heard.intent,
                    learned=heard.learned,
                    did_as_nudged=heard.did_as_nudged,
                )
            )
        # Asking for a third joke, or playing "rock" again, is no pestering.
        gesture = Gesture.CHAT if "play" in line.skills else _gesture(heard, now)
        note_gesture(pet=pet, gesture=gesture, now=now)
        return _announce(heard, line, now)


def speak_after_failure(*, heard: Heard, deeds: Deeds, problem: str, now: datetime) -> Outcome | None:
    """With the model down, what needs no model is still answered. None if the message does need one."""
    message, pet = heard.message, heard.message.pet
    if not Message.objects.filter(pk=message.pk).exists():
        return None
    if deeds.calls:
        with user_transaction(pet.user_id):
            if drop_unkept_calls(message):
                refresh_pages(pet.user_id)
            save_thread(pet=pet, thread=heard.context.thread, now=now)
        return None
    requests = understand(message.text, replace(heard.context, errands_only=False)).reading.requests
    # A guess is too little to go on, where a retry may soon do better.
    if not requests or any(
        each.action == "unsure" or (action_of(each).changes and not each.sure) for each in requests
    ):
        return None
    outcome = speak_without_model(heard=heard, now=now)
    return _with_notice(outcome, pet, tool_line("without_model", pet, problem=problem))


def speak_for_model(*, heard: Heard, draft: Draft, deeds: Deeds, stopped: bool, now: datetime) -> Outcome:
    message, pet = heard.message, heard.message.pet
    with user_transaction(pet.user_id):
        # A retry may have begun while the first try was still being written.
        if first := message.replies.order_by("pk").first():
            return _outcome(heard, first)
        if (is_overtaken := deeds.is_overtaken()) or (stopped and not (draft.text or deeds.reports)):
            if message.calls.all().delete()[0] if is_overtaken else drop_unkept_calls(message):
                refresh_pages(pet.user_id)
            publish(pet.user_id, {"type": "reply_failed", "reply_to": message.pk, "detail": ""})
            return _outcome(heard, None)
        if not (deeds.judged or stopped or (deeds.could_judge and model_has_judged_lately(message))):
            note_gesture(pet=pet, gesture=_gesture(heard, now), now=now)
        answers = [] if stopped else do_what_was_ignored(heard.reading, draft.text, deeds)
        may_act, is_answered = not (stopped or deeds.saw_screen), bool(heard.confirmation or answers)
        words = settle_claims(draft.text, deeds, may_act=may_act, is_answered=is_answered)
        if not (deeds.skills or heard.confirmation):
            _move_on(heard)
        # The pet always says what was really stored, whatever the model claimed.
        reports = [report for report in deeds.reports if report not in words]
        texts = list(filter(None, [words, heard.confirmation, *answers, *reports])) or _bare_ending(deeds)
        if deeds.asked:
            # A yes must mean one thing, and the question be the last that the user reads.
            heard.context.thread.question = None
            question = question_about(deeds.asked, pet, after_outside_text=deeds.read_outside_text)
            texts = ["\n\n".join([*(text[:BEFORE_A_QUESTION] for text in texts[:2]), question])]
        line = Line(texts[0][:MAX_TEXT_LENGTH], tuple(dict.fromkeys(deeds.recalled)), tuple(deeds.skills))
        outcome = _announce(heard, line, now, action=deeds.first_action, stopped=stopped)
        reply = message.replies.latest("pk")
        _keep_notes(deeds.notes, reply, now)
        # Words drawn from outside text would carry it into later prompts unmarked.
        if words and not (stopped or deeds.asked or any(call.is_outside for call in deeds.calls)):
            source = Memory.Source.CHAT
            remember(user=pet.user, text=reply.text, at=now, speaker=pet.name, source=source, message=reply)
        for text in texts[1:]:
            add_message(pet=pet, kind=Message.Kind.REPLY, text=text, now=now, reply_to=message)
        if draft.is_cut:
            return _with_notice(outcome, pet, tool_line("cut", pet, tokens=f"{draft.context_tokens:,}"))
    return outcome


def _bare_ending(deeds: Deeds) -> list[str]:
    """For a reply with no words of the model's and no report."""
    if deeds.asked:
        return []
    last = next((call for call in reversed(deeds.calls) if call.title and call.name), None)
    if last is None or is_a_models_note(last):
        return [say("noted", deeds.pet)]
    is_quiet = last.is_outside and last.state == Call.State.DONE
    return [tool_line("done", deeds.pet, title=last.title) if is_quiet else last.result]


def _with_notice(outcome: Outcome, pet: Pet, notice: str) -> Outcome:
    publish(pet.user_id, {"type": "notice", "detail": notice})
    return {**outcome, "notice": notice}


def _move_on(heard: Heard) -> None:
    """After "thanks", and only then, "oh, make it 5" is still about the last request."""
    thread = heard.context.thread
    if heard.intent is Intent.POSITIVE:
        thread.question = None
    else:
        thread.change_subject()


def _keep_notes(texts: list[str], reply: Message, now: datetime) -> None:
    user, source = reply.pet.user, Memory.Source.NOTE
    for text in texts:
        # A model likes to note again what it has just been reminded of.
        if not Memory.objects.filter(user=user, source=source, text=text).exists():
            note = remember(user=user, text=text, at=now, source=source)
            cite(message=reply, memory_ids=[note.pk], made=True)


def _announce(
    heard: Heard, line: Line, now: datetime, *, action: Action | None = None, stopped: bool = False
) -> Outcome:
    pet = heard.message.pet
    with user_transaction(pet.user_id):
        reply = add_message(
            pet=pet, kind=Message.Kind.REPLY, text=line.text, now=now, reply_to=heard.message, stopped=stopped
        )
        cite(message=reply, memory_ids=line.recalled)
        let_lapse(pet=pet, before=heard.message)
        save_thread(pet=pet, thread=heard.context.thread, now=now)
        outcome = _outcome(heard, reply, action, line.skills)
        publish(pet.user_id, {"type": "reply", **outcome})
    return outcome


def _outcome(
    heard: Heard, reply: Message | None, action: Action | None = None, skills: Sequence[str] = ()
) -> Outcome:
    # Without a reply, the pet that heard may have been deleted meanwhile.
    pet = reply.pet if reply else active_pet(user=heard.message.pet.user)
    calls = describe_calls(heard.message.calls.order_by("pk"))
    return {
        "id": reply.pk if reply else None,
        "reply_to": heard.message.pk,
        "text": reply.text if reply else "",
        "replied": reply is not None,
        "stopped": reply is not None and reply.stopped,
        "action": {"type": action.type, "message": action.message} if action else None,
        "skills": list(skills),
        "calls": calls,
        "asks": any(call["state"] == Call.State.ASKED for call in calls),
        "emotion_state": emotion_of(pet=pet).state,
        "memory_id": heard.memory.pk if heard.memory else None,
        "recalled": recalled_by(messages=[reply])[reply.pk] if reply else [],
    }


def _gesture(heard: Heard, now: datetime) -> Gesture:
    message = heard.message
    lately = Message.objects.filter(
        user_id=message.user_id, kind=Message.Kind.USER, at__gt=now - PESTERING_WITHIN
    )
    if lately.filter(text=message.text).count() >= PESTERING_REPEATS:
        return Gesture.PESTERING
    if heard.intent is Intent.POSITIVE:
        return Gesture.THANKS
    return Gesture.QUESTION if is_question(message.text) else Gesture.CHAT
