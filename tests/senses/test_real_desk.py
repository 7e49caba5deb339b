"""The real server and the real agent on a real desktop, with every byte between them recorded."""

import json
import socket
import socketserver
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from types import SimpleNamespace

import httpx
import pytest

from tests.support.app import running_app, samples
from tests.support.desktop import virtual_desktop, xdotool
from tests.support.model_server import ModelServer
from tests.support.needs import missing, wait_for
from tests.support.senses import desk_environment, make_fullscreen, running_agent, window

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these tests need X11")
SECRET, TITLE = "swordfish", "Quarterly-layoffs"
ENGLISH, CHINESE = "The ferry leaves at seven", "明天下午三点在会议室开会"


@contextmanager
def wiretap(port, heard):
    """Yields an address that leads to `port`, and adds to `heard` all that passes, either way."""

    def carry(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                heard.extend(data)
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as upstream:
                threading.Thread(target=carry, args=[upstream, self.request], daemon=True).start()
                carry(self.request, upstream)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{relay.server_address[1]}"
        relay.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with ExitStack() as stack:
        folder, model = tmp_path_factory.mktemp("site"), stack.enter_context(ModelServer())
        llm = {"COMPANION_LLM_URL": model.endpoint("openai").url, "COMPANION_LLM_MODEL": "scripted"}
        # On SQLite, as these tests search every file that it keeps.
        app = stack.enter_context(running_app(folder, COMPANION_LLM="openai", DATABASE_URL=None, **llm))
        environment = desk_environment(folder, stack.enter_context(virtual_desktop()))
        site = SimpleNamespace(app=app, model=model, environment=environment, sent=bytearray())
        site.api, site.url = app.add_user(), stack.enter_context(wiretap(app.port, site.sent))
        yield site


@contextmanager
def agent_of(site):
    token = site.api.headers["Authorization"].split()[1]
    with running_agent(site.environment, "--server", site.url, "--token", token, "--allow-screen") as agent:
        assert "Counting keyboard" in "".join(next(agent.stdout) for _ in range(2))
        yield
        (site.app.folder / "agent.log").write_text(agent.communicate(timeout=30)[0])


@contextmanager
def listening(site):
    """Yields the events so far."""

    def collect():
        with suppress(Exception):  # The stream is closed under it.
            events.extend(json.loads(line[5:]) for line in stream.iter_lines() if line)

    events = []
    with site.api.stream("GET", "/api/events") as stream:
        threading.Thread(target=collect, daemon=True).start()
        yield events


def files_with(site, text):
    files = (path for path in site.app.folder.rglob("*") if path.is_file())
    spellings = (text.encode(), json.dumps(text)[1:-1].encode())
    found = []
    # SQLite folds its side files into the database and deletes them at any moment, so they are read first.
    for path in sorted(files, reverse=True):
        with suppress(FileNotFoundError):
            content = path.read_bytes()
            found += [path.name] if any(each in content for each in spellings) else []
    return found


def test_a_day_at_the_desk_from_away_to_a_nudge_in_the_pause_leaks_nothing(site):
    display = site.environment["DISPLAY"]

    def state():
        return site.api.get("/api/state").json()

    def becomes(presence, typing=False):
        wait_for(
            lambda: (typing and xdotool(display, "type", SECRET)) or state()["presence"]["state"] == presence,
            60,
        )

    def nudges():
        return [event for event in events[:] if event["type"] == "nudge"]

    def supply(pattern, **when):
        site.api.post("/api/activity", json={"samples": samples(pattern, **when)}).raise_for_status()

    with listening(site) as events, ExitStack() as windows:
        slides = windows.enter_context(window(site.environment, app="Slides", title=TITLE))
        with agent_of(site):
            # The last slot of these five still minutes is the agent's to report.
            supply("1" + "0" * 59)
            assert state()["presence"]["state"] == "pause"
            becomes("away")
            becomes("present", typing=True)

            supply("1" * 660, ending=datetime.now(UTC) - timedelta(seconds=10))
            assert state()["presence"]["sitting_minutes"] >= 55
            assert state()["scheduler"]["quiet_reason"] == "working"
            make_fullscreen(site.environment, slides)
            becomes("busy", typing=True)
            assert (state()["scheduler"]["quiet_reason"], nudges()) == ("busy", [])

            windows.close()
            wait_for(nudges, 60)
            assert (state()["presence"]["state"], nudges()[0]["behavior"]) == ("pause", "remind_stretch")

    assert b'"fullscreen": true, "app": "other"' in site.sent
    assert "agent.log" in files_with(site, "Unavailable")
    for private in (SECRET, TITLE, "Slides"):
        assert private.encode() not in site.sent
        assert files_with(site, private) == []


def test_a_chinese_and_english_window_is_read_for_one_reply_and_kept_nowhere(site):
    if not find_spec("rapidocr"):
        missing("the ocr extra is not installed")
    posts = site.sent.count(b"accepted")
    with window(site.environment, script=f"echo {ENGLISH}; echo; echo {CHINESE}"), agent_of(site):
        wait_for(lambda: site.sent.count(b"accepted") > posts)
        replies = [
            site.api.post("/api/chat", json={"text": text}).json() for text in ("看看我的屏幕", "and now?")
        ]

    assert [reply["text"] for reply in replies] == [site.model.default_reply] * 2
    looking, after = (json.dumps(chat, ensure_ascii=False) for chat in site.model.chats[-2:])
    for line in (ENGLISH, CHINESE):
        assert line in looking
        assert line not in after
        assert files_with(site, line) == []
    assert files_with(site, "看看我的屏幕")
    assert not list(site.app.folder.rglob("*onnxruntime*"))  # Where its telemetry would keep an id.


def test_an_open_long_poll_does_not_hold_up_the_servers_end(site):
    """The last test here, as it stops the server."""
    with site.api.stream("POST", "/api/agent/orders", json={"machine": "a", "off": []}) as poll:
        assert site.app.stop() == 0
        with pytest.raises(httpx.TransportError):
            poll.read()
