"""One step of reading, and the rows of numbers that stand for it."""

from bisect import bisect
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.memory.rules.meanings import Tie
from companion.memory.rules.reader.texts import LOOKS, Text

# In seconds, and in messages.
_GAPS, _DISTANCES = (900, 12 * 3600, 3 * 86_400), (2, 3, 5)
PADDING, UNKNOWN = "(none)", "(unknown)"
# A token's row: its word, two kinds that it is of, one that it names, its ending, its part, its looks and
# five bearings.
NAMED, PART, COLUMNS = 5, 5, 12
QUESTION, HELD, BEFORE, STATEMENT = range(4)
IS_THE_VALUE = 1 << LOOKS


class Step(NamedTuple):
    """Does `statement` give a new answer? With an empty question: does it replace anything in `held`?"""

    question: Text
    # The answer so far, and the places of its value. Empty if there is none.
    held: Text
    value: range
    # What the user said just before the statement. Empty if that was `held`.
    before: Text
    statement: Text
    seconds_since_held: float
    messages_since_held: int
    seconds_since_before: float


def names_in(text: Text) -> list[list[str]]:
    """For each token, the word, the kinds and the ending that the network may have learnt."""
    rows = []
    for word, senses, ending in zip(text.words, text.senses, text.endings, strict=True):
        kinds = [f"({each.group})" for each in senses if each.tie is Tie.MEMBER]
        named = [f"({each.group}?)" for each in senses if each.tie is Tie.NAMES]
        rows.append([word, *[*kinds, PADDING, PADDING][:2], [*named, PADDING][0], f"(-{ending})"])
    return rows


def openings(step: Step) -> list[list[str]]:
    """Each part opens with a token that tells its circumstances."""
    held = [
        f"(held {bisect(_GAPS, step.seconds_since_held)})",
        f"(back {bisect(_DISTANCES, step.messages_since_held)})",
    ]
    before = [f"(before {bisect(_GAPS, step.seconds_since_before)})"]
    is_asked = bool(step.question.keys)
    notes = [[], held if step.held.keys else [], before if step.before.keys else [], []]
    return [
        [f"(part {part})", *[*noted, PADDING, PADDING][:2], f"(asked {is_asked:d})", PADDING]
        for part, noted in enumerate(notes)
    ]


class Encoder:
    def __init__(self, vocabulary: Mapping[str, int]) -> None:
        self._vocabulary = vocabulary
        self._fixed: dict[Text, NDArray[np.uint16]] = {}

    def rows(self, step: Step) -> NDArray[np.uint16]:
        texts = (step.question, step.held, step.before, step.statement)
        offers = [text.offered for text in texts] + [step.held.offered_by(step.value)]
        rows = np.zeros((sum(len(text.keys) + 1 for text in texts), COLUMNS), np.uint16)
        start = 0
        for part, (text, opening) in enumerate(zip(texts, openings(step), strict=True)):
            own = rows[start : (start := start + len(text.keys) + 1)]
            own[0, :NAMED] = self._numbers(opening)
            if text.keys:
                own[1:, : PART + 2] = self._fixed_columns(text)
                for other, offered in enumerate(offers):
                    if offered and part != (other if other < len(texts) else HELD):
                        own[1:, PART + 2 + other] = text.bearings_on(offered)
            own[:, PART] = 1 << part
            if part == HELD:
                own[step.value.start + 1 : step.value.stop + 1, PART + 1] |= IS_THE_VALUE
        return rows

    def _fixed_columns(self, text: Text) -> NDArray[np.uint16]:
        if text not in self._fixed:
            rows = zip(names_in(text), text.looks, strict=True)
            self._fixed[text] = np.array(
                [[*self._numbers(names), 0, look] for names, look in rows], np.uint16
            )
        return self._fixed[text]

    def _numbers(self, names: list[str]) -> list[int]:
        known = self._vocabulary
        return [known.get(names[0], known[UNKNOWN]), *(known.get(name, 0) for name in names[1:])]


def stacked(steps: list[NDArray[np.uint16]], length: int) -> NDArray[np.uint16]:
    batch = np.zeros((len(steps), length, COLUMNS), np.uint16)
    for padded, rows in zip(batch, steps, strict=True):
        padded[: len(rows)] = rows
    return batch
