"""Leaves of a reply only what its speaker says: no thinking, tags, tool syntax, labels or invented turns."""

import re
from collections.abc import Collection

from companion.language import packs
from companion.llm import thinking
from companion.llm.action_tags import OPENING, read_action
from companion.llm.arriving import Arriving, Waiting
from companion.llm.messages import Action, Restart, Text, ToolCall
from companion.llm.written_calls import balanced_end, json_end, read_calls

_CANDIDATE = re.compile(f"[<`{{\n{re.escape(OPENING)}]")
_NOT_A_TICK = re.compile("[^`]")
_LINE_BREAK = re.compile("\n")
_FENCE_LANGUAGES = ("json", "xml", "tool", "tool_call", "tool_code", "python", "javascript")

_CALL_TAGS = ("<tool_call>", "<tool_calls>", "<function_call>", "<|tool_call|>", "<function=")
_RESULT_TAGS = ("<tool_response>", "<tool_result>")
_TOOL_ENDS = (
    "</tool_call>",
    "</tool_calls>",
    "</function_call>",
    "<|/tool_call|>",
    "</tool_response>",
    "</tool_result>",
)
_TOOL_END = re.compile("|".join(map(re.escape, _TOOL_ENDS)), re.IGNORECASE)
_FUNCTION_END = re.compile("</function>")
_CALL_PREFIXES = ("[tool_calls]", "<|python_tag|>")
# A server that does not know a model's template lets it write on past its turn.
_TURN_ENDS = (
    "<|im_end|>",
    "<|im_start|>",
    "<|eot_id|>",
    "<|endoftext|>",
    "<end_of_turn>",
    "<turn|>",
    "<|return|>",
)

_LONGEST_QUOTATION = 200
_LABEL_SHAPES = ("{}:", "{} :", "**{}:**", "**{}**:", "[{}]:", "【{}】:", "### {}:")

# Reads what begins at a place, and says where to go on. None if it is not what this reader knows.
Reading = Waiting[int | None]


class TagFilter:
    """Holds back only what may still turn out to be one of those, and white space that may be trailing."""

    def __init__(
        self, *, tools: Collection[str] = (), speaker: str = "", others: Collection[str] = ()
    ) -> None:
        self.text = ""
        self.actions: list[Action] = []
        self.calls: list[ToolCall] = []
        self.turn_is_over = False
        self._tools = tools
        self._own_labels = _labels([speaker], "own_labels") if speaker else set()
        self._other_labels = _labels(others, "other_labels") - self._own_labels if speaker else set()
        self._space = ""
        self._ticks = 0  # How many opened the code that is being read.
        self._may_be_thought = True
        self._events: list[Text | Restart] = []
        self._source = Arriving()
        self._reading = self._read()

    def feed(self, chunk: str, *, last: bool = False) -> list[Text | Restart]:
        self._source.text += chunk
        self._source.ended = last
        self._events = []
        next(self._reading, None)
        return self._events

    def _read(self) -> Waiting[None]:
        source, at = self._source, 0
        while not self.turn_is_over and (sign := (yield from source.ahead(at, 1))):
            if (end := (yield from self._read_special(at, sign))) is None:
                plain = not (_CANDIDATE.match(sign) or (sign.isspace() and self._starts_line))
                candidate = _CANDIDATE.search(source.text, at) if plain else None
                end = candidate.start() if candidate else len(source.text) if plain else at + 1
                self._show(source.text[at:end])
            at = end

    def _read_special(self, at: int, sign: str) -> Reading:
        readers = [self._read_label] if self._starts_line and not self._ticks else []
        if sign == "\n" and self._ticks < 3:
            self._ticks = 0  # Only a fence goes on past its line.
        if sign == "`":
            readers += [self._read_fenced_call, self._read_ticks]
        if sign in "<[" and not self._ticks:
            readers += [
                self._read_thought,
                self._read_end_of_thought,
                self._read_tool_tag,
                self._read_turn_end,
            ]
        if sign in "{[" and not self._ticks:
            readers += [self._read_bare_call]
        if sign in OPENING:
            readers += [self._read_action]
        for read in readers:
            if (end := (yield from read(at))) is not None:
                return end
        return None

    @property
    def _starts_line(self) -> bool:
        return not self.text or "\n" in self._space

    @property
    def _before(self) -> str:
        return self.text[-thinking.SURROUNDINGS :] + self._space[-thinking.SURROUNDINGS :]

    def _after(self, at: int) -> Waiting[str]:
        first = yield from self._source.ahead(at, 1)
        is_telling = first.isascii() and first.isalnum()  # No sentence goes on like that.
        return first if is_telling else (yield from self._source.ahead(at, thinking.SURROUNDINGS))

    def _read_label(self, at: int) -> Reading:
        source = self._source
        if not (label := (yield from source.one_of(at, self._own_labels | self._other_labels))):
            return None
        if label in self._own_labels:
            return at + len(label)
        if self.text:
            return (yield from self._end_turn(at))
        # It began by repeating the other side. Its reply, if this is a script, comes after its own label.
        while line := (yield from source.find(at, _LINE_BREAK)):
            if (yield from source.one_of(at := line.end(), self._own_labels)):
                return at
        return None

    def _read_turn_end(self, at: int) -> Reading:
        if not (token := (yield from self._source.one_of(at, _TURN_ENDS))):
            return None
        after = yield from self._after(at + len(token))
        if not thinking.closes_thought(self._before, after):
            return None
        return (yield from self._end_turn(at)) if self.text else at + len(token)

    def _end_turn(self, at: int) -> Reading:
        # Thinking that has no opening tag may quote the conversation.
        if self._may_be_thought:
            closing = yield from self._source.find(
                at, thinking.ANY_CLOSING, longest=thinking.LONGEST_TAG, before=at + _LONGEST_QUOTATION
            )
            if closing:
                self._restart()
                return closing.end()
        self.turn_is_over = True
        return at

    def _read_thought(self, at: int) -> Reading:
        source = self._source
        if not (tag := (yield from source.one_of(at, thinking.CLOSING_OF))):
            return None
        start = at + len(tag)
        closing = None
        after = yield from self._after(start)
        self._may_be_thought = False
        if thinking.opens_thought(self._before, after):
            closing = yield from source.find(start, thinking.ANY_CLOSING, longest=thinking.LONGEST_TAG)
            if not closing and (not self.text or after.startswith("\n")):
                return len(source.text)  # It never got to its answer.
        return closing.end() if closing else None

    def _read_end_of_thought(self, at: int) -> Reading:
        if not (tag := (yield from self._source.one_of(at, thinking.CLOSINGS))):
            return None
        after = yield from self._after(at + len(tag))
        if (self.text and not self._may_be_thought) or not thinking.closes_thought(self._before, after):
            return None
        if self.text or not self.calls:  # A call with no word around it was no thought.
            self._restart()
        return at + len(tag)

    def _read_tool_tag(self, at: int) -> Reading:
        source = self._source
        tag = yield from source.one_of(at, [*_CALL_TAGS, *_RESULT_TAGS, *_CALL_PREFIXES, *_TOOL_ENDS])
        if not tag:
            return None
        start = at + len(tag)
        if tag in _TOOL_ENDS:
            return start if self.calls or self._starts_line else None
        inside = yield from source.past_space(start)
        holds_syntax = yield from source.one_of(inside, ["{", "[", "<f", "```", *map(str.lower, self._tools)])
        after = yield from self._after(start)
        if not holds_syntax and not thinking.opens_thought(self._before, after):
            return None
        if tag in _CALL_PREFIXES:
            end = yield from balanced_end(source, inside)
            self.calls += read_calls(source.text[start:end], self._tools)
            return end
        ends = _FUNCTION_END if tag == "<function=" else _TOOL_END
        closing = yield from source.find(start, ends, longest=max(map(len, _TOOL_ENDS)))
        end = stop = len(source.text)
        if closing:
            stop, end = closing.span()
        elif holds_syntax in ("{", "["):
            end = stop = yield from balanced_end(source, inside)
        if tag in _CALL_TAGS:
            self.calls += read_calls(source.text[start:stop], self._tools)
        return end

    def _read_bare_call(self, at: int) -> Reading:
        if not self._tools or (end := (yield from json_end(self._source, at))) is None:
            return None
        if calls := read_calls(self._source.text[at:end], self._tools):
            self.calls += calls
        else:
            self._show(self._source.text[at:end])
        return end

    def _read_fenced_call(self, at: int) -> Reading:
        if self._ticks or not self._tools:
            return None
        source, calls = self._source, []
        at = yield from source.past((yield from self._past_ticks(at)), _FENCE_LANGUAGES)
        while True:
            at = yield from source.past_space(
                (yield from source.past((yield from source.past_space(at)), _CALL_TAGS))
            )
            end = yield from json_end(source, at)
            if end is None or not (found := read_calls(source.text[at:end], self._tools)):
                break
            calls += found
            at = yield from source.past((yield from source.past_space(end)), _TOOL_ENDS)
        self.calls += calls
        return (yield from self._past_ticks(at)) if calls else None

    def _read_ticks(self, at: int) -> Reading:
        end = yield from self._past_ticks(at)
        self._ticks = end - at if not self._ticks else 0 if end - at >= self._ticks else self._ticks
        self._show(self._source.text[at:end])
        return end

    def _past_ticks(self, at: int) -> Waiting[int]:
        other = yield from self._source.find(at, _NOT_A_TICK)
        return other.start() if other else len(self._source.text)

    def _read_action(self, at: int) -> Reading:
        if not (found := (yield from read_action(self._source, at))):
            return None
        action, end = found
        self.actions += [action] if action.type else []
        return end

    def _show(self, text: str) -> None:
        words = text.rstrip()
        if not words:
            self._space += text
            return
        shown = self._space + words if self.text else words.lstrip()
        self._space = text[len(words) :]
        self.text += shown
        self._events.append(Text(shown))

    def _restart(self) -> None:
        unsent = sum(len(event.text) for event in self._events if isinstance(event, Text))
        needed = len(self.text) > unsent or Restart() in self._events[:1]
        self._events = [Restart()] if needed else []
        self.text, self._space, self.actions, self.calls = "", "", [], []
        self._may_be_thought = False


def _labels(names: Collection[str], key: str) -> set[str]:
    everyone = [*names, *(name for pack in packs.all_data("model_output") for name in pack[key])]
    return {
        shape.replace(":", colon).format(name.strip()).lower()
        for name in filter(str.strip, everyone)
        for shape in _LABEL_SHAPES
        for colon in ":："
    }
