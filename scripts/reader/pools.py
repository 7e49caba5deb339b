"""Holds the examples as arrays, and draws batches in which those that are still got wrong come most often."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from companion.memory.rules.reader.network import Array
from companion.memory.rules.reader.steps import PADDING, UNKNOWN, Encoder, names_in, openings, stacked
from scripts.reader.examples import Example
from scripts.reader.talks import Talk

BATCH = 128
# A word must be in so many conversations to be learnt.
LEAST_USES = 8
# An example with this loss is always worth drawing. One with none is drawn this much as often.
HARD, EASY = 0.15, 0.15
# Each length is compiled once.
LENGTHS = np.array([22, 26, 30, 35, 42, 52, 68, 96])


class Batch(NamedTuple):
    rows: Array
    verdicts: Array
    # The first and last row of the value. Zero if there is none.
    edges: Array
    # By row, whether it is of another fact's value.
    others: Array
    hints: Array
    # How often each is drawn, beside the hardest. Its loss counts for that much more.
    rates: Array


def uses_in(talks: list[Talk], examples: Iterable[Example]) -> dict[str, int]:
    """The vocabulary in order, with the number of conversations that use each entry."""
    uses = Counter[str]()
    for talk in talks:
        texts = [*(each.text for each in talk.messages), *(text for _, text in talk.questions)]
        uses.update({name for text in texts for names in names_in(text) for name in names})
    uses.update(name for each in examples for names in openings(each.step) for name in names)
    known = {name: number for name, number in sorted(uses.items()) if number >= LEAST_USES}
    return dict.fromkeys((PADDING, UNKNOWN), len(talks)) | known


class Pool:
    def __init__(self, examples: Iterable[Example], encoder: Encoder) -> None:
        by_length: dict[int, list[tuple[Example, Array]]] = {length: [] for length in LENGTHS}
        for example in examples:
            if len(rows := encoder.rows(example.step)) <= LENGTHS[-1]:
                by_length[LENGTHS[LENGTHS.searchsorted(len(rows))]].append((example, rows))
        self.shelves = [_shelf(found, length) for length, found in by_length.items() if found]

    def draw(self, batches: int, random: np.random.Generator) -> list[tuple[Batch, Array]]:
        """About that many, each as a shelf and places on it."""
        share, drawn = batches * BATCH / sum(shelf.rates.sum() for shelf in self.shelves), []
        for shelf in self.shelves:
            places = random.permutation(np.flatnonzero(random.random(len(shelf.rates)) < share * shelf.rates))
            drawn += [(shelf, part) for part in places[: len(places) // BATCH * BATCH].reshape(-1, BATCH)]
        return [drawn[number] for number in random.permutation(len(drawn))]


def rates_for(losses: Array) -> Array:
    return np.clip(np.sqrt(losses / HARD), EASY, 1)


def _shelf(found: list[tuple[Example, Array]], length: int) -> Batch:
    edges, others = np.zeros((len(found), 2), np.int32), np.zeros((len(found), length), np.bool_)
    for number, (example, rows) in enumerate(found):
        start = len(rows) - len(example.step.statement.keys)
        if example.value:
            edges[number] = start + example.value[0], start + example.value[-1]
        for places in example.others:
            others[number, start + places.start : start + places.stop] = True
    return Batch(
        stacked([rows for _, rows in found], length),
        np.array([example.verdict for example, _ in found]),
        edges,
        others,
        np.array([example.hint for example, _ in found], np.float32),
        np.ones(len(found), np.float32),
    )
