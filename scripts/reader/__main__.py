"""Rebuilds the reader's weights after a change to `memory_talks/`, to `meanings/` or to the network.

    pip install jax optax
    python -m scripts.reader [ROUNDS] [--refine]

It trains two networks side by side. From nothing, 30 rounds take about an hour on two cores and 12 GB of
memory. After a few talks are added, --refine goes on from today's weights, with their vocabulary, and needs
half as many. The weights in the repository were refined, so a run from nothing gives similar ones only.
"""

import argparse
import gc
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, islice
from random import Random

import numpy as np

from companion.language import packs
from companion.memory.rules.reader.judging import WEIGHTS, trained
from companion.memory.rules.reader.steps import Encoder
from scripts.reader.examples import Examples
from scripts.reader.fitting import Weights, fit
from scripts.reader.pools import LEAST_USES, Pool, uses_in
from scripts.reader.talks import talks_in

# They err in different places, so their mean is surer than either, and knows better when it is not.
NETWORKS = 2
# How often the examples are drawn anew, with other strangers and gaps.
DRAWINGS = 2


def _pool(seed: int, refines: bool) -> tuple[Pool, dict[str, int]]:
    gc.disable()  # It makes millions of small objects.
    languages = [
        [talk for file in sorted(folder.glob("memory_talks/*.txt")) for talk in talks_in(file)]
        for folder in packs.folders().values()
    ]
    sources = [Examples(talks, Random(seed)) for talks in languages]
    uses = uses_in(list(chain(*languages)), islice(sources[0], 5000))
    if refines:
        uses = {name: uses.get(name, LEAST_USES) for name in trained()[0]}
    encoder = Encoder({name: number for number, name in enumerate(uses)})
    return Pool(chain(*sources * DRAWINGS), encoder), uses


def _train(seed: int, rounds: int, refines: bool) -> tuple[list[str], Weights]:
    began, (pool, uses), weights = time.monotonic(), _pool(seed, refines), Weights()
    start = trained()[1][seed] if refines else None
    for loss, weights in fit(pool, uses, rounds, seed, start):  # noqa: B007
        print(f"Network {seed}: loss {loss:.3f} after {time.monotonic() - began:.0f} s", flush=True)
    return list(uses), weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rounds", type=int, nargs="?", default=30)
    parser.add_argument("--refine", action="store_true", help="go on from today's weights")
    options = parser.parse_args()
    with ProcessPoolExecutor(NETWORKS) as processes:
        train = partial(_train, rounds=options.rounds, refines=options.refine)
        (vocabulary, *_), networks = zip(*processes.map(train, range(NETWORKS)), strict=True)
    arrays = {name: np.stack([each[name] for each in networks]) for name in networks[0]}
    np.savez_compressed(WEIGHTS, allow_pickle=False, vocabulary=np.array(vocabulary), **arrays)


if __name__ == "__main__":
    main()
