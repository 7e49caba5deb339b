"""What a piece of everyday talk is about, as a topic of the pet's lines.

Each language's `company.toml` has three tables of patterns by topic, for one folded clause at a time:

    [only]      the whole clause, less the fillers at its ends
    [anywhere]  a part of it, taken as written
    [states]    a part of it that says how someone is. It counts only if it is stated as a fact, and not as
                what a book or a job is about. It becomes another topic, or none, if it is denied or is about
                somebody else

Shorthand is first spelled out by the table `[spelling]`.
"""

import re
from collections.abc import Iterator
from functools import cache

from companion.language import packs
from companion.language.folding import fold, unspaced
from companion.language.talk import is_farewell, is_greeting, is_question

# A message is read by its first and last clauses, and those by their beginnings, so its time is bounded.
CLAUSES_AT_EACH_END = 5
LONGEST_CLAUSE = 200
CLAUSES_OF_AN_ORDER = 3

_CANNOT = ("no_weather", "no_news", "no_music", "no_devices", "no_messages", "no_errands", "no_web")
_SETTINGS = ("privacy", "renaming", "restyling", "general_settings", "voice_settings", "nudge_settings")
_HEAVY = (
    "heartbreak", "setback", "ill", "their_trouble", "sleepless", "quarrel", "wronged", "self_doubt",
    "nervous", "lonely", "missing", "mistake", "ache", "you_are_low", "bug", "stressed", "overtime",
    "angry",
)  # fmt: skip
_LEAVING = ("to_bed", "to_meal", "to_meeting", "off_work", "stepping_out")
_LIGHT = (
    "clock_watching",
    "sat_too_long",
    "wired",
    "you_are_tired",
    "hungry",
    "slacking",
    "bored",
    "weather_hot",
    "weather_cold",
    "bad_news",
)
_GLAD = ("birthday", "milestone", "good_news", "their_good_news", "finished", "excited", "day_off", "happy")
ABOUT_THE_PET = (
    "likes_me", "pet_bored", "missed_me", "slept", "pet_ate", "real", "age", "gender", "maker", "pet_home",
    "pet_food", "pet_colour", "pet_likes", "pet_dislikes", "pet_friend", "pet_tastes", "pet_opinion",
    "who_i_am", "doing", "how_i_am", "story", "song", "trivia", "trick", "pet_life", "envy", "pet_seen",
    "pet_senses", "pet_fear", "pet_body", "pet_warm", "pet_past", "pet_wish", "pet_skill", "pet_character",
    "pet_habits", "pet_sure", "poem",
)  # fmt: skip
_WARM = (
    "festival",
    "first_meeting",
    "let_down",
    "loved",
    "cared_for",
    "teased",
    "praised",
    "chat",
    "nearly_done",
    "back",
    "to_work",
    "well_done",
    "ate",
    "sipping",
)
_PASTIMES = ("new_thing", "pastime", "spending")
# What the user is up to. "What am I going to study?" has the words of one, and tells of none.
DOINGS = (*_LEAVING, *_PASTIMES, "to_work", "ate", "sipping", "finished", "day_off", "need_to")
GREETINGS = ("good_morning", "good_afternoon", "good_evening")
# These give way to anything else that the message says, even if that has no topic.
ASIDES = (
    "thanked", "goodbye", *GREETINGS, "here", "laughter", "hello", "fine", "so_so", "meow", "sigh",
    "puzzled", "declined", "acknowledged",
)  # fmt: skip
TROUBLES = ("grief", *_HEAVY, *_LIGHT)
_WELCOME = (*_GLAD, "pleasant", "new_thing", "weather_fine", "well_done")
# Most important first. Any trouble comes before any joy, as cheering bad news is the worst mistake.
TOPICS = (
    "grief", *_CANNOT, *_SETTINGS, "luck", "cheer_me", "recovered", "let_off", *_HEAVY, "relieved",
    "no_answer", "crush", *_LEAVING, "up_late", "overate", *_LIGHT, *_GLAD, *ABOUT_THE_PET, *_WARM,
    "weather_wet", "weather_fine", *_PASTIMES, "pleasant", "your_call", "need_to", *ASIDES,
)  # fmt: skip
# What befalls the user whoever does it: "my boss is so annoying".
_WHOEVER = ("grief", "quarrel", "wronged", "bug", "angry", "weather_hot", "weather_cold", "day_off")
# What only a living thing can be, so that it matters who is: not "this song is sick".
_OF_THE_LIVING = ("ill", "nervous", "lonely", "hungry", "heartbreak", "ache")
# Sympathy that is out of place for a story told with a laugh, or for what happens in a film.
_GRAVE = ("their_trouble", "lonely", "bad_news", "mistake", "you_are_low", "nervous")
_EDGES = " ,.!?:;~。、…*()-"
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_WORD = re.compile(r"[a-z0-9'/]+")


def read_topic(text: str) -> str | None:
    clauses = clauses_of(text)
    topics = list(map(_topics_of, clauses))
    found = set().union(*topics)
    # "I was nervous, but I passed."
    turn = max((n for n, clause in enumerate(clauses) if company_words("contrast").match(clause)), default=0)
    if turn and "grief" not in found and (after := set().union(*topics[turn:])) & {*TROUBLES, *_WELCOME}:
        found = after
    # Joy with a "but" that was not understood may be none.
    elif turn or any(map(company_words("irony").search, clauses)):
        found -= set(_WELCOME)
    # "Oh great." and "that went well, didn't it" mean the opposite.
    if any(map(company_words("sarcasm").search, clauses)):
        found = found - set(_WELCOME) | {"bad_news"}
    if is_about_fiction(text) or "milestone" in found:
        found -= {*_GRAVE, "grief"} if is_about_fiction(text) else {"bad_news", "their_trouble"}
    topic = next((topic for topic in TOPICS if topic in found), None)
    if topic in _GRAVE and is_told_with_a_laugh(text) and not _is_confided(clauses):
        return "mishap"
    says_more = any(not each and core_of(clause) for clause, each in zip(clauses, topics, strict=True))
    # "Morning, furball": one word after a greeting is what the pet is called.
    if (
        topic in (*GREETINGS, "hello")
        and len(clauses) == 2
        and company_words("nickname").fullmatch(clauses[1])
    ):
        return topic
    if topic in ASIDES and says_more:
        return next((each for each in ("goodbye", "thanked") if each in found and not asks(text)), None)
    return topic


def is_told_with_a_laugh(text: str) -> bool:
    return any(map(company_words("laugh").search, clauses_of(text)))


def is_about_fiction(text: str) -> bool:
    """Whether it opens by telling of a film, a book or a game, so that its dark words are the story's."""
    clauses = clauses_of(text)
    return any(map(company_words("fiction").search, clauses[:1])) and not _is_confided(clauses)


def _is_confided(clauses: list[str]) -> bool:
    """A laugh does not take back "I feel so lonely", and a film does not explain "my dad died"."""
    return any(map(company_words("confiding").search, clauses))


def is_an_order(text: str) -> bool:
    """Whether it tells the pet to do or change something, as "make it two" does."""
    clauses = clauses_of(text)
    return len(clauses) <= CLAUSES_OF_AN_ORDER and any(
        company_words("order").match(core_of(each)) for each in clauses
    )


def is_a_statement(text: str) -> bool:
    """Whether it tells of something, and neither asks nor wishes for anything."""
    clauses = clauses_of(text)
    if any(is_question(each) or company_words("wishing").search(each) for each in clauses):
        return False
    return any(company_words("telling").match(core_of(each)) for each in clauses[:1])


def greeting_in(text: str) -> str | None:
    """The greeting for a time of day with which it opens."""
    opening = {topic for clause in clauses_of(text)[:1] for topic in _topics_of(clause)}
    return next((topic for topic in GREETINGS if topic in opening), None)


def asks(text: str) -> str | None:
    """What a question or request is about: "the_user", "the_pet" or "the_world"."""
    for clause in reversed(clauses_of(text)):
        if company_words("open_request").match(core_of(clause)):
            return "the_world"
        if is_question(clause) and not company_words("rhetorical").search(clause):
            return next(
                (who for who in ("the_user", "the_pet") if company_words(who).search(clause)), "the_world"
            )
    return None


def mentions_the_pet(text: str) -> bool:
    return any(map(company_words("the_pet").search, clauses_of(text)))


def is_about_the_pet(text: str) -> bool:
    """Whether it opens with the pet as its subject."""
    return any(company_words("to_the_pet").match(core_of(each)) for each in clauses_of(text)[:1])


def is_denied(before: str) -> bool:
    """Whether these words deny what follows them."""
    return bool(company_words("denial").search(company_words("no_denial").sub(" ", before)))


def clauses_of(text: str) -> list[str]:
    pieces = [unspaced(piece).strip() for piece in company_words("between_clauses").split(fold(text))]
    pieces = [piece[:LONGEST_CLAUSE] for piece in pieces if piece]
    ends = pieces[:CLAUSES_AT_EACH_END] + pieces[CLAUSES_AT_EACH_END:][-CLAUSES_AT_EACH_END:]
    return [_WORD.sub(lambda word: _spellings().get(word[0], word[0]), clause) for clause in ends]


def core_of(clause: str) -> str:
    words = company_words("decoration").sub("", clause).strip(_EDGES)
    opening = company_words("opening").match(words)
    return company_words("closing").sub("", words[opening.end() if opening else 0 :]).strip(_EDGES)


def _topics_of(clause: str) -> set[str]:
    """A stretched letter stands for one or two: "sooo goood"."""
    forms = {clause, _STRETCHED.sub(r"\1", clause), _STRETCHED.sub(r"\1\1", clause)}
    return {topic for form in forms for topic in _topics_as_spelled(form)}


def _topics_as_spelled(clause: str) -> Iterator[str]:
    forms = {core_of(clause), clause.strip(_EDGES) or clause}
    is_asked = is_question(clause) and not company_words("rhetorical").search(clause)
    is_a_task = company_words("open_request").match(core_of(clause))
    for language in packs.languages_for(clause):
        yield from (topic for topic, only in _table(language, "only") if any(map(only.fullmatch, forms)))
        if not is_a_task:
            yield from (topic for topic, part in _table(language, "anywhere") if part.search(clause))
        for topic, state in [] if is_asked or is_a_task else _table(language, "states"):
            if (found := state.search(clause)) and (meant := _as_meant(topic, found)):
                yield meant
    if is_farewell(clause) or is_greeting(clause):
        yield "goodbye" if is_farewell(clause) else "hello"


def is_only_mentioned(word: re.Match[str]) -> bool:
    """As "lonely" is in "a book about a lonely robot", and "broken" in "my job is fixing broken phones"."""
    before, after = word.string[: word.start()], word.string[word.end() :]
    return bool(company_words("mention_before").search(before) or company_words("mention_after").match(after))


def _as_meant(topic: str, state: re.Match[str]) -> str | None:
    if is_only_mentioned(state):
        return None
    before, is_glad = company_words("no_denial").sub(" ", state.string[: state.start()]), topic in _WELCOME
    people = [found.lastgroup for pattern in _people() for found in pattern.finditer(before)]
    # Somebody who is only there, as in "dinner with my sister", is not the subject.
    people = [each for each in people if each != "with"]
    who = people[-1] if people and topic not in _WHOEVER else "me"
    if who == "pet" or company_words("supposing").search(before):
        return None
    if is_denied(before):
        return "bad_news" if topic in ("good_news", "finished", "happy", "day_off", "pleasant") else None
    if is_glad and company_words("doubt").search(before):
        return None
    if (
        not people
        and topic in _OF_THE_LIVING
        and company_words("another_subject").match(core_of(before) + " ")
    ):
        return None
    if who == "me":
        return topic
    if topic in TROUBLES:
        return "their_trouble"
    return "their_good_news" if topic in _GLAD else "pleasant" if is_glad else None


def company_words(key: str) -> re.Pattern[str]:
    # ASCII, so that a word ends where Chinese begins.
    return packs.pattern("company", key, re.ASCII)


def _people() -> tuple[re.Pattern[str], ...]:
    return packs.patterns("company", "people", re.ASCII)


@cache
def _spellings() -> dict[str, str]:
    tables = (file["spelling"] for file in packs.all_data("company"))
    return {short: full for table in tables for full, shorts in table.items() for short in shorts.split()}


@cache
def _table(language: str, name: str) -> list[tuple[str, re.Pattern[str]]]:
    file = packs.data(language, "company")
    # One edge for all of a pattern's choices, where the language has spaces between words.
    frame = "{}" if name == "only" else file["within_a_clause"]
    return [
        (topic, re.compile(frame.replace("{}", packs.expand(written, file)), re.ASCII))
        for topic, written in file[name].items()
    ]
