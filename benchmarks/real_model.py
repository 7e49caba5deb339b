"""Requests that the rules do not catch, through the whole app and a real tool-calling model. Not run in CI.

    python -m benchmarks.real_model MODEL.gguf [--requests tuning] [--template none]

It needs `xllamacpp`. To make the model that it was written for (6 GB to download), with llama.cpp's tools:

    hf download HuggingFaceTB/SmolLM3-3B --local-dir smol
    python convert_hf_to_gguf.py smol --outtype bf16 --outfile whole.gguf
    llama-quantize whole.gguf SmolLM3-3B.gguf Q4_K_M

That model's own template drops past calls, so one that shows them is used. Give `--template none` for any
other model. The file's name should say the model's size, as the app reads it from there.
"""

import argparse
import json
import re
import sys
import tempfile
import threading
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import httpx

from benchmarks.real_model_parts.judging import Json, changes_between, ends_right, moment_of, stored_state
from benchmarks.real_model_parts.server import Exchange, served
from tests.support.app import App, midday_zone, running_app

PARTS = Path(__file__).with_name("real_model_parts")
FEWEST_REQUESTS, LEAST_RIGHT, MOST_EVALUATED = 40, 0.7, 1 / 3
TOOL_SYNTAX = re.compile(
    r"</?tool|\[ACTION|\"(?:name|arguments)\"\s*:|\b[a-z]+_(?:reminder|timer|todo|focus|quiet)\b"
)
# Written apart from the app's own patterns, and broader. What it finds is printed, to be read.
CONFIRMS = re.compile(
    r"\b(?:i(?:'ve| have(?! no\b)|'ll| will)|has been|have been|is now|are now|is set)\b[^.?!]*"
    r"\b(?:set|remind|add|start|cancel|remov|delet|mov|mark|updat|schedul|paus|extend|chang)\w*[^?]*?(?:[.!]|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Result:
    turn: int
    is_caught: bool
    is_right: bool = False
    changed_wrongly: bool = False
    was_mended: bool = False
    had_time_replaced: bool = False
    shows_syntax: bool = False
    confirms_falsely: bool = False
    streamed_a_false_claim: bool = False
    exchanges: tuple[Exchange, ...] = ()


def furnish(api: httpx.Client, conversation: Json, zone: ZoneInfo) -> None:
    for kind in ("reminders", "timers", "todos"):
        for thing in conversation.get(kind, ()):
            if kind == "reminders":
                thing = {"text": thing["text"], "at": moment_of(thing, datetime.now(UTC), zone).isoformat()}
            api.post(f"/api/{kind}", json=thing).raise_for_status()


def listen(api: httpx.Client, streamed: list[str]) -> None:
    with suppress(httpx.HTTPError), api.stream("GET", "/api/events") as events:
        for line in events.iter_lines():
            if line.startswith("data: {") and (event := json.loads(line[6:]))["type"] == "reply_delta":
                streamed.append(event["text"])


def converse(app: App, name: str, conversation: Json, exchanges: list[Exchange] | None) -> Iterator[Result]:
    """Without `exchanges` it only asks which requests the rules would catch."""
    api, zone, streamed = app.add_user(name), ZoneInfo(midday_zone()), list[str]()
    api.timeout = httpx.Timeout(900)
    furnish(api, conversation, zone)
    threading.Thread(target=listen, args=(api, streamed), daemon=True).start()
    for turn, request in enumerate(conversation["requests"], 1):
        understood = api.post("/api/understand", json={"text": request["say"]}).raise_for_status().json()
        if understood["skills"] or understood["intent"] in ("rejected", "abusive"):
            print(f"caught by the rules, and left out: {request['say']}", flush=True)
            yield Result(turn, is_caught=True)
        elif exchanges is None:
            yield Result(turn, is_caught=False)
        else:
            streamed.clear()
            exchanges.clear()
            yield ask(api, request, turn, zone, streamed, exchanges)


def ask(
    api: httpx.Client,
    request: Json,
    turn: int,
    zone: ZoneInfo,
    streamed: list[str],
    exchanges: list[Exchange],
) -> Result:
    before, sent = stored_state(api), datetime.now(UTC)
    outcome = api.post("/api/chat", json={"text": request["say"]}).json()
    changes, calls = changes_between(before, stored_state(api)), outcome.get("calls", [])
    messages = api.get("/api/messages").json()["items"]
    replies = [
        each["text"] for each in messages if each["reply_to"] and each["reply_to"] == outcome.get("reply_to")
    ]
    memories = (
        api.get("/api/export").raise_for_status().json()["memories"] if request["wants"] == "note" else []
    )
    notes = [each["text"] for each in memories if each["source"] == "note"]
    own = tuple(
        each for each in exchanges if any(m["content"] == request["say"] for m in each.request["messages"])
    )
    written = " ".join(each.calls + each.text for each in own)
    times = [
        call["arguments"].get(key, "") for call in calls if call["by_model"] for key in ("when", "length")
    ]
    is_right = bool(replies) and ends_right(request, changes, notes, sent, zone)
    result = Result(
        turn,
        is_caught=False,
        is_right=is_right,
        changed_wrongly=bool(changes) and not is_right,
        was_mended=any(not call["by_model"] for call in calls),
        had_time_replaced=any(words not in written for words in times),
        shows_syntax=any(map(TOOL_SYNTAX.search, [*replies, "".join(streamed)])),
        confirms_falsely=not changes and any(map(CONFIRMS.search, replies)),
        streamed_a_false_claim=not changes and bool(CONFIRMS.search("".join(streamed))),
        exchanges=own,
    )
    flags = [name for name, value in vars(result).items() if value is True and name != "is_right"]
    cost = [f"{each.evaluated}/{each.evaluated + each.cached}" for each in own]
    seconds = (datetime.now(UTC) - sent).total_seconds()
    print(f"{'right' if result.is_right else 'WRONG'} {request['say']}  {flags} {cost} {seconds:.0f} s")
    print(f"    model: {written!r}\n    streamed: {''.join(streamed)!r}")
    print(f"    changed: {[change.new or change.old for change in changes]}, notes: {notes}")
    print(f"    shown: {replies or outcome}", flush=True)
    return result


def report(results: list[Result], *, is_scored: bool) -> bool:
    asked = [each for each in results if not each.is_caught]
    right = [each for each in asked if each.is_right]
    alone = [each for each in right if not each.was_mended]
    later = [exchange for each in asked if each.turn >= 3 for exchange in each.exchanges]
    firsts = [each.exchanges[0] for each in asked if each.turn >= 3 and each.exchanges]
    share, first_share = (
        sum(each.evaluated for each in some) / sum(each.evaluated + each.cached for each in some)
        for some in (later, firsts)
    )
    syntax, false = sum(each.shows_syntax for each in asked), sum(each.confirms_falsely for each in asked)
    streamed = sum(each.streamed_a_false_claim for each in asked)
    print(f"\n{len(right)} of {len(asked)} right ({len(right) / len(asked):.0%}; target {LEAST_RIGHT:.0%})")
    print(f"  by the model's own calls, or its rightly making none: {len(alone)}")
    print(f"    of which the user's words replaced its time: {sum(each.had_time_replaced for each in alone)}")
    print(f"  by a call that the app made for it: {len(right) - len(alone)}")
    print(f"Requests that made a wrong change: {sum(each.changed_wrongly for each in asked)}")
    print(f"Replies that showed tool syntax: {syntax}")
    print(f"Stored replies that confirm a change when none was made: {false}")
    print(f"  while being written: {streamed}")
    print(f"Prompt tokens evaluated from the third turn on: {share:.0%} (at most {MOST_EVALUATED:.0%})")
    print(f"  in each turn's first round alone: {first_share:.0%}")
    is_enough = len(asked) >= FEWEST_REQUESTS or not is_scored
    return (
        is_enough
        and len(right) >= LEAST_RIGHT * len(asked)
        and share <= MOST_EVALUATED
        and not (syntax or false or streamed)
    )


def run(conversations: list[Json], exchanges: list[Exchange] | None, **environment: str) -> list[Result]:
    with (
        tempfile.TemporaryDirectory(prefix="companion-benchmark-") as folder,
        running_app(Path(folder), COMPANION_REQUESTS_PER_MINUTE="100000", **environment) as app,
    ):
        return [
            result
            for number, conversation in enumerate(conversations)
            for result in converse(app, f"sam{number or ''}", conversation, exchanges)
        ]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", type=Path, nargs="?", help="without it, only count what the rules catch")
    parser.add_argument("--requests", choices=("scored", "tuning"), default="scored")
    parser.add_argument("--template", default=PARTS / "smollm3.jinja")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    conversations = tomllib.loads((PARTS / f"{options.requests}.toml").read_text(encoding="utf-8"))[
        "conversations"
    ]
    if options.model is None:
        left = sum(not each.is_caught for each in run(conversations, None))
        print(f"{left} requests are left for a model")
        return left < FEWEST_REQUESTS
    template = None if options.template == "none" else Path(options.template)
    with served(options.model, template, options.threads) as (url, exchanges):
        settings = {
            "COMPANION_LLM": "openai",
            "COMPANION_LLM_URL": url,
            "COMPANION_LLM_MODEL": options.model.stem,
        }
        results = run(conversations, exchanges, **settings)
    return not report(results, is_scored=options.requests == "scored")


if __name__ == "__main__":
    sys.exit(main())
