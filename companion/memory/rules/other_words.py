"""What search makes of a term beyond its spelling, from each language's `meanings/` and topics."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from companion.language import packs
from companion.memory.rules.meanings import Sense, Tie, groups_in
from companion.memory.rules.terms import is_filler, stem

_LEADS_TO = {Tie.ALIKE: Tie.ALIKE, Tie.NAMES: Tie.MEMBER}


class _Listed(NamedTuple):
    # In order. Stemming them all would hold up the first search.
    words: list[str]
    senses: dict[str, list[Sense]]
    groups: dict[Sense, str]


@lru_cache(maxsize=5000)
def other_words(term: str) -> tuple[str, ...]:
    """The terms for the same thing, and for the members of a kind that it names."""
    leads = (Sense(_LEADS_TO[tie], group) for tie, group in _senses_of(term) if tie in _LEADS_TO)
    found = dict.fromkeys(stem(other) for sense in leads for other in _listed().groups[sense].split())
    return tuple(other for other in found if other != term and not is_filler(other))


@lru_cache(maxsize=20_000)
def circles_of(term: str) -> tuple[str, ...]:
    """The kinds, scenes and topics that it belongs to."""
    senses = () if is_filler(term) else _senses_of(term)
    return tuple({group for tie, group in senses if tie is not Tie.ALIKE})


def _senses_of(term: str) -> list[Sense]:
    words, senses, _ = _listed()
    # A stemmer may change a word's last letter.
    start = term[:-1] if len(term) > 2 else term
    near = words[bisect_left(words, start) : bisect_left(words, start + "\U0010ffff")]
    return [sense for word in near if stem(word) == term for sense in senses[word]]


@cache
def _listed() -> _Listed:
    senses, groups = defaultdict(list), dict(_groups())
    for sense, listed in groups.items():
        for word in listed.split():
            senses[word].append(sense)
    return _Listed(sorted(senses), senses, groups)


def _groups() -> Iterator[tuple[Sense, str]]:
    for language in packs.folders():
        topics = packs.data(language, "search_topics").items()
        for (tie, group), listed in groups_in(language):
            yield Sense(tie, f"{language} {group}"), listed
        for name, topic in topics:
            yield Sense(Tie.NAMES, f"{language} #{name}"), topic["names"]
            yield Sense(Tie.MEMBER, f"{language} #{name}"), topic["examples"]
