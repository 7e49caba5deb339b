"""What a query asks for: words, speakers and dates."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from heapq import nsmallest

from companion.language.folding import fold
from companion.memory.rules.index import Index
from companion.memory.rules.other_words import other_words
from companion.memory.rules.periods import Period, find_periods
from companion.memory.rules.terms import is_filler, terms
from companion.memory.rules.topics import topics_named, topics_of
from companion.memory.rules.words import SEARCH

_ASKS_WHEN = SEARCH.any("asks_when")
_ASKS_FOR_NAME = SEARCH.any("asks_for_name")
_ASKS = SEARCH.any("asks_for_fact")
_QUESTION = SEARCH.any("asks_otherwise", r"\?|%s")
_ABOUT_ONESELF = SEARCH.any("about_asker")
_BETWEEN_WORDS = "(?:(?<![a-z0-9])|(?![a-z0-9]))"  # Unlike `\b`, also between Chinese characters.
_MOST_YEARS = 20
_MOST_TERMS = 300
_MOST_KEYWORD_TERMS = 7
_WEAK, _VARIANT, _TOPIC, _OTHER_WORD = 0.5, 0.5, 1.0, 0.2
# "Activity" says less of what is wanted than "pottery" does.
_CATEGORY = 0.75


@dataclass(frozen=True)
class Query:
    weights: dict[str, float]  # Every term to look for.
    telling: list[str]  # Those that say what the query is about: no filler, name, date or guess.
    related: dict[str, float]  # Topics that the query gives examples of.
    speakers: list[int]  # The subject first.
    periods: list[Period]
    asks: bool  # For a fact, unlike "how are you today?".
    asks_when: bool
    is_keywords: bool
    asks_for_name: bool = False
    is_question: bool = False
    # For a term, others that a memory may hold in its place, each with its share of the weight.
    stand_ins: dict[str, dict[str, float]] = field(default_factory=dict)


def _speakers(text: str, index: Index) -> tuple[list[int], str]:
    """The speakers in the order they are named, and the text without their names."""
    positions: dict[int, int] = {}
    for name, speaker in index.speakers.items():
        if name and name in text:
            pattern = re.compile(rf"{_BETWEEN_WORDS}{re.escape(name)}(?:'s)?{_BETWEEN_WORDS}")
            if found := pattern.search(text):
                positions[speaker] = found.start()
                text = pattern.sub(lambda match: " " * len(match[0]), text)
    return sorted(positions, key=positions.__getitem__), text


def read_query(text: str, *, index: Index, now: datetime, asker: str) -> Query:
    folded = fold(text)
    speakers, nameless = _speakers(folded, index)
    if _ABOUT_ONESELF.search(folded) and (oneself := index.speakers.get(fold(asker))):
        speakers.insert(0, oneself)
    periods, rest = find_periods(nameless, now.astimezone(index.zone), sorted(index.years)[-_MOST_YEARS:])
    said = terms(rest)
    counts = Counter(said)
    asks = bool(_ASKS.search(folded))
    is_question = asks or bool(_QUESTION.search(folded))
    is_keywords = not is_question and len(counts) <= _MOST_KEYWORD_TERMS

    postings, telling, topics, weights, stand_ins = index.postings, [], [], {}, {}
    for term, count in counts.items():
        named = topics_named((term,))
        topics += named
        weight, others = _WEAK, {}
        if not is_filler(term):
            telling.append(term)
            weight = _CATEGORY if named else 1
            # Whoever types a word or two wants those words.
            others = {} if is_keywords else dict.fromkeys(other_words(term), _OTHER_WORD)
            others |= dict.fromkeys(postings.variants(term), _VARIANT)
        others |= dict.fromkeys(named, _TOPIC)
        shares = {other: others[other] for other in others if other not in counts and other in postings}
        if shares:
            stand_ins[term] = shares
        if shares or term in postings:
            weights[term] = weight * count**0.5
    # Dates are also words ("1984", "on Mondays"), and so is a name when there is nothing else.
    if (words := nameless if telling or periods else folded) != rest:
        weights = {term: _WEAK for term in terms(words) if term in postings} | weights
    if len(weights) > _MOST_TERMS:
        weights = {term: weights[term] for term in nsmallest(_MOST_TERMS, weights, key=postings.frequency)}

    examples = topics_of(said)
    return Query(
        weights=weights,
        telling=telling + topics,
        related={topic: examples.count(topic) ** 0.5 for topic in dict.fromkeys(examples)},
        speakers=speakers,
        periods=periods,
        asks=asks,
        asks_when=bool(_ASKS_WHEN.search(folded)),
        asks_for_name=bool(_ASKS_FOR_NAME.search(folded)),
        is_keywords=is_keywords,
        is_question=is_question,
        stand_ins=stand_ins,
    )
