"""Applies the trained networks to some steps, and takes the mean of their chances."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from companion.memory.rules.reader.network import Array, Verdict, score
from companion.memory.rules.reader.steps import Encoder, Step, stacked

WEIGHTS = Path(__file__).with_name("weights.npz")
_LONGEST_VALUE = 12
# Training marks only the values that are asked for, so even odds would be too strict.
_OF_ANOTHER_FACT = -1


class Judgement(NamedTuple):
    # Chances.
    replaces: float
    adds: float
    # By first and last place in the statement, the chance that those words are the value.
    spans: Array
    # The places of the other values that the statement gives.
    others: frozenset[int]

    @property
    def news(self) -> float:
        return self.replaces + self.adds

    @property
    def value(self) -> range:
        start, end = divmod(int(self.spans.argmax()), len(self.spans))
        return range(start, end + 1)


@cache
def trained() -> tuple[dict[str, int], list[dict[str, Array]]]:
    """The vocabulary, and the weights of each network. In the file, the first axis parts the networks."""
    with np.load(WEIGHTS) as file:
        arrays = dict(file)
    vocabulary = {name: number for number, name in enumerate(arrays.pop("vocabulary").tolist())}
    return vocabulary, [
        {name: each[number].astype(np.float32) for name, each in arrays.items()}
        for number in range(len(arrays["words"]))
    ]


def judge(steps: list[Step]) -> list[Judgement]:
    if not steps:
        return []
    vocabulary, networks = trained()
    rows = list(map(Encoder(vocabulary).rows, steps))
    batch = stacked(rows, max(map(len, rows)))
    verdicts, edges = (
        np.stack(each, 1) for each in zip(*(score(each, batch) for each in networks), strict=True)
    )
    return [
        _judgement(its_verdicts, its_edges[:, len(its_rows) - len(step.statement.keys) : len(its_rows)])
        for step, its_rows, its_verdicts, its_edges in zip(steps, rows, verdicts, edges, strict=True)
    ]


def _judgement(verdicts: Array, edges: Array) -> Judgement:
    """Both are by network."""
    chances = np.mean(list(map(_chances, verdicts)), 0)
    return Judgement(
        float(chances[Verdict.REPLACES]),
        float(chances[Verdict.ADDS]),
        np.mean(list(map(_spans, edges)), 0),
        frozenset(np.flatnonzero(edges[..., 2].mean(0) > _OF_ANOTHER_FACT).tolist()),
    )


def _spans(edges: Array) -> Array:
    places = np.arange(len(edges))
    lengths = places - places[:, None]
    is_possible = (lengths >= 0) & (lengths < _LONGEST_VALUE)
    return _chances(np.where(is_possible, edges[:, :1] + edges[:, 1], -np.inf))


def _chances(logits: Array) -> Array:
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()
