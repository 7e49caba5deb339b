"""The evidence that each memory is the one wanted, by kind. Every signal is between 0 and 1."""

from collections import Counter
from math import log

import numpy as np

from companion.memory.rules.index import Index
from companion.memory.rules.layout import Layout, Mask, Rows, Signal
from companion.memory.rules.matches import Matches
from companion.memory.rules.other_words import circles_of
from companion.memory.rules.periods import Period
from companion.memory.rules.query import Query
from companion.memory.rules.terms import is_filler
from companion.memory.rules.vectors import Vector

Signals = dict[str, Signal | Mask]

_DAY = 86_400
# People tell of a thing in the days after it more often than in the days before.
_FADE_AFTER, _FADE_BEFORE = 7 * _DAY, 2 * _DAY
_LONGEST_MENTION = 32 * _DAY
_MOST_BORROWED_TERMS = 60
_TURNS_BACK, _TURNS_AHEAD = 4, 2
# So that a note in a single circle does not match it perfectly.
_FEW_CIRCLES = 10
# The cosine of unrelated texts differs by model, so it is estimated from the memories, starting from this.
_USUAL_COSINE, _USUAL_COSINE_VOTES = 0.15, 2


def scaled(signal: Signal) -> Signal:
    # `max` takes twice as long.
    return signal * (1 / (signal.item(signal.argmax()) or 1))


def word_signals(index: Index, query: Query, allowed: Mask, matches: Matches | None = None) -> Signals:
    layout = index.layout
    matches = matches or Matches(index, query.weights, allowed, query.stand_ins)
    own = scaled(matches.bm25())
    if query.is_keywords:
        return {"own": own}
    conversation, brought_up = matches.by_conversation()
    signals: Signals = {
        "own": own,
        "brought_up": scaled(brought_up),
        "conversation": layout.spread(scaled(conversation)),
        "best_in_conversation": layout.best_in_conversation(
            own * layout.said_by(query.speakers[0]) if query.speakers else own
        ),
    }
    if query.related:
        signals["related"] = scaled(Matches(index, query.related, allowed).bm25())
    return signals


def context_signals(layout: Layout, matches: Matches, own: Signal, rows: Rows) -> Signals:
    """What is said in the turns next to these few rows. One value for each of them."""
    previous, continues = rows - 1, layout.continues
    follows, following = continues[rows], (rows + 1) % layout.size
    return {
        "said_around": scaled(matches.nearby(before=_TURNS_BACK, after=_TURNS_AHEAD, rows=rows)),
        "answers_match": own[previous] * (follows & layout.facts["asks"][previous]),
        "two_after_match": own.take(rows - 2, mode="clip") * (follows & continues[previous]),
        "before_match": own[following] * continues[following],
    }


def likeness(index: Index, rows: Rows, allowed: Mask) -> Signal:
    """How much each note resembles these rows: what stands in for the context that a note lacks."""
    layout, postings = index.layout, index.postings
    counts = Counter(term for slot in layout.slots[rows].tolist() for term in postings.terms_of(slot))
    shared = [term for term in counts if postings.frequency(term) > counts[term] and not is_filler(term)]
    weights = {term: counts[term] for term in sorted(shared, key=postings.frequency)[:_MOST_BORROWED_TERMS]}
    scores = Matches(index, weights, allowed).bm25() * ~layout.facts["is_turn"]
    scores[rows] = 0
    scores = scaled(scores)
    scores[rows] = 1
    return scores


def kinship(index: Index, query: Query, rows: Rows) -> Signal:
    """How far each of these few notes moves in the query's circles, as a picnic does in those of a pizza."""
    wanted = Counter(circle for term in query.telling for circle in circles_of(term))
    if not wanted:
        return np.zeros(len(rows), np.float32)
    held = [
        Counter(circle for term in index.postings.terms_of(slot) for circle in circles_of(term))
        for slot in index.layout.slots[rows].tolist()
    ]
    spread = Counter(circle for circles in held for circle in circles)
    worth = {circle: log((len(rows) + 1) / (count + 0.5)) ** 2 for circle, count in spread.items()}
    cosines = [
        sum(worth[circle] * (count * wanted[circle]) ** 0.5 for circle, count in circles.items())
        / (sum(worth[circle] * count for circle, count in circles.items()) + _FEW_CIRCLES) ** 0.5
        for circles in held
    ]
    return scaled(np.array(cosines, np.float32))


def closeness(index: Index, meaning: Vector, allowed: Mask) -> Signal:
    """How far each cosine is along the way from the usual one to 1."""
    cosines = index.vectors.cosines(meaning, index.layout.slots)
    known = allowed & ~np.isnan(cosines)
    usual = (cosines[known].sum() + _USUAL_COSINE * _USUAL_COSINE_VOTES) / (known.sum() + _USUAL_COSINE_VOTES)
    return np.where(known, np.maximum(cosines - usual, 0) / (1 - usual), 0)


def meaning_signals(layout: Layout, meaning: Signal) -> Signals:
    """A turn is read with the talk around it. A note has only itself."""
    is_turn = layout.facts["is_turn"]
    return {
        "meaning": meaning,
        "meaning_around": (layout.of_previous(meaning) + layout.of_next(meaning)) / 2,
        "meaning_of_note": meaning * ~is_turn,
        "meaning_of_conversation": layout.best_in_conversation(meaning) * is_turn,
    }


def standing_signals(layout: Layout) -> Signals:
    """Whether it looks like news, whatever is asked."""
    facts = layout.facts
    return {
        "lifted": facts["lifted"],
        "opens": ~layout.continues,
        "about_oneself": facts["about_oneself"],
        "states": ~facts["asks"],
        # "Yes, lovely!" says little, but a note is short on purpose.
        "substance": np.maximum(np.minimum(layout.relative_length, 1), ~facts["is_turn"] | facts["lifted"]),
    }


def circumstance_signals(layout: Layout, query: Query) -> Signals:
    """Who said it and when, and whether it holds the kind of thing that is asked for."""
    facts = layout.facts
    signals: Signals = {}
    if query.speakers:
        signals["by_subject"] = signals["by_named"] = subject = layout.said_by(query.speakers[0])
        if len(query.speakers) > 1:
            signals["by_named"] = np.maximum(subject, np.isin(facts["speaker"], query.speakers))
    if query.asks_when:
        signals["tells_time"] = facts["tells_time"]
    if query.asks_for_name:
        signals["holds_name"] = facts["holds_name"] & facts["is_turn"]
    if query.periods:
        signals |= _date_signals(layout, query.periods)
    return signals


def _date_signals(layout: Layout, periods: list[Period]) -> Signals:
    at, start, end = (layout.facts[name] for name in ("at", "about_start", "about_end"))
    distance = np.full(layout.size, 20, np.float32)
    mentions = np.zeros(layout.size, np.bool_)
    for period in periods:
        outside = np.maximum((at - period.end) / _FADE_AFTER, (period.start - at) / _FADE_BEFORE)
        # Negative inside the period, and zero at its first instant.
        np.minimum(distance, outside + 1e-9 * (at == period.end), out=distance)
        mentions |= (start < period.end) & (end > period.start)
    return {
        "in_period": distance <= 0,
        "near_period": np.exp(-np.maximum(distance, 0)),
        "mentions_period": mentions & (end - start <= _LONGEST_MENTION),
    }
