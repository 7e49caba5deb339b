"""A text as the network sees it: its tokens, what each looks like, and how each bears on another text."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from enum import IntFlag, auto

from companion.language import packs
from companion.language.folding import fold_in_place
from companion.memory.rules.claims import Sort, atoms
from companion.memory.rules.meanings import Sense, Tie
from companion.memory.rules.reader.lexicon import LONGEST_PHRASE, TOKEN, key_of, lexicon
from companion.memory.rules.spans import Span, clauses, words
from companion.memory.rules.terms import is_filler, stem, terms

MOST_TOKENS = 60
# Keys of `claims.toml`.
_CUES = ("signs", "turns_from", "unreal", "used_to", "doubt", "piles_up")
_SORTS = list(Sort)[:5]
LOOKS = 4 + len(_SORTS) + len(_CUES)
_SHARED_START = 4


class Bearing(IntFlag):
    """Of a token, on something in another text."""

    SAME = auto()
    SAME_PAIR = auto()
    SAME_START = auto()
    SAME_SORT = auto()
    SAME_SHAPE = auto()
    ALIKE = auto()
    NAMES_THE_SAME = auto()
    NAMES_ITS_KIND = auto()
    IS_OF_ITS_KIND = auto()
    SAME_KIND = auto()
    SAME_SCENE = auto()


_BEARINGS = {
    Tie.ALIKE: {Tie.ALIKE: Bearing.ALIKE},
    Tie.NAMES: {Tie.NAMES: Bearing.NAMES_THE_SAME, Tie.MEMBER: Bearing.NAMES_ITS_KIND},
    Tie.MEMBER: {Tie.NAMES: Bearing.IS_OF_ITS_KIND, Tie.MEMBER: Bearing.SAME_KIND},
    Tie.SCENE: {Tie.SCENE: Bearing.SAME_SCENE},
}


class Text:
    def __init__(self, typed: str) -> None:
        self.typed, folded = typed, fold_in_place(typed)
        found = list(TOKEN.finditer(folded))[:MOST_TOKENS]
        self.spans = [Span(*each.span()) for each in found]
        self.keys = [key_of(each[0]) for each in found]
        self.words = list(map(_shape, self.keys))
        # They tell the tense, even of a word that was never learnt.
        self.endings = [each[0][-2:] if each[0][3:].isalpha() else "" for each in found]
        self.senses: list[list[Sense]] = [[] for _ in found]
        # For each token, a bit for each of `LOOKS`.
        self.looks = [_look(span.of(typed), key) for span, key in zip(self.spans, self.keys, strict=True)]
        # What each token offers to another text, and which tokens seek each such thing there.
        self._offers: list[list[Hashable]] = [[] for _ in found]
        self._seekers: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
        self._note_spellings()
        self._note_patterns(folded[: self.spans[-1].end] if found else "")
        for places, sense in _senses(self.keys, packs.languages_for(folded)):
            for place in places:
                self.senses[place].append(sense)
                self._offers[place].append(sense)
                for tie, bearing in _BEARINGS[sense.tie].items():
                    self._seekers[tie, sense.group].append((place, int(bearing)))
        self.offered = self.offered_by(range(len(found)))
        self.telling = {key for key in self.keys if key.isalnum() and not _is_slight(key)}

    def offered_by(self, places: Iterable[int]) -> set[Hashable]:
        return {each for place in places for each in self._offers[place]}

    def bearings_on(self, offered: set[Hashable]) -> list[int]:
        bearings = [0] * len(self.keys)
        for shared in self._seekers.keys() & offered:
            for place, bearing in self._seekers[shared]:
                bearings[place] |= bearing
        return bearings

    def places_in(self, span: Span) -> range:
        inside = [place for place, each in enumerate(self.spans) if each.overlaps(span)]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def span_of(self, places: range) -> Span:
        return Span(self.spans[places[0]].start, self.spans[places[-1]].end)

    def _share(self, places: Iterable[int], thing: str, bearing: Bearing) -> None:
        for place in places:
            self._offers[place].append(thing)
            self._seekers[thing].append((place, int(bearing)))

    def _note_spellings(self) -> None:
        for place, key in enumerate(self.keys):
            self._share([place], key, Bearing.SAME)
            if place:
                self._share([place - 1, place], f"{self.keys[place - 1]} {key}", Bearing.SAME_PAIR)
            if len(key) >= _SHARED_START:
                self._share([place], f"start: {key[:_SHARED_START]}", Bearing.SAME_START)
            if "0" in self.words[place]:
                self._share([place], f"shape: {self.words[place]}", Bearing.SAME_SHAPE)

    def _note_patterns(self, folded: str) -> None:
        found = [(len(_CUES) + _SORTS.index(sort), span) for sort, span in atoms(folded)]
        for number, span in found:
            self._share(self.places_in(span), f"sort: {number}", Bearing.SAME_SORT)
        for number, cue in enumerate(_CUES):
            found += [(number, Span(*each.span())) for each in words(cue).finditer(folded)]
        for number, span in found:
            for place in self.places_in(span):
                self.looks[place] |= 16 << number


def nearest_part(typed: str, to: Text) -> Text:
    """All of a text that fits, and of a longer one the run of clauses that shares the most with another."""
    if len(TOKEN.findall(fold_in_place(typed))) <= MOST_TOKENS:
        return Text(typed)
    runs: list[Span] = []
    for clause in clauses(typed):
        if runs and len(TOKEN.findall(fold_in_place(typed[runs[-1].start : clause.end]))) <= MOST_TOKENS:
            runs[-1] = Span(runs[-1].start, clause.end)
        else:
            runs.append(clause)
    parts = [run.of(typed) for run in runs] or [typed]
    return Text(max(parts, key=lambda part: len(to.telling.intersection(terms(fold_in_place(part))))))


def _shape(token: str) -> str:
    """ "7:30pm" is as good as "6:15pm", and one code as another."""
    if token.isalpha():
        return token
    return re.sub("0{5,}", "00000", re.sub("[a-z]+(?=0)", "a", re.sub(r"\d", "0", token)))


def _look(typed: str, key: str) -> int:
    has_a_digit = any(map(str.isdigit, typed))
    return typed[0].isupper() | has_a_digit << 1 | _is_slight(key) << 2 | typed.isalnum() << 3


def _is_slight(key: str) -> bool:
    return not stem(key) or is_filler(key)


def _senses(keys: list[str], languages: list[str]) -> Iterator[tuple[range, Sense]]:
    found = [
        (range(start, end), senses)
        for known in (lexicon(language).senses for language in languages)
        for start in range(len(keys))
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(keys)) + 1)
        if (senses := known.get(" ".join(keys[start:end])))
    ]
    in_a_phrase = {place for places, _ in found if len(places) > 1 for place in places}
    for places, senses in found:
        # A Chinese character loses its own meaning inside a word.
        if len(places) > 1 or len(keys[places[0]]) > 1 or places[0] not in in_a_phrase:
            yield from ((places, sense) for sense in senses)
