"""A second opinion on a change that the patterns have read into a message."""

from typing import NamedTuple

from companion.memory.rules.reader.judging import judge
from companion.memory.rules.reader.texts import Text, nearest_part
from companion.memory.rules.reader.tracking import EMPTY, Statement, Value, step_to
from companion.memory.rules.spans import Span


class Opinion(NamedTuple):
    # The chances that the message replaces the old words, and if so, that the new value is in the clause.
    replaces: float
    is_in_the_clause: float


def opinion_on(old: str, message: str, clause: Span, *, seconds_later: float) -> Opinion:
    text = Text(message)
    if not (places := text.places_in(clause)):
        return Opinion(1, 1)  # It stands beyond what the network reads.
    held = Value(Statement(nearest_part(old, text), 0, 0), range(0))
    (judged,) = judge([step_to(Statement(text, seconds_later, 1), EMPTY, held)])
    return Opinion(judged.replaces, float(judged.spans[: places.stop, places.start :].sum()))
