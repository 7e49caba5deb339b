/** The conversation beside the pet. */

import { get, showError } from "../lib/api.js";
import { find, make } from "../lib/dom.js";
import { on } from "../lib/live.js";
import { formatted } from "../lib/markdown.js";
import { shortTime } from "../lib/time.js";
import { attachmentList } from "./attachments.js";
import { callLines } from "./calls.js";
import { isWaitingForReply, retry } from "./composer.js";
import { undoChoices, whySnubbed, yesOrNo } from "./speech.js";

/** @typedef {Omit<import("../lib/contracts.js").MessageAdded, "type"> & Partial<import("../lib/contracts.js").PastMessage>} Message */

const A_FULL_PAGE = 50;
const STAMP_AFTER_MS = 15 * 60_000;
const NEAR_THE_END_PX = 80;

/** @type {Message[]} */
let messages = [];
/** The row after the last message: a reply being written, or why there is none. */
let tail = make("li");
let streamed = "";
/** The height of the chat when it was last drawn. */
let drawnHeight = 0;

/** @param {Message} message */
function noteOn({ kind, snubbed, stopped }) {
  if (snubbed) return gettext("Left unanswered");
  if (stopped) return gettext("Stopped");
  if (kind === "missed_reminder") return gettext("Missed reminder");
  if (kind === "missed_timer") return gettext("Missed");
  if (kind === "told") return gettext("Passed on");
  return kind === "reminder" ? gettext("Reminder") : "";
}

/** @param {import("../lib/contracts.js").Recalled[]} recalled */
function sources(recalled) {
  const items = recalled.map(({ text, at }) => make("li", {}, `${shortTime(at)} · ${text}`));
  const summary = interpolate(gettext("Drew on memories (%(count)s)"), { count: recalled.length }, true);
  const link = make("a", { href: "/memories/" }, gettext("Correct a memory"));
  return make("details", {}, make("summary", {}, summary), make("ul", {}, ...items), link);
}

/** @param {Message} message */
function row(message) {
  const words = ["reply", "nudge", "greeting"].includes(message.kind) ? formatted(message.text) : [message.text];
  const item = make("li", { id: `message-${message.id}` }, make("p", { className: "words" }, ...words));
  item.dataset.kind = message.kind;
  if (message.attachments?.length) item.prepend(attachmentList(message.attachments));
  if (noteOn(message)) item.append(make("p", { className: "note" }, noteOn(message)));
  if (message.calls?.length) item.append(callLines(message.calls));
  if (message.recalled?.length) item.append(sources(message.recalled));
  return item;
}

/**
 * @param {Message} message
 * @param {Message} [previous]
 */
function rows(message, previous) {
  const isAfterGap = !previous || Date.parse(message.at) - Date.parse(previous.at) > STAMP_AFTER_MS;
  return [...(isAfterGap ? [make("li", { className: "stamp" }, shortTime(message.at))] : []), row(message)];
}

/** Something that has only just made the chat shorter does not count as scrolling back. @param {HTMLElement} scroller */
const isAtEnd = (scroller) => scroller.scrollHeight - scroller.scrollTop - Math.max(drawnHeight, scroller.clientHeight) < NEAR_THE_END_PX;

/** Follows the conversation, unless the user has scrolled back to read. @param {() => void} change */
function following(change) {
  const scroller = find("#log-scroller");
  const wasAtEnd = isAtEnd(scroller);
  change();
  find("#suggestions").hidden = messages.some(({ kind }) => kind === "user");
  if (wasAtEnd) scroller.scrollTop = scroller.scrollHeight;
}

/** @param {HTMLLIElement} item */
function setTail(item) {
  tail.remove();
  tail = item;
  following(() => find("#log").append(item));
}

function showThinking() {
  streamed = "";
  setTail(make("li", { id: "streaming" }, make("p", { className: "words thinking" })));
}

/**
 * @param {string} text
 * @param {import("./bubble.js").Choice[]} choices
 */
function showProblem(text, choices = [{ label: gettext("Try again"), action: retry }]) {
  const buttons = choices.map(({ label, action }) => make("button", { onclick: action }, label));
  setTail(make("li", { className: "notice" }, make("span", {}, text), ...buttons));
}

function showQuestion() {
  const buttons = yesOrNo().map(({ label, action, style = "" }) =>
    make("button", { className: style, onclick: action }, label),
  );
  setTail(make("li", { className: "answers" }, ...buttons));
}

function drawAll() {
  following(() => find("#log").replaceChildren(...messages.flatMap((each, n) => rows(each, messages[n - 1]))));
}

/**
 * @param {number} id
 * @param {Partial<Message>} changes
 */
function amend(id, changes) {
  const message = messages.find((each) => each.id === id);
  if (message) following(() => find(`#message-${id}`).replaceWith(row(Object.assign(message, changes))));
}

async function loadEarlier() {
  const { items } = await get("messages", { before: messages[0].id });
  const first = messages[0].id;
  messages = [...items, ...messages];
  find("#earlier").hidden = items.length < A_FULL_PAGE;
  drawAll();
  find(`#message-${first}`).scrollIntoView({ block: "nearest" });
}

/** What appears around the chat, such as a timer, makes it shorter. Its end then stays in view. */
function keepTheEndInView() {
  const scroller = find("#log-scroller");
  new ResizeObserver(() => {
    if (isAtEnd(scroller)) scroller.scrollTop = scroller.scrollHeight;
    drawnHeight = scroller.clientHeight;
  }).observe(scroller);
}

export function startLog() {
  keepTheEndInView();
  find("#earlier").onclick = () => loadEarlier().catch(showError);
  addEventListener("reply-retried", showThinking);
  on("snapshot", (snapshot) => {
    messages = snapshot.messages;
    find("#earlier").hidden = messages.length < A_FULL_PAGE;
    drawAll();
    const last = messages.at(-1);
    const asked = messages.find(({ id }) => id === last?.reply_to);
    if (asked?.calls?.some(({ state }) => state === "asked")) showQuestion();
    else if (last?.snubbed && undoChoices().length) showProblem(whySnubbed(), undoChoices());
    else if (last?.kind !== "user" || last.snubbed) return;
    else if (isWaitingForReply()) setTail(tail);
    else showProblem(gettext("No reply came."));
  });
  on("message", (message) => {
    if (messages.some(({ id }) => id === message.id)) return;
    const previous = messages.at(-1);
    messages.push(message);
    if (message.kind === "reply") tail.remove();
    following(() => find("#log").append(...rows(message, previous)));
    if (message.kind !== "user") return;
    showThinking();
    tail.scrollIntoView({ block: "nearest" });
  });
  on("reply_delta", ({ text }) => {
    if (tail.id !== "streaming" || !tail.isConnected) showThinking();
    following(() => {
      find("p", tail).classList.remove("thinking");
      find("p", tail).replaceChildren(...formatted((streamed += text)));
    });
  });
  on("attachments", ({ message, attachments }) => amend(message, { attachments }));
  on("reply_restart", showThinking);
  on("call", ({ reply_to: id, ...call }) => {
    // A yes takes its call over from the message that asked.
    for (const message of messages) {
      const others = (message.calls ?? []).filter((each) => each.id !== call.id);
      if (message.id === id) amend(id, { calls: [...others, call].sort((a, b) => a.id - b.id) });
      else if (others.length < (message.calls?.length ?? 0)) amend(message.id, { calls: others });
    }
  });
  on("reply", ({ id, recalled, stopped, asks }) => {
    if (id) amend(id, { recalled });
    if (asks) showQuestion();
    if (stopped) showProblem(gettext("You stopped this reply."));
  });
  on("reply_failed", ({ detail }) => showProblem(detail || gettext("No reply came.")));
  on("snub", ({ reply_to: id }) => {
    amend(id, { snubbed: true });
    showProblem(whySnubbed(), undoChoices());
  });
}
