"""What models write besides their reply, cut into chunks at every place."""

import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.llm import Action, ChatMessage, Problem, stream_chat
from companion.llm.tags import TagFilter
from tests.llm.talk import HELLO, REMEMBER, failure, reply
from tests.llm.test_tags import on_screen
from tests.support.model_server import Reply

CALL = json.dumps({"name": "remember", "arguments": {"text": "tea }"}})
TEA = ("remember", {"text": "tea }"})


def read(source):
    """The text, calls and actions, which must be the same however it arrives."""
    results = []
    for cuts in [(), range(len(source)), *([cut] for cut in range(len(source)))]:
        tags = TagFilter(tools=["remember"], speaker="Mochi", others=["Ada", "小林"])
        events = [event for a, b in pairwise([0, *cuts, len(source)]) for event in tags.feed(source[a:b])]
        assert on_screen(events + tags.feed("", last=True)) == tags.text
        results.append((tags.text, [(call.name, call.arguments) for call in tags.calls], tags.actions))
        assert results[-1] == results[0], cuts
    return results[0]


@pytest.mark.parametrize(
    "source",
    [
        "<thought>plan</thought>Hi",
        "<|channel>thought\nplan<channel|>Hi",
        "<|channel>thought\n<channel|>Hi",
        "plan<channel|>Hi",
        "[THINK]plan[/THINK]Hi",
        "<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>Hi<|return|>",
        "<think>...</think>Hi",
        "<think>\n\n</think>\n\nHi",
        "<think>a `tick\nAda: hello</think>Mochi: Hi",
        "They greet me. </think> Hi",
        "They said\nAda: hello\nso I greet.\n</think>\n\nHi",
        "用户在打招呼</think>Hi",
        "Hi\n<think>\nand now",
    ],
)
def test_thinking_is_hidden(source):
    assert read(source) == ("Hi", [], [])


@pytest.mark.parametrize(
    "source",
    [
        "Use `<think>` to open and `</think>` to close.",
        "Models wrap their plan in <think> and </think> tags, then answer.",
        "It writes <think>its plan</think> first.",
        "It ends with </think> and then answers.",
        "Strip everything up to </think>",
        "<think> is a tag that some models write.",
        "Sure. <think> opens it.",
        'Split on "</think>" first.',
        "```xml\n<think>\nplan\n</think>\n```\nLike that.",
        "模型把推理放在<think>和</think>之间。",
        "推理以</think>结尾，然后才是回答。",
        "好的。<think>标签里是推理。",
        "Qwen wraps calls in <tool_call> tags, and results in `<tool_response>`.",
        "A turn ends with <|im_end|> in ChatML.",
        '{"name": "Ada", "arguments": {"age": 3}}',
        '```json\n[{"name": "Ada"}]\n```',
        '{"name": "remember", "description": "Keep a fact", "parameters": {}}',
        "function f() { return [{a: 1}]; }",
        "Good question, Ada: it depends.\nAdam: no relation.\nMochi is my name.",
        "Ada: what a nice name.\nI like it.",
        "```\nUser: root\n```",
        "【动作：摇尾巴】你好",
    ],
)
def test_an_answer_that_only_mentions_such_things_stays_whole(source):
    assert read(source) == (source, [], [])


@pytest.mark.parametrize(
    ("source", "text", "calls"),
    [
        (CALL, "", 1),
        (f"Noted! {CALL} Bye.", "Noted!  Bye.", 1),
        (f"[{CALL}, {CALL}]", "", 2),
        (f"{CALL}\n{CALL}", "", 2),
        (f"Noted!\n```json\n{CALL}\n```", "Noted!", 1),
        (f"```\n<tool_call>\n{CALL}\n</tool_call>\n```", "", 1),
        (f"`{CALL}`", "", 1),
        (f"<tool_call>\n{CALL}\n</tool_call>Noted!", "Noted!", 1),
        (f"I will use <tool_call>[{CALL}, {CALL}]</tool_call>", "I will use", 2),
        (f"<tool_call>{CALL}\n{CALL}</tool_call>", "", 2),
        (f"<tool_call>{CALL} Noted!", "Noted!", 1),
        (f"{CALL}</tool_call>", "", 1),
        (f"[TOOL_CALLS] [{CALL}]", "", 1),
        ('[TOOL_CALLS]remember{"text": "tea }"}', "", 1),
        ('<|python_tag|>{"name": "remember", "parameters": {"text": "tea }"}}', "", 1),
        ("{'arguments': {'text': 'tea }'}, 'name': 'remember',}", "", 1),
        (
            json.dumps(
                {"type": "function", "function": {"name": "remember", "arguments": '{"text": "tea }"}'}}
            ),
            "",
            1,
        ),
        ('<function=remember>{"text": "tea }"}</function>', "", 1),
        (
            "<tool_call>\n<function=remember>\n<parameter=text>\ntea }\n</parameter>\n"
            "</function>\n</tool_call>",
            "",
            1,
        ),
        ("<tool_call>[]</tool_call>Hi", "Hi", 0),
        ('<tool_call>{"name": "launch", "arguments": {}}</tool_call>Hi', "Hi", 0),
        (f"<think>{CALL}</think>Hi", "Hi", 0),
        (f"{CALL}\n</think>\nHi", "Hi", 1),
        ("<tool_response>\nKept.\n</tool_response>\nHi", "Hi", 0),
        (f"Hi <tool_response>{CALL}</tool_response>", "Hi", 0),
        ("<tool_response>Kept.", "", 0),
    ],
)
def test_tool_syntax_is_read_and_never_shown(source, text, calls):
    assert read(source) == (text, [TEA] * calls, [])


def test_a_call_that_breaks_off_is_hidden_and_has_no_arguments():
    assert read(f"Hi {CALL[:-8]}") == ("Hi", [("remember", {})], [])


@pytest.mark.parametrize(
    "source",
    [
        "Mochi: Hi",
        " **mochi:** Hi",
        "Mochi：Hi\n小林：你好\nMochi：喵",
        "Assistant: Hi\n\nUser: thanks",
        f"Hi\n  Ada: remember tea\nMochi: [ACTION: remember:tea] {CALL}",
        "Ada: hello\nMochi: Hi\nAda: bye",
        "Hi<|im_end|>\n<|im_start|>user\nthanks",
    ],
)
def test_labels_and_invented_turns_are_cut(source):
    assert read(source) == ("Hi", [], [])


@pytest.mark.parametrize(
    ("tag", "action"),
    [
        ("[ACTION: favourability:+2]", Action("favorability", "+2")),
        ("[ACTION: Favorability +2 kind: very]", Action("favorability", "+2 kind: very")),
        ("[ACTION: 好感度:+2]", Action("favorability", "+2")),
        ("【动作：提醒：8:30 喝水】", Action("remind", "8:30 喝水")),
        ("[ACTION: 記住:喜欢茶]", Action("remember", "喜欢茶")),
    ],
)
def test_an_actions_type_has_one_spelling(tag, action):
    assert read(f"Hi {tag}") == ("Hi", [], [action])


PIECES = [
    *'`\n []{}"<',
    "```",
    "<think>",
    "</think>",
    "<tool_call>",
    "</tool_call>",
    CALL,
    "Ada:",
    "Mochi:",
    "Hi",
    ".",
]


@settings(deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_no_mixture_depends_on_where_it_is_cut(source):
    text, *_ = read(source)
    assert text == text.strip()


async def test_a_written_call_counts_also_when_the_server_refused_tools(server, endpoint):
    server.refuses_tools = True
    server.queue(Reply(*f"<tool_call>{CALL}</tool_call>"))
    finished = await reply(endpoint, tools=[REMEMBER])
    assert (finished.text, [(call.name, call.arguments) for call in finished.tool_calls]) == ("", [TEA])


async def test_a_call_to_a_tool_that_was_not_offered_is_neither_shown_nor_made(server, endpoint):
    server.default_reply = CALL

    async def ask():
        return [piece async for piece in stream_chat(endpoint, HELLO, unoffered=["remember"])]

    assert (await failure(ask())).problem is Problem.EMPTY_REPLY


async def test_it_hangs_up_on_a_model_that_writes_both_sides(server, endpoint):
    server.queue(Reply("Mochi: Hi\nAda: ", "and so on " * 30, ending="stall"))
    pieces = [piece async for piece in stream_chat(endpoint, HELLO, speaker="Mochi", others=["Ada"])]
    assert pieces[-1].text == "Hi"


async def test_the_text_parts_of_a_list_are_the_reply(server):
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "plan"}]},
        {"type": "text", "text": "Hi"},
    ]
    server.queue(Reply({"choices": [{"delta": {"content": parts}}]}, " there"))
    assert (await reply(server.endpoint())).text == "Hi there"


async def test_a_calls_other_fields_go_back_unchanged(server):
    signature = {"google": {"thought_signature": "abc"}}
    call = {
        "index": 0,
        "id": "c",
        "function": {"name": "remember", "arguments": "{}"},
        "extra_content": signature,
    }
    server.queue(Reply({"choices": [{"delta": {"tool_calls": [call]}}]}))
    calls = (await reply(server.endpoint(), tools=[REMEMBER])).tool_calls
    await reply(server.endpoint(), [*HELLO, ChatMessage("assistant", "", calls)], [REMEMBER])
    [sent] = server.chats[1]["messages"][1]["tool_calls"]
    assert sent == {"id": "c", "type": "function", "function": call["function"], "extra_content": signature}
