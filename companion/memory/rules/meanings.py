"""The groups of words in each language's `meanings/`: alike, of one kind or of one scene."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from companion.language import packs


class Tie(IntEnum):
    """How a word stands to a group of words."""

    ALIKE = 0
    NAMES = auto()  # "Hotel", for the hotels.
    MEMBER = auto()  # "Ibis", for the same.
    SCENE = auto()


class Sense(NamedTuple):
    tie: Tie
    # A kind has the same name in every language.
    group: str


def groups_in(language: str) -> Iterator[tuple[Sense, str]]:
    """Each with its words, between spaces."""

    def lines(name: str) -> list[str]:
        text = (packs.folders()[language] / "meanings" / f"{name}.txt").read_text(encoding="utf-8")
        return [line for line in text.splitlines() if line and not line.startswith("#")]

    for line in lines("kinds"):
        kind, names, members = re.split(": | = ", line)
        yield Sense(Tie.NAMES, kind), names
        yield Sense(Tie.MEMBER, kind), members
    for tie, name in ((Tie.ALIKE, "alike"), (Tie.SCENE, "scenes")):
        for number, line in enumerate(lines(name)):
            yield Sense(tie, f"{language}{number}"), line
