"""The living memories as rows in the order they were stored, with their place in a conversation."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

# One value for each row.
Signal = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]

FACTS: dict[str, type[np.generic]] = {
    "alive": np.bool_,
    "id": np.int64,
    "at": np.float64,
    "about_start": np.float64,  # The period that the text itself names, such as "tomorrow".
    "about_end": np.float64,
    "length": np.float32,
    "speaker": np.int32,
    "is_turn": np.bool_,
    "lifted": np.bool_,
    "asks": np.bool_,
    "is_request": np.bool_,
    "tells_time": np.bool_,
    "holds_name": np.bool_,
    "about_oneself": np.bool_,
}
_CONVERSATION_GAP = 30 * 60


class Layout:
    """Whole-array arithmetic only, because it is redone after every change."""

    def __init__(self, facts: dict[str, NDArray[Any]]) -> None:
        self.slots = np.flatnonzero(facts["alive"])
        self.row_of_slot = np.cumsum(facts["alive"]) - 1
        self.size = len(self.slots)
        self.facts = {name: column[self.slots] for name, column in facts.items()}
        is_turn, length = self.facts["is_turn"], self.facts["length"]
        self.continues = np.zeros(self.size, np.bool_)
        self.continues[1:] = (
            (np.abs(np.diff(self.facts["at"])) < _CONVERSATION_GAP) & is_turn[1:] & is_turn[:-1]
        )
        # Conversation c is the rows from bounds[c] up to bounds[c + 1]. A note is one by itself.
        self.bounds = np.append(np.flatnonzero(~self.continues), self.size)
        self.conversation = np.cumsum(~self.continues) - 1
        self.relative_length = _relative(length)
        self.relative_conversation_length = _relative(np.add.reduceat(length, self.bounds[:-1]))
        self._turns = np.diff(self.bounds)
        self._said_by: dict[int, Signal] = {}
        # What each row scores before anything is asked, by kind of query. The ranking fills it.
        self.head_starts: dict[bool, Signal] = {}

    def spread(self, by_conversation: NDArray[Any]) -> NDArray[Any]:
        return by_conversation.repeat(self._turns)

    def best_in_conversation(self, signal: Signal) -> Signal:
        return self.spread(np.maximum.reduceat(signal, self.bounds[:-1]))

    def of_previous(self, signal: Signal) -> Signal:
        """For each row, the value of the turn before it in its conversation."""
        shifted = np.zeros_like(signal)
        np.multiply(signal[:-1], self.continues[1:], out=shifted[1:])
        return shifted

    def of_next(self, signal: Signal) -> Signal:
        shifted = np.zeros_like(signal)
        np.multiply(signal[1:], self.continues[1:], out=shifted[:-1])
        return shifted

    def said_by(self, speaker: int) -> Signal:
        """1 for what they said, and for a memory without a speaker, which may be about anyone."""
        if speaker not in self._said_by:
            speakers = self.facts["speaker"]
            # Only the last is kept, as an import can bring any number of speakers.
            self._said_by = {speaker: ((speakers == speaker) | (speakers == 0)).astype(np.float32)}
        return self._said_by[speaker]

    def around(self, rows: Rows, *, before: int, after: int) -> Rows:
        """For each step from `-before` to `after`, the row that far from each of these.

        Beyond the conversation it is `size`, which is no row.
        """
        around = rows + np.arange(-before, after + 1)[:, None]
        conversation = self.conversation[rows]
        around[(around < self.bounds[conversation]) | (around >= self.bounds[1:][conversation])] = self.size
        return around

    def all_except(self, ids: Collection[int]) -> Mask:
        return ~np.isin(self.facts["id"], list(ids)) if ids else self.facts["alive"].copy()


def _relative(lengths: Signal) -> Signal:
    return lengths / max(float(lengths.sum()) / max(len(lengths), 1), 1)
