"""Fits the weights of memory search for sentences, and prints them for `companion/memory/rules/weights.py`.

    python -m benchmarks.memory_weights FOLDER MODEL

FOLDER and MODEL are those of `memory_recall`, and only its fitted questions are used. Each counts twice, with
meaning and without, as one table serves both. Recall is cross-validated in three folds, each of which leaves
out one LoCoMo conversation. Today's weights choose the candidates, so run it again after a large change.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from benchmarks.memory_recall import SETS, Corpus, is_fitted, read_corpora
from companion.llm.local import embed_locally
from companion.memory.rules.index import Entry, Index
from companion.memory.rules.ranking import Meaning, Request, shortlist
from companion.memory.rules.signals import standing_signals
from companion.memory.rules.vectors import pack, unit
from companion.memory.rules.weights import FOR_SENTENCES

# The sets have no pins, and too few notes and plans to fit these. They keep their weights.
BY_JUDGEMENT = {"lifted", "mentions_period", "related", "meaning_of_note", "likeness", "kinship"}
FOLDS, TOP, CANDIDATES = 3, 10, 150
RIDGE = 0.6
# The loss is that of not being among the first few, so rivals count for less than in a plain softmax.
FEW = 3

Array = NDArray[Any]
TODAY = np.array(list(FOR_SENTENCES.values()))


class Example(NamedTuple):
    group: str
    fold: int
    signals: Array  # By candidate and signal.
    is_evidence: Array
    pieces: int


def examples_of(
    name: str, number: int, corpus: Corpus, embed: Callable[[str], list[float]]
) -> Iterator[Example]:
    questions = [each for n, each in enumerate(corpus["questions"]) if is_fitted(corpus, n)]
    index, ids = Index(UTC), np.array([each["id"] for each in corpus["memories"]])
    for n, each in enumerate(corpus["memories"] if questions else []):
        at, speaker = datetime.fromisoformat(each["at"]).replace(tzinfo=UTC), each["speaker"] or ""
        index.put(Entry(n, each["text"], at, speaker, bool(speaker), vector=pack(embed(each["text"]))))
    for n, question in enumerate(questions):
        request = Request(text=question["q"], now=datetime.now(UTC), top_k=CANDIDATES, strict=True)
        fold, evidence = (number if name == "locomo" else n) % FOLDS, question["evidence"]
        for way, meaning in {"words": None, "meaning": Meaning(unit(embed(question["q"])))}.items():
            rows, signals = candidates(index, request, meaning)
            yield Example(f"{name}, {way}", fold, signals, np.isin(ids[rows], evidence), len(set(evidence)))


def candidates(index: Index, request: Request, meaning: Meaning | None) -> tuple[Array, Array]:
    rows, _, of_all, of_these = shortlist(index, request, meaning)
    signals = {
        name: each[rows] for name, each in (of_all | standing_signals(index.layout)).items()
    } | of_these
    return rows, np.array([signals.get(name, np.zeros(len(rows))) for name in FOR_SENTENCES], np.float64).T


def fit(examples: list[Example]) -> Array:
    """No weight is negative, so that a score is not."""
    examples = [each for each in examples if each.is_evidence.any()]
    signals = np.concatenate([each.signals for each in examples])
    share = np.concatenate([each.is_evidence / each.pieces for each in examples])
    owner = np.repeat(np.arange(len(examples)), [len(each.signals) for each in examples])

    def loss(weights: Array) -> tuple[float, Array]:
        odds = np.exp(signals @ weights)
        rivals = odds * (share == 0) / FEW
        against = odds + np.bincount(owner, rivals)[owner]
        slope = share * (odds / against - 1) + rivals * np.bincount(owner, share / against)[owner]
        value = share @ np.log(against / odds) + RIDGE * weights @ weights
        return value, slope @ signals + 2 * RIDGE * weights

    bounds = [(now, now) if name in BY_JUDGEMENT else (0, 10) for name, now in FOR_SENTENCES.items()]
    return np.asarray(minimize(loss, TODAY, jac=True, bounds=bounds).x)


def recall(example: Example, weights: Array) -> float:
    best = np.argsort(-example.signals @ weights)[:TOP]
    return 100 * int(example.is_evidence[best].sum()) / example.pieces


def report(examples: list[Example]) -> None:
    by_fold = [fit([each for each in examples if each.fold != fold]) for fold in range(FOLDS)]
    recalls = defaultdict(list)
    for each in examples:
        recalls[each.group].append(recall(each, by_fold[each.fold]))
    for group, values in recalls.items():
        print(f"{group:22}{mean(values):6.1f}")
    for name, weight in zip(FOR_SENTENCES, fit(examples), strict=True):
        print(f'    "{name}": {weight:.1f},')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", type=Path)
    arguments = parser.parse_args()

    def embed(text: str) -> list[float]:
        return embed_locally(arguments.model, [text])[0]

    report(
        [
            example
            for name in SETS
            for number, corpus in enumerate(read_corpora(arguments.folder / f"{name}.jsonl"))
            for example in examples_of(name, number, corpus, embed)
        ]
    )


if __name__ == "__main__":
    main()
