"""Finds where a model's reply says that it has done something. It changes nothing."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from companion.language import packs
from companion.language.folding import fold_in_place
from companion.skills.tools import action_tools

ANY_DEED = "any_deed"
# A longer one is prose, and the patterns' time stays bounded.
LONGEST_SENTENCE = 300
_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|\.(?=\S)|(?<=[ap]\.m)\.)++[.!?。！？]*+ *+")
_NOT_ITS_OWN_WORDS = re.compile(r"```.*?(?:```|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE)
_QUOTED = re.compile(r'"[^"]{25,}"')


@dataclass(frozen=True)
class Claim:
    sentence: str
    # The tools of which one would make it true, or `ANY_DEED`.
    tools: tuple[str, ...]
    # What it names, such as `what`.
    parts: dict[str, str]


def claims_in(reply: str) -> list[Claim]:
    return [claim for sentence in sentences_in(reply) if (claim := _claim_in(sentence[0]))]


def sentences_from(claim: Claim, reply: str) -> list[str]:
    """The claim's own, and those after it."""
    start = reply.find(claim.sentence)
    return [sentence[0] for sentence in sentences_in(reply, start)] if start >= 0 else []


def first_in_doubt(draft: str, start: int, is_true: Callable[[Claim], bool]) -> tuple[int, bool]:
    """For a reply that is still being written: where its first sentence from `start` on begins that cannot be
    passed yet, and whether that one must be held back. The last never can, as it may still grow.
    """
    sentences = sentences_in(draft, start)
    for sentence in sentences[:-1]:
        if (claim := _claim_in(sentence[0])) and not is_true(claim):
            return sentence.start(), True
    if not sentences:
        return start, False
    last = sentences[-1]
    if len(last[0]) > LONGEST_SENTENCE:
        return last.start(), False
    folded = _folded(last[0])
    return last.start(), bool(packs.pattern("promises", "opens_a_claim").search(folded) or _matches(folded))


def sentences_in(reply: str, start: int = 0) -> list[re.Match[str]]:
    own_words = _NOT_ITS_OWN_WORDS.sub(lambda found: "\n" * len(found[0]), reply)
    return list(_SENTENCE.finditer(own_words, start))


def _claim_in(sentence: str) -> Claim | None:
    if len(sentence) > LONGEST_SENTENCE:
        return None
    folded = _folded(sentence)
    if packs.pattern("promises", "no_claim").search(folded) or not (found := _matches(folded)):
        return None
    parts = {
        key: sentence[slice(*match.span(key))].strip(" .!。！\"'“”")
        for match in found.values()
        for key, words in match.groupdict().items()
        if words
    }
    return Claim(sentence, tuple(found), parts)


def _folded(sentence: str) -> str:
    return _QUOTED.sub(lambda quote: "x" * len(quote[0]), fold_in_place(sentence))


def _matches(folded: str) -> dict[str, re.Match[str]]:
    names = [name for name in (*action_tools(), ANY_DEED) if name in packs.data(packs.DEFAULT, "promises")]
    return {name: match for name in names if (match := _search(name, folded))}


def _search(name: str, folded: str) -> re.Match[str] | None:
    return next(filter(None, (each.search(folded) for each in packs.patterns("promises", name))), None)
