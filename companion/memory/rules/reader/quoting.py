"""The words of a statement that give its value, without those that give an old one or somebody else's."""

from collections.abc import Sequence

from companion.language.folding import fold_in_place, has_chinese
from companion.memory.rules.keys import keys_of
from companion.memory.rules.reader.texts import Bearing, Text
from companion.memory.rules.reader.tracking import Value
from companion.memory.rules.spans import (
    Span,
    clauses,
    ends_a_sentence,
    once_true_in,
    statements,
    trimmed,
    words,
)

_RIVAL = Bearing.SAME_SORT | Bearing.SAME_KIND


def quoted(
    value: Value, question: Text, replaced: Sequence[Value] = (), corrected: Sequence[str] = ()
) -> str:
    """`corrected` are the statements that this one has outdated in the store, and which were not read."""
    value = _within_its_sentence(value)
    text = value.statement.text
    typed, span = text.typed, text.span_of(value.places)
    around = _covering(statements(typed), span)
    own = _covering(clauses(typed), span)
    old = {place for each in replaced for place in _naming(each, value, question)}
    others = [each for each in clauses(typed) if each.overlaps(around) and not each.overlaps(own)]
    wrong = [keys for each in corrected if (keys := keys_of(each) - keys_of(own.of(typed)))]
    past = [each for each in once_true_in(typed) if each.end <= span.start]
    past += [each for each in others if any(keys <= keys_of(each.of(typed)) for keys in wrong)]
    kept = [
        each
        for each in others
        if not (_misleads(text.places_in(each), value, old) or any(map(each.overlaps, past)))
    ]
    cut = _short_of([*(text.spans[place] for place in old), *_borders(value, own), *past], span, own, typed)
    if kept == others and cut == own:
        return Span(min(around.start, own.start), max(around.end, own.end)).of(typed)
    shown = {each: each.of(typed) for each in kept}
    shown[own] = "…" * (cut.start > own.start) + cut.of(typed) + "…" * (cut.end < own.end)
    return ("，" if has_chinese(typed) else ", ").join(shown[each] for each in sorted(shown))


def _within_its_sentence(value: Value) -> Value:
    text = value.statement.text
    span = text.span_of(value.places)
    stops = (each.end for each in clauses(text.typed) if ends_a_sentence(each, text.typed))
    end = next((each for each in stops if span.start < each < span.end), span.end)
    return value._replace(places=text.places_in(Span(span.start, end)) or value.places)


def _misleads(clause: range, value: Value, old: set[int]) -> bool:
    """Whether it holds what could be taken for the answer. The rest of a list does not, nor "at 4pm"."""
    text = value.statement.text
    bearings = text.bearings_on(text.offered_by(value.places))
    telling = [place for place in clause if text.keys[place] in text.telling]
    if not old.isdisjoint(clause) or (len(telling) > 1 and not value.others.isdisjoint(clause)):
        return True
    joints = {place for joint in _joints(text) for place in text.places_in(joint)}
    is_listed = all(bearings[place] & _RIVAL == Bearing.SAME_KIND for place in set(clause) - joints)
    return any(bearings[place] & _RIVAL for place in clause) and not is_listed


def _borders(value: Value, clause: Span) -> list[Span]:
    """Each "and" between the value and that of another fact: "Tom has the drill and Jo has the ladder"."""
    text = value.statement.text
    own = text.span_of(value.places)
    others = [text.spans[place] for place in value.others if text.spans[place].overlaps(clause)]
    return [
        joint
        for joint in _joints(text)
        if any(min(own, other).end <= joint.start < max(own, other).start for other in others)
    ]


def _joints(text: Text) -> list[Span]:
    return [Span(*each.span()) for each in words("list_joint").finditer(fold_in_place(text.typed))]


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
