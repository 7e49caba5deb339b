"""A second opinion on a change that the patterns have read into a message.

Patterns go by form: "no signal in here" looks like "no, 18", and "the label says Muji" like one value.
"""

from difflib import SequenceMatcher
from typing import NamedTuple

from companion.language.folding import fold_in_place
from companion.memory.rules.amendments import Amendment
from companion.memory.rules.claims import atoms
from companion.memory.rules.keys import keys_of
from companion.memory.rules.reader.judging import Judgement, judge
from companion.memory.rules.reader.texts import Text, nearest_part
from companion.memory.rules.reader.tracking import EMPTY, Statement, Value, step_to
from companion.memory.rules.spans import Span, find

# The network stops a change with a smaller chance than the first that anything is replaced, or than the
# second that the patterns have the right clause.
DOUBTFUL, UNLIKELY = 0.35, 0.05
# The chance from which it knows better where a value begins and ends.
SURE = 0.7
# How alike two values are when one only spells the other anew.
A_RESPELLING = 0.7


class Revision(NamedTuple):
    # The statement as it now stands, and what it no longer says.
    words: str
    old_value: str


def checked(
    revision: Revision, old: str, message: str, amendment: Amendment, *, seconds_later: float, is_first: bool
) -> Revision | None:
    """What the patterns made of the old statement, a better wording of it, or None if they misread."""
    text = Text(message)
    if not (amendment.claim.value and (places := text.places_in(amendment.clause))):
        return revision  # It has no value, or one beyond what the network reads.
    held = nearest_part(old, text)
    judged = _as_a_change(text, held, seconds_later)
    if judged.replaces < DOUBTFUL:
        return None
    if not is_first:
        return revision
    if judged.spans[: places.stop, places.start :].sum() < UNLIKELY:
        return None
    new = text.span_of(judged.value)
    if judged.spans.max() < SURE or not new.overlaps(amendment.clause) or held.typed != old:
        return revision
    if amendment.claim.old:
        return revision  # The user has named what was wrong.
    # Read the other way round, it points at the value that goes.
    back = _as_a_change(held, text, seconds_later)
    gone = held.span_of(back.value)
    values = gone.of(old), new.of(message)
    # A day is no new value for a name, nor the reverse.
    if bool(atoms(values[0])) != bool(atoms(values[1])):
        return revision
    is_sure = back.spans.max() >= SURE or SequenceMatcher(None, *values).ratio() >= A_RESPELLING
    is_better = _has_a_lead_in(revision, amendment, *values) or (
        is_sure and _replaces_amiss(revision, amendment, *values)
    )
    return Revision(_spliced(old, gone, values[1]), values[0]) if is_better else revision


def _as_a_change(text: Text, held: Text, seconds_later: float) -> Judgement:
    step = step_to(Statement(text, seconds_later, 1), EMPTY, Value(Statement(held, 0, 0), range(0)))
    return judge([step])[0]


def _has_a_lead_in(revision: Revision, amendment: Amendment, gone: str, new: str) -> bool:
    """Whether the patterns took "the label says" for part of the value."""
    said = fold_in_place(amendment.claim.value)
    lead_in = said[: value.start] if (value := find(said, new)) else ""
    is_telling = keys_of(lead_in) - keys_of(revision.old_value)
    return bool(is_telling) and lead_in in fold_in_place(revision.words) and _meet(revision.old_value, gone)


def _replaces_amiss(revision: Revision, amendment: Amendment, gone: str, new: str) -> bool:
    """Whether the patterns take out something else, or far more."""
    lost = keys_of(revision.old_value) - keys_of(gone) - keys_of(revision.words)
    is_all_of_it = keys_of(amendment.claim.value) <= keys_of(new)
    return not _meet(revision.old_value, gone) or (len(lost) > 1 and is_all_of_it)


def _meet(one: str, other: str) -> bool:
    shared = keys_of(one) & keys_of(other)
    return bool(shared or find(fold_in_place(one), other) or find(fold_in_place(other), one))


def _spliced(statement: str, gone: Span, new: str) -> str:
    before = statement[: gone.start]
    # Either value may have been taken with its "in" or "the".
    first, _, rest = new.partition(" ")
    is_there = rest and before.lower().split()[-1:] == [first.lower()]
    return before + (rest if is_there else new) + statement[gone.end :]
