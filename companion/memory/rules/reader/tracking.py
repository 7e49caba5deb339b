"""Follows the answer to a question through the user's statements, from the oldest to the latest."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.language.folding import fold
from companion.memory.rules.amendments import Force, read_amendments
from companion.memory.rules.asking import Wanted, read_asked
from companion.memory.rules.keys import cue, keys_of, owners_in
from companion.memory.rules.reader.judging import Judgement, judge
from companion.memory.rules.reader.steps import Step
from companion.memory.rules.reader.texts import Text, nearest_part
from companion.memory.rules.spans import once_true_in, words

EMPTY = Text("")
_ALLERGIC = keys_of("allergic")
# How many readings are followed at once, and the chance under which one is given up.
_MOST_READINGS, _SLIGHT = 3, 0.02
# In messages: how far a change can be from what it changes and still follow on, and a short history.
_NEAR, _FEW = 3, 12
# In a longer one, a smaller chance than this counts as none.
_NOISE = 0.2
# With a smaller chance than this, an allergy that is named again stands.
_TAKEN_BACK = 0.2


class Statement(NamedTuple):
    text: Text
    # In seconds, and its number among the user's messages.
    at: float
    number: int
    # What the user said just before it.
    before: Text = EMPTY
    before_at: float = 0


class Value(NamedTuple):
    statement: Statement
    places: range
    # Where the statement gives values of other facts.
    others: frozenset[int] = frozenset()

    @property
    def words(self) -> str:
        text = self.statement.text
        return text.span_of(self.places).of(text.typed)


class Reading(NamedTuple):
    chance: float
    # Both with the oldest first. Several values can hold at once, as allergies do.
    current: tuple[Value, ...] = ()
    replaced: tuple[Value, ...] = ()


def step_to(statement: Statement, question: Text, held: Value | None) -> Step:
    since_before = statement.at - statement.before_at
    if held is None:
        return Step(question, EMPTY, range(0), statement.before, statement.text, 0, 0, since_before)
    old = held.statement
    distance = statement.number - old.number
    before = statement.before if distance > 1 else EMPTY
    return Step(
        question, old.text, held.places, before, statement.text, statement.at - old.at, distance, since_before
    )


def readings_of(question: Text, statements: Sequence[Statement]) -> list[Reading]:
    """The likeliest first. One with no current value says that the question was never answered."""
    readings = [Reading(1)]
    for statement in statements:
        steps = [
            step_to(statement, question, each.current[-1] if each.current else None) for each in readings
        ]
        grown, keeps_its_name = [], _keeps_its_name(question, statement.text)
        for (chance, current, replaced), step, judged in zip(readings, steps, judge(steps), strict=True):
            if not 0 < step.messages_since_held <= _NEAR:
                judged = _among(len(statements), judged)
            new = Value(statement, _of_today(judged, statement.text, question), judged.others)
            if current and keeps_its_name:
                judged = judged._replace(replaces=0, adds=0)
            replaces, adds = _guarded(judged, statement.text, current)
            grown += [
                Reading(chance * (1 - replaces - adds), current, replaced),
                Reading(chance * replaces, (new,), (*replaced, *current)),
                Reading(chance * adds, (*current, new), replaced),
            ]
        readings = _merged(grown)
    return readings


def answering(texts: Sequence[str], question: str) -> list[bool]:
    """For each, whether it answers the question by itself."""
    asked = nearest_part(question, EMPTY)
    steps = [step_to(Statement(nearest_part(each, asked), 0, 0), asked, None) for each in texts]
    judged = iter(judge([step for step in steps if step.statement.keys]))
    return [bool(step.statement.keys) and next(judged).news > 0.5 for step in steps]


def _among(count: int, judged: Judgement) -> Judgement:
    """The slight chances of many statements would add up to a false answer, so each counts for less."""
    if count > _FEW and judged.news < _NOISE:
        return judged._replace(replaces=0, adds=0)
    odds = min(1, _FEW / count) ** 0.5
    scale = odds / (1 - judged.news + odds * judged.news)
    return judged._replace(replaces=scale * judged.replaces, adds=scale * judged.adds)


def _of_today(judged: Judgement, new: Text, question: Text) -> range:
    """The places of the value, which is not what the user says they used to be, unless that is asked."""
    once_true = once_true_in(new.typed)
    if not once_true or any(cue(each).search(fold(question.typed)) for each in ("asks_history", "asks_past")):
        return judged.value
    spans = judged.spans.copy()
    for past in map(new.places_in, once_true):
        spans[: past.stop, past.start :] = 0
    return judged._replace(spans=spans).value if spans.any() else judged.value


def _keeps_its_name(question: Text, new: Text) -> bool:
    """Somebody who is moved or switched to another school, room or food is not renamed by that."""
    if not cue("moves_somebody").match(fold(new.typed)):
        return False
    is_theirs = owners_in(question.typed) & owners_in(new.typed)
    return bool(is_theirs) and read_asked(question.typed).wanted is Wanted.NAME


def _guarded(judged: Judgement, new: Text, current: tuple[Value, ...]) -> tuple[float, float]:
    """An allergy stands until it is taken back. That is too grave to leave to the network."""
    lasting = [each for each in current if words("lasts").search(fold(each.statement.text.typed))]
    if not lasting or read_amendments(new.typed).force >= Force.DOUBT:
        return judged.replaces, judged.adds
    if not keys_of(new.typed) & _ALLERGIC:
        return 0, judged.adds
    news = judged.news
    if not all(keys_of(new.typed) & keys_of(each.words) for each in lasting):
        return 0, news
    # "It's eggs I react to, crab is fine" may well take it back, and then the old one must not be told.
    return (judged.replaces / news, judged.adds / news) if news > _TAKEN_BACK else (0, 0)


def _merged(readings: list[Reading]) -> list[Reading]:
    """Readings that end in the same statements add up, and the likeliest speaks for them."""
    found: dict[tuple[Statement, ...], Reading] = {}
    for reading in sorted(readings, key=lambda each: -each.chance):
        key = tuple(value.statement for value in reading.current)
        found[key] = (
            found[key]._replace(chance=found[key].chance + reading.chance) if key in found else reading
        )
    best = sorted(found.values(), key=lambda each: -each.chance)[:_MOST_READINGS]
    return [each for each in best if each.chance >= _SLIGHT * best[0].chance]
