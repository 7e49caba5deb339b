"""Guesses which few actions a message could be asking for, as a small model is lost among many tools.

The signs are in each language's `tool_signs.toml`. A skill that is not there is offered by its `mentions`.
"""

from dataclasses import dataclass
from functools import partial

from companion.language import packs
from companion.language.folding import fold
from companion.language.talk import is_question
from companion.language.times import read_length
from companion.memory.rules.echoes import telling_words
from companion.memory.rules.spans import statements
from companion.reminders.services import reminders_of
from companion.skills.guessing import likely_skill
from companion.skills.own_words import time_phrases
from companion.skills.requests import Context
from companion.skills.tools import action_tools, mentioned_in, only_looks
from companion.timers.services import timers_of
from companion.todos.services import todos_of

MOST = 3
LEAST = 2
LONGEST_READ = 600
THINGS_READ = 200
# The actions that make a new thing. A skill's others need one to exist.
MAKERS = {"set_reminder", "start_timer", "stopwatch_timer", "add_todo"}
# The actions that end a thing.
ENDING = {"cancel", "remove", "stop", "skip", "finish", "dismiss"}
# For a wish that shows no more of itself.
FOR_ANY_WISH = ["add_todo", "note_memory"]
_TIMED = {"set_reminder", "move_reminder", "start_timer", "add_timer", "start_focus"}


@dataclass(frozen=True)
class Things:
    """The texts of what the user has, by skill."""

    texts: dict[str, list[str]]

    @classmethod
    def of(cls, context: Context) -> "Things":
        user = context.user
        rows = {
            "reminder": reminders_of(user=user).values_list("text", flat=True),
            "timer": timers_of(user=user).values_list("label", flat=True),
            "todo": todos_of(user=user).values_list("text", flat=True),
        }
        return cls({skill: list(texts[:THINGS_READ]) for skill, texts in rows.items()})

    def named_in(self, words: str, skill: str) -> list[str]:
        """Those that share most words with these."""
        # A "tomorrow" in a reminder's text does not make it the one that is meant.
        told = telling_words(words[:LONGEST_READ]) - telling_words(" ".join(time_phrases(words)))
        shared = {text: len(told & telling_words(text)) for text in self.texts.get(skill, ())}
        return [text for text, count in shared.items() if count and count == max(shared.values())]


def everyday_tools() -> list[str]:
    """Those that have signs of their own."""
    return [name for name in action_tools() if name in packs.data(packs.DEFAULT, "tool_signs")]


def fitting_tools(text: str, context: Context, things: Things) -> list[str]:
    """The names of action tools, the likeliest first."""
    text = text[:LONGEST_READ]
    folded, phrases = fold(text), time_phrases(text)
    mentioned = {skill.name for skill in mentioned_in(text)}
    if mentioned and not is_question(text):  # Not every "next week" is for the calendar.
        mentioned &= {likely_skill(text)}
    named = {skill for skill in things.texts if things.named_in(text, skill)}
    has = {"time": bool(phrases), "length": any(map(read_length, phrases))}
    signs = everyday_tools()
    with_signs = {action_tools()[name][0].name for name in signs}
    scores: dict[str, float] = {}
    for name, (skill, action) in action_tools().items():
        if skill.name in mentioned - with_signs:
            shared = telling_words(text) & telling_words(skill.actions[action].description)
            scores[name] = LEAST + 0.1 * min(len(shared), 3)
        elif name in signs and packs.pattern("tool_signs", name).search(folded):
            is_called = bool(packs.pattern("tool_signs", skill.name).search(folded))
            follows = context.thread.skill == skill.name
            scores[name] = 2 * is_called + _evidence(name, skill.name, things, named, follows, has)
    best = max(scores.values(), default=0)
    ranked = sorted(scores, key=lambda name: -scores[name])
    return _allowed_by(text, [name for name in ranked if scores[name] >= LEAST and scores[name] > best - 0.5])


def tools_to_choose_from(text: str, context: Context, things: Things) -> list[str]:
    """Words for a deed can mislead, so the model also gets what the message's things and times point to."""
    signed, (for_a_thing, new) = fitting_tools(text, context, things), _implied_tools(text, things)
    # A time or a length that already has a use needs no timer or reminder of its own.
    is_used = {*_TIMED, "hush_quiet"}.intersection(signed) or (for_a_thing and clock_times_in(text))
    new = [name for name in new if not (is_used and name in _TIMED)]
    everyday = [name for name in signed if name in everyday_tools() and not only_looks(name)]
    chosen = [*_asked_for_by_name(text), *for_a_thing, *everyday, *new]
    if wants_an_answer(text) or not chosen:
        chosen += signed
    if chosen or wants_an_answer(text) or says(text, "holds_back") or not says(text, "wants_something"):
        return _allowed_by(text, chosen)
    return [*FOR_ANY_WISH]


def says(text: str, *signs: str) -> bool:
    """Whether it shows any of them."""
    folded = fold(text[:LONGEST_READ])
    return any(packs.pattern("tool_signs", sign).search(folded) for sign in signs)


def wants_an_answer(text: str) -> bool:
    """Unlike "could you…?", which wants a deed."""
    asks = is_question(text) and says(text, "interrogative") and not says(text, "asks_a_favour")
    return asks or says(text, "asks_for_words")


def clock_times_in(text: str) -> list[str]:
    """Those that name an hour, and not only a day or a length."""
    an_hour = packs.pattern("tool_signs", "an_hour")
    return [each for each in time_phrases(text) if an_hour.search(fold(each)) and not read_length(each)]


def _allowed_by(text: str, names: list[str]) -> list[str]:
    """A small model reads past the "don't" of "don't tick it off yet"."""
    barred = ENDING if says(text, "holds_back") else set()
    return [name for name in dict.fromkeys(names) if action_tools()[name][1] not in barred][:MOST]


def _asked_for_by_name(text: str) -> list[str]:
    """These stand even where a chance word is shared with one of the user's things."""
    is_timed = clock_times_in(text) or any(map(read_length, time_phrases(text)))
    asked = {
        "hush_quiet": is_timed and says(text, "hush_quiet"),
        "set_reminder": is_timed and says(text, "call_me") and not says(text, "move_reminder", "drop"),
        "note_memory": says(text, "note_memory"),
    }
    return [] if wants_an_answer(text) else [name for name in asked if asked[name]]


def _implied_tools(text: str, things: Things) -> tuple[list[str], list[str]]:
    """By what it names, as in "the dentist is at five now": for a thing that is there, and for a new one."""
    text = text[:LONGEST_READ]
    folded, phrases = fold(text), time_phrases(text)
    shows = partial(says, text)

    # News may come before the question: "The cake is late. What now?"
    if wants_an_answer(text) and len(statements(text)) < 2:
        return [], []
    # "Call the bank" is no news of "call the plumber".
    nouns = packs.pattern("tool_signs", "any_errand").sub(" ", folded)
    named = {skill: found for skill in things.texts if (found := things.named_in(nouns, skill))}
    is_ahead = shows("asks_a_favour", "gives_an_order") or not shows("looks_back", "is_a_habit")
    has_length = is_ahead and any(map(read_length, phrases))
    has_time = is_ahead and bool(clock_times_in(text))
    is_timed = has_time or has_length

    def is_named_twice(skill: str) -> bool:
        return any(len(telling_words(nouns) & telling_words(each)) > 1 for each in named.get(skill, ()))

    is_off = not is_timed and shows("is_over", "wants_something")
    is_done = shows("is_done", "todo") or is_named_twice("todo")
    for_a_thing = {
        "add_timer": "timer" in named and has_length and not shows("pause_timer"),
        "pause_timer": "timer" in named
        and (shows("pause_timer") or (shows("for_a_while", "timer") and not has_length)),
        "cancel_timer": "timer" in named and is_off,
        "move_reminder": "reminder" in named and (is_timed or (phrases and shows("another_day"))),
        "cancel_reminder": "reminder" in named
        and (is_off or ((shows("reminder") or is_named_twice("reminder")) and not is_timed)),
        "finish_todo": "todo" in named and is_done and not shows("is_still_to_do"),
        "remove_todo": "todo" in named
        and shows("is_over", "todo")
        and (shows("is_still_to_do") or not is_done),
    }
    new = {
        "start_timer": has_length,
        "set_reminder": has_time,
        "add_todo": "todo" not in named and (shows("todo") or (shows("must") and not is_timed)),
    }
    return [name for name in for_a_thing if for_a_thing[name]], [name for name in new if new[name]]


def _evidence(
    name: str, skill: str, things: Things, named: set[str], follows: bool, has: dict[str, bool]
) -> float:
    needs = {"set_reminder": "time", "move_reminder": "time"}.get(name, "")
    needs = "length" if name in ("start_timer", "add_timer", "shorten_timer", "start_focus") else needs
    given = (0.5 if has[needs] else -1) if needs else 0
    if name in MAKERS or skill not in things.texts:
        return 2 + given
    if not things.texts[skill]:
        return -1
    return 1 + given + 3 * (skill in named) + 1.5 * follows
