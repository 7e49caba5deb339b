"""Voice in Chromium, with a file for a microphone and a scripted server for the model and for speech."""

import io
import re
import threading
import wave
from array import array
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.app import running_app, samples
from tests.support.browser import chromium, watched_page
from tests.support.model_server import Fault, ModelServer, Reply, tone
from tests.support.needs import wait_for
from tests.support.talking import MARK_LIVE

PATIENCE_MS = 60_000
TONE_HZ = 424
# Counts the sounds that a page starts, and those that it cuts short.
OVERHEAR = """
window.sounds = { start: 0, stop: 0 };
for (const name in sounds) {
  const real = AudioBufferSourceNode.prototype[name];
  AudioBufferSourceNode.prototype[name] = function (...given) { real.apply(this, given), sounds[name]++; };
}
"""
MOUTH = "Number(document.querySelector('.pet-figure > *').style.getPropertyValue('--mouth'))"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("voice")
    (folder / "microphone.wav").write_bytes(tone(5))
    flags = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={folder}/microphone.wav",
    ]
    with (
        ModelServer() as model,
        ModelServer() as speech,
        running_app(
            folder, COMPANION_LLM="openai", COMPANION_LLM_URL=model.url, COMPANION_LLM_MODEL="scripted"
        ) as app,
        chromium(webgl=False, flags=flags) as browser,
    ):
        api = app.add_user("ann", "--admin")
        api.post("/api/arrive")  # The greeting, which would otherwise fall into whichever test is first.
        with watched_page(browser) as page:
            app.sign_in(page, to="/settings/voice/")
            page.fill("[name=url]", speech.url)
            page.get_by_role("button", name="Save the server").click()
            page.get_by_text("Saved.", exact=True).wait_for()
            signed_in = page.context.storage_state()
        yield SimpleNamespace(app=app, api=api, model=model, speech=speech, browser=browser, state=signed_in)


@pytest.fixture
def page(world):
    world.speech.requests.clear()
    world.speech.audio = (tone(0.3), "audio/wav")
    with watched_page(world.browser, storage_state=world.state, base_url=world.app.url) as page:
        page.context.set_default_timeout(PATIENCE_MS)
        page.context.add_init_script(OVERHEAR)
        page.context.add_init_script(MARK_LIVE)
        yield page


def choose(page, *, speaks="off", listens="off"):
    page.goto("/settings/voice/")
    page.check(f"[name=speaks][value={speaks}]")
    page.check(f"[name=listens][value={listens}]")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_text("Saved.", exact=True).wait_for()


def open_desk(page, path="/"):
    page.goto(path)
    # A reply that comes before the page is connected is not spoken.
    page.wait_for_selector("[data-live] #pet[data-renderer]")
    page.click("textarea")
    return page


def say(page, text):
    page.fill("textarea", text)
    page.press("textarea", "Enter")


def until(page, condition):
    """Playwright's own `wait_for_function` needs `eval`, which the page's policy forbids."""
    page.evaluate(
        f"""async () => {{
          const deadline = performance.now() + {PATIENCE_MS};
          while (!({condition})) {{
            if (performance.now() > deadline) throw new Error("timed out");
            await new Promise((resolve) => setTimeout(resolve, 10));
          }}
        }}"""
    )


def spoken(world):
    return [each.body["input"] for each in world.speech.requests if each.path.endswith("/speech")]


def shows(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE_MS)


def sound_with_a_gap():
    with wave.open(io.BytesIO(tone(1))) as loud, wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams(loud.getparams())
        frames = loud.readframes(16000)
        sound.writeframes((frames + bytes(len(frames))) * 30)
    return file.getvalue()


def test_speech_becomes_a_reply_and_each_failure_is_explained(world, page):
    choose(page, listens="server")
    talk, status = open_desk(page).locator("#talk"), page.locator("#talk-status")
    page.context.grant_permissions([])
    talk.click()
    shows(status, "The microphone is blocked")

    page.context.grant_permissions(["microphone"])
    world.speech.transcript = "Tell me about otters"
    world.model.queue("They hold hands.")
    talk.hover()
    page.mouse.down()
    shows(status, "The audio goes to 127.0.0.1")
    page.wait_for_timeout(1500)  # The length of the recording.
    page.mouse.up()
    shows(page.locator("#log"), "They hold hands.")
    assert "Tell me about otters" in world.model.chats[-1]["messages"][-1]["content"]

    [upload] = world.speech.requests
    with wave.open(io.BytesIO(upload.body[upload.body.index(b"RIFF") :])) as recording:
        rate, heard = recording.getframerate(), array("h", recording.readframes(recording.getnframes()))
    tenths = [heard[at : at + rate // 10] for at in range(0, len(heard), rate // 10)]
    pitches = [10 * sum(a < 0 <= b for a, b in pairwise(tenth)) for tenth in tenths if max(tenth) > 300]
    assert pitches.count(pytest.approx(TONE_HZ, abs=20)) >= 3

    def talk_by_keyboard(last_key):
        talk.press("Space")
        shows(status, "Listening")
        page.wait_for_timeout(800)
        talk.press(last_key)

    talk_by_keyboard("Escape")
    expect(status).to_be_empty(timeout=PATIENCE_MS)
    world.speech.queue(Fault(401))
    talk_by_keyboard("Enter")
    shows(status, "refused the API key")

    page.evaluate("""() => {
      const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      const mute = (stream) => ((window.track = stream.getTracks()[0]).enabled = false, stream);
      navigator.mediaDevices.getUserMedia = (wanted) => open(wanted).then(mute);
    }""")
    talk_by_keyboard("Space")
    shows(status, "Nothing was heard")
    assert page.evaluate("track.readyState") == "ended"
    assert len(world.speech.requests) == 2

    page.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false })")
    talk.click()
    shows(status, "only on localhost or over HTTPS")


def test_what_the_browser_recognizes_is_sent_and_its_unreachable_service_is_explained(world, page):
    page.add_init_script("""
      window.SpeechRecognition = class {
        start() { this.onaudiostart(); }
        stop() {
          if (window.isOffline) this.onerror({ error: "network" });
          else this.onresult({ results: [[{ transcript: "good" }], [{ transcript: " morning" }]] });
          this.onend();
        }
      };
    """)
    choose(page, listens="browser")
    open_desk(page).dblclick("#talk")
    shows(page.locator("#log"), "good morning")
    page.evaluate("window.isOffline = true")
    page.dblclick("#talk")
    shows(page.locator("#talk-status"), "recognition service cannot be reached")
    assert world.speech.requests == []


def test_four_pages_have_one_voice_whose_audio_moves_the_mouth(world, page):
    choose(page, speaks="server")
    pages = [open_desk(page.context.new_page(), path) for path in ("/", "/", "/widget/")] + [open_desk(page)]
    world.speech.audio = (sound_with_a_gap(), "audio/wav")
    world.model.queue(Reply("Dr. Li says **hi** 😺. 你", rest := threading.Event(), "好。Unheard."))
    say(page, "Any news?")
    [speaker] = wait_for(lambda: [each for each in pages if each.evaluate("sounds.start")], seconds=60)
    assert spoken(world) == ["Dr. Li says hi."]
    rest.set()
    # Loud, silent and loud again, long after the written words would have run out.
    for level in (1, 0, 1):
        until(speaker, f"{MOUTH} === {level}")

    next(each for each in pages if each is not speaker).type("textarea", "w")
    until(speaker, "sounds.stop === 1")
    assert sum(each.evaluate("sounds.start") for each in pages) == 1
    assert spoken(world) == ["Dr. Li says hi.", "你好。"]


def test_the_browser_speaks_replies_and_reminders_but_no_thinking_or_errors(world, page):
    # Headless Chromium has no voices.
    page.add_init_script("""
      window.said = [];
      speechSynthesis.getVoices = () => [{ lang: "fr-FR" }];
      speechSynthesis.speak = (line) => {
        said.push(`${line.lang} ${line.text}`);
        line.onstart(), setTimeout(line.onend);
      };
    """)
    choose(page, speaks="browser")
    page.wait_for_timeout(2000)  # Until a page of the test before has given up the floor.
    open_desk(page)
    world.model.queue(
        Reply("A plan", "</think>", "Hi. 你好"), Reply("One. Two. ", "Three</think>Yes.", delay=0.8)
    )
    say(page, "First")
    until(page, "said.length >= 2")
    say(page, "Second")
    until(page, "said.length >= 3")
    world.model.queue(Reply("Half a", ending="error"))
    say(page, "Third")
    shows(page.locator("#log"), "Try again")
    say(page, "Remember that I like tea")
    until(page, "said.length >= 4")
    soon = datetime.now(UTC) + timedelta(seconds=1)
    world.api.post("/api/reminders", json={"text": "Tea", "at": soon.isoformat()}).raise_for_status()
    until(page, "said.at(-1).includes('Reminder')")
    said = page.evaluate("said")
    assert said[:3] + said[-1:] == ["en-US Hi.", "zh-CN 你好", "en-US Yes.", "en-US Reminder: Tea"]
    assert not re.search("Half|again", str(said))


def test_a_false_claim_is_neither_shown_nor_spoken_but_its_correction_is(world, page):
    choose(page, speaks="server")
    page.wait_for_timeout(2000)  # Until a page of the test before has given up the floor.
    open_desk(page).evaluate("""() => {
      window.seen = "";
      const watch = new MutationObserver(() => (seen += document.body.textContent));
      watch.observe(document.body, { subtree: true, childList: true, characterData: true });
    }""")
    world.model.queue(Reply("Yum. ", "I've", " started", " a timer. ", "Enjoy! ", "Stir it.", delay=0.3))
    say(page, "Pasta is boiling")
    wait_for(lambda: any("ask me again" in each for each in spoken(world)))
    correction = "I haven't actually done that."
    assert spoken(world)[:4] == ["Yum.", "Enjoy!", "Stir it.", correction]
    seen = page.evaluate("seen")
    assert ("Yum. I've" in seen, "I've started" in seen) == (True, False)


def test_the_pet_keeps_its_voice_when_its_settings_cannot_be_fetched_anew(world, page):
    choose(page, speaks="server")
    page.wait_for_timeout(2000)  # Until a page of the test before has given up the floor.
    open_desk(page)
    page.route("**/api/voice", lambda route: route.fulfill(status=503))
    with page.expect_response(lambda response: response.status == 503):
        choose(other := page.context.new_page(), speaks="server")
    other.close()
    world.model.queue("Still here.")
    say(page, "Anyone there?")
    until(page, "sounds.start === 1")


def test_a_sample_stops_the_moment_that_the_user_is_busy(world, page):
    world.speech.audio = (sound_with_a_gap(), "audio/wav")
    choose(page, speaks="server")
    page.wait_for_timeout(2000)  # Until a page of the test before has given up the floor.
    page.click("#sample")
    until(page, "sounds.start === 1")
    busy = [{**sample, "busy": True} for sample in samples("111")]
    world.api.post("/api/activity", json={"samples": busy}).raise_for_status()
    until(page, "sounds.stop === 1")
    page.click("#sample")
    shows(page.locator("#sample-status"), "silent while you seem busy")
    assert page.evaluate("sounds.start") == 1
