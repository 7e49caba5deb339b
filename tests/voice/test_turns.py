"""The page's rules for when the user speaks, run by Node on frames of 32 ms."""

import json
import subprocess

import numpy as np
import pytest

from benchmarks.spoken import noises
from companion.llm.local.speech.sound import RATE
from tests.support.needs import ROOT, program

FRAME, FRAMES = 512, 120
MOMENTS = np.arange(FRAME * FRAMES) / RATE
PRELUDE = """
import { readFileSync } from "node:fs";
const load = (name) => import(`${process.argv[1]}/${name}.js`);
const names = ["turn-finder", "gate", "phrases"];
const [{ TurnFinder }, { Gate }, phrases] = await Promise.all(names.map(load));
function moments(pattern) {
  const finder = new TurnFinder();
  return [...pattern].map((mark) => finder.feed(null, mark === "#" ? 0.9 : 0.1)).filter(Boolean);
}
/**
 * Each frame in which somebody is thought to speak over the pet, with the first frame that is let through.
 * `waiting` has the frames in which the detector has the pet wait.
 */
function noticed(path, isPlayedKnown, waiting) {
  const sound = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
  const [gate, found] = [new Gate(), []];
  for (let n = 0; n < sound.length / 1536; n++) {
    const [raw, cleaned, played] = [0, 1, 2].map((k) => sound.subarray(512 * (3 * n + k)).subarray(0, 512));
    const state = { isPetWaiting: waiting.includes(n), isUserSpeaking: waiting.includes(n) };
    const { frames, isOverPet } = gate.hear({ raw, cleaned, played: isPlayedKnown ? played : null }, state);
    if (isOverPet && frames.length) found.push([n, n + 1 - frames.length]);
  }
  return found;
}
"""


def value_of(expression):
    script = f"{PRELUDE}console.log(JSON.stringify({expression}));"
    folder = (ROOT / "frontend/static/companion/voice").as_uri()
    command = [program("node"), "--input-type=module", "-e", script, folder]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_a_turn_ends_at_a_pause_and_not_at_a_breath_and_a_knock_is_none():
    words, breath, pause = "#" * 20, "." * 15, "." * 30
    expected = {
        words + pause: ["began", "lull", "ended"],
        words + breath + words + pause: ["began", "lull", "resumed", "lull", "ended"],
        "###" + pause: ["began", "dropped"],
        "#." * 50: [],
        "#" * 930: ["began", "lull", "ended", "began"],
    }
    assert value_of(f"{json.dumps(list(expected))}.map(moments)") == list(expected.values())


def voice(hertz, loudness, *, first_frame=0):
    """Syllables of a gliding pitch and its overtones."""
    phase = 2 * np.pi * np.cumsum(hertz * (1 + 0.15 * np.sin(3 * MOMENTS))) / RATE
    sound = sum(np.sin(n * phase) / n for n in range(1, 20)) * np.abs(np.sin(11 * MOMENTS)) ** 0.5
    return delayed(sound * loudness / sound.std(), first_frame)


def delayed(sound, frames):
    return np.pad(sound, (FRAME * frames, 0))[: len(sound)]


PET, SILENCE = voice(210, 0.11), 0 * MOMENTS


def echo(strength, frames):
    """With a second one, from a wall."""
    return strength * (delayed(PET, frames) + 0.3 * delayed(PET, frames + 2))


@pytest.fixture
def let_through(tmp_path):
    def run(raw, cleaned=SILENCE, *, is_played_known=True, waiting=()):
        frames = np.stack([each.reshape(-1, FRAME) for each in (raw, cleaned, PET)], axis=1)
        frames.astype("<f4").tofile(path := tmp_path / "sound")
        return value_of(f"noticed(...{json.dumps([str(path), is_played_known, list(waiting)])})")

    return run


@pytest.fixture
def noticed(let_through):
    return lambda *sounds, **options: [frame for frame, _ in let_through(*sounds, **options)]


@pytest.mark.parametrize(("strength", "frames"), [(0.1, 1), (0.5, 10), (1, 4), (3, 4)])
def test_the_pets_echo_is_nobody_however_loud_or_late(noticed, strength, frames):
    assert noticed(echo(strength, frames)) == []


def test_an_echo_that_slips_through_the_browsers_canceller_is_nobody(noticed):
    assert noticed(echo(0.5, 4), cleaned=echo(0.5, 4) * (MOMENTS > 2)) == []


@pytest.mark.parametrize(("strength", "first"), [(0, 15), (0.12, 20), (0.5, 60)])
def test_a_user_is_noticed_in_the_first_syllable_though_the_canceller_swallows_it(noticed, strength, first):
    assert first < noticed(echo(strength, 4) + voice(120, 0.08, first_frame=first))[0] <= first + 4


def test_a_deep_voice_is_not_taken_for_a_row_of_clicks(noticed):
    since_pulse = MOMENTS % (1 / 80)
    deep = 0.4 * np.sin(2 * np.pi * 700 * since_pulse) * np.exp(-since_pulse / 0.002)
    assert 40 < noticed(delayed(deep * (MOMENTS < 0.13), 40))[0] <= 42


@pytest.mark.parametrize("strength", [0, 0.12])
@pytest.mark.parametrize("first", [0, 2, 6, 10])
def test_a_user_who_begins_together_with_the_pet_is_heard_from_the_first_word(let_through, strength, first):
    # An overtone of the pet's lies near each of theirs.
    frame, since = let_through(echo(strength, 4) + voice(190, 0.05, first_frame=first))[0]
    assert since <= first < frame <= first + 24


def test_a_user_who_began_just_before_the_pet_is_heard_whole_and_not_learnt_as_its_echo(let_through):
    early, later = voice(120, 0.08) * (MOMENTS < 0.3), voice(120, 0.08, first_frame=40)
    first, *_, (again, _) = let_through(early + later, is_played_known=False, waiting=range(8, 10))[:3]
    assert first == [8, 0]
    assert 40 < again <= 44


def test_a_user_whom_the_loudspeakers_drown_is_noticed_through_the_canceller(noticed):
    user = voice(120, 0.03, first_frame=60)
    assert noticed(echo(3, 4) + user) == []
    assert 60 < noticed(echo(3, 4) + user, cleaned=user)[0] <= 64


def test_a_user_is_noticed_over_a_voice_that_the_page_cannot_hear(noticed):
    assert 60 < noticed(echo(0.1, 4) + voice(120, 0.08, first_frame=60), is_played_known=False)[0] <= 64


def test_typing_is_nobody(noticed):
    since_key = MOMENTS % 0.11
    assert noticed(0.3 * np.sin(2 * np.pi * 2500 * since_key) * np.exp(-since_key / 0.01)) == []


@pytest.mark.parametrize("strength", [0, 0.12])
def test_hard_and_fast_typing_is_nobody(noticed, strength):
    for seed in range(4):
        typing = noises.knocks(len(MOMENTS), 0.5, np.random.default_rng(seed), gap=0.14, hertz=2500)
        assert noticed(echo(strength, 4) + typing) == []


def test_only_the_whole_phrase_hushes_the_pet_or_closes_the_microphone():
    enough = ["Stop.", "Okay, that's enough!", "好了，别说了。", "Stop the timer.", "No.", "Okay."]
    assert value_of(f"{json.dumps(enough)}.map(phrases.meansEnough)") == [True] * 3 + [False] * 3
    close = ["Stop listening.", "别听了", "I can't stop listening to this song."]
    assert value_of(f"{json.dumps(close)}.map(phrases.meansClose)") == [True, True, False]
    assert value_of("['a Stopwatch.', 'stop'].map((each) => phrases.repeats(each, 'A stopwatch!'))") == [
        True,
        False,
    ]
