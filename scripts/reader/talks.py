"""The model-written and model-labelled training conversations in each language's `memory_talks/`.

    I park on [a level 3] | Jo is on [b level 1] | no, [a level 4] || a where do I park? || - which car?

` | ` parts the messages, and `+30m`, `+3h` or `+2d` lets time pass. A question follows each ` || `.
`[a words]` marks what answers the questions labelled `a` from then on, and `[a+ words]` what does so beside
the earlier answer. Nothing answers a question labelled `-`. A line with no question is chatter, which tells
no lasting fact.
"""

import re
from pathlib import Path
from typing import NamedTuple

from companion.memory.rules.reader.texts import Text
from companion.memory.rules.spans import Span

_MARK = re.compile(r"\[([a-z])(\+?) ([^\[\]]+)\]")
_WAIT = re.compile(r"\+(\d+)([mhd])")
_SECONDS = {"m": 60, "h": 3600, "d": 86_400}


class Mark(NamedTuple):
    places: range
    adds: bool


class Message(NamedTuple):
    text: Text
    at: float
    marks: dict[str, Mark]


class Talk(NamedTuple):
    messages: list[Message]
    # Each with its label.
    questions: list[tuple[str, Text]]


def talks_in(file: Path) -> list[Talk]:
    lines = file.read_text(encoding="utf-8").splitlines()
    return [_talk(line) for line in lines if line and not line.startswith("#")]


def _talk(line: str) -> Talk:
    said, *asked = line.split(" || ")
    messages, at = [], 0
    for written in said.split(" | "):
        if wait := _WAIT.fullmatch(written):
            at += int(wait[1]) * _SECONDS[wait[2]]
        else:
            messages.append(_message(written, at := at + 20))
    return Talk(messages, [(each[0], Text(each[2:])) for each in asked])


def _message(written: str, at: float) -> Message:
    text, marks = Text(_MARK.sub(r"\3", written)), dict[str, Mark]()
    for found in _MARK.finditer(written):
        start = len(_MARK.sub(r"\3", written[: found.start()]))
        if places := text.places_in(Span(start, start + len(found[3]))):
            if found[2] and (first := marks.get(found[1])):
                marks[found[1]] = first._replace(places=range(first.places.start, places.stop))
            else:
                marks[found[1]] = Mark(places, bool(found[2]))
    return Message(text, at, marks)
