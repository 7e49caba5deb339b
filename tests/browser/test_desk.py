"""The desk's everyday behaviour, with the built-in cat."""

import threading
from datetime import UTC, datetime, time
from itertools import count
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.support.app import running_app, samples
from tests.support.browser import chromium, watched_page
from tests.support.firefox import firefox
from tests.support.model_server import ModelServer, Reply
from tests.support.needs import wait_for

NAMES = (f"user{number}" for number in count())
HIDE = """Object.defineProperty(document, "hidden", { value: true });
window.notified = [];
window.Notification = class { static permission = "granted"; close() {}
  constructor(title, { body }) { notified.push(body); } };
document.dispatchEvent(new Event("visibilitychange"));"""


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        server.loaded = []
        yield server


@pytest.fixture(scope="module")
def app(tmp_path_factory, model):
    expect.set_options(timeout=60_000)
    with running_app(
        tmp_path_factory.mktemp("desk"),
        COMPANION_LLM="ollama",
        COMPANION_LLM_URL=model.url,
        COMPANION_LLM_MODEL="scripted",
    ) as app:
        yield app


@pytest.fixture(scope="module")
def browser(request):
    with (
        chromium(webgl=False) if getattr(request, "param", "chromium") == "chromium" else firefox() as browser
    ):
        yield browser


@pytest.fixture
def page(app, browser):
    with watched_page(browser, reduced_motion="reduce") as page:
        page.name = next(NAMES)
        page.api = app.add_user(page.name)
        app.sign_in(page, page.name)
        expect(page.locator("#pet")).to_have_attribute("data-renderer", "builtin")
        expect(page.locator("#log")).to_contain_text("I'm Mochi")
        yield page


in_firefox_too = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


def say(page, text):
    page.get_by_label("Message").fill(text)
    page.get_by_label("Message").press("Enter")


def choose(page, item):
    page.get_by_role("button", name="Menu").click()
    page.locator("#menu").get_by_role("button", name=item).click()


@in_firefox_too
def test_the_menu_and_one_nudge_across_tabs(app, page):
    expect(page.get_by_role("link", name="Get the Live2D one")).to_be_visible()
    widget = page.context.new_page()
    widget.goto(f"{app.url}/widget/")
    choose(page, "Sleepy")
    expect(widget.locator("#pet")).to_have_attribute("data-emotion", "sleepy")

    choose(page, "Try a nudge")
    expect(page.get_by_role("button", name="Later")).to_be_visible()
    assert page.evaluate("document.activeElement.closest('#bubble')") is None
    widget.get_by_role("button", name="Done").click()
    expect(page.get_by_role("button", name="Later")).to_be_hidden()
    expect(page.locator("#log [data-kind=nudge]")).to_have_count(1)

    choose(page, "Until I say")
    expect(widget.locator("#budget-chip")).to_have_text("Do not disturb")
    choose(page, "Close")
    expect(page.locator("#pet")).to_be_hidden()
    page.get_by_role("button", name="Come back").click()
    expect(page.locator("#pet")).to_have_attribute("data-renderer", "builtin")


@in_firefox_too
def test_input_methods_abuse_and_its_undoing(page):
    message = page.get_by_label("Message")
    message.fill("你好")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        message.dispatch_event("keydown", {"key": "Enter", **composing})
    assert message.input_value() == "你好"

    say(page, "you are a useless piece of shit")
    expect(page.locator("#bubble")).to_contain_text("Turned away: favorability is -100")
    expect(page.locator("#log [data-kind=user]")).to_have_count(1)
    page.locator("#bubble").get_by_role("button", name="I didn't mean you").click()
    expect(page.locator("#fondness-chip [data-label]")).to_have_text("0")


def test_it_sleeps_while_the_user_is_away_and_a_dear_friend_wakes_with_a_present(app, page):
    pet = page.locator("#pet")
    app.run("favorability", "set", page.name, "90")
    page.clock.install()
    page.reload()
    expect(page.locator("#fondness-chip")).to_contain_text("Inseparable")
    page.api.post("/api/emotion/update", json={"state": "focused"})
    expect(pet).to_have_attribute("data-pose", "focused")

    # With no agent, the page alone notices.
    page.clock.fast_forward("05:01")
    expect(pet).to_have_attribute("data-pose", "asleep")
    assert pet.get_attribute("data-emotion") == page.api.get("/api/emotion/state").json()["state"]
    expect(page.locator(".pet-presents")).to_be_hidden()
    page.mouse.move(5, 5)
    expect(pet).not_to_have_attribute("data-pose", "asleep")
    expect(page.locator(".pet-presents")).to_be_visible()

    page.api.post("/api/activity", json={"samples": [{**each, "locked": True} for each in samples("0" * 70)]})
    expect(page.locator("#presence")).to_have_attribute("data-guessing", "false")
    page.clock.fast_forward("00:21")
    expect(pet).to_have_attribute("data-pose", "asleep")
    page.api.post("/api/activity", json={"samples": samples("111")})
    expect(pet).not_to_have_attribute("data-pose", "asleep")


def test_a_reply_is_formatted_marks_a_new_stage_and_stays_with_the_pet_that_began_it(app, model, page):
    app.run("favorability", "set", page.name, "14")
    model.queue(
        Reply(tool_calls=[("adjust_user_favorability", {"change": 2, "reason": "asked well"})]),
        Reply("**Gre", "en** <b>tea</b>"),
    )
    say(page, "Which *tea* is best?")
    expect(page.locator("#log [data-kind=reply] strong")).to_have_text("Green")
    expect(page.locator("#log [data-kind=reply] .words")).to_have_text("Green <b>tea</b>")
    expect(page.locator("#log [data-kind=user]")).to_have_text("Which *tea* is best?")
    expect(page.locator("#milestone")).to_contain_text("At ease")

    switched = threading.Event()
    model.queue(Reply("Once upon a time ", switched, "a herring"))
    say(page, "Tell me a story")
    expect(page.locator("#bubble")).to_contain_text("Once upon")
    first = page.api.get("/api/state").json()["pet"]["id"]
    second = page.api.post("/api/pets", json={"name": "Pip"}).json()["id"]
    page.api.post(f"/api/pets/{second}/activate")
    expect(page.locator("#log")).to_contain_text("I'm Pip")
    expect(page.locator(".pet-stage")).to_have_attribute("data-coat", "grey")
    switched.set()
    expect(page.locator("#stop")).to_be_hidden()
    # Events come in order, so by this one the whole reply has gone by.
    page.api.post("/api/do-not-disturb", json={"on": True})
    expect(page.locator("#budget-chip")).to_have_text("Do not disturb")
    assert "herring" not in page.locator("main").text_content()
    page.api.post(f"/api/pets/{first}/activate")
    expect(page.locator("#log")).to_contain_text("Once upon a time a herring")


@in_firefox_too
def test_only_a_little_markdown_is_drawn_and_all_else_stays_text(page):
    cases = {
        "**a *b* c** and `x<y`": "<strong>a <em>b</em> c</strong> and <code>x&lt;y</code>",
        "喵*摇尾巴*，**好的。**走": "喵<em>摇尾巴</em>，<strong>好的。</strong>走",
        "## Plan\n- one\n  * ***two***": "<strong>Plan</strong>\n• one\n  • <strong>two</strong>",
        "```sh\n# a *b*\n```\nok": '<code class="block"># a *b*</code>ok',
        "```\nstill coming": '<code class="block">still coming</code>',
        "![cat](http://127.0.0.1/a.png)": "cat (http://127.0.0.1/a.png)",
        "<i>hi</i>": "&lt;i&gt;hi&lt;/i&gt;",
    }
    plain = ["2 * 3 * 4", "a*b*c", "2**8 or 3**2", "*.py and *.js", "__init__", "#1 -5", "**open", "*" * 8000]
    cases |= {text: text for text in plain}
    drawn = page.evaluate(
        """async texts => {
          const { formatted } = await import("/static/companion/lib/markdown.js");
          return texts.map((text) => {
            const box = document.createElement("p");
            box.append(...formatted(text));
            return box.innerHTML;
          });
        }""",
        list(cases),
    )
    assert drawn == list(cases.values())


def test_the_chat_stays_at_its_end_when_a_reply_comes_as_a_notice_shortens_it(page):
    gap = page.evaluate("""async () => {
        const scroller = document.querySelector("#log-scroller");
        const drawn = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        const reply = (id) => document.body.dispatchEvent(new CustomEvent("companion:message", {
            detail: { id, kind: "reply", text: "purr ".repeat(600), at: new Date().toISOString() },
        }));
        reply(9001);
        await drawn();
        scroller.style.maxHeight = `${scroller.clientHeight - 120}px`;
        reply(9002);
        await drawn();
        return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
    }""")
    assert gap < 2


def test_a_hidden_page_notifies_of_a_reminder(page):
    page.evaluate(HIDE)
    page.api.post("/api/reminders", json={"text": "<b>tea</b>", "at": datetime.now(UTC).isoformat()})
    expect(page.locator(".reminder [data-text]")).to_have_text("<b>tea</b>")
    assert page.evaluate("notified") == ["<b>tea</b>"]
    page.get_by_role("button", name="Got it").click()
    expect(page.locator(".reminder:visible")).to_have_count(0)


def test_a_hidden_page_notifies_of_a_nudge_only_if_the_user_chose_that(app, page):
    page.evaluate(HIDE)
    wait_for(lambda: page.api.get("/api/state").json()["scheduler"]["quiet_reason"] == "hidden")
    settings = page.context.new_page()
    settings.goto(f"{app.url}/settings/nudges/")
    settings.get_by_label("Notify me of nudges").check()
    settings.get_by_role("button", name="Save").click()
    wait_for(lambda: page.api.get("/api/state").json()["scheduler"]["quiet_reason"] != "hidden")
    page.api.post("/api/nudges/try")
    assert wait_for(lambda: page.evaluate("notified")) == [page.locator("#bubble [data-text]").text_content()]


def test_events_come_over_sse_where_sockets_are_blocked(page):
    page.route_web_socket("**/ws*", lambda socket: socket.close())
    with page.expect_request("**/api/events*"):
        page.reload()
    expect(page.locator("#log")).to_contain_text("I'm Mochi")
    say(page, "remember that the key is blue")
    expect(page.locator("#log [data-kind=reply]")).to_have_count(1)


def test_after_a_restart_the_page_catches_up_and_keeps_the_draft(app, page):
    app.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    say(page, "half a thought")
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    app.run("favorability", "set", page.name, "33")
    app.start()
    expect(page.locator("#fondness-chip [data-label]")).to_have_text("33")
    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    assert page.get_by_label("Message").input_value() == "half a thought"


def test_an_open_page_shows_its_times_in_a_new_zone(app, page):
    stamp = page.locator("#log .stamp").first
    before = stamp.inner_text()
    settings = page.context.new_page()
    settings.goto(f"{app.url}/settings/")
    # The user's zone changes with the hour of the run, but is never half an hour off.
    old = ZoneInfo(settings.locator("#id_timezone").input_value())
    said_at = datetime.combine(datetime.now(old), time.fromisoformat(before[-5:]), old)
    settings.locator("#id_timezone").select_option("Asia/Kolkata")
    settings.locator("form:has(#id_timezone) button").click()
    expect(stamp).to_contain_text(f"{said_at.astimezone(ZoneInfo('Asia/Kolkata')):%H:%M}")
