"""Fits one network's weights with JAX, which only training needs."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from companion.memory.rules.reader.network import Array, Verdict, score, shapes
from companion.memory.rules.reader.steps import PART, STATEMENT
from scripts.reader.pools import Batch, Pool, rates_for

LEARNING_RATE, REFINING_RATE, DECAY = 3.5e-3, 1.8e-3, 0.06
DROPPED_SIGNALS = 0.1
BATCHES_A_ROUND = 1000
Weights = dict[str, Array]


def _losses(weights: Weights, batch: Batch, key: Array, forgetting: Array) -> tuple[Array, Array]:
    """The batch's, and each example's."""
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
    is_read = (rows[..., PART] >> STATEMENT) & 1
    within = jnp.where(is_read[..., None], edges[..., :2], -1e4).swapaxes(1, 2)
    loss = optax.softmax_cross_entropy_with_integer_labels
    others = (optax.sigmoid_binary_cross_entropy(edges[..., 2], batch.others) * is_read).sum(1)
    of_the_value = (loss(within, batch.edges).mean(1) + 0.1 * others) * (batch.edges[:, 0] > 0)
    each = loss(verdicts, batch.verdicts) + 0.6 * of_the_value
    return jnp.average(each, weights=1 / batch.rates), each


def fit(
    pool: Pool, uses: dict[str, int], rounds: int, seed: int, start: Weights | None
) -> Iterator[tuple[float, Weights]]:
    """The loss and the weights after each round."""
    random = np.random.default_rng(seed)
    weights = {
        name: jnp.array(start[name]) if start else _initial(name, shape, random)
        for name, shape in shapes(len(uses)).items()
    }
    rate = optax.linear_onecycle_schedule(
        rounds * BATCHES_A_ROUND, REFINING_RATE if start else LEARNING_RATE, pct_start=0.04, pct_final=0.97
    )
    optimizer = optax.chain(optax.clip_by_global_norm(1), optax.adamw(rate, b2=0.99, weight_decay=DECAY))
    forgetting = jnp.array(
        [0 if name[0] == "(" and name[1:] else 0.05 + 25 / (40 + number) for name, number in uses.items()]
    )

    def learn(weights: Weights, state: Any, batch: Batch, seed: int) -> tuple[Any, Weights, Any]:
        step = jax.value_and_grad(_losses, has_aux=True)
        losses, gradients = step(weights, batch, jax.random.key(seed), forgetting)
        updates, state = optimizer.update(gradients, state, weights)
        return losses, optax.apply_updates(weights, updates), state

    state, compiled = optimizer.init(weights), jax.jit(learn, donate_argnums=(0, 1))
    for _ in range(rounds):
        losses = []
        for shelf, places in pool.draw(BATCHES_A_ROUND, random):
            batch = Batch(*(column[places] for column in shelf))
            (loss, each), weights, state = compiled(weights, state, batch, random.integers(2**31))
            shelf.rates[places] = rates_for(np.asarray(each))
            losses.append(float(loss))
        yield float(np.mean(losses)), {name: np.array(each, np.float16) for name, each in weights.items()}


def _initial(name: str, shape: tuple[int, ...], random: np.random.Generator) -> Array:
    spread = {"words": 0.05, "bits": 0.15}.get(name, 0.5 / shape[0] ** 0.5 if shape[1:] else 0)
    return jnp.array(random.normal(0, spread, shape), jnp.float32)
