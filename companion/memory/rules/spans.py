"""Stretches of a text: its clauses, and its statements, which are clauses that stand or fall together."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from companion.language.folding import fold_in_place
from companion.language.pattern_files import PatternFile
from companion.language.talk import is_question

CLAIMS = PatternFile("claims", re.ASCII)
_EDGES = " \t\r\n,.;:!。、~…-–—"


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


# Compiled when first used, as most starts of the server never need them.
@cache
def words(key: str, within: str = "%s") -> re.Pattern[str]:
    return CLAIMS.any(key, within)


@cache
def wordings(key: str) -> list[re.Pattern[str]]:
    return CLAIMS.each(key)


@cache
def _breaks() -> re.Pattern[str]:
    stop = words("abbreviation").pattern
    comma = r"(?<!\d),|,(?!\d{3}\b| \d{4}\b)"
    marks = rf"[;。\n…—]|(?<=[a-z]): (?=\w+ )|!(?!\w)|(?<=\?)|{comma}|{stop}\.+(?![a-z0-9])|\.\.+| [-–—] "
    return words("joint", f"{marks}|%s")


def clauses(text: str) -> list[Span]:
    folded, found, start = fold_in_place(text), [], 0
    for joint in _breaks().finditer(folded):
        found.append(trimmed(folded, Span(start, joint.start())))
        start = joint.end()
    found.append(trimmed(folded, Span(start, len(folded))))
    return [span for span in found if span.end > span.start]


def ends_a_sentence(clause: Span, text: str) -> bool:
    return text.startswith((".", "。"), clause.end)


def once_true_in(text: str) -> list[Span]:
    """As "used to be a chef" is, before "but I teach now"."""
    return [Span(*each.span()) for each in words("once_was").finditer(fold_in_place(text))]


def statements(text: str) -> list[Span]:
    """In "I have a dog, he is called Rex, and my son is 7" there are two. A question is none."""
    folded, found, is_open = fold_in_place(text), list[Span](), False
    for clause in clauses(text):
        if is_question(clause.of(folded)):
            is_open = False
            continue
        said = bare(folded, clause).of(folded)
        if is_open and not (words("own_subject").match(said) or words("new_subject").match(said)):
            found[-1] = Span(found[-1].start, clause.end)
        elif said:
            found.append(clause)
            is_open = True
    return found


def trimmed(folded: str, span: Span) -> Span:
    said = span.of(folded)
    start = span.end - len(said.lstrip(_EDGES))
    return Span(start, start + len(said.strip(_EDGES)))


def bare(folded: str, span: Span) -> Span:
    """Without "oh", "by the way" and the like."""
    while lead := words("lead").match(span.of(folded)):
        span = trimmed(folded, Span(span.start + lead.end(), span.end))
    while trail := words("trail", "%s$").search(folded, max(span.start, span.end - 20), span.end):
        span = trimmed(folded, Span(span.start, trail.start()))
    return span


def without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Each goes with the joint before it, or at the start with the one after it."""
    gone = sorted(Span(*each) for each in spans)
    if not gone:
        return text
    folded, parts, kept, start = fold_in_place(text), clauses(text), "", 0
    for span in [*gone, Span(len(text), len(text))]:
        inside = (
            [each for each in parts if each.overlaps(Span(start, span.start))] if span.start > start else []
        )
        if any(bare(folded, each).of(folded) for each in inside):
            first = start if kept else max(start, inside[0].start)
            kept += text[first : span.start if span.start == len(text) else min(span.start, inside[-1].end)]
        start = max(start, span.end)
    return kept.strip()


def statement_with(text: str, value: str) -> Span | None:
    """The least that must go if the value is to go: one item of a list, or else its clause."""
    folded = fold_in_place(text)
    found = find(folded, value)
    if found is None:
        return None
    clause = next((each for each in clauses(text) if each.overlaps(found)), found)
    if before := words("list_joint", "%s$").search(folded, clause.start, found.start):
        return Span(before.start(), found.end)
    if after := words("list_joint").match(folded, found.end, clause.end):
        return Span(found.start, after.end())
    return Span(min(clause.start, found.start), max(clause.end, found.end))


def find(folded: str, value: str) -> Span | None:
    """As a whole word, in the singular or the plural."""
    wanted = re.escape(fold_in_place(value).removesuffix("s"))
    found = re.search(rf"(?<![a-z0-9]){wanted}s?(?![a-z0-9])", folded) if wanted else None
    return Span(*found.span()) if found else None
