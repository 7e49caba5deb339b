"""What a small model may say in answer to a message that could be an errand. It changes nothing.

A claim can be worded in endless ways, but grammar has few for telling of a deed: "I", a yes, a tense that
looks ahead or back, a time. A sentence with none of them is a mere remark. The pet itself tells of changes.
"""

from collections.abc import Sequence
from enum import Enum, auto

from companion.chat.tools import REMEMBER
from companion.language import packs
from companion.language.folding import fold
from companion.skills.fitting import FOR_ANY_WISH, Things, says, wants_an_answer
from companion.skills.tools import action_tools, only_looks


class Leeway(Enum):
    # All but a claim that is known by its wording.
    FREE = auto()
    REMARKS = auto()
    # Questions and sympathy. To an order, even "sleep well" sounds like a yes.
    SET_SHAPES = auto()


def leeway_for(said: str, menu: Sequence[str], things: Things) -> Leeway:
    changes = changing(menu)
    if wants_an_answer(said):
        return Leeway.REMARKS if changes and says(said, "gives_an_order") else Leeway.FREE
    if changes and changes != FOR_ANY_WISH and says(said, "gives_an_order", "asks_a_favour"):
        return Leeway.SET_SHAPES
    is_about_a_thing = any(things.named_in(said, skill) or says(said, skill) for skill in things.texts)
    return Leeway.REMARKS if changes or (is_about_a_thing and not menu) else Leeway.FREE


def changing(menu: Sequence[str]) -> list[str]:
    names = ("note_memory" if name == REMEMBER else name for name in menu)
    return [name for name in names if name in action_tools() and not only_looks(name)]


def may_say(sentence: str, leeway: Leeway) -> bool:
    if leeway is Leeway.FREE or _has(fold(sentence).strip(), "only_asks"):
        return True
    has_the_shape = leeway is Leeway.REMARKS or _has(fold(sentence).strip(), "sympathises")
    return has_the_shape and not (commits(sentence) or _has(_telling(sentence), "could_tell_of_a_deed"))


def agrees(reply: str) -> bool:
    """Whether it says yes to an order, in whatever words."""
    return _has(_telling(reply), "says_yes") and not _has(fold(reply), "refuses")


def commits(sentence: str) -> bool:
    """Whether it speaks of an errand, so that to leave it out is not enough."""
    return _has(_telling(sentence), "commits")


def _telling(sentence: str) -> str:
    return packs.pattern("promises", "harmless").sub("~", fold(sentence).strip())


def _has(folded: str, key: str) -> bool:
    return bool(packs.pattern("promises", key).search(folded))
