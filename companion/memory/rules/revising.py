"""Whether an amendment is about an earlier statement, and how that statement reads with the new value."""

import re
from difflib import SequenceMatcher
from enum import IntEnum, auto

from companion.language.folding import fold_in_place, has_chinese
from companion.memory.rules.amendments import Amendment, Force
from companion.memory.rules.claims import (
    TIMES,
    Claim,
    Link,
    Sort,
    atoms,
    besides_atoms,
    claims_in,
    is_capitalised,
    sort_of,
)
from companion.memory.rules.keys import (
    LOOSE,
    all_keys,
    counts_another_thing,
    cue,
    head_of,
    is_another_thing,
    keys_of,
    kinds_in,
    listed_keys,
    owners_in,
)
from companion.memory.rules.spans import CLAIMS, Span, find, words

_HOURS = 24
_DIGITS, _HOUR_AND_MINUTES = re.compile(r"\d+"), re.compile(r"\d+(?::\d\d)?")
_BEFORE = dict(CLAIMS.pairs("before"))
_ANY_BEFORE = re.compile(rf"\b(?:{'|'.join(_BEFORE.values())})$")
_LIVE = keys_of("live")
_IN_A_TOWN = CLAIMS.any("in_a_town")
Edits = list[tuple[Span, str]]


class Fit(IntEnum):
    """How surely the two are about one thing."""

    NONE = 0
    MENTIONED = auto()
    SAME_THING = auto()
    SAME_SUBJECT = auto()


def fit(amendment: Amendment, statement: str, *, is_fresh: bool) -> Fit:
    """`is_fresh` if the statement is what the talk was just about."""
    new, folded = amendment.claim, fold_in_place(statement)
    claims = claims_in(statement)
    holds_old = bool(new.old and (find(folded, new.old) or set() < keys_of(new.old) <= keys_of(statement)))
    if (new.old and not holds_old and not new.keys) or words("used_to").search(folded):
        return Fit.NONE
    # A second allergy does not replace the first.
    adds = amendment.force <= Force.CHANGE and new.value and not holds_old and words("lasts").search(folded)
    if adds or _is_somebody_elses(amendment, statement, claims):
        return Fit.NONE
    if amendment.is_loose:
        if counts_another_thing(amendment.words.partition(new.value)[2], all_keys(statement)):
            return Fit.NONE
        says_no_more = keys_of(besides_atoms(amendment.words)) <= all_keys(statement) | LOOSE
        is_meant = is_fresh and amendment.force >= Force.DOUBT and says_no_more
        return Fit.MENTIONED if is_meant or _names_the_subject(new, statement, claims) else Fit.NONE
    if amendment.points_back:
        is_meant = amendment.force > Force.NONE and (is_fresh or holds_old)
        return Fit.MENTIONED if is_meant and new.keys <= all_keys(statement) | LOOSE else Fit.NONE
    whose = owners_in(claims[0].subject if claims else statement)
    is_specific = cue("first_person").match(fold_in_place(new.subject)) or owners_in(new.subject)
    if is_specific and whose - all_keys(new.subject) and not (is_fresh and amendment.force is Force.WRONG):
        return Fit.NONE
    # "He moved to Cork" is about "he is in Dublin".
    moves = (
        new.is_change
        and new.keys - _LIVE
        and any(new.keys - _LIVE == claim.keys and words("says_where").search(folded) for claim in claims)
    )
    if moves or any(new.keys == claim.keys for claim in claims):
        return Fit.SAME_SUBJECT
    if amendment.force is Force.NONE or not new.keys <= all_keys(statement):
        return Fit.NONE
    if holds_old or any(head_of(new.subject) & head_of(claim.subject) for claim in claims):
        return Fit.SAME_THING
    is_when = any(sort in TIMES for sort, _ in atoms(new.value))
    is_where = sort_of(new.value) is Sort.PLACE and any(
        claim.link is Link.TELLS and len(claim.keys - new.keys) == 1 for claim in claims
    )
    is_loose = is_fresh or not new.value or is_when or is_where or new.link is Link.NAMES
    return Fit.MENTIONED if is_loose or kinds_in(new.value) & kinds_in(statement) else Fit.NONE


def _is_somebody_elses(amendment: Amendment, statement: str, claims: list[Claim]) -> bool:
    """ "His locker is 30" leaves "my locker is 17" alone, however like a correction it sounds."""
    said, is_mine = fold_in_place(amendment.words), cue("first_person").search
    if not cue("somebody_elses").match(said) or is_mine(said) or owners_in(statement):
        return False
    return any(is_mine(fold_in_place(each.subject)) and set() < each.keys <= keys_of(said) for each in claims)


def _names_the_subject(new: Claim, statement: str, claims: list[Claim]) -> bool:
    """All that the statement is about, for the same person, and no other side of it such as its price."""
    told, named = all_keys(statement), all_keys(new.subject)
    subject = keys_of(besides_atoms(statement)) - LOOSE
    if owners_in(new.subject) != owners_in(statement) or (named - told) & listed_keys("aspects"):
        return False
    if is_another_thing(new.subject, subject, told):
        return False
    if words("has_many_values").search(fold_in_place(statement)) and not subject <= named:
        return False
    is_named = any(claim.keys and claim.keys <= named for claim in claims if claim.link is Link.EQUATES)
    shared = subject & named
    return is_named or (len(shared) > len(subject) / 2 and len(shared) >= min(len(subject), 2))


def revised(amendment: Amendment, statement: str, *, is_note: bool = False) -> tuple[str, str] | None:
    """The statement with the new value, and the value that this replaces. None if it has no such value."""
    new = amendment.claim
    if sort_of(new.value) is Sort.REMARK:
        return None
    claims = claims_in(statement)
    # "The rent is due on the 3rd now" does not make it 3.
    is_another_sort = Sort.DAY in dict(atoms(new.value)) and set(dict(atoms(statement))) == {Sort.NUMBER}
    if amendment.force is Force.CHANGE and is_another_sort:
        return None
    # "They want the invoice today, not tomorrow" is no new value for any other "tomorrow".
    is_only_a_time = sort_of(new.old) in TIMES and not keys_of(besides_atoms(new.old))
    if is_only_a_time and len(keys_of(besides_atoms(new.value)) - keys_of(statement) - LOOSE) > 1:
        return None
    if amendment.force is Force.NONE and not _replaces_unasked(new, claims):
        return None
    edits = (
        _at_atoms_of_its_shape(new, statement)
        if amendment.is_loose
        else (
            _at_the_old_value(new, statement, claims)
            or _at_like_atoms(new, statement)
            or _at_the_value(amendment, statement, claims, is_note)
        )
    )
    text = statement
    for span, value in sorted(edits, reverse=True):
        text = text[: span.start] + value + text[span.end :]
    if fold_in_place(text) == fold_in_place(statement):
        return None
    return text, " ".join(span.of(statement) for span, value in edits if span.of(statement) != value)


def _replaces_unasked(new: Claim, claims: list[Claim]) -> bool:
    subject = fold_in_place(new.subject)
    old = next((claim for claim in claims if claim.keys == new.keys), None)
    if old is None or words("has_many_values").search(subject):
        return False
    if words("has_one_value").search(subject):
        return True
    sorts = {sort_of(old.value), sort_of(new.value)}
    # "I ran 5 km" and "I ran 8 km" are both true.
    is_state = Link.TELLS not in (old.link, new.link) and not _is_about_a_day(new)
    return is_state and (sorts <= TIMES or (len(sorts) == 1 and sorts != {Sort.WORDS}))


def _is_about_a_day(claim: Claim) -> bool:
    return any(sort in TIMES for sort, _ in atoms(claim.subject))


def _at_the_old_value(new: Claim, statement: str, claims: list[Claim]) -> Edits:
    span = find(fold_in_place(statement), new.old)
    if span is None or (atoms(new.old) and atoms(new.value) and not keys_of(besides_atoms(new.value))):
        return []
    # "Not allergic to peanuts" names more than the value.
    value = next((claim.span for claim in claims if claim.span.overlaps(span)), span)
    if span.start < value.start or words("before_value").match(fold_in_place(new.value)):
        span = value
    return [_in_place_of(span, new.value, statement)]


def _at_like_atoms(new: Claim, statement: str) -> Edits:
    """A day replaces the day, and a number the number."""
    if (
        keys_of(words("unit").sub(" ", besides_atoms(new.value))) - keys_of(statement)
        or new.link is Link.NAMES
    ):
        return []
    free, edits, extra = atoms(statement), Edits(), []
    for sort, span in atoms(new.value):
        value, around = (
            span.of(new.value),
            (f"{new.subject} {new.value[: span.start]}", new.value[span.end :]),
        )
        alike = [each for kind, each in free if kind is sort]
        digits = _DIGITS.findall(value)
        is_part = len(digits) == 1 and not words("names_month").search(fold_in_place(value))
        if alike:
            old = _likeliest(alike, statement, value, around, new.old)
            free.remove((sort, old))
            edits.append(_in_place_of_atom(sort, old, value, statement, is_part))
        elif (is_part or sort is Sort.CLOCK) and (runs := _digits_for(sort, value, free, statement)):
            old = _likeliest(runs, statement, value, around, new.old)
            edits.append((old, value if sort is Sort.CLOCK else digits[0]))
        elif sort in TIMES:
            extra.append((sort, value))
    times = [span for sort, span in atoms(statement) if sort in TIMES]
    if extra and times:
        space = "" if has_chinese(statement) else " "
        added = "".join(f"{space}{_BEFORE.get(sort, '') if space else ''}{value}" for sort, value in extra)
        edits.append((Span(times[-1].end, times[-1].end), added))
    return edits


def _at_atoms_of_its_shape(new: Claim, statement: str) -> Edits:
    edits = _at_like_atoms(new, statement)
    return (
        edits
        if all(
            abs(len(span.of(statement)) - len(value)) <= 1 or sort_of(value) in TIMES for span, value in edits
        )
        else []
    )


def _digits_for(sort: Sort, value: str, free: list[tuple[Sort, Span]], statement: str) -> list[Span]:
    """ "No, 4" may be about "3pm", and "4pm" about "at 3". After "9:30", "10" is an hour and "45" is none."""
    runs = _DIGITS if value.isdecimal() and int(value) > _HOURS else _HOUR_AND_MINUTES
    return [
        Span(*run.span())
        for kind, span in free
        if Sort.NUMBER in (sort, kind)
        for run in runs.finditer(statement, *span)
    ]


def _likeliest(spans: list[Span], statement: str, value: str, around: tuple[str, str], old: str) -> Span:
    named, before, after = find(fold_in_place(statement), old), keys_of(around[0]), around[1].strip()[:1]

    def likelihood(span: Span) -> tuple[bool, int, bool, float, int]:
        was = span.of(statement)
        shared = len(before & keys_of(statement[max(0, span.start - 12) : span.start]))
        shared += bool(after) and statement[span.end :].strip().startswith(after)
        likeness = SequenceMatcher(None, was, value).ratio()
        return bool(named and span.overlaps(named)), shared, len(was) == len(value), likeness, span.start

    return max(spans, key=likelihood)


def _in_place_of_atom(sort: Sort, old: Span, value: str, statement: str, is_part: bool) -> tuple[Span, str]:
    if sort is not Sort.DAY:
        return old, value
    runs = [run for run in _DIGITS.finditer(statement, *old) if len(run[0]) <= 2]
    if is_part and runs and words("names_month").search(fold_in_place(old.of(statement))):
        # "The 21st" keeps its month.
        ending = re.compile("[a-z]*").match(statement, runs[-1].end())
        day = re.search(r"\d+[a-z]*", value)
        if ending and day:
            return Span(runs[-1].start(), ending.end()), day[0]
    if before := _ANY_BEFORE.search(statement, 0, old.start):
        folded = fold_in_place(value)
        is_month = words("names_month").fullmatch(folded)
        needs_none = words("needs_no_preposition").match(folded)
        return Span(before.start(), old.end), (
            "" if needs_none else _BEFORE["month" if is_month else "day"]
        ) + value
    return old, value


def _at_the_value(amendment: Amendment, statement: str, claims: list[Claim], is_note: bool) -> Edits:
    new = amendment.claim
    fitting = [
        claim
        for claim in claims
        if _may_replace(amendment, claim, is_note) and not _is_another_side(amendment, claim)
    ]
    if not fitting:
        return []
    old = max(
        reversed(fitting),
        key=lambda claim: (
            len(new.keys & claim.keys),
            claim.link is new.link,
            bool(kinds_in(new.value) & kinds_in(claim.value)),
            sort_of(claim.value) is sort_of(new.value),
        ),
    )
    return [_in_place_of(_without_time(old, new), new.value, statement)]


def _may_replace(amendment: Amendment, old: Claim, is_note: bool) -> bool:
    new = amendment.claim
    was, becomes = sort_of(old.value), sort_of(new.value)
    if (
        amendment.force is Force.WRONG
        and was is not Sort.REMARK
        and becomes is Sort.WORDS
        and old.link is Link.TELLS
        and was not in TIMES
    ):
        return True
    if was is Sort.REMARK or (was in TIMES) != (becomes in TIMES):
        return False
    if new.link is Link.NAMES or old.link is Link.NAMES:
        is_name = is_capitalised(new.value) or has_chinese(new.value) or amendment.force is not Force.NONE
        if new.link is Link.NAMES:
            return old.link is Link.NAMES or (old.link is Link.EQUATES and was is Sort.WORDS and is_name)
        is_plain = is_capitalised(new.value) and not new.is_change  # Not "I switched the dog to Orijen".
        return becomes is Sort.WORDS and is_name and (amendment.points_back or is_plain)
    if kinds_in(new.value) & kinds_in(old.value) or (was is becomes and was is not Sort.WORDS):
        return True
    subject = fold_in_place(old.subject)
    is_slot = is_note or bool(words("has_one_value").search(subject))
    if becomes is Sort.PLACE and was is not Sort.PLACE and not has_chinese(new.value):
        return bool(words("before_value").match(fold_in_place(old.value)))
    if becomes in (Sort.NUMBER, Sort.COLOUR):
        return (
            is_slot
            and not owners_in(old.subject)
            and (amendment.points_back or new.keys == old.keys)
            and not kinds_in(old.value)
        )
    if amendment.force is Force.WRONG or (is_capitalised(new.value) and is_capitalised(old.value)):
        return True
    if was in (Sort.NUMBER, Sort.COLOUR):
        return is_slot
    return is_slot or not amendment.is_bare or old.link is Link.EQUATES


def _is_another_side(amendment: Amendment, old: Claim) -> bool:
    """ "I moved the car to the garage" and "I switched my phone to silent" leave their makes alone."""
    new = amendment.claim
    is_alike = (
        kinds_in(new.value) & kinds_in(old.value)
        or sort_of(old.value) is sort_of(new.value) is not Sort.WORDS
    )
    if amendment.force is not Force.CHANGE or is_alike or Link.NAMES in (old.link, new.link):
        return False
    if is_capitalised(old.value):
        return not (is_capitalised(new.value) or sort_of(old.value) is Sort.PLACE)
    is_carried = words("carries").search(fold_in_place(amendment.words))
    return bool(
        (is_carried or words("says_where").search(new.subject)) and words("says_what").search(old.subject)
    )


def _without_time(old: Claim, new: Claim) -> Span:
    """In "at the library on Friday", a new place leaves the day alone, and likewise a town."""
    if (town := _IN_A_TOWN.search(old.value)) and not _IN_A_TOWN.search(f"_ {new.value}"):
        return Span(old.span.start, old.span.start + town.start())
    times = [span for sort, span in atoms(old.value) if sort in TIMES]
    if not times or not times[0].start or any(sort in TIMES for sort, _ in atoms(new.value)):
        return old.span
    place = _ANY_BEFORE.sub("", old.value[: times[0].start]).rstrip()
    return Span(old.span.start, old.span.start + len(place)) if place else old.span


def _in_place_of(span: Span, value: str, statement: str) -> tuple[Span, str]:
    """Keeps the "in" of "in Leeds" and the "Dr" of "Dr Patel", if the new value comes without."""
    if has_chinese(value) and value[0] == statement[span.start - 1 : span.start] and len(value) > 1:
        return Span(span.start - 1, span.end), value  # The verb came with it.
    repeated = (n for n in range(1, len(value)) if statement.startswith(value[n:], span.end))
    if has_chinese(value) and (end := next(repeated, 0)):
        return span, value[:end]  # Likewise what follows it.
    for key in ("before_value", "title"):
        kept = words(key, r"%s\.? ?").match(fold_in_place(span.of(statement)))
        if words(key).match(fold_in_place(value)):
            break
        if kept:
            span = Span(span.start + kept.end(), span.end)
    return span, value
