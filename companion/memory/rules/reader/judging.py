"""Applies the trained network to some steps."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from companion.memory.rules.reader.network import Array, Verdict, score
from companion.memory.rules.reader.steps import Encoder, Step, stacked

WEIGHTS = Path(__file__).with_name("weights.npz")
_LONGEST_VALUE = 12


class Judgement(NamedTuple):
    # Chances.
    replaces: float
    adds: float
    # By first and last place in the statement, the chance that those words are the value.
    spans: Array

    @property
    def value(self) -> range:
        start, end = divmod(int(self.spans.argmax()), len(self.spans))
        return range(start, end + 1)


@cache
def trained() -> tuple[dict[str, int], dict[str, Array]]:
    with np.load(WEIGHTS) as file:
        vocabulary = {name: number for number, name in enumerate(file["vocabulary"].tolist())}
        return vocabulary, {name: file[name].astype(np.float32) for name in file if name != "vocabulary"}


def judge(steps: list[Step]) -> list[Judgement]:
    if not steps:
        return []
    vocabulary, weights = trained()
    rows = list(map(Encoder(vocabulary).rows, steps))
    verdicts, edges = score(weights, stacked(rows, max(map(len, rows))))
    return [
        Judgement(
            float(_chances(its_verdicts)[Verdict.REPLACES]),
            float(_chances(its_verdicts)[Verdict.ADDS]),
            _spans(its_edges[len(its_rows) - len(step.statement.keys) : len(its_rows)]),
        )
        for step, its_rows, its_verdicts, its_edges in zip(steps, rows, verdicts, edges, strict=True)
    ]


def _spans(edges: Array) -> Array:
    places = np.arange(len(edges))
    lengths = places - places[:, None]
    is_possible = (lengths >= 0) & (lengths < _LONGEST_VALUE)
    return _chances(np.where(is_possible, edges[:, :1] + edges[:, 1], -np.inf))


def _chances(logits: Array) -> Array:
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()
