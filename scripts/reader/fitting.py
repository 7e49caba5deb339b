"""Fits the network's weights with JAX, which only training needs."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from companion.memory.rules.reader.network import Array, Verdict, score, shapes
from companion.memory.rules.reader.steps import (
    PADDING,
    PART,
    STATEMENT,
    UNKNOWN,
    Encoder,
    names_in,
    openings,
    stacked,
)
from scripts.reader.examples import Example
from scripts.reader.talks import Talk

BATCH, LEARNING_RATE, REFINING_RATE, DECAY = 96, 4e-3, 7e-4, 0.08
DROPPED_SIGNALS = 0.1
# A word must be in so many conversations to be learnt.
LEAST_USES = 6
# Each length is compiled once.
_LENGTHS = np.array([26, 34, 44, 56, 76, 256])
Weights = dict[str, Array]


class Batch(NamedTuple):
    rows: Array
    verdicts: Array
    # The first and last row of the value. Zero if there is none.
    edges: Array
    hints: Array


def uses_in(talks: list[Talk], examples: list[Example]) -> dict[str, int]:
    """The vocabulary in order, with the number of conversations that use each entry."""
    uses = Counter[str]()
    for talk in talks:
        texts = [*(each.text for each in talk.messages), *(text for _, text in talk.questions)]
        uses.update({name for text in texts for names in names_in(text) for name in names})
    uses.update(name for each in examples[::10] for names in openings(each.step) for name in names)
    known = {name: number for name, number in sorted(uses.items()) if number >= LEAST_USES}
    return dict.fromkeys((PADDING, UNKNOWN), len(talks)) | known


def batches_of(examples: list[Example], encoder: Encoder, random: np.random.Generator) -> list[Batch]:
    rows = [encoder.rows(each.step) for each in examples]
    lengths, found = _LENGTHS[np.searchsorted(_LENGTHS, list(map(len, rows)))], []
    for length in _LENGTHS:
        chosen = random.permutation(np.flatnonzero(lengths == length))
        for part in chosen[: len(chosen) // BATCH * BATCH].reshape(-1, BATCH):
            verdicts = np.array([examples[n].verdict for n in part])
            edges = np.array([_edges(examples[n], len(rows[n])) for n in part])
            hints = np.array([examples[n].hint for n in part], np.float32)
            found.append(Batch(stacked([rows[n] for n in part], length), verdicts, edges, hints))
    return found


def _edges(example: Example, rows: int) -> list[int]:
    start, value = rows - len(example.step.statement.keys), example.value
    return [start + value[0], start + value[-1]] if value else [0, 0]


def _loss(weights: Weights, batch: Batch, key: Array, forgetting: Array) -> Array:
    keys = (jax.random.fold_in(key, number) for number in count())

    def noise(values: Array) -> Array:
        # One mask for all the tokens of a step is much cheaper to draw.
        shape = (len(values), *[1] * (values.ndim - 2), values.shape[-1])
        return values * jax.random.bernoulli(next(keys), 1 - DROPPED_SIGNALS, shape) / (1 - DROPPED_SIGNALS)

    # A rare word is often hidden, so that the network learns to do without it.
    words = batch.rows[..., 0]
    rows = batch.rows.at[..., 0].set(jnp.where(jax.random.bernoulli(next(keys), forgetting[words]), 1, words))
    verdicts, edges = score(weights, rows, jnp, noise)
    verdicts = verdicts.at[:, Verdict.NOTHING].add(batch.hints)
    within = jnp.where((rows[..., PART : PART + 1] >> STATEMENT) & 1, edges, -1e4).swapaxes(1, 2)
    loss = optax.softmax_cross_entropy_with_integer_labels
    return loss(verdicts, batch.verdicts).mean() + (loss(within, batch.edges) * (batch.edges > 0)).mean()


def fit(
    drawings: list[list[Batch]], uses: dict[str, int], epochs: int, start: Weights | None
) -> Iterator[tuple[float, Weights]]:
    """The loss and the weights after each epoch. The epochs take the drawings of examples in turn."""
    random = np.random.default_rng(0)
    weights = start or {name: _initial(name, shape, random) for name, shape in shapes(len(uses)).items()}
    total = sum(len(drawings[epoch % len(drawings)]) for epoch in range(epochs))
    rate = optax.linear_onecycle_schedule(
        total, REFINING_RATE if start else LEARNING_RATE, pct_start=0.05, pct_final=0.97
    )
    optimizer = optax.chain(optax.clip_by_global_norm(1), optax.adamw(rate, b2=0.99, weight_decay=DECAY))
    forgetting = jnp.array(
        [0 if name[0] == "(" and name[1:] else 0.05 + 20 / (30 + number) for name, number in uses.items()]
    )

    def learn(weights: Weights, state: Any, batch: Batch, number: int) -> tuple[Array, Weights, Any]:
        loss, gradients = jax.value_and_grad(_loss)(weights, batch, jax.random.key(number), forgetting)
        updates, state = optimizer.update(gradients, state, weights)
        return loss, optax.apply_updates(weights, updates), state

    state, numbers, compiled = optimizer.init(weights), count(), jax.jit(learn)
    for epoch in range(epochs):
        batches, losses = drawings[epoch % len(drawings)], []
        for place in random.permutation(len(batches)):
            loss, weights, state = compiled(weights, state, batches[place], next(numbers))
            losses.append(loss)
        yield float(np.mean(losses)), weights


def _initial(name: str, shape: tuple[int, ...], random: np.random.Generator) -> Array:
    spread = {"words": 0.05, "bits": 0.15}.get(name, 0.5 / shape[0] ** 0.5 if shape[1:] else 0)
    return jnp.array(random.normal(0, spread, shape), jnp.float32)
