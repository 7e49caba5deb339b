"""The reader's tokens, and the senses of each word and phrase."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from companion.memory.rules.meanings import Sense, groups_in
from companion.memory.rules.terms import stem

# A word, a code such as "14c" or "7:30", or any other character, which includes each Chinese one.
TOKEN = re.compile(r"[a-z]*\d[a-z0-9]*(?:[:.,/]\d[a-z0-9]*)*|[a-zà-ÿ]+?(?=n't)|n't|'?[a-zà-ÿ]+|\S")
LONGEST_PHRASE = 6


class Lexicon(NamedTuple):
    # By the keys of a phrase, between spaces.
    senses: dict[str, list[Sense]]
    words: dict[Sense, list[str]]


def key_of(token: str) -> str:
    return (stem(token) if token.isalpha() and token.isascii() else "") or token


@cache
def lexicon(language: str) -> Lexicon:
    senses, words = defaultdict(list), {}
    for sense, listed in groups_in(language):
        words[sense] = listed.split()
        for phrase in {" ".join(map(key_of, TOKEN.findall(word.replace("_", " ")))) for word in words[sense]}:
            senses[phrase].append(sense)
    return Lexicon(dict(senses), words)
