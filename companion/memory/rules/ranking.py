"""Decides which memories match a query, and in what order."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from companion.memory.rules import weights
from companion.memory.rules.index import Index
from companion.memory.rules.layout import Layout, Mask, Rows, Signal
from companion.memory.rules.matches import Matches
from companion.memory.rules.query import Query, read_query
from companion.memory.rules.signals import (
    Signals,
    circumstance_signals,
    closeness,
    context_signals,
    kinship,
    likeness,
    meaning_signals,
    scaled,
    standing_signals,
    word_signals,
)
from companion.memory.rules.vectors import Vector

_CLOSE_IN_MEANING = 0.3  # The closeness at which meaning alone is a match.
_LEADERS = 3
_SHORTLIST = 60
# A cheap guess at what context will add to a row: so much of each match, from two turns before to two after.
_LIKELY_CONTEXT = np.array([1.5, 2.2, 2.5, 1.2, 0.6], np.float32)


@dataclass(frozen=True, kw_only=True)
class Request:
    text: str
    now: datetime
    top_k: int
    asker: str = ""
    strict: bool = False  # Nobody asked for a search, so a weak match is worse than none.
    exclude: Collection[int] = ()


class Meaning(NamedTuple):
    """The query's embedding."""

    vector: Vector
    trust: float = 1


class Shortlist(NamedTuple):
    rows: Rows
    scores: Signal
    # What the scores were made of: the signals of every row, and those of these rows alone.
    of_all: Signals
    of_these: Signals


def rank(index: Index, request: Request, meaning: Meaning | None = None) -> list[tuple[int, float]]:
    """Ids and scores, best first, and the later first among equals."""
    if not index.layout.size:
        return []
    rows, scores, _, _ = shortlist(index, request, meaning)
    best = _best_first(scores)[: request.top_k]
    return list(zip(index.layout.facts["id"][rows[best]].tolist(), scores[best].tolist(), strict=True))


def shortlist(index: Index, request: Request, meaning: Meaning | None) -> Shortlist:
    """Every row gets the cheap signals, and only the most promising are read in their context."""
    layout = index.layout
    query = read_query(request.text, index=index, now=request.now, asker=request.asker)
    allowed = layout.all_except(request.exclude)
    matches = Matches(index, query.weights, allowed, query.stand_ins)
    signals = word_signals(index, query, allowed, matches) | circumstance_signals(layout, query)
    matched = _matched(index, request, query, signals, allowed)
    if meaning is not None and query.telling:
        close = closeness(index, meaning.vector, allowed)
        signals |= meaning_signals(layout, scaled(close) * meaning.trust)
        matched |= close >= _CLOSE_IN_MEANING
    requests = layout.facts["is_request"]
    if request.strict and not query.periods:
        matched &= ~requests
    [rows] = (matched & allowed).nonzero()
    if not len(rows):
        return Shortlist(rows, np.zeros(0), signals, {})

    table = _weights_for(index, query)
    scores = _weighted(signals, table, _head_start(layout, query))
    own, context = np.asarray(signals["own"], np.float32), Signals()
    if len(rows) > (most := max(request.top_k, _SHORTLIST)):
        promise = scores if query.is_keywords else scores + np.correlate(own, _LIKELY_CONTEXT, "same")
        rows = _most_promising(_after_statements(promise, requests), rows, most)
    scores, requests = scores[rows], requests[rows]
    if not query.is_keywords:
        context = context_signals(layout, matches, own, rows)
        scores = _weighted(context, table, scores)
    scores = _after_statements(scores, requests)
    if not query.is_keywords:
        leaders = rows[_best_first(scores)[:_LEADERS]]
        if not np.count_nonzero(layout.facts["is_turn"][leaders]):
            of_notes: Signals = {"kinship": kinship(index, query, rows) * ~requests}
            # A model's embeddings already know which notes are alike.
            if meaning is None or meaning.trust < 1:
                of_notes["likeness"] = likeness(index, leaders, allowed)[rows] * ~requests
            scores, context = _weighted(of_notes, table, scores), context | of_notes
    return Shortlist(rows, scores, signals, context)


def _matched(index: Index, request: Request, query: Query, signals: Signals, allowed: Mask) -> Mask:
    matched = _told(index, query, allowed) if request.strict else _touched(query, signals)
    # Once a question has touched on something that was told, its answer may lie in the talk around that.
    if request.strict and query.is_question and matched.any():
        if query.asks:
            matched |= _touched(query, signals)
        else:  # "Can you set a timer?" is a question too, so it reaches less far.
            matched = index.layout.best_in_conversation(matched.astype(np.float32)) > 0
    if query.periods and (not request.strict or _asks_about_the_period(query, request.now)):
        matched |= np.logical_or(signals["in_period"], signals["mentions_period"])
    return matched


def _weights_for(index: Index, query: Query) -> dict[str, float]:
    table = weights.FOR_KEYWORDS if query.is_keywords else weights.FOR_SENTENCES
    # An absent term has a weight when a stand-in for it is there.
    if query.periods and not any(term in query.weights or term in index.postings for term in query.telling):
        return table | {
            name: table[name] * weights.FILLER_TRUST for name in weights.OF_WORDS if name in table
        }
    return table


def _head_start(layout: Layout, query: Query) -> Signal:
    if query.is_keywords not in layout.head_starts:
        table = weights.FOR_KEYWORDS if query.is_keywords else weights.FOR_SENTENCES
        nothing = np.zeros(layout.size, np.float32)
        layout.head_starts[query.is_keywords] = _weighted(standing_signals(layout), table, nothing)
    return layout.head_starts[query.is_keywords]


def _weighted(signals: Signals, table: dict[str, float], start: Signal) -> Signal:
    total = start.copy()
    for name, signal in signals.items():
        if name in table:
            total += signal.astype(np.float32, copy=False) * table[name]
    return total


def _after_statements(scores: Signal, is_request: Mask) -> Signal:
    """Asking about a thing tells nothing of it, so a question comes after every statement."""
    if not np.count_nonzero(is_request):
        return scores
    return np.where(is_request, scores * weights.REQUEST_TRUST, scores)


def _touched(query: Query, words: Signals) -> Mask:
    if query.is_keywords:
        return words["own"] > 0
    touched = words["conversation"] > 0
    if "related" in words and touched.any():
        touched |= words["related"] > 0
    return touched


def _told(index: Index, query: Query, allowed: Mask) -> Mask:
    """The memories that share a telling word, and the answers to those that ask."""
    # Among many Chinese characters, one in common is chance.
    characters = {term for term in query.telling if len(term) == 1 and not term.isascii()}
    worth = {term: 0.5 if term in characters and len(characters) > 3 else 1 for term in query.telling}
    shared = Matches(index, worth, allowed).weight()
    return np.maximum(shared, index.layout.of_previous(shared * index.layout.facts["asks"])) >= 1


def _asks_about_the_period(query: Query, now: datetime) -> bool:
    """True of "what did I eat yesterday?" and "what is on today?", but not "what is the weather today?"."""
    return query.asks and (not query.telling or any(end <= now.timestamp() for _, end in query.periods))


def _most_promising(scores: Signal, rows: Rows, most: int) -> Rows:
    """Still in order. Of equals, the later stay."""
    scores = scores[rows]
    [kept] = (scores >= np.partition(scores, -most)[-most]).nonzero()
    if len(kept) > most:
        kept = np.sort(kept[_best_first(scores[kept])[:most]])
    return np.asarray(rows[kept])


def _best_first(scores: Signal) -> Rows:
    return scores.argsort(kind="stable")[::-1]
