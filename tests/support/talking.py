"""Talking to the pet in Chromium, through a real sound server: its room is the browser's microphone."""

import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from companion.llm.local.speech.sound import RATE
from tests.support import speech
from tests.support.app import midday_zone, running_app
from tests.support.browser import chromium, watched_page
from tests.support.needs import program, wait_for
from tests.support.senses import sound_server

PATIENCE_MS = 90_000
RAW = ["--raw", "--format=float32le", f"--rate={RATE}", "--channels=1"]
STEP = RATE // 100
AUDIBLE = 0.01
# Keeps the page's microphones, and counts the sounds that it stops short and those that it then goes on with.
OVERHEAR = """
window.tracks = [];
const open = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
const keep = (stream) => (tracks.push(...stream.getTracks()), stream);
if (open) navigator.mediaDevices.getUserMedia = (wanted) => open(wanted).then(keep);
window.sounds = { stopped: 0, resumed: 0 };
const source = AudioBufferSourceNode.prototype, { start, stop } = source;
source.start = function (when, from) { start.call(this, when, from), from && sounds.resumed++; };
source.stop = function () { stop.call(this), sounds.stopped++; };
"""
MARK_LIVE = 'addEventListener("companion:snapshot", () => (document.body.dataset.live = ""), true)'


def spoken(text, voice=speech.JOHN, *, speed=1, loudness=0.08):
    """Samples of a real voice."""
    from companion.llm.local.speech import signals, voices

    path = speech.shelf().voice_for("en", voice).path
    samples = signals.samples_of(voices.speak([(path, text)], speed), RATE)
    return samples * np.float32(loudness / np.sqrt(np.mean(samples**2)))


class Room:
    def __init__(self, environment):
        self.environment = environment

    def play(self, samples):
        """Returns when it is over."""
        command = [program("pacat"), "--device=room", "--latency-msec=150", *RAW]
        subprocess.run(command, input=samples.astype("<f4").tobytes(), env=self.environment, check=True)

    @contextmanager
    def echoing(self, decibels):
        """The microphone hears the loudspeakers."""
        options = ["source=speakers.monitor", "sink=room", "latency_msec=60", "adjust_time=0"]
        module = self._ask("load-module", "module-loopback", *options)
        try:
            inputs = wait_for(lambda: self._ask("list", "short", "sink-inputs").splitlines())
            [own] = [line.split()[0] for line in inputs if "loopback" in line]
            self._ask("set-sink-input-volume", own, f"{10 ** (decibels / 20):.4f}")
            yield
        finally:
            self._ask("unload-module", module)

    @contextmanager
    def overhearing(self, sink):
        """A list that fills with the times of the hundredths of a second that held a sound."""
        command = [program("parec"), f"--device={sink}.monitor", "--latency-msec=10", *RAW]
        times = []

        def note(recorder):
            while len(step := recorder.stdout.read(4 * STEP)) == 4 * STEP:
                if np.abs(np.frombuffer(step, "<f4")).max() > AUDIBLE:
                    times.append(time.monotonic())

        with subprocess.Popen(command, stdout=subprocess.PIPE, env=self.environment) as recorder:
            noting = threading.Thread(target=note, args=(recorder,))
            noting.start()
            try:
                yield times
            finally:
                recorder.terminate()
                noting.join()

    def _ask(self, *command):
        return subprocess.check_output([program("pactl"), *command], env=self.environment, text=True).strip()


@contextmanager
def talking_world(**settings):
    """The app, with the models already downloaded but not yet set up, and a page of its admin's."""
    speech.shelf()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = {
            "HOME": name,
            "XDG_RUNTIME_DIR": name,
            "PULSE_SERVER": f"unix:{name}/pulse.sock",
            "PULSE_SINK": "speakers",
            "PULSE_SOURCE": "microphone",
        }
        (folder / "data" / "models").mkdir(parents=True)
        (folder / "data" / "models" / "speech").symlink_to(speech.FOLDER)
        with (
            sound_server(environment),
            running_app(folder, **settings) as app,
            chromium(webgl=False, sound=environment) as browser,
            watched_page(
                browser, base_url=app.url, permissions=["microphone"], reduced_motion="reduce"
            ) as page,
        ):
            room = Room(environment)
            room._ask("set-default-sink", "speakers")
            room._ask("set-default-source", "microphone")
            api = app.add_user("ann", "--admin", "--timezone", zone := midday_zone())
            api.post("/api/arrive")  # The greeting is then over.
            page.context.set_default_timeout(PATIENCE_MS)
            page.context.add_init_script(MARK_LIVE)
            app.sign_in(page, to="/settings/voice/")
            yield SimpleNamespace(app=app, api=api, page=page, room=room, zone=zone)


def set_up_speech(page):
    page.goto("/settings/voice/")
    page.get_by_role("button", name="Set up", exact=True).click()
    page.get_by_text("Speech on this computer is ready").wait_for(timeout=3 * PATIENCE_MS)


def start_conversation(page, path="/"):
    page.goto(path)
    # A reply that comes before the page is connected is not spoken.
    page.wait_for_selector("[data-live] #pet[data-renderer]")
    page.click("#converse")
    page.wait_for_selector("#open-microphone[data-state=waiting]")


@contextmanager
def beginning_together(world, sound, *, lead=0.0):
    """Plays the sound into the room `lead` seconds before the page gets the next sentence of the pet's."""
    player = threading.Thread(target=world.room.play, args=(sound[np.argmax(np.abs(sound) > AUDIBLE) :],))
    held = []
    world.page.route("**/voice/speak", lambda route: held.append(route), times=1)
    yield
    wait_for(lambda: world.page.wait_for_timeout(10) or held, 60)
    response = held[0].fetch()
    steps = (player.start, lambda: held[0].fulfill(response=response))
    first, then = steps if lead > 0 else reversed(steps)
    first()
    time.sleep(abs(lead))
    then()
    player.join()


def choose_voice(page, *, speaks=None, closes_after=None):
    page.goto("/settings/voice/")
    if speaks:
        page.check(f"[name=speaks][value={speaks}]")
    if closes_after:
        page.select_option("[name=closes_after]", closes_after)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_text("Saved.", exact=True).wait_for()
