"""Where some weighted terms occur, measured in a memory, in the turns around it and in its conversation."""

from collections.abc import Mapping
from functools import cache
from math import log

import numpy as np
from numpy.typing import NDArray

from companion.memory.rules.index import Index
from companion.memory.rules.layout import Mask, Rows, Signal

_K1, _B = 1.2, 0.7
# A long conversation holds more by chance.
_LENGTH_SLACK = 1.6
# In `nearby`, stand-ins do not add up, so each can be trusted more.
_STAND_IN_CONTEXT = 0.7
# What a term is still worth for each turn that it lies back, and ahead.
_FADE_BACK, _FADE_AHEAD = 0.87, 0.75


def _sums(positions: NDArray[np.intp], values: Signal, size: int) -> Signal:
    totals = np.zeros(size, np.float32)
    np.add.at(totals, positions, values)
    return totals


@cache
def _fades(before: int, after: int) -> Signal:
    fades = [_FADE_BACK**-turn if turn < 0 else _FADE_AHEAD**turn for turn in range(-before, after + 1)]
    return np.array(fades, np.float32).reshape(-1, 1, 1)


class Matches:
    """The arrays have one item for each pair of a term and a row that holds it, by term and then by row.

    A weighted term and its stand-ins are one idea. Each stand-in has a share of the term's weight.
    """

    def __init__(
        self,
        index: Index,
        weights: Mapping[str, float],
        allowed: Mask,
        stand_ins: Mapping[str, Mapping[str, float]] | None = None,
    ) -> None:
        self._layout = layout = index.layout
        frequency = index.postings.frequency
        terms, frequencies, ideas, shares, worths, in_context = [], [], [], [], [], []
        for idea, (own, weight) in enumerate(weights.items()):
            least = frequency(own)
            for term, trust in {own: 1, **(stand_ins or {}).get(own, {})}.items():
                if found_in := frequency(term):
                    # A rare word for a common thing says no more than the common word.
                    worth = weight * log((layout.size + 1) / (max(found_in, least) + 0.5))
                    terms.append(term)
                    frequencies.append(found_in)
                    ideas.append(idea)
                    shares.append(weight * trust)
                    worths.append(worth * trust)
                    in_context.append(worth if term == own else worth * _STAND_IN_CONTEXT)
        slots, counts = index.postings.of(terms)
        rows, term_numbers = layout.row_of_slot[slots], np.arange(len(terms)).repeat(frequencies)
        if np.count_nonzero(allowed) < layout.size:
            kept = allowed[rows]
            rows, counts, term_numbers = rows[kept], counts[kept], term_numbers[kept]
        self._rows, self._counts, self._term = rows, counts.astype(np.float32), term_numbers
        self._ideas, self._idea_count = np.array(ideas, np.intp), len(weights)
        self._shares, self._in_context = shares, np.array(in_context, np.float32)
        self._worth = np.array(worths, np.float32)[term_numbers]

    def weight(self) -> Signal:
        """The plain sum of the weights of the terms that a row holds."""
        return _sums(self._rows, np.array(self._shares, np.float32)[self._term], self._layout.size)

    def bm25(self) -> Signal:
        damping = self._layout.relative_length[self._rows] * (_K1 * _B) + _K1 * (1 - _B)
        return _sums(self._rows, self._worth * self._counts / (self._counts + damping), self._layout.size)

    def nearby(self, *, before: int, after: int, rows: Rows | None = None) -> Signal:
        """The worth of the ideas said from `before` turns earlier to `after` turns later.

        Each counts once, by its best and nearest word, so three synonyms do not outweigh a second idea.
        """
        size = self._layout.size
        around = self._layout.around(np.arange(size) if rows is None else rows, before=before, after=after)
        # Only these rows get a line of the table. Line 0 takes the rest, and is never read.
        line = np.zeros(size + 1, np.intp)
        line[around.ravel()] = np.arange(1, around.size + 1)
        said = np.zeros((around.size + 1, self._idea_count), np.float32)
        cells = line[self._rows] * self._idea_count + self._ideas[self._term]
        np.maximum.at(said.ravel(), cells, self._in_context[self._term])
        best = np.maximum.reduce(said.take(line[around], axis=0) * _fades(before, after))
        return np.asarray(np.add.reduce(best, axis=1))

    def by_conversation(self) -> tuple[Signal, Signal]:
        """The worth of the distinct terms in each conversation, and of those that each row brought up."""
        layout, total = self._layout, len(self._layout.bounds) - 1
        conversation = layout.conversation[self._rows]
        pair, firsts = self._term * total + conversation, self._worth.copy()
        firsts[1:] *= pair[1:] != pair[:-1]
        return (
            _sums(conversation, firsts, total) / (_LENGTH_SLACK + layout.relative_conversation_length),
            _sums(self._rows, firsts, layout.size),
        )
