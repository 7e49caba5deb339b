"""What a question asks for, as far as its words tell."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache

from companion.language import packs
from companion.language.folding import fold, fold_in_place
from companion.language.talk import is_question
from companion.memory.rules.claims import atoms
from companion.memory.rules.keys import LOOSE, RECALL, cue, keys_of, listed_keys, owners_in
from companion.memory.rules.spans import clauses, statements
from companion.memory.rules.traits import trait_asked

_LONGEST_READ = 1000
# These say what sort of value a subject has, and not what it is.
_LABELS = keys_of("code colour size")
_OCCASIONS = keys_of("birthday wedding anniversary expire locker desk")
_each = cache(RECALL.each)


class Wanted(StrEnum):
    """By their keys in `recall.toml`, in the order in which they are tried."""

    AGE = auto()
    CLOCK = auto()
    TIME = auto()
    COLOUR = auto()
    NUMBER = auto()
    NAME = auto()
    PLACE = auto()
    VALUE = auto()


@dataclass(frozen=True)
class Asked:
    keys: set[str]
    # The "car" of "what car do I drive?".
    category: set[str]
    wanted: Wanted | None


def read_asked(question: str) -> Asked:
    folded = fold(question)
    wanted = next((each for each in Wanted if _asks_for(each).search(folded)), None)
    if cue("asks_all").search(folded):
        wanted = None
    rest, category = folded, set[str]()
    for pattern in _each("category"):
        if found := pattern.search(rest):
            category, rest = keys_of(found["noun"]), rest[: found.start("noun")] + rest[found.end("noun") :]
    keys = keys_of(cue("frame").sub(" ", rest))
    if category and wanted is Wanted.VALUE:
        wanted = None
    if wanted is Wanted.COLOUR:
        keys, category = keys - _LABELS, set()
    if category & _LABELS:
        keys |= category
    if wanted is Wanted.AGE:
        keys -= keys_of("age")
    if wanted in (Wanted.TIME, Wanted.CLOCK, Wanted.PLACE, Wanted.NUMBER) and keys - LOOSE:
        category = set()
    firm = keys - LOOSE or (set() if category else keys)
    return Asked(firm, category, wanted)


def asks_for_a_detail(question: str) -> bool:
    """Of a person or a thing in the user's life, which no calendar holds."""
    asked, folded = read_asked(question), fold(question)
    is_personal = cue("first_person").search(cue("frame").sub(" ", folded)) or owners_in(folded)
    is_no_time = asked.wanted in (Wanted.NAME, Wanted.COLOUR, Wanted.AGE, Wanted.PLACE)
    is_theirs = bool(is_no_time or owners_in(question) or asked.keys & _OCCASIONS)
    is_of_a_kind = asked.category and is_personal and not asked.category & listed_keys("plans")
    is_theirs |= bool(cue("own_thing").search(folded)) and not asked.keys & listed_keys("plans")
    return bool(
        ((asked.wanted and is_theirs) or is_of_a_kind or trait_asked(question)) and not atoms(question)
    )


def only_asks(text: str) -> bool:
    """Whether it is a question or an order, with no statement beside it."""
    folded = fold_in_place(text[:_LONGEST_READ])
    told = [span.of(folded) for span in statements(folded) if keys_of(cue("frame").sub(" ", span.of(folded)))]
    if not told:
        return any(is_question(span.of(folded)) for span in clauses(folded))
    return all(map(cue("order").match, told))


@cache
def _asks_for(wanted: Wanted) -> re.Pattern[str]:
    listed = [pack["asks"][wanted] for pack in packs.all_data(RECALL.name) if wanted in pack["asks"]]
    return re.compile("|".join(listed) or "(?!)", re.ASCII)
