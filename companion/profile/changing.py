"""The one way in which something told is replaced: by a correction, a later change or an edit.

`find_changes` only reads, and may search, so call it before taking the user's lock.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from companion.accounts.models import User
from companion.language.folding import fold, fold_in_place, has_chinese
from companion.memory import history
from companion.memory.models import Memory
from companion.memory.rules.amendments import Amendment, Force, Reading, read_amendments
from companion.memory.rules.claims import Sort, atoms, sort_of
from companion.memory.rules.keys import LOOSE, keys_of, kinds_in
from companion.memory.rules.revising import Fit, fit, revised
from companion.memory.rules.spans import Span, clauses, ends_a_sentence, words
from companion.memory.rules.traits import Shown, replaces_the_old, traits_in
from companion.memory.services import holding, reword, search
from companion.profile.models import Fact
from companion.transcript.models import Message

# After this, "no, 18" is about nothing.
FRESH_FOR = timedelta(minutes=30)
# "They moved it to 4" can be about the last thing said for longer.
MOVED_WITHIN = timedelta(days=2)
# How many messages back "I meant 18" can reach.
FURTHEST_BACK = 3
CANDIDATES = 40


class Replacement(NamedTuple):
    memory: Memory
    span: Span
    old_value: str
    # The statement as it now stands.
    words: str


@dataclass(frozen=True)
class Changes:
    """What one message replaces. False if nothing."""

    replacements: tuple[Replacement, ...] = ()
    # The message as it is to be remembered.
    text: str = ""
    was_wrong: bool = False
    # Whether the message says nothing else.
    is_all: bool = False
    # The new words hold a "tomorrow" that counts from then.
    counts_from: datetime | None = None

    def __bool__(self) -> bool:
        return bool(self.replacements)

    @property
    def now_true(self) -> list[str]:
        return list(dict.fromkeys(each.words for each in self.replacements))


def find_changes(*, user: User, text: str, now: datetime, before: Message | None = None) -> Changes:
    """`before` is the message with this text, if it is stored already."""
    reading = read_amendments(text)
    wanted = [each for each in reading.amendments if _may_change_something(each)]
    since = now - (MOVED_WITHIN if any(each.claim.is_change for each in wanted) else FRESH_FOR)
    fresh = (
        _just_spoken_of(user, since, reading.force, before)
        if any(each.force > Force.NONE for each in wanted)
        else []
    )
    found: dict[Span, list[Replacement]] = {}
    counts_from = None
    for amendment in wanted:
        if amendment.clause in found or (amendment.is_loose and found):
            continue
        earlier = [each for listed in found.values() for each in listed]
        made = _replacements(user, amendment, fresh, earlier)
        if not (made := made and _checked(made, amendment, text, now, is_first=not earlier)):
            continue
        # "It is not in Leeds any more, it is in York", and "make that 45, forgot the tip".
        if sort_of(amendment.claim.value) is Sort.WORDS and any(each[:2] == made[0][:2] for each in earlier):
            reading.framing += [] if amendment.claim.value else [amendment.clause]
            continue
        for listed in found.values():
            # "It is on Friday, at 4" changes one statement twice.
            listed[:] = [each for each in listed if each[:2] != made[0][:2]]
        found[amendment.clause] = made
        if _keeps_an_old_day(made[0], amendment):
            counts_from = made[0].memory.at
    has_changed = reading.force > Force.NONE or bool(words("has_changed").search(fold_in_place(text)))
    for shown in [] if found else traits_in(text):
        if replaces_the_old(shown.trait, is_said_to_change=has_changed) and (
            made := _of_the_trait(user, shown, text)
        ):
            found[next(each for each in clauses(text) if each.overlaps(shown.value))] = made
    if not found:
        return Changes()
    return Changes(
        replacements=tuple(each for listed in found.values() for each in listed),
        text=_as_remembered(text, reading, found),
        was_wrong=reading.force >= Force.DOUBT and any(each.force >= Force.DOUBT for each in wanted),
        is_all=not _rest(text, reading, found),
        counts_from=counts_from,
    )


def apply_changes(*, changes: Changes, by: Memory) -> None:
    """Call in the user's transaction, before facts are drawn from `by`, and `settle_facts` after that."""
    olds = [each.memory for each in changes.replacements]
    is_note = any(old.source == Memory.Source.NOTE for old in olds)
    reword(
        memory=by,
        text=changes.text,
        at=changes.counts_from or by.at,
        source=Memory.Source.NOTE if is_note else by.source,
        pinned=by.pinned or any(old.pinned for old in olds),
    )
    for memory, span, value, _ in changes.replacements:
        if Memory.objects.filter(pk=memory.pk, text=memory.text).exists():
            history.outdate(memory=memory, span=span, by=by, value=value, was_wrong=changes.was_wrong)


def settle_facts(*, by: Memory) -> None:
    """Facts go with the words that they were drawn from, and leave their pins to those that replace them."""
    for change in by.changes_made.select_related("memory"):
        for fact in facts_in(memory=change.memory, words=change.words, left=change.memory.current_text):
            if fact.pinned:
                by.facts.filter(kind=fact.kind).update(pinned=True)
            fact.delete()


def facts_in(*, memory: Memory, words: str, left: str) -> list[Fact]:
    """Those drawn from these words of the memory, and not from what is `left` without them."""
    only_there = keys_of(words) - keys_of(left)
    return [
        fact
        for fact in Fact.objects.filter(source=memory)
        if not left or (fold(fact.text) not in fold(left) and keys_of(fact.text) & only_there)
    ]


def _may_change_something(amendment: Amendment) -> bool:
    """Most talk is turned away here, at no cost of a query."""
    claim = amendment.claim
    if claim.value and sort_of(claim.value) is Sort.REMARK:
        return False
    if amendment.force < Force.DOUBT and set() < keys_of(claim.value) <= LOOSE and not atoms(claim.value):
        return False
    if amendment.force is Force.NONE:
        has_one_value = words("has_one_value").search(fold_in_place(claim.subject))
        return not amendment.points_back and bool(has_one_value or sort_of(claim.value) is not Sort.WORDS)
    return bool(claim.value or claim.keys)


def _checked(
    made: list[Replacement], amendment: Amendment, text: str, now: datetime, *, is_first: bool
) -> list[Replacement]:
    from companion.memory.rules.reader.checking import Revision, checked  # It loads numpy.

    memory, span, old_value, new_words = made[0]
    revision, gap = Revision(new_words, old_value), (now - memory.at).total_seconds()
    better = checked(revision, span.of(memory.text), text, amendment, seconds_later=gap, is_first=is_first)
    if better is None or better == revision:
        return made if better else []
    return [each._replace(**better._asdict()) for each in made if each.old_value == old_value]


def _just_spoken_of(user: User, since: datetime, force: Force, before: Message | None) -> list[Memory]:
    """The latest first: what the user said, or what the pet recalled when they asked."""
    said = user.messages.filter(kind=Message.Kind.USER, at__gt=since).order_by("-pk")
    found: list[Memory] = []
    for message in (said.filter(pk__lt=before.pk) if before else said)[:FURTHEST_BACK]:
        own = Memory.objects.filter(message=message).first()
        if own and not own.is_request:
            if not keys_of(own.text):
                continue
            found.append(own)
        else:
            found += _told_by(user).filter(citations__message__reply_to=message).order_by("citations")[:1]
            if not found:
                break  # It was about a timer, or the like.
        if force is not Force.WRONG:
            break
    return found


def _told_by(user: User) -> QuerySet[Memory]:
    own = Q(message__kind=Message.Kind.USER) | Q(message=None, source=Memory.Source.NOTE)
    return user.memories.filter(own, is_request=False)


def _replacements(
    user: User, amendment: Amendment, fresh: list[Memory], earlier: list[Replacement]
) -> list[Replacement]:
    """For the statement that fits best, and for each other time that the same was said."""
    options: list[tuple[tuple[Fit, int, bool, datetime, int, Span], Replacement | None]] = []
    for memory in dict.fromkeys([*fresh, *_candidates(user, amendment)]):
        place = fresh.index(memory) if memory in fresh else len(fresh)
        for span in memory.current_statements():
            revisions = (
                each.words for each in earlier if each[:2] == (memory, span) and amendment.claim.value
            )
            said = next(revisions, span.of(memory.text))
            how = fit(amendment, said, is_fresh=memory in fresh)
            if how and (made := _replacement(amendment, memory, span, said)):
                is_alike = bool(kinds_in(amendment.claim.value) & kinds_in(said))
                options.append(((how, -place, is_alike, memory.at, memory.pk, span), made))
            elif how is Fit.SAME_SUBJECT and keys_of(amendment.claim.value) <= keys_of(said):
                options.append(((how, -place, True, memory.at, memory.pk, span), None))  # It is no news.
    best = max(options, key=lambda option: option[0], default=(None, None))[1]
    if best is None:
        return []
    same = keys_of(best.span.of(best.memory.text))
    return [
        best,
        *(
            made._replace(words=best.words)
            for (how, *_), made in options
            if made
            and made is not best
            and (
                keys_of(made.span.of(made.memory.text)) == same
                or (how is Fit.SAME_SUBJECT and made.old_value == best.old_value)
            )
        ),
    ]


def _of_the_trait(user: User, new: Shown, text: str) -> list[Replacement]:
    """ "I turned 30" replaces "I'm 29"."""
    value, made = new.value.of(text), []
    for memory in holding(user=user, keys=new.trait.keys, most=CANDIDATES, only_the_users=True):
        current = memory.current_statements()
        for old in traits_in(memory.text):
            was = old.value.of(memory.text)
            if old.trait == new.trait and fold(was) != fold(value) and any(map(old.value.overlaps, current)):
                before, after = (
                    memory.text[old.clause.start : old.value.start],
                    memory.text[old.value.end : old.clause.end],
                )
                made.append(Replacement(memory, old.clause, was, before + value + after))
    return [each._replace(words=made[0].words) for each in made]


def _candidates(user: User, amendment: Amendment) -> list[Memory]:
    claim = amendment.claim
    if amendment.is_loose:
        found = search(user=user, query=claim.subject, now=timezone.now(), top_k=CANDIDATES // 4)
        return list(_told_by(user).filter(pk__in=[each.memory.pk for each in found]))
    if not amendment.points_back:
        keys = claim.keys - keys_of("live") or claim.keys
    elif (claim.old and amendment.force is not Force.DOUBT) or (claim.old and atoms(claim.old)):
        keys = keys_of(claim.old)
    else:
        return []
    return holding(user=user, keys=keys, most=CANDIDATES, only_the_users=True)


def _replacement(amendment: Amendment, memory: Memory, span: Span, said: str) -> Replacement | None:
    claim = amendment.claim
    if not claim.value:
        return Replacement(memory, span, said, amendment.words)
    found = revised(amendment, said, is_note=memory.source == Memory.Source.NOTE)
    if found is None:
        return None
    restated, old_value = found
    # The user's own sentence is better, if it says all that the old one did.
    is_enough = (
        keys_of(restated) <= keys_of(f"{amendment.words} {claim.subject}") and not amendment.points_back
    )
    is_clean = not (claim.old or amendment.is_loose or claim.is_change) and claim.keys <= keys_of(
        amendment.words
    )
    return Replacement(memory, span, old_value, amendment.words if is_enough and is_clean else restated)


def _keeps_an_old_day(made: Replacement, amendment: Amendment) -> bool:
    def names_a_day(text: str) -> bool:
        return any(sort is Sort.DAY for sort, _ in atoms(text))

    return names_a_day(made.words) and not names_a_day(amendment.words)


def _rest(text: str, reading: Reading, found: dict[Span, list[Replacement]]) -> list[Span]:
    used = [*reading.framing, *found]
    return [clause for clause in clauses(text) if not any(map(clause.overlaps, used))]


def _as_remembered(text: str, reading: Reading, found: dict[Span, list[Replacement]]) -> str:
    parts = {clause: listed[0].words for clause, listed in found.items() if listed}
    parts |= {clause: clause.of(text) for clause in _rest(text, reading, found)}
    if [parts[clause] for clause in sorted(parts)] == [clause.of(text) for clause in clauses(text)]:
        return text
    # With a comma for its full stop, "walnuts. Kiwi is fine" would read as a list.
    comma, stop = ("，", "。") if has_chinese(text) else (", ", ". ")
    *first, last = sorted(parts)
    joints = (stop if ends_a_sentence(clause, text) else comma for clause in first)
    return "".join(parts[clause] + joint for clause, joint in zip(first, joints, strict=True)) + parts[last]
