"""Other words that a memory may use for a term of a question, from each language's `meanings/`."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from companion.language import packs
from companion.memory.rules.terms import is_filler, stem


@lru_cache(maxsize=5000)
def other_words(term: str) -> tuple[str, ...]:
    """The terms for the same thing, and for the members of a kind that it names."""
    words, groups = _listed()
    # A stemmer may change a word's last letter.
    start = term[:-1] if len(term) > 2 else term
    found: dict[str, None] = {}
    for word in words[bisect_left(words, start) : bisect_left(words, start + "\U0010ffff")]:
        if stem(word) == term:
            found |= dict.fromkeys(stem(other) for group in groups[word] for other in group.split())
    return tuple(other for other in found if other != term and not is_filler(other))


@cache
def _listed() -> tuple[list[str], dict[str, list[str]]]:
    """The words in order, and what each leads to. Stemming them all would hold up the first search."""
    groups = defaultdict(list)
    for names, group in _groups():
        for word in names.split():
            groups[word].append(group)
    return sorted(groups), groups


def _groups() -> Iterator[tuple[str, str]]:
    for line in _lines("alike"):
        yield line, line
    for line in _lines("kinds"):
        names, _, members = line.partition(": ")[2].partition(" = ")
        yield names, members
    for pack in packs.all_data("search_topics"):
        yield from ((topic["names"], topic["examples"]) for topic in pack.values())


def _lines(name: str) -> Iterator[str]:
    for folder in packs.folders().values():
        text = (folder / "meanings" / f"{name}.txt").read_text(encoding="utf-8")
        yield from (line for line in text.splitlines() if not line.startswith("#"))
