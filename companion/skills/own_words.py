"""Puts the user's own words for a time in place of a model's, which may be made up.

A small model turns "in 45 minutes" into "every day at 14:45". So where the message names one time, that is
the time, unless the message asks for something that has to be worked out from it: "an hour before".
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from companion.language import packs
from companion.language.folding import fold
from companion.language.times import read_days, read_length, read_time
from companion.language.times.scanning import runs, scan
from companion.skills.registry import action_of
from companion.skills.requests import Context, Request
from companion.skills.slots import is_day, is_length, is_padding, is_time

# A longer message names a time by chance.
LONGEST = 400


def in_own_words(request: Request, said: str, context: Context) -> Request:
    arguments, phrases = dict(request.arguments), time_phrases(said)
    is_worked_out = packs.pattern("promises", "worked_out").search(fold(said[:LONGEST]))
    for name, slot in action_of(request).slots.items():
        given = arguments.get(name, "")
        if not slot.description or not phrases or (given and is_worked_out):
            continue
        if slot.accepts is is_time or name == "until":
            arguments[name] = _time(given, phrases, context, is_new=request.action != "move")
        elif slot.accepts is is_length and name == "length":
            arguments[name] = _length(given, phrases)
        elif slot.accepts is is_day and given and fold(given) not in fold(said):
            arguments[name] = _only([each for each in phrases if read_days(each, context.now)]) or given
    # A small model also copies the time into the text.
    if arguments.get("when") and (found := read_time(arguments.get("text", ""), context.now)).at:
        arguments["text"] = found.rest or arguments["text"]
    return replace(request, arguments={name: words for name, words in arguments.items() if words})


# A turn asks about its message many times, and about a few other texts in between.
@lru_cache(maxsize=4)
def time_phrases(said: str) -> tuple[str, ...]:
    """Each stretch of the message that names a time, a day or a length."""
    if len(said) > LONGEST:
        return ()
    scanned = scan(said)
    parts = packs.pattern("promises", "between_two_times")

    def touch(end: int, start: int) -> bool:
        return is_padding(scanned.folded[end:start]) and not parts.search(scanned.folded[end:start])

    # A weak clue counts beside a firm one, as "morning" does in "6:45 tomorrow morning".
    groups = list(runs(scanned.clues, touch))
    firm = [group for group in groups if not all(clue.facts.weak for clue in group)]
    return tuple(scanned.original[group[0].start : group[-1].end] for group in firm or groups)


def _time(given: str, phrases: Sequence[str], context: Context, *, is_new: bool) -> str:
    if whole := [each for each in phrases if given and fold(given) in fold(each)]:
        return whole[0]
    meant = read_time(given, context.now).at
    for phrase in phrases if meant else ():
        # The user named only the day, and the hour comes from earlier in the conversation.
        days = read_days(phrase, context.now) if is_day(phrase, context) else None
        if meant and days and len(phrases) == 1 and days.first <= meant.date() <= days.last:
            return given
        if read_time(phrase, context.now).at == meant:
            return given if len(phrases) > 1 and is_day(phrase, context) else phrase
    # What is moved may be named by its old time, which comes first.
    own = " ".join(phrases) if is_new else phrases[-1]
    return own if read_time(own, context.now).at or len(phrases) == 1 else given


def _length(given: str, phrases: Sequence[str]) -> str:
    lengths = {found.length: each for each in phrases if (found := read_length(each))}
    meant = read_length(given)
    return given if meant and meant.length in lengths else _only(list(lengths.values())) or given


def _only(phrases: list[str]) -> str:
    return phrases[0] if len(phrases) == 1 else ""
