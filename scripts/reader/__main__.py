"""Rebuilds the reader's weights after a change to `memory_talks/`, to `meanings/` or to the network.

    pip install jax optax
    python -m scripts.reader [EPOCHS]
    python -m scripts.reader 2 --refine 50

`--refine` is quicker. It goes on from today's weights, with the files from that number on and a sample of the
others, and learns no new words. The weights in the repository were trained in full on the files before
50, then refined twice and averaged with their earlier states, so these commands give similar ones only.
"""

import argparse
import gc
import time
from random import Random

import numpy as np

from companion.language import packs
from companion.memory.rules.reader.judging import WEIGHTS, trained
from companion.memory.rules.reader.steps import Encoder
from scripts.reader.examples import Examples
from scripts.reader.fitting import batches_of, fit, uses_in
from scripts.reader.talks import Talk, talks_in

# How often the examples are drawn anew, with other strangers and gaps.
DRAWINGS = 2
ONE_OLD_TALK_IN = 3


def _talks(language: str, first_new: int) -> list[Talk]:
    return [
        talk
        for file in sorted(packs.folders()[language].glob("memory_talks/*.txt"))
        for talk in talks_in(file, every=1 if int(file.stem) >= first_new else ONE_OLD_TALK_IN)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("epochs", type=int, nargs="?", default=7)
    parser.add_argument("--refine", type=int, default=0)
    options, began = parser.parse_args(), time.monotonic()
    gc.disable()  # Millions of small objects stay to the end.
    languages = [_talks(language, options.refine) for language in packs.folders()]
    sources = [Examples(talks, Random(0)) for talks in languages]
    drawn = [[example for source in sources for example in source] for _ in range(DRAWINGS)]
    uses, start = uses_in([talk for talks in languages for talk in talks], drawn[0]), None
    if options.refine:
        vocabulary, start = trained()
        uses = {name: uses.get(name, 1) * ONE_OLD_TALK_IN for name in vocabulary}
    encoder = Encoder({name: number for number, name in enumerate(uses)})
    drawings = [batches_of(examples, encoder, np.random.default_rng(0)) for examples in drawn]
    print(f"{len(drawn[0])} steps and {len(uses)} words, after {time.monotonic() - began:.0f} s", flush=True)
    for loss, weights in fit(drawings, uses, options.epochs, start):
        print(f"Loss {loss:.3f} after {time.monotonic() - began:.0f} s", flush=True)
        arrays = {name: np.asarray(each, np.float16) for name, each in weights.items()}
        np.savez_compressed(WEIGHTS, allow_pickle=False, vocabulary=np.array(list(uses)), **arrays)


if __name__ == "__main__":
    main()
