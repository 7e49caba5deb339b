"""Finds what the user told the pet, when there is no model to judge whether it answers the question."""

from collections.abc import Callable
from itertools import compress
from typing import cast

from companion.language.company import TROUBLES, asks, read_topic
from companion.language.folding import fold
from companion.language.talk import is_greeting, is_question
from companion.memory.history import changes_of
from companion.memory.models import Change, Memory
from companion.memory.rules.asking import Wanted, read_asked
from companion.memory.rules.keys import LOOSE, all_keys, cue, keys_of, owners_in
from companion.memory.rules.spans import Span, statements
from companion.memory.rules.timing import read_timed
from companion.memory.rules.traits import trait_asked, traits_in
from companion.memory.services import answer_to, holding, which_answer
from companion.memory.told import Answered, Told
from companion.skills.reading import read
from companion.skills.requests import Context
from companion.transcript.models import Message

CANDIDATES = 60
# How many questions may stand between "forget that" and what it means.
FURTHEST_BACK = 5


def answer(question: str, context: Context) -> Answered:
    """A note on something else is never one."""
    if ("answer", question) not in context.prepared:
        found = Answered() if _is_small_talk(question) else _answer_for_its_time(question, context)
        if not _is_about(question, found):
            found = Answered()
        if not (found.current or found.is_torn):
            found = Answered(tuple(_showing_the_trait(question, context)[:1]))
        context.prepared["answer", question] = found
    return cast(Answered, context.prepared["answer", question])


def _is_about(question: str, found: Answered) -> bool:
    """The reader was trained on questions about the user's life, and can mix up two people in it."""
    texts = [told.memory.text for told in (*found.current, *found.replaced)]
    keys, whose = all_keys(" ".join(texts)), owners_in(question)
    if whose and not whose & keys and any(map(owners_in, texts)):
        return False
    return bool(cue("first_person").search(fold(question)) or whose or keys & keys_of(question))


def _showing_the_trait(question: str, context: Context) -> list[Told]:
    trait = trait_asked(question)
    return [
        Told(memory, shown.clause.of(memory.current_text))
        for memory in (holding(user=context.user, keys=trait.keys, most=CANDIDATES) if trait else [])
        for shown in reversed(traits_in(memory.current_text))
        if shown.trait == trait and _is_something_told(memory, context)
    ]


def _answer_for_its_time(question: str, context: Context) -> Answered:
    local, timed = context.user.clock.local, read_timed(question, context.now)
    if timed and timed.is_past:
        return _answer(
            timed.rest, context, lambda memory: timed.covers(memory.current_text, local(memory.at))
        )
    return _answer(question, context, lambda _: True)


def _answer(question: str, context: Context, is_in_time: Callable[[Memory], bool]) -> Answered:
    return answer_to(
        user=context.user,
        question=question,
        counts=lambda memory: is_in_time(memory) and _is_something_told(memory, context),
        exclude=own_memories(context),
    )


def own_memories(context: Context) -> list[int]:
    """Those of the message that is being answered, which must not answer itself."""
    if context.message is None:
        return []
    return list(Memory.objects.filter(message=context.message).values_list("pk", flat=True))


def all_about(question: str, context: Context) -> list[Told]:
    """For "what do you know about Anna?". The latest first."""
    if not cue("asks_all").search(fold(question)) or _is_small_talk(question):
        return []
    keys, timed = read_asked(question).keys, read_timed(question, context.now)
    keys = read_asked(timed.rest).keys if timed else keys
    return [
        Told(memory, said)
        for memory in holding(user=context.user, keys=keys, most=CANDIDATES)
        if not timed or timed.covers(memory.current_text, context.user.clock.local(memory.at))
        for said in (span.of(memory.current_text) for span in statements(memory.current_text))
        if keys <= all_keys(said) and _is_something_told(memory, context)
    ]


def time_told(question: str, context: Context) -> Told | None:
    """For "when did I first mention Anna?" and "when did I last tell you about work?"."""
    folded = fold(question)
    rest, asks_when = cue("asks_when_told").subn(" ", folded)
    is_first = bool(cue("asks_first").search(folded))
    if not (
        asks_when
        or (is_first and cue("asks_past").search(folded) and read_asked(folded).wanted is Wanted.TIME)
    ):
        return None
    keys = read_asked(cue("asks_first").sub(" ", rest)).keys
    ends = (
        holding(user=context.user, keys=keys, most=CANDIDATES, only_the_users=True, oldest_first=end)
        for end in (True, False)
    )
    found = [
        Told(memory, memory.current_text)
        for end in ends
        for memory in end
        if not context.message or memory.message_id != context.message.pk
    ]
    past = changes_of(user=context.user).filter(was_wrong=False) if keys else ()
    found += [Told(change.memory, change.words) for change in past if keys <= all_keys(change.words)]
    return (min if is_first else max)(found, key=lambda told: (told.memory.at, told.memory.pk), default=None)


def once_true(question: str, context: Context) -> list[Change]:
    """For "where did I live before?"."""
    rest, asks_history = cue("asks_history").subn(" ", fold(question))
    if not asks_history:
        return []
    changes = list(changes_of(user=context.user).filter(was_wrong=False)[:CANDIDATES])
    return list(compress(changes, which_answer(texts=[each.words for each in changes], question=rest)))


def to_forget(topic: str, context: Context) -> dict[Memory, list[Span]]:
    """The statements that hold all of its words, whether or not they are still true. Then the questions."""
    keys = keys_of(topic)
    if not (keys := keys - LOOSE or keys):
        return {}
    found = holding(user=context.user, keys=keys, most=CANDIDATES, with_requests=True)
    found += [change.memory for change in changes_of(user=context.user) if keys <= all_keys(change.words)]
    found = [each for each in found if not context.message or each.message_id != context.message.pk]
    # The pet's replies go as echoes, if they are echoes.
    told = [each for each in found if not each.message or each.message.kind == Message.Kind.USER]
    return {
        memory: [span for span in statements(memory.text) if keys <= all_keys(span.of(memory.text))]
        for memory in sorted(told or found, key=lambda memory: memory.is_request)
    }


def last_told(context: Context) -> list[Memory]:
    said = context.user.memories.filter(message__kind=Message.Kind.USER).exclude(message=context.message)
    return [memory for memory in said.order_by("-pk")[:FURTHEST_BACK] if not is_question(memory.text)][:1]


def _is_small_talk(question: str) -> bool:
    """Said to the pet, as "did you sleep?" is, or about the world, whatever words a note shares."""
    if asks(question) == "the_user":
        return False
    if cue("asks_meaning").match(fold(question)):
        return True
    subject = cue("frame").sub(" ", fold(question))
    asked = read_asked(question)
    is_a_topic = read_topic(question) not in (None, *TROUBLES) and len(asked.keys) + bool(asked.wanted) < 3
    return is_a_topic or asks(f"{subject}?") == "the_pet"


def _is_something_told(memory: Memory, context: Context) -> bool:
    """An earlier question or command, or the pet's own words, is no answer."""
    if memory.source != Memory.Source.CHAT:
        return True
    if (memory.message and memory.message.kind != Message.Kind.USER) or is_greeting(memory.text):
        return False
    # A command from before an upgrade, or from an old export, is not marked as one.
    return not read(memory.text, Context(context.pet, context.now, errands_only=True)).is_command
