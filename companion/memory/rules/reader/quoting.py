"""The words of a statement that give its value, without those that give an old one or somebody else's."""

from collections.abc import Sequence

from companion.language.folding import has_chinese
from companion.memory.rules.reader.texts import Bearing, Text
from companion.memory.rules.reader.tracking import Value
from companion.memory.rules.spans import Span, clauses, statements, trimmed

_RIVAL = Bearing.SAME_SORT | Bearing.SAME_KIND


def quoted(value: Value, question: Text, replaced: Sequence[Value] = ()) -> str:
    text = value.statement.text
    typed, span = text.typed, text.span_of(value.places)
    around = _covering(statements(typed), span)
    own = _covering(clauses(typed), span)
    old = {place for each in replaced for place in _naming(each, value, question)}
    bearings = text.bearings_on(text.offered_by(value.places))
    rivals = old | {place for place, bearing in enumerate(bearings) if bearing & _RIVAL}
    others = [each for each in clauses(typed) if each.overlaps(around) and not each.overlaps(own)]
    kept = [each for each in others if rivals.isdisjoint(text.places_in(each))]
    cut = _short_of([text.spans[place] for place in old], span, own, typed)
    if kept == others and cut == own:
        return Span(min(around.start, own.start), max(around.end, own.end)).of(typed)
    shown = {each: each.of(typed) for each in kept}
    shown[own] = "…" * (cut.start > own.start) + cut.of(typed) + "…" * (cut.end < own.end)
    return ("，" if has_chinese(typed) else ", ").join(shown[each] for each in sorted(shown))


def _covering(parts: list[Span], span: Span) -> Span:
    touched = [span, *(each for each in parts if each.overlaps(span))]
    return Span(min(each.start for each in touched), max(each.end for each in touched))


def _naming(old: Value, new: Value, question: Text) -> list[int]:
    """The places where the new statement names the old value, by at least half of what sets it apart."""
    text, keys = new.statement.text, old.statement.text.keys
    shared = {*(text.keys[place] for place in new.places), *question.keys}
    apart = {keys[place] for place in old.places if keys[place] in old.statement.text.telling} - shared
    found = [place for place, key in enumerate(text.keys) if key in apart]
    return found if 2 * len({text.keys[place] for place in found}) >= len(apart) else []


def _short_of(unwanted: list[Span], value: Span, clause: Span, typed: str) -> Span:
    start = max([clause.start, *(each.end for each in unwanted if each.end <= value.start)])
    end = min([clause.end, *(each.start for each in unwanted if each.start >= value.end)])
    return clause if (start, end) == clause else trimmed(typed, Span(start, end))
