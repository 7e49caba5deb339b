"""The current answer to a question, in the user's own words. It loads numpy."""

from collections.abc import Callable, Collection, Iterable
from functools import cache

from companion.accounts.models import User
from companion.memory.mirror import Mirror, current_mirror
from companion.memory.models import Memory
from companion.memory.retrieval import current_rows
from companion.memory.rules.reader.gathering import Messages
from companion.memory.rules.reader.judging import judge
from companion.memory.rules.reader.quoting import quoted
from companion.memory.rules.reader.texts import Text, nearest_part
from companion.memory.rules.reader.tracking import EMPTY, Reading, Statement, Value, readings_of, step_to
from companion.memory.told import Answered, Told

# How many statements are read: those akin to the question, and the latest whatever their words.
AKIN, LATEST = 18, 5
# And for each that may answer: the next ones, and later ones that are akin to it.
FOLLOWING, AKIN_TO_AN_ANSWER = 4, 6
MOST_ANSWERS, MAY_ANSWER = 5, 0.05
# Each change that is found may have been changed again.
MOST_ROUNDS = 3
# With more doubt than this that it was ever told, there is no answer.
MOST_DOUBT = 0.55
# With a smaller share of the chances than this, the best answer may well be an outdated one.
LEAST_SHARE = 0.58


def answer(user: User, question: str, counts: Callable[[Memory], bool], exclude: Collection[int]) -> Answered:
    asked, pets = nearest_part(question, EMPTY), list(user.pets.values_list("name", flat=True))
    with current_mirror(user) as mirror:
        messages = Messages(mirror.index, pets=pets, exclude=exclude)
        pile = _Pile(mirror, messages, asked, cache(counts))
        readings = pile.readings()
    answers = [each for each in readings if each.current]
    if not answers or sum(each.chance for each in readings if not each.current) > MOST_DOUBT:
        return Answered()
    best = answers[0]
    agreeing = (each for each in answers if each.current[-1].statement == best.current[-1].statement)
    if sum(each.chance for each in agreeing) < LEAST_SHARE * sum(each.chance for each in answers):
        return Answered(is_torn=True)

    def told(value: Value, replaced: tuple[Value, ...]) -> Told:
        memory = pile.memories[value.statement.number]
        corrected = [each.words for each in memory.changes_made.select_related("memory")]
        return Told(memory, quoted(value, asked, replaced, corrected))

    return Answered(
        tuple(told(each, best.replaced) for each in reversed(best.current)),
        tuple(told(each, ()) for each in reversed(best.replaced)),
    )


class _Pile:
    """The statements that have been fetched for one question, by their numbers."""

    def __init__(
        self, mirror: Mirror, messages: Messages, asked: Text, counts: Callable[[Memory], bool]
    ) -> None:
        self._mirror, self._messages, self._asked, self._counts = mirror, messages, asked, counts
        self.memories: dict[int, Memory] = {}
        self._texts: dict[int, Text] = {}

    def readings(self) -> list[Reading]:
        akin = self._messages.akin_to(self._asked, AKIN)
        # "Her name is Luna" answers a question about the message before it.
        sequels = [each for number in akin[-LATEST:] for each in self._messages.following(number, 1)]
        first = self._fetch({*akin, *sequels, *self._messages.latest(LATEST)})
        judged = judge([step_to(each, self._asked, None) for each in first])
        chances = {each.number: its.news for each, its in zip(first, judged, strict=True)}
        likely = sorted((n for n in chances if chances[n] > MAY_ANSWER), key=lambda n: (chances[n] > 0.5, n))
        leads = {number for number in likely[-MOST_ANSWERS:] if self._counts(self.memories[number])}
        chosen = {*leads, *(number for number in chances if leads and number > min(leads))}
        followed, readings = set[int](), list[Reading]()
        for _ in range(MOST_ROUNDS):
            if not leads:
                break
            followed |= leads
            for number in leads:
                chosen.update(self._messages.following(number, FOLLOWING))
                chosen.update(self._messages.akin_to(self._texts[number], AKIN_TO_AN_ANSWER, after=number))
            readings = self._read(chosen)
            leads = {value.statement.number for value in readings[0].current} - followed
        return readings

    def _read(self, numbers: set[int]) -> list[Reading]:
        while True:
            readings = readings_of(self._asked, self._fetch(numbers))
            used = {value.statement.number for each in readings for value in each.current}
            if not (barred := {number for number in used if not self._counts(self.memories[number])}):
                return readings
            numbers -= barred

    def _fetch(self, numbers: Iterable[int]) -> list[Statement]:
        numbers = sorted(numbers)
        wanted = {each for number in numbers for each in (number - 1, number) if each >= 0}
        ids = {self._messages.id_of(number): number for number in wanted - self.memories.keys()}
        rows = current_rows(Memory.objects.select_related("message"), list(ids), self._mirror) if ids else {}
        for pk, memory in rows.items():
            self.memories[ids[pk]] = memory
            self._texts[ids[pk]] = nearest_part(memory.current_text, self._asked)
        return [self._statement(number) for number in numbers if self._texts.get(number, EMPTY).keys]

    def _statement(self, number: int) -> Statement:
        at, before = self.memories[number].at.timestamp(), self.memories.get(number - 1)
        before_at = before.at.timestamp() if before else 0
        return Statement(self._texts[number], at, number, self._texts.get(number - 1, EMPTY), before_at)
