"""What a text is about, as keys that are the same for "mum", "mother" and their Chinese."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from companion.language import packs
from companion.language.folding import fold, has_chinese
from companion.language.pattern_files import PatternFile
from companion.memory.rules.spans import words
from companion.memory.rules.terms import is_filler, stem, terms

RECALL = PatternFile("recall", re.ASCII)
# Compiled when first used.
cue = cache(RECALL.any)
_IDLE = frozenset(map(stem, RECALL.words("idle")))
LOOSE = frozenset(map(stem, RECALL.words("loose")))
_TOGETHER, _OWNERS = RECALL.any("together"), RECALL.each("owner")
_AFTER_THE_HEAD = RECALL.any("after_the_head")
_OTHERS = frozenset(stem(key) for pack in packs.all_data("recall") for key in pack["others"]["keys"].split())


class _Table:
    """One of the tables in `recall.toml`: words by their key."""

    def __init__(self, name: str) -> None:
        self.words, self.keys = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for key, listed in RECALL.pairs(name):
            for word in (each.replace("_", " ") for each in listed.split()):
                self.words[stem(key)].append(word)
                self.keys[word].append(key)
        spellings = sorted(self.keys, key=len, reverse=True)
        spaced = "|".join(re.escape(word) for word in spellings if word.isascii())
        unspaced = "|".join(word for word in spellings if not word.isascii())
        self.pattern = re.compile(rf"\b({spaced})(?:'?s|d|ed)?\b|({unspaced})", re.ASCII)

    def keys_for(self, found: re.Match[str]) -> list[str]:
        return self.keys[found[1] or found[2]]


_table = cache(_Table)


def keys_in_order(text: str) -> list[str]:
    """Stems, and single characters, as Chinese words come apart and change places."""
    alike = _table("alike")
    usual = alike.pattern.sub(lambda found: f" {alike.keys_for(found)[0]} ", fold(text))
    return [term for term in terms(usual) if term not in _IDLE and (len(term) == 1 or not has_chinese(term))]


def keys_of(text: str) -> set[str]:
    return set(keys_in_order(text))


@cache
def listed_keys(name: str) -> set[str]:
    """Those of a list of words in `recall.toml`."""
    return keys_of(" ".join(RECALL.words(name)))


def kinds_in(text: str) -> set[str]:
    """A corgi is a dog."""
    kinds = _table("kinds")
    return {stem(key) for found in kinds.pattern.finditer(fold(text)) for key in kinds.keys_for(found)}


def all_keys(text: str) -> set[str]:
    return keys_of(text) | kinds_in(text)


def head_of(subject: str) -> set[str]:
    """The keys for the thing itself: "my dog's vet" is a vet, and "the code for the gate" a code."""
    subject = _AFTER_THE_HEAD.sub("", fold(subject))
    firm = [key for key in keys_in_order(subject) if key not in LOOSE]
    kinds = _table("kinds")
    last = [found for found in kinds.pattern.finditer(fold(subject)) if set(firm[-1:]) & keys_of(found[0])]
    return {*firm[-1:], *(stem(key) for found in last for key in kinds.keys_for(found))}


def owners_in(subject: str) -> set[str]:
    """Whose it is, if not the user's own."""
    folded = fold(subject)
    if _TOGETHER.search(folded):
        return set()
    named = [found["name"] for pattern in _OWNERS for found in pattern.finditer(folded)]
    return (keys_of(subject) & _OTHERS) | keys_of(" ".join(named))


def is_another_thing(text: str, topic: set[str], known: set[str]) -> bool:
    """Whether a strange word stands right before the topic: "the back gate" is not "the front gate"."""
    folded = fold(text)
    # A sign such as "new" is no strange word, but one such as "moved to" may be the topic.
    for run in cue("between_things").split(f"{words('signs').sub(',', folded)},{folded}"):
        keys = keys_in_order(run)
        if places := [place for place, key in enumerate(keys) if key in topic]:
            return bool(strange(keys[: places[0]][-2:], known))
    return False


def counts_another_thing(after: str, known: set[str]) -> bool:
    """By the words after a number: "3 teeth" is no age."""
    run = cue("between_things").split(words("signs").sub(",", fold(after)))[0]
    return bool(strange(keys_in_order(words("unit").sub(" ", run))[:1], known))


def strange(keys: Iterable[str], known: set[str]) -> set[str]:
    """Those that tell of something more than what is known."""
    return {key for key in keys if key not in known and key not in LOOSE and not is_filler(key)}


def search_terms(keys: Iterable[str]) -> list[set[str]]:
    """For each key, the terms of which a memory that has it holds at least one."""
    tables = _table("alike"), _table("kinds")
    return [
        {
            key,
            *(
                max(terms(word), key=len, default=key)
                for table in tables
                for word in table.words.get(key, ())
            ),
        }
        for key in keys
    ]
