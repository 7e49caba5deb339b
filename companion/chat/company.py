"""What the pet says, with no model, to a message that no skill takes."""

from collections.abc import Sequence
from datetime import timedelta

from companion.brain.lines import lines_in, say
from companion.language.company import (
    ABOUT_THE_PET,
    ASIDES,
    DOINGS,
    GREETINGS,
    TROUBLES,
    asks,
    clauses_of,
    greeting_in,
    is_about_the_pet,
    is_an_order,
    mentions_the_pet,
    read_topic,
)
from companion.language.intent import Intent
from companion.language.leaning import read_leaning
from companion.language.talk import without_name
from companion.profile.models import Fact
from companion.profile.services import describe_fact
from companion.skills.requests import Context
from companion.transcript.models import Message

MODEL_MENTIONED_EVERY = timedelta(days=1)
# A fact that was learned is a better answer than these.
_SLIGHT = (
    *ASIDES,
    "need_to",
    "happy",
    "sipping",
    "ate",
    "weather_wet",
    "weather_fine",
    "pleasant",
    "pastime",
)
# How a leaning is taken when the pet itself is the subject.
_OF_THE_PET = {"sounds_good": "praised", "sounds_bad": "teased", "mishap": "teased", "amused": "laughter"}


def keep_company(
    text: str, context: Context, *, intent: Intent, learned: Sequence[Fact], did_as_nudged: bool
) -> str:
    pet, text = context.pet, without_name(text, context.pet.name)
    topic = read_topic(text) if text.strip(" !") else "hello"
    if intent is Intent.APOLOGY and topic != "grief":
        return say("forgiven", pet)
    # "Good to know!" is no thing to say to someone who is upset.
    if learned and topic not in TROUBLES:
        said_back = say("learned", pet, fact=" ".join(map(describe_fact, learned[:3])))
        return said_back if topic is None or topic in _SLIGHT else f"{say(topic, pet)}\n{said_back}"
    if intent is Intent.POSITIVE and did_as_nudged and topic not in (*TROUBLES, *GREETINGS):
        return say("well_done", pet)
    if topic in ABOUT_THE_PET and (greeting := greeting_in(text)):
        return f"{say(greeting, pet)}\n{say(topic, pet)}"
    if topic and not (topic in DOINGS and len(clauses_of(text)) == 1 and asks(text) == "the_user"):
        return say(topic, pet)
    if is_an_order(text):
        return say("not_understood", pet)
    if subject := asks(text):
        return _admit_ignorance(subject, context)
    if not any(map(str.isalnum, text)):
        return say("wordless", pet)
    topics = _topics_by_leaning(text, is_kind=intent is Intent.POSITIVE and mentions_the_pet(text))
    return "\n".join(say(each, pet) for each in topics)


def _topics_by_leaning(text: str, *, is_kind: bool) -> list[str]:
    leaning = read_leaning(text)
    if is_about_the_pet(text):
        leaning = _OF_THE_PET.get(leaning or "", "thanked" if is_kind else "pet_seen")
    return list(filter(None, (greeting_in(text), leaning))) or ["thanked" if is_kind else "listening"]


def _admit_ignorance(subject: str, context: Context) -> str:
    pet = context.pet
    if subject != "the_world":
        return say("never_told" if subject == "the_user" else "pet_mystery", pet)
    how = lines_in(pet.user.language)["how_admin" if pet.user.is_superuser else "how_member"][0]
    lately = pet.user.messages.filter(kind=Message.Kind.REPLY, at__gt=context.now - MODEL_MENTIONED_EVERY)
    if lately.filter(text__contains=how).exists():
        return say("beyond_me", pet)
    return say("cannot_answer", pet, how=how)
