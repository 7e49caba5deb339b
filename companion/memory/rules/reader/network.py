"""The network: a few convolutions over the tokens, each followed by a summary of every part.

It is written once, for any array library with NumPy's interface: NumPy runs it, and JAX trains it.
"""

from collections.abc import Callable, Mapping
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np

from companion.memory.rules.reader.steps import NAMED, PART
from companion.memory.rules.reader.texts import LOOKS, Bearing

Array = Any
WIDTH, PARTS = 80, 4
# How far each layer looks to either side.
REACHES = (1, 1, 2, 3)
_BITS = [(PART, PARTS), (PART + 1, LOOKS + 1), *((PART + 2 + other, len(Bearing)) for other in range(5))]
_COLUMNS = np.array([column for column, bits in _BITS for _ in range(bits)])
_SHIFTS = np.array([bit for _, bits in _BITS for bit in range(bits)])


class Verdict(IntEnum):
    NOTHING = 0
    REPLACES = auto()
    ADDS = auto()


class Scores(NamedTuple):
    """Logits: of each verdict, and for each token, that the value starts there, that it ends there, and that
    the token is of another fact's value."""

    verdicts: Array
    edges: Array


def shapes(words: int) -> dict[str, tuple[int, ...]]:
    layer = {"near": (3 * WIDTH, WIDTH), "bias": (WIDTH,), "summary": (PARTS * WIDTH, 2 * WIDTH)}
    layer |= {"summary_bias": (2 * WIDTH,), "back": (2 * WIDTH, PARTS * WIDTH)}
    return {
        "words": (words, WIDTH),
        "bits": (len(_COLUMNS), WIDTH),
        **{f"{name}{number}": shape for number in range(len(REACHES)) for name, shape in layer.items()},
        "verdicts": (2 * WIDTH, len(Verdict)),
        "edges": (WIDTH, 3),
    }


def score(
    weights: Mapping[str, Array], rows: Array, xp: Any = np, noise: Callable[[Array], Array] = lambda x: x
) -> Scores:
    """`rows` is a batch from `steps.stacked`. Training passes `noise` to drop some of the signals."""
    bits = ((rows[..., _COLUMNS] >> _SHIFTS) & 1).astype(xp.float32)
    parts = bits[..., :PARTS]
    is_token = parts.sum(-1, keepdims=True)
    state = noise(weights["words"][rows[..., :NAMED]].sum(-2)) + bits @ weights["bits"]
    summary = 0
    for number, reach in enumerate(REACHES):
        scaled = _normal(state, xp) * is_token
        wide = xp.pad(scaled, ((0, 0), (reach, reach), (0, 0)))
        near = xp.concatenate([wide[:, : -2 * reach], scaled, wide[:, 2 * reach :]], -1)
        found = xp.maximum(near @ weights[f"near{number}"] + weights[f"bias{number}"], 0)
        # Squares and a root, so that one strong token counts for more than many weak ones.
        pooled = xp.sqrt(parts.swapaxes(1, 2) @ (found * found) + 0.01).reshape(len(rows), -1)
        gist = noise(pooled) @ weights[f"summary{number}"] + weights[f"summary_bias{number}"]
        summary = summary + xp.maximum(gist, 0)
        back = _normal(summary, xp) @ weights[f"back{number}"]
        state = state + found + parts @ back.reshape(len(rows), PARTS, WIDTH)
    return Scores(noise(_normal(summary, xp)) @ weights["verdicts"], _normal(state, xp) @ weights["edges"])


def _normal(values: Array, xp: Any) -> Array:
    centred = values - values.mean(-1, keepdims=True)
    return centred / xp.sqrt((centred * centred).mean(-1, keepdims=True) + 1e-4)
