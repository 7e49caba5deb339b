"""What the user has told, as the answer to a question."""

from typing import NamedTuple

from companion.memory.models import Memory


class Told(NamedTuple):
    memory: Memory
    # The part of it that answers.
    words: str


class Answered(NamedTuple):
    # Both with the latest first. Several answers can hold at once, as allergies do.
    current: tuple[Told, ...] = ()
    replaced: tuple[Told, ...] = ()
    # Several statements answer, and it is unclear which of them holds.
    is_torn: bool = False
