from itertools import islice
from typing import Annotated, cast

from companion.brain import forgetting
from companion.brain.forgetting.pieces import Choice
from companion.language.company import ABOUT_THE_PET, read_topic
from companion.language.folding import fold
from companion.language.talk import is_greeting, is_question
from companion.memory.days import days_in
from companion.memory.models import Memory
from companion.memory.rules.asking import Wanted, read_asked
from companion.memory.rules.keys import cue
from companion.memory.rules.spans import Span
from companion.memory.rules.timing import read_timed
from companion.memory.services import recall_for_prompt, remember
from companion.memory.told import Answered, Told
from companion.profile.changing import Changes, find_changes
from companion.profile.models import Fact
from companion.profile.rules.findings import Kind
from companion.profile.rules.questions import read_question
from companion.profile.services import answer_from_profile, describe_fact, take_back, take_in, what_overtook
from companion.reminders.wording import say_time
from companion.skills.recalling import (
    all_about,
    answer,
    last_told,
    once_true,
    own_memories,
    time_told,
    to_forget,
)
from companion.skills.requests import Answer, Context, Json
from companion.skills.running import CHANGES_KEPT
from companion.skills.skill import Skill
from companion.skills.slots import Said, Slot, Words, Yes
from companion.skills.wording import bullets, say_day, shortened
from companion.transcript.models import Message

skill = Skill("memory", "What the user has told you: keep a note, look something up, or forget it")
LISTED = 5
MOST_FORGOTTEN = 10


def _warm_index(context: Context, **_arguments: str) -> None:
    """The search index must not be built under the user's lock."""
    from companion.memory.mirror import warm_index  # It loads numpy.

    warm_index(user=context.user)


def _is_a_note(_context: Context, text: str = "", said: str = "", bare: str = "") -> bool:
    """Not "can you remember my name?", nor "remember that time we…"."""
    if not (text or bare):
        return True
    is_asked = (
        is_question(said)
        if bare
        else said.rstrip().endswith(("?", "？")) and skill.words("plain").match(fold(said))
    )
    return any(map(str.isalnum, text + bare)) and not (
        is_asked or skill.words("no_note").search(fold(text + bare))
    )


@skill.action("Keep a note", fits=_is_a_note, changes=True, keeps_message=False, prepare=_warm_index)
def note(
    context: Context, text: Annotated[str, Slot("One sentence")] = "", said: Said = "", bare: Words = ""
) -> Answer:
    if not (text or bare):
        return Answer(skill.say(context, "what"), asks=skill.question("note", "text"))
    # A message has one memory at most, and may hold other requests too.
    message = None if Memory.objects.filter(message=context.message).exists() else context.message
    user, source = context.user, Memory.Source.NOTE
    changes = find_changes(user=user, text=text or bare, now=context.now, before=context.message)
    kept = remember(
        user=user, text=text or bare, at=context.now, speaker=user.called, source=source, message=message
    )
    take_in(user=user, memory=kept, changes=changes)
    if changes:
        said = skill.say(context, "changed", text=shortened(kept.text))
        return Answer(said, about={}, undo={"change": kept.pk}, recalled=(kept.pk,), note=kept)
    return Answer(skill.say(context, "noted"), about={}, undo={"note": kept.pk}, note=kept)


def _looked_back(context: Context, question: str) -> Answer | None:
    today = context.now.date()
    if (timed := read_timed(question, context.now)) and timed.asks_for_all:
        days = days_in(user=context.user, period=timed.periods[0])
        items = [skill.say(context, "day", day=say_day(day.date, today), text=day.text) for day in days]
        text = (
            skill.say(context, "looked_back", items=bullets(items))
            if days
            else skill.say(context, "quiet_days")
        )
        return Answer(text, recalled=tuple(pk for day in days for pk in day.quoted))
    if told := time_told(question, context):
        day = say_day(context.user.clock.day_of(told.memory.at), today)
        return Answer(
            skill.say(context, "told_on", day=day, text=shortened(told.words)), recalled=(told.memory.pk,)
        )
    if past := once_true(question, context):
        until = say_day(context.user.clock.day_of(past[0].at), today)
        text = skill.say(context, "once_true", until=until, text=shortened(past[0].words))
        return Answer(text, recalled=(past[0].memory_id,))
    return None


def _recalled(context: Context, question: str) -> Answer | None:
    if found := _looked_back(context, question):
        return found
    if len(listed := all_about(question, context)[:LISTED]) > 1:
        return _listing(listed, context)
    answered = answer(question, context)
    if facts := _facts_that_hold(question, answered, context):
        return _stating(facts)
    if (asked := read_question(question)) and asked.kind is Kind.NAME and not answered.replaced:
        return Answer(describe_fact(Fact(kind=Kind.NAME, text=context.user.called)))
    if not (told := list(answered.current[:LISTED]) or listed):
        return Answer(skill.say(context, "torn")) if answered.is_torn else None
    # Memories from before an upgrade are not marked as outdated.
    if told[0].words == told[0].memory.text and (newer := what_overtook(memory=told[0].memory)):
        return _stating(newer)
    if told[1:]:
        return _listing(told, context)
    return _quoting(told[0], "overtaken" if answered.replaced else "recalled", context)


def _facts_that_hold(question: str, answered: Answered, context: Context) -> list[Fact]:
    """The profile's answer, unless the user has since said otherwise in words that changed no fact."""
    facts = answer_from_profile(user=context.user, question=question)[:LISTED]
    if {told.memory.pk for told in answered.replaced} & {fact.source_id for fact in facts}:
        return []
    if read_asked(question).wanted is Wanted.CLOCK:
        facts = [fact for fact in facts if fact.kind != Kind.PLAN or fact.time]
    # Several things can be liked, but the favourite is the one named last.
    is_one = cue("asks_favourite").search(fold(question))
    best = [fact for fact in facts if is_one and cue("asks_favourite").search(fold(fact.source.text))]
    return [fact for fact in best if fact.source_id == best[0].source_id] or facts


def _listing(told: list[Told], context: Context) -> Answer:
    items = bullets([each.words for each in told])
    return Answer(skill.say(context, "kept", items=items), recalled=tuple({each.memory.pk for each in told}))


def _quoting(told: Told, line: str, context: Context) -> Answer:
    when = say_time(told.memory.at, context.now)
    return Answer(skill.say(context, line, when=when, text=shortened(told.words)), recalled=(told.memory.pk,))


def confirm_changes(changes: Changes, by: Memory, context: Context) -> str:
    """Says what now holds, and lets "undo" take it back."""
    thread = context.thread
    thread.change_subject()
    thread.changes = [*thread.changes, [(skill.name, {"change": by.pk})]][-CHANGES_KEPT:]
    thread.skill, thread.just_changed = skill.name, True
    topic = "corrected" if changes.was_wrong else "changed"
    return "\n".join(skill.say(context, topic, text=shortened(said)) for said in changes.now_true)


def _is_known(context: Context, said: str) -> bool:
    asks = is_question(said) or skill.words("asks_to_be_told").match(fold(said))
    return bool(
        asks and not is_greeting(said) and read_topic(said) not in ABOUT_THE_PET and _recalled(context, said)
    )


def _searched(context: Context, words: str) -> Answer | None:
    """For a model, which can judge for itself what answers the question."""
    found = recall_for_prompt(
        user=context.user, query=words, now=context.now, top_k=LISTED, exclude=own_memories(context)
    )
    local = context.user.clock.local
    items = [f"{local(each.at):%Y-%m-%d} {each.speaker}: {each.current_text}" for each, _ in found]
    ids = tuple(each.pk for each, _ in found)
    return Answer(skill.say(context, "kept", items=bullets(items)), recalled=ids) if found else None


@skill.action(
    "Search for one thing or day; call again for each further piece",
    fits=_is_known,
    is_talk=True,
    prepare=_warm_index,
)
def recall(
    context: Context, question: Annotated[str, Slot("What to look for")] = "", said: Said = ""
) -> Answer:
    found = (_looked_back(context, question) or _searched(context, question)) if question else None
    return found or _recalled(context, question or said) or Answer(skill.say(context, "not_known"))


@skill.action(is_talk=True)
def everything(context: Context) -> Answer:
    kept = context.user.memories.filter(source=Memory.Source.NOTE).prefetch_related("changes")
    notes = [each for each in kept.order_by("-pinned", "-pk")[: 4 * LISTED] if each.current_text][:LISTED]
    facts = (
        Fact.objects.filter(user=context.user)
        .exclude(source__source=Memory.Source.NOTE)
        .order_by("-pk")[:LISTED]
    )
    items: dict[str, int] = {}
    for each in notes:
        newer = {describe_fact(fact): fact.source_id for fact in what_overtook(memory=each)}
        items |= newer if newer and each.current_text == each.text else {each.current_text: each.pk}
    items |= {describe_fact(fact): fact.source_id for fact in facts}
    if not items:
        return Answer(skill.say(context, "nothing_kept"))
    return Answer(skill.say(context, "kept", items=bullets(list(items))), recalled=tuple(set(items.values())))


def _is_a_topic(_context: Context, topic: str = "") -> bool:
    return not (topic and skill.words("never_mind").match(fold(topic)))


def _offer(context: Context, topic: str = "") -> tuple[Choice, forgetting.Plan | None, bool]:
    """What would be forgotten, and whether there is more of it than one question can show."""
    if ("offer", topic) not in context.prepared:
        found = to_forget(topic, context) if topic else {memory: [] for memory in last_told(context)}
        choice = dict(islice(found.items(), MOST_FORGOTTEN))
        plan = forgetting.plan_for(choice) if choice else None
        context.prepared["offer", topic] = choice, plan, len(found) > len(choice)
    return cast(tuple[Choice, forgetting.Plan | None, bool], context.prepared["offer", topic])


@skill.action(
    "Offer to forget something; the user must then say yes",
    fits=_is_a_topic,
    changes=True,
    keeps_message=False,
    prepare=_offer,
)
def forget(context: Context, topic: Annotated[str, Slot("What to forget")] = "") -> Answer:
    # The request names the very thing, so no model may see it.
    request = context.message.pk if context.message else 0
    Message.objects.filter(pk=request).update(withheld=True)
    choice, plan, is_more = _offer(context, topic)
    if plan is None:
        return Answer(skill.say(context, "nothing_to_forget"))
    lines = [skill.say(context, "confirm", items=bullets([piece.words for piece in plan.pieces]))]
    if replies := [" ".join(each.split()) for each in plan.replies(LISTED)]:
        lines.append(skill.say(context, "with_replies", count=len(plan.echoes), items=bullets(replies)))
    lines += [skill.say(context, "more_to_forget")] if is_more else []
    ids = tuple(memory.pk for memory in choice)
    parts = {str(memory.pk): [memory.revision, spans] for memory, spans in choice.items() if spans}
    about = {"memories": ids, "parts": parts, "request": request}
    return Answer("\n".join(lines), about=about, asks=skill.question("erase", "yes"), recalled=ids)


def _agreed(context: Context, yes: str = "") -> forgetting.Plan | None:
    """What the question showed. A part of a memory that has changed since is no longer known."""
    if "agreed" not in context.prepared:
        about, choice = skill.about(context), {}
        for memory in context.user.memories.filter(pk__in=about["memories"]):
            revision, spans = about.get("parts", {}).get(str(memory.pk), (memory.revision, []))
            if revision == memory.revision:
                choice[memory] = [Span(*span) for span in spans]
        context.prepared["agreed"] = forgetting.plan_for(choice) if choice else None
    return cast(forgetting.Plan | None, context.prepared["agreed"])


@skill.action(changes=True, keeps_message=False, prepare=_agreed)
def erase(context: Context, yes: Yes = "") -> Answer:
    request = skill.about(context)["request"]
    if plan := _agreed(context):
        plan.carry_out()
    # What could be undone may hold the same words.
    context.thread.changes = []
    context.user.messages.filter(
        pk__in=[request, *Message.objects.filter(reply_to=request).values_list("pk", flat=True)]
    ).delete()
    return Answer(skill.say(context, "forgotten" if plan else "nothing_to_forget"), about={})


@skill.action(keeps_message=False)
def forget_everything(context: Context) -> Answer:
    return Answer(skill.say(context, "too_much"))


@skill.undoes
def undo(context: Context, state: Json) -> str:
    if memory := context.user.memories.filter(pk=state.get("change") or state["note"]).first():
        take_back(user=context.user, memory=memory)
        forgetting.forget(memory=memory)
    context.thread.changes = []
    return skill.say(context, "change_undone" if "change" in state else "note_gone")


def _stating(facts: list[Fact]) -> Answer:
    return Answer(" ".join(map(describe_fact, facts)), recalled=tuple({fact.source_id for fact in facts}))
