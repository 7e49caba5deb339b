"""Picks from the index the few statements that are worth reading."""

from collections.abc import Collection, Iterable
from functools import cache

import numpy as np

from companion.language import packs
from companion.language.folding import fold
from companion.memory.rules.index import Index
from companion.memory.rules.meanings import Sense, Tie
from companion.memory.rules.reader.lexicon import lexicon
from companion.memory.rules.reader.texts import Text
from companion.memory.rules.terms import is_filler, terms

# For a word with this tie to a group: whose words to look for, and what one is worth beside the word itself.
_LEADS = {
    Tie.ALIKE: {Tie.ALIKE: 0.8},
    Tie.NAMES: {Tie.NAMES: 0.5, Tie.MEMBER: 0.6},
    Tie.MEMBER: {Tie.NAMES: 0.3, Tie.MEMBER: 0.4},
    Tie.SCENE: {Tie.SCENE: 0.25},
}


class Messages:
    """What the user has said and noted, numbered from the oldest."""

    def __init__(self, index: Index, *, pets: Iterable[str], exclude: Collection[int]) -> None:
        layout = index.layout
        theirs = [index.speakers.get(fold(name).strip(), -1) for name in pets]
        is_a_reply = np.isin(layout.facts["speaker"], theirs) & layout.facts["is_turn"]
        self._index, self._rows = index, np.flatnonzero(layout.all_except(exclude) & ~is_a_reply)
        self._tells = ~layout.facts["is_request"][self._rows]

    def id_of(self, number: int) -> int:
        return int(self._index.layout.facts["id"][self._rows[number]])

    def latest(self, most: int) -> list[int]:
        return list(np.flatnonzero(self._tells)[-most:].tolist())

    def following(self, number: int, most: int) -> list[int]:
        return list((np.flatnonzero(self._tells[number + 1 :])[:most] + number + 1).tolist())

    def akin_to(self, text: Text, most: int, *, after: int = -1) -> list[int]:
        """Those that share the most with it. Of equals the latest, and the very latest of the close ones."""
        index, scores = self._index, np.zeros(self._index.layout.size)
        for group, worth in _leads(text).items():
            if held := [term for term in group if term in index.postings]:
                rows = np.unique(index.layout.row_of_slot[index.postings.of(held)[0]])
                scores[rows] += worth * np.log((len(scores) + 1) / (len(rows) + 0.5))
        scores = scores[self._rows] * self._tells
        scores[: after + 1] = 0
        found = np.flatnonzero(scores)
        close = found[scores[found] >= scores.max(initial=0) / 2]
        best = found[np.argsort(scores[found], kind="stable")]
        return sorted({*best[-most:].tolist(), *close[-most // 3 :].tolist()})


def _leads(text: Text) -> dict[frozenset[str], float]:
    said = fold(text.typed[: text.spans[-1].end]) if text.spans else ""
    leads = {frozenset([term]): 0.3 if is_filler(term) else 1.0 for term in terms(said)}
    for sense in {sense for senses in text.senses for sense in senses}:
        for tie, worth in _LEADS[sense.tie].items():
            group = _terms_of(Sense(tie, sense.group))
            leads[group] = max(worth, leads.get(group, 0))
    return leads


@cache
def _terms_of(sense: Sense) -> frozenset[str]:
    listed = (word for language in packs.folders() for word in lexicon(language).words.get(sense, ()))
    return frozenset(max(terms(word.replace("_", " ")), key=len, default="") for word in listed)
