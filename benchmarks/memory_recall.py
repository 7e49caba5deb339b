"""The share of a question's evidence that chat puts in its prompt, beside character TF-IDF and plain BM25.

    python -m benchmarks.memory_recall FOLDER [--top N] [--meaning MODEL] [--minilm-python PATH]

FOLDER holds locomo.jsonl, madial.jsonl and memorybank.jsonl, one corpus a line: `corpus`, `memories`
(`id`, `text`, `at`, `speaker`) and `questions` (`q`, `evidence`). MODEL is the folder of an ONNX model for
search by meaning. PATH is an interpreter that has sentence-transformers, to serve a model in its place.

Every method gives N memories, by default as many as a prompt holds. Chat must beat both baselines
on the questions that the ranking was not fitted on.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from typing import Any
from unittest.mock import patch

from django.test import override_settings

from benchmarks import memory_baselines, minilm_server
from benchmarks.memory_baselines import Ranker
from benchmarks.scratch import scratch_django
from companion.config.model_environment import endpoint_from
from companion.llm import Endpoint

SETS = ("locomo", "madial", "memorybank")
BASELINES = {"TF-IDF baseline": memory_baselines.tfidf, "plain BM25": memory_baselines.bm25}
# The ranking's weights were fitted on these, and on the first, third, fifth... question of madial-1.
# Scores on the rest were seen while its signals were chosen, so they are not fitted, but not blind either.
FITTED = {"conv-26", "conv-41", "conv-43", *(f"memorybank-{n:02}" for n in range(8))}
# The second and the third divide the first.
PARTS = ("not fitted", "one evidence", "several", "fitted", "all")

Corpus = dict[str, Any]


def is_fitted(corpus: Corpus, question: int) -> bool:
    return corpus["corpus"] in FITTED or (corpus["corpus"] == "madial-1" and question % 2 == 0)


def read_corpora(path: Path) -> list[Corpus]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@contextmanager
def minilm(python: str) -> Iterator[Endpoint]:
    with subprocess.Popen(
        [python, "-P", minilm_server.__file__], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            if not (port := server.stdout.readline().strip()):
                sys.exit("The MiniLM server did not start.")
            yield Endpoint("openai", f"http://127.0.0.1:{port}/v1", minilm_server.MODEL)
        finally:
            server.terminate()


@contextmanager
def product(corpus: Corpus, endpoint: Endpoint | None, top: int) -> Iterator[Ranker]:
    from companion.accounts.models import User
    from companion.memory import embedding, services

    user = User.objects.create_user("reader")
    drafts = [
        services.Draft(
            text=each["text"], at=datetime.fromisoformat(each["at"]), speaker=each["speaker"] or ""
        )
        for each in corpus["memories"]
    ]
    positions = {memory.pk: n for n, memory in enumerate(services.remember_many(user=user, drafts=drafts))}
    # A busy machine must not turn this into a measure of searching without the model.
    with override_settings(COMPANION_EMBED=endpoint), patch.object(embedding, "QUERY_SECONDS", 60):
        while embedding.embed_batch():
            pass
        yield lambda query: [
            positions[each.memory.pk]
            for each in services.recall_for_prompt(user=user, query=query, now=datetime.now(UTC), top_k=top)
        ]
    user.delete()


def score(corpus: Corpus, ranker: Ranker, recalls: dict[str, list[float]], top: int) -> None:
    for n, question in enumerate(corpus["questions"]):
        evidence = set(question["evidence"])
        found = {corpus["memories"][position]["id"] for position in ranker(question["q"])[:top]}
        size = "several" if len(evidence) > 1 else "one evidence"
        parts = ["fitted"] if is_fitted(corpus, n) else ["not fitted", size]
        for part in (*parts, "all"):
            recalls[part].append(100 * len(evidence & found) / len(evidence))


def measure(name: str, corpora: list[Corpus], embedders: dict[str, Endpoint | None], top: int) -> bool:
    """Prints the set's table, and says whether chat beats the baselines."""
    results: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for corpus in corpora:
        texts = [each["text"] for each in corpus["memories"]]
        for method, baseline in BASELINES.items():
            score(corpus, baseline(texts), results[method], top)
        for method, endpoint in embedders.items():
            with product(corpus, endpoint, top) as ranker:
                score(corpus, ranker, results[method], top)
    print(f"\n{name:18}" + "".join(f"{part:>14}" for part in PARTS))
    print(f"{'questions':18}" + "".join(f"{len(results['chat'][part]):14}" for part in PARTS))
    met, best_baseline = True, max(mean(results[method]["not fitted"]) for method in BASELINES)
    for method, recalls in results.items():
        line = "".join(f"{mean(recalls[part]):14.1f}" if recalls[part] else f"{'-':>14}" for part in PARTS)
        if method not in BASELINES:
            reached = mean(recalls["not fitted"]) > best_baseline
            line += f"   above {best_baseline:.1f}: {'met' if reached else 'MISSED'}"
            met &= reached
        print(f"{method:18}{line}", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--top", type=int, metavar="N")
    parser.add_argument("--meaning", metavar="MODEL")
    parser.add_argument("--minilm-python", metavar="PATH")
    arguments = parser.parse_args()
    paths = [arguments.folder / f"{name}.jsonl" for name in SETS]
    if absent := [str(path) for path in paths if not path.is_file()]:
        parser.error(f"not found: {', '.join(absent)}")
    with scratch_django(), ExitStack() as stack:
        from companion.brain.prompt import MEMORIES_RECALLED

        top = arguments.top or MEMORIES_RECALLED
        with patch.dict("os.environ", COMPANION_EMBED="tfidf"):
            embedders = {
                "chat": None,
                "chat + TF-IDF": endpoint_from("COMPANION_EMBED", kinds=("tfidf",)),
            }
        if arguments.meaning:
            embedders["chat + meaning"] = Endpoint("local", "", arguments.meaning)
        if arguments.minilm_python:
            embedders["chat + MiniLM"] = stack.enter_context(minilm(arguments.minilm_python))
        met = [measure(path.stem, read_corpora(path), embedders, top) for path in paths]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
