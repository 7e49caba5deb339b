"""Turns the conversations into steps with their right verdicts, as they would come in a long history."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from companion.memory.rules.reader.network import Verdict
from companion.memory.rules.reader.steps import Step
from companion.memory.rules.reader.texts import Text
from companion.memory.rules.reader.tracking import EMPTY, Statement, Value, step_to
from scripts.reader.giveaways import giveaways
from scripts.reader.talks import Talk

_HOUR, _DAY = 3600, 86_400
# For each question.
_STRANGERS = 3
# Of those that need share no word: news, asides and chatter.
_KINDS_OF_STRANGER = (0.55, 0.2, 0.25)
# Shares of the readings of a conversation, and of its steps.
_HURRIED, _CROWDED, _WITH_A_STRANGER, _ASKED_BEFORE, _SMALL_TALK_KEPT = 0.25, 0.4, 0.5, 0.05, 0.5


class Example(NamedTuple):
    step: Step
    verdict: Verdict = Verdict.NOTHING
    value: range = range(0)
    # See `giveaways.py`.
    hint: float = 0
    # The values of other facts in the statement.
    others: tuple[range, ...] = ()


class Examples:
    """For the conversations of one language."""

    def __init__(self, talks: list[Talk], random: Random) -> None:
        self.talks, self.random, self.giveaways = talks, random, giveaways(talks)
        self.messages = [(talk, place) for talk in talks for place in range(len(talk.messages))]
        # These tell or change some other fact, which is easily taken for the thing asked about.
        self.news = [(talk, place) for talk, place in self.messages if talk.messages[place].marks]
        # Without these, any remark after a long silence would pass for a change.
        self.asides = [(talk, place) for talk, place in self.messages if not talk.messages[place].marks]
        self.chatter = [(talk, place) for talk, place in self.messages if not talk.questions]
        self.holding = defaultdict(list)
        for talk, place in self.messages:
            for key in sorted(talk.messages[place].text.telling):
                self.holding[key].append((talk, place))

    def __iter__(self) -> Iterator[Example]:
        for talk in self.talks:
            for label, question in talk.questions:
                yield from self._asked(talk, label, question)
            if talk.questions:
                yield from self._unasked(talk)

    def _asked(self, talk: Talk, label: str, question: Text) -> Iterator[Example]:
        held = None
        for statement, (text, _, marks) in zip(self._history(talk), talk.messages, strict=True):
            step, hint = step_to(statement, question, held), 0 if held else self.giveaways[question]
            if mark := marks.get(label):
                verdict = Verdict.ADDS if mark.adds and held else Verdict.REPLACES
                others = tuple(each.places for each in marks.values() if each is not mark)
                yield Example(step, verdict, mark.places, hint, others)
                held = Value(statement, mark.places)
            elif marks or held or question.telling & text.telling or self.random.random() < _SMALL_TALK_KEPT:
                yield Example(step, hint=hint)
        for _ in range(_STRANGERS):
            yield from self._stranger(talk, question, held if self.random.random() < 0.6 else None)
        if self.random.random() < _ASKED_BEFORE:
            yield self._earlier_question(talk, question, held if self.random.random() < 0.5 else None)

    def _earlier_question(self, talk: Talk, question: Text, held: Value | None) -> Example:
        start = held.statement if held else Statement(EMPTY, 0, 0)
        asked = Statement(self.random.choice(talk.questions)[1], start.at + 20, start.number + 1)
        return Example(step_to(asked, question, held))

    def _unasked(self, talk: Talk) -> Iterator[Example]:
        """Whether a statement replaces an earlier one, when it is said."""
        history = self._history(talk)
        for first, (_, _, told) in enumerate(talk.messages):
            held = Value(history[first], range(0))
            for statement, (_, _, marks) in zip(
                history[first + 1 :], talk.messages[first + 1 :], strict=True
            ):
                step = step_to(statement, EMPTY, held)
                changed = [label for label, mark in marks.items() if label in told and not mark.adds]
                if changed:
                    yield Example(step, Verdict.REPLACES, marks[changed[0]].places)
                    break
                if told or self.random.random() < _SMALL_TALK_KEPT:
                    yield Example(step)
            if told and self.random.random() < _WITH_A_STRANGER:
                yield from self._stranger(talk, EMPTY, held)

    def _history(self, talk: Talk) -> list[Statement]:
        """People often report a change at once, and often say much else in between."""
        chance, found = self.random.random, list[Statement]()
        is_hurried, is_crowded = chance() < _HURRIED, chance() < _CROWDED
        for place, (text, at, _) in enumerate(talk.messages):
            at = 20 * place if is_hurried else at
            last = found[-1] if found else Statement(EMPTY, -_DAY, 0)
            if at - last.at > _HOUR and (is_crowded or (not found and chance() < _CROWDED)):
                found.append(self._after_other_talk(text, at, last.number + self.random.choice((2, 3, 9, 9))))
            else:
                found.append(Statement(text, at, last.number + 1, last.text, last.at))
        return found

    def _after_other_talk(self, text: Text, at: float, number: int) -> Statement:
        """Strangers and answers get it alike, or the network would tell them apart by that."""
        talk, place = self.random.choice(self.messages)
        return Statement(
            text, at, number, talk.messages[place].text, at - self.random.choice((20, _HOUR, _DAY))
        )

    def _stranger(self, talk: Talk, question: Text, held: Value | None) -> Iterator[Example]:
        """A message of another conversation, often one that shares a word. It changes nothing here."""
        keys = sorted(question.telling | (held.statement.text.telling if held else set()))
        shares = self.holding.get(self.random.choice(keys)) if keys and self.random.random() < 0.35 else None
        (kind,) = self.random.choices((self.news, self.asides, self.chatter), _KINDS_OF_STRANGER)
        other, place = self.random.choice(shares or kind)
        if (
            _may_be_about_the_same(talk, other)
            or set() < question.telling <= other.messages[place].text.telling
        ):
            return
        message, start = other.messages[place], held.statement if held else Statement(EMPTY, 0, 0)
        at = start.at + self.random.choice((60, 2 * _HOUR, _DAY, 9 * _DAY, 30 * _DAY))
        if place:
            before, distance = other.messages[place - 1], self.random.choice((2, 3, 9, 9))
            said = Statement(
                message.text, at, start.number + distance, before.text, at + before.at - message.at
            )
        elif held or self.random.random() < _CROWDED:
            said = self._after_other_talk(
                message.text, at, start.number + self.random.choice((1, 2, 3, 9, 9))
            )
        else:
            said = Statement(message.text, at, 1)
        yield Example(step_to(said, question, held))


def _may_be_about_the_same(talk: Talk, other: Talk) -> bool:
    """A stranger that does answer would teach the network to doubt the plainest facts."""
    return any(
        2 * len(own.telling & its.telling) > len(own.telling | its.telling)
        or set() < own.telling <= its.telling
        or set() < its.telling <= own.telling
        for _, own in talk.questions
        for label, its in other.questions
        if label != "-"
    )
