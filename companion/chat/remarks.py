"""What a small model may say in answer to a message that could be an errand. It changes nothing.

A claim can be worded in endless ways, but grammar has few for telling of a deed: "I", a yes, a tense that
looks ahead or back, a time. A sentence with none of them is a mere remark. The pet itself tells of changes.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto

from companion.chat.claims import sentences_in
from companion.chat.tools import REMEMBER
from companion.language import packs
from companion.language.folding import fold
from companion.memory.rules.spans import statements
from companion.skills.fitting import FOR_ANY_WISH, Things, says, wants_an_answer
from companion.skills.tools import action_tools, only_looks

# A longer reply is an answer, so the message wanted words after all. Bytes weigh all scripts about alike.
LONGEST_CONFIRMATION_BYTES = 500


class Leeway(Enum):
    # All but a claim that is known by its wording.
    FREE = auto()
    # For talk, which may be an errand that showed no sign of it.
    NO_PROMISES = auto()
    REMARKS = auto()
    # Questions and sympathy. To an order, even "sleep well" sounds like a yes.
    SET_SHAPES = auto()

    @property
    def is_for_an_errand(self) -> bool:
        return self in (Leeway.REMARKS, Leeway.SET_SHAPES)

    def given(self, reply: str) -> "Leeway":
        is_an_answer = len(reply.encode(errors="replace")) > LONGEST_CONFIRMATION_BYTES
        return Leeway.NO_PROMISES if self.is_for_an_errand and is_an_answer else self


def leeway_for(said: str, menu: Sequence[str], things: Things) -> Leeway:
    changes = changing(menu)
    if wants_an_answer(said):
        if changes and says(said, "gives_an_order"):
            return Leeway.REMARKS
        return Leeway.NO_PROMISES if changes and len(statements(said)) > 1 else Leeway.FREE
    if changes and changes != FOR_ANY_WISH and says(said, "gives_an_order", "asks_a_favour"):
        return Leeway.SET_SHAPES
    is_about_a_thing = any(things.named_in(said, skill) or says(said, skill) for skill in things.texts)
    return Leeway.REMARKS if changes or (is_about_a_thing and not menu) else Leeway.NO_PROMISES


def changing(menu: Sequence[str]) -> list[str]:
    names = ("note_memory" if name == REMEMBER else name for name in menu)
    return [name for name in names if name in action_tools() and not only_looks(name)]


def overstepping(reply: str, leeway: Leeway, start: int = 0) -> list[re.Match[str]]:
    """The sentences, from `start` on, that may not be said."""
    if leeway is Leeway.FREE:
        return []
    told = [each for each in sentences_in(reply, start) if not _has(fold(each[0]).strip(), "only_asks")]
    if leeway.is_for_an_errand:
        return [each for each in told if not _is_a_remark(each[0], leeway)]
    # The "Sure!" before a promise goes with it.
    promises = [each for each in told if _has(_telling(each[0]), "promises_a_deed")]
    return [each for each in told if each in promises or commits(each[0])] if promises else []


def agrees(reply: str) -> bool:
    """Whether it says yes to an order, in whatever words."""
    return _has(_telling(reply), "says_yes") and not _has(fold(reply), "refuses")


def commits(sentence: str) -> bool:
    """Whether it speaks of an errand, so that to leave it out is not enough."""
    return _has(_telling(sentence), "commits")


def _is_a_remark(sentence: str, leeway: Leeway) -> bool:
    has_the_shape = leeway is Leeway.REMARKS or _has(fold(sentence).strip(), "sympathises")
    return has_the_shape and not (commits(sentence) or _has(_telling(sentence), "could_tell_of_a_deed"))


def _telling(sentence: str) -> str:
    return packs.pattern("promises", "harmless").sub("~", fold(sentence).strip())


def _has(folded: str, key: str) -> bool:
    return bool(packs.pattern("promises", key).search(folded))
