"""Hands-free talk: requests understood, noise ignored, the wait for an answer, and speaking over the pet.

    python -m benchmarks.spoken [requests] [noise] [wait] [over] [together] [--set tuning]

Piper's voices are played into Chromium's microphone through PulseAudio, in real time. All five parts take
about 40 minutes. `./run test` fetches the models.
"""

import argparse
import re
import sys
import time
from contextlib import nullcontext, suppress
from itertools import pairwise, product
from statistics import median
from typing import Any

import numpy as np
from playwright.sync_api import TimeoutError as PageTimeout

from benchmarks.spoken import noises, requests
from companion.language.speech import as_said, primers
from companion.llm.local.speech import voices
from companion.llm.local.speech.sound import RATE
from companion.llm.local.speech.whisper import Whisper
from tests.support import speech
from tests.support.model_server import ModelServer
from tests.support.needs import wait_for
from tests.support.talking import (
    OVERHEAR,
    beginning_together,
    choose_voice,
    set_up_speech,
    spoken,
    start_conversation,
    talking_world,
)

LEAST_RIGHT, MOST_WAIT_RATIO, MOST_SECONDS_TO_STOP = 0.9, 1.3, 0.3
NOISE_MINUTES = 10
ROUNDS = 10
# `PAUSE_FRAMES` of the page's turn-finder.js.
PAUSE_SECONDS = 24 * 0.032
# Longer than any gap between the pet's sentences.
SILENCE_SECONDS = 0.8
# The last is twice as loud as the pet, and drowns the user.
ECHO_DECIBELS = (-18, -6, 6)
# By how many seconds the user's player is started before the page gets the pet's first sentence.
LEADS = (0.4, 0.25, 0.1, 0, -0.15)
STORY = (
    "Once upon a time there was a small cat who lived beside a very large window in a quiet house. "
    "Every morning she watched the birds in the garden, and every evening she counted the stars. "
) * 2
INTERRUPTIONS = (
    "Wait, hold on.",
    "Stop talking, please.",
    "Okay, that's enough.",
    "No, stop it.",
    "Please stop.",
)


def messages(world: Any) -> list[dict[str, Any]]:
    return sorted(world.api.get("/api/messages").json()["items"], key=lambda each: each["id"])


def said_since(world: Any, last: int, kind: str) -> str:
    return " / ".join(each["text"] for each in messages(world) if each["id"] > last and each["kind"] == kind)


def until_settled(world: Any) -> None:
    world.page.wait_for_selector("#open-microphone[data-state=waiting]")
    world.page.wait_for_selector("#stop", state="hidden")


def until_answered(world: Any, last: int) -> None:
    """On a busy machine the page may not have noticed the speech yet."""
    with suppress(TimeoutError):
        wait_for(lambda: world.page.is_visible("[data-state=working]") or said_since(world, last, "user"), 15)
    until_settled(world)


def until_silent(world: Any, times: list[float]) -> None:
    while time.monotonic() - times[-1] < 1.5:
        world.page.wait_for_timeout(200)


def first_sound(world: Any, pet: list[float], last: int) -> float:
    try:
        return float(wait_for(lambda: pet, 60)[0])
    except TimeoutError:
        heard, answer = (said_since(world, last, kind) for kind in ("user", "reply"))
        state = world.page.get_attribute("#open-microphone", "data-state")
        sys.exit(f"No sound came. Heard: {heard!r}. Answered: {answer!r}. The microphone is {state}.")


def understands_requests(world: Any, name: str) -> bool:
    choose_voice(world.page, speaks="off", closes_after="3600")
    start_conversation(world.page)
    random, rights = np.random.default_rng(0), []
    for voice, is_noisy in product((speech.KRISTIN, speech.JOHN), (False, True)):
        results = []
        for request in requests.load(name):
            request.prepare(world.api)
            last = messages(world)[-1]["id"]
            sound = np.pad(spoken(request.said, voice), (RATE if is_noisy else 0, RATE // 2))
            world.room.play(sound + is_noisy * noises.office(len(sound), random))
            until_answered(world, last)
            results.append(request.is_met(world.api, world.zone, said_since(world, last, "reply")))
            if name == "tuning" and not results[-1]:
                print(f"  {request.said} -> {said_since(world, last, 'user')}")
        print(
            f"{voice}, {'with noise' if is_noisy else 'clean'}: {sum(results)} of {len(results)}", flush=True
        )
        rights += results
    print(f"Requests that ended in the right state: {np.mean(rights):.1%} (at least {LEAST_RIGHT:.0%})")
    return bool(np.mean(rights) >= LEAST_RIGHT)


def ignores_noise(world: Any) -> bool:
    choose_voice(world.page, closes_after="3600")
    start_conversation(world.page)
    last = messages(world)[-1]["id"]
    for minute in range(NOISE_MINUTES):
        world.room.play(noises.one_minute(minute))
        until_settled(world)
    turns = [each["text"] for each in messages(world) if each["id"] > last and each["kind"] == "user"]
    print(f"Turns started by {NOISE_MINUTES} minutes of noise and typing: {len(turns)} {turns} (none)")
    last = messages(world)[-1]["id"]
    world.room.play(np.pad(spoken("Set a timer for five minutes."), (0, RATE)))
    until_answered(world, last)
    print(f"Heard afterwards: {(heard := said_since(world, last, 'user'))}")
    return not turns and bool(heard)


def answers_promptly(world: Any) -> bool:
    choose_voice(world.page, speaks="local")
    start_conversation(world.page)
    shelf = speech.shelf()
    whisper, voice = Whisper(shelf.recogniser), shelf.voice_for("en").path
    waits, bare = [], []
    with world.room.overhearing("speakers") as pet, world.room.overhearing("room") as user:
        for minutes in range(2, ROUNDS + 3):
            sound, last = spoken(f"Set a timer for {minutes} minutes."), messages(world)[-1]["id"]
            pet.clear()
            world.room.play(sound)
            waits.append(first_sound(world, pet, last) - user[-1] - PAUSE_SECONDS)
            until_silent(world, pet)
            # It would ring into a later round.
            for timer in world.api.get("/api/timers").json()["items"]:
                world.api.delete(f"/api/timers/{timer['id']}")
            first_sentence = re.split(r"(?<=[.!?]) ", said_since(world, last, "reply"))[0]
            began = time.monotonic()
            whisper.transcribe(sound, primers("en"))
            voices.speak([(voice, as_said(first_sentence, "en"))], 1)
            bare.append(time.monotonic() - began)
    # The first round warms both up.
    ratio = median(waits[1:]) / median(bare[1:])
    print(f"From the end of speech to the first sound, less the pause: {median(waits[1:]):.2f} s")
    print(f"The bare engines: {median(bare[1:]):.2f} s. Ratio {ratio:.2f} (at most {MOST_WAIT_RATIO})")
    return bool(ratio <= MOST_WAIT_RATIO)


def ask_for_story(world: Any) -> None:
    world.model.queue(STORY)
    # A pet that is pestered with the same words sulks, and leaves some unanswered.
    text = f"Make up something about window number {messages(world)[-1]['id']}."
    world.api.post("/api/chat", json={"text": text}).raise_for_status()


def tell_story(world: Any, pet: list[float]) -> None:
    pet.clear()
    ask_for_story(world)
    wait_for(lambda: pet, 60)


def speak_over(world: Any, sound: Any, pet: list[float]) -> bool:
    """Whether the pet dropped its story for good."""
    world.page.evaluate("sounds.stopped = sounds.resumed = 0")
    with suppress(PageTimeout), world.page.expect_response("**/voice/transcribe", timeout=15_000):
        world.room.play(np.pad(sound, (0, RATE)))
    world.page.wait_for_timeout(1000)
    until_settled(world)
    until_silent(world, pet)
    return bool(world.page.evaluate("sounds.stopped && !sounds.resumed"))


def fell_silent(pet: list[float], after: float) -> float:
    sounds = pairwise([*pet, np.inf])
    return next(last for last, then in sounds if then > after and then - last > SILENCE_SECONDS)


def stops_when_spoken_over(world: Any) -> bool:
    choose_voice(world.page, speaks="local")
    world.page.add_init_script(OVERHEAR)
    delays, dropped = [], []
    with world.room.overhearing("speakers") as pet, world.room.overhearing("room") as user:
        for number in range(ROUNDS):
            if is_first := number % 2 == 0:
                start_conversation(world.page)
            sound = spoken(words := INTERRUPTIONS[number % len(INTERRUPTIONS)])
            tell_story(world, pet)
            time.sleep(0.5 + number / 4)
            user.clear()
            dropped.append(speak_over(world, sound, pet))
            delays.append(fell_silent(pet, user[0]) - user[0])
            reply = "first" if is_first else "second"
            print(
                f"  {words!r} over the {reply} reply: {delays[-1]:.2f} s, dropped: {dropped[-1]}", flush=True
            )
    print(f"Seconds to silence when spoken over: median {median(delays):.2f},", end=" ")
    print(f"longest {max(delays):.2f} (at most {MOST_SECONDS_TO_STOP})")
    # Every part is run, whatever the others give.
    echoes = [bears_its_echo(world, level) for level in ECHO_DECIBELS]
    return all([max(delays) <= MOST_SECONDS_TO_STOP, *dropped, *echoes])


def bears_its_echo(world: Any, decibels: int) -> bool:
    with world.room.echoing(decibels), world.room.overhearing("speakers") as pet:
        start_conversation(world.page)
        tell_story(world, pet)
        until_silent(world, pet)
        until_settled(world)
        stops, seconds = world.page.evaluate("sounds.stopped"), pet[-1] - pet[0]
        sound = spoken("Stop talking, please.")
        tell_story(world, pet)
        time.sleep(2)
        began = time.monotonic()
        is_dropped = speak_over(world, sound, pet)
    print(f"With its echo at {decibels} dB it stopped itself {stops} times in {seconds:.0f} s (none).")
    delay = fell_silent(pet, began) - began
    print(f"  Silent {delay:.2f} s after the user's player was started, dropped: {is_dropped}")
    return bool(stops == 0 and is_dropped)


def hears_who_begins_with_it(world: Any) -> bool:
    """Over a conversation's first line, when the page does not know the pet's echo yet."""
    choose_voice(world.page, speaks="local")
    whole = []
    for decibels, lead in product((None, ECHO_DECIBELS[0]), LEADS):
        sound = np.pad(spoken("Set a timer for five minutes."), (0, RATE))
        with world.room.echoing(decibels) if decibels else nullcontext():
            start_conversation(world.page)
            with beginning_together(world, sound, lead=lead):
                ask_for_story(world)
                last = messages(world)[-1]["id"]
            until_answered(world, last)
        heard = said_since(world, last, "user")
        whole.append(bool(re.fullmatch(r"(?i)set a timer for (5|five) minutes\W*", heard)))
        print(f"  Echo {decibels} dB, {lead:+.2f} s ahead: {heard!r}", flush=True)
    print(
        f"Requests begun together with the pet, and heard word for word: {sum(whole)} of {len(whole)} (all)"
    )
    return all(whole)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--set", choices=("scored", "tuning"), default="scored")
    options = parser.parse_args()
    parts: dict[str, Any] = {
        "requests": lambda world: understands_requests(world, options.set),
        "noise": ignores_noise,
        "wait": answers_promptly,
        "over": stops_when_spoken_over,
        "together": hears_who_begins_with_it,
    }
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    passed = []
    for name in options.parts or parts:
        with ModelServer() as model:
            # Only the long story needs a model.
            scripted = {
                "COMPANION_LLM": "openai",
                "COMPANION_LLM_URL": model.url,
                "COMPANION_LLM_MODEL": "scripted",
            }
            with talking_world(**(scripted if name in ("over", "together") else {})) as world:
                world.model = model
                set_up_speech(world.page)
                passed.append(parts[name](world))
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main())
