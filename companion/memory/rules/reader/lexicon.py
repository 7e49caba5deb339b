"""Which words mean the same, are of one kind or belong to one scene, from each language's `meanings/`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from companion.language import packs
from companion.memory.rules.terms import stem

# A word, a code such as "14c" or "7:30", or any other character, which includes each Chinese one.
TOKEN = re.compile(r"[a-z]*\d[a-z0-9]*(?:[:.,/]\d[a-z0-9]*)*|[a-zà-ÿ]+?(?=n't)|n't|'?[a-zà-ÿ]+|\S")
LONGEST_PHRASE = 6


class Tie(IntEnum):
    """How a word stands to a group of words."""

    ALIKE = 0
    NAMES = auto()  # "Hotel", for the hotels.
    MEMBER = auto()  # "Ibis", for the same.
    SCENE = auto()


class Sense(NamedTuple):
    tie: Tie
    # A kind has the same name in every language.
    group: str


class Lexicon(NamedTuple):
    # By the keys of a phrase, between spaces.
    senses: dict[str, list[Sense]]
    words: dict[Sense, list[str]]


def key_of(token: str) -> str:
    return (stem(token) if token.isalpha() and token.isascii() else "") or token


@cache
def lexicon(language: str) -> Lexicon:
    senses, words = defaultdict(list), {}
    for sense, listed in _groups(language):
        words[sense] = listed.split()
        for phrase in {" ".join(map(key_of, TOKEN.findall(word.replace("_", " ")))) for word in words[sense]}:
            senses[phrase].append(sense)
    return Lexicon(dict(senses), words)


def _groups(language: str) -> Iterator[tuple[Sense, str]]:
    def lines(name: str) -> list[str]:
        text = (packs.folders()[language] / "meanings" / f"{name}.txt").read_text(encoding="utf-8")
        return [line for line in text.splitlines() if line and not line.startswith("#")]

    for line in lines("kinds"):
        kind, names, members = re.split(": | = ", line)
        yield Sense(Tie.NAMES, kind), names
        yield Sense(Tie.MEMBER, kind), members
    for tie, name in ((Tie.ALIKE, "alike"), (Tie.SCENE, "scenes")):
        for number, line in enumerate(lines(name)):
            yield Sense(tie, f"{language}{number}"), line
