"""The question that a small model answers before it replies: which of a few actions does the message want?

Left to decide between a call and words, it talks about the deed. Asked only to choose, it chooses well.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from companion.chat.tools import REMEMBER, REMIND
from companion.llm import Tool, ToolCall
from companion.skills.fitting import MAKERS, Things
from companion.skills.grounding import NAMED_BY
from companion.skills.tools import ACT, action_tools, as_words, tool_of_action

NO_ACTION = "small_talk"
LONGEST_NAME = 60
# For news, which asks for nothing in so many words. Any other action is put by its description.
_IF_THE_USER = {
    "set_reminder": "wants to be alerted or reminded",
    "move_reminder": "wants this earlier, later or at a new time",
    "cancel_reminder": "no longer needs this",
    "start_timer": "wants something timed, or an alert after a while",
    "add_timer": "wants more time on this",
    "pause_timer": "wants this paused",
    "cancel_timer": "no longer needs this",
    "add_todo": "has something new to do or buy, or wants it listed",
    "finish_todo": "has now done this",
    "remove_todo": "no longer needs this",
    "hush_quiet": "wants you silent, or not to be disturbed",
    REMEMBER: "tells a fact that they may ask for later",
}


def question_for(said: str, fitting: Sequence[str], tools: Mapping[str, Tool], things: Things) -> str:
    choices = [f"If it is idle talk that changes nothing: {json.dumps({'action': NO_ACTION})}"]
    for name in fitting:
        tool = tools.get(name) or tool_of_action(name)
        case = _IF_THE_USER.get(name) or f"wants this ({tool.description[:100]})"
        choices.append(f"If the user {case}: {json.dumps(_outline(tool, said, things), ensure_ascii=False)}")
    return "\n".join(["(From the app.) Do not reply to the user yet. Answer me with only JSON.", *choices])


def is_a_reply(text: str, fitting: Sequence[str]) -> bool:
    """Whether the model passed over the question, and answered the user."""
    return bool(text) and not any(
        word in text for word in ("{", NO_ACTION, *(n for n in fitting if "_" in n))
    )


def as_offered(call: ToolCall, fitting: Sequence[str]) -> ToolCall:
    """The call that a small model means, as it miscopies the names of both actions and blanks."""
    given = dict(call.arguments)
    name = as_words(given.pop("action", "")) if call.name == ACT else call.name
    own = {
        each: list(tool_of_action(each).parameters["properties"])
        for each in fitting
        if each in action_tools()
    }
    # It writes "add_item", or moves a reminder with `set_reminder`, which it always sees.
    if name not in own and (name == REMIND or (call.name == ACT and name not in action_tools())):
        alike = (each for each in own if set(name.split("_")) & set(each.split("_")))
        name = next((each for each in alike if given.keys() & own[each]), "")
    if name not in own:
        return call
    strays = [given.pop(key) for key in list(given) if key not in (*own[name], "action")]
    given = dict(zip(own[name], strays[:1], strict=False)) | given
    if call.name == ACT:
        return replace(call, arguments={"action": name, **given})
    return replace(call, name=name, arguments=given)


def _outline(tool: Tool, said: str, things: Things) -> dict[str, object]:
    schema = tool.parameters
    blanks = dict.fromkeys(schema.get("required") or list(schema.get("properties", {}))[:2], "...")
    if tool.name not in (*action_tools(), REMEMBER):
        # Its own arguments may hold an "action".
        return {"name": tool.name, "arguments": blanks}
    skill = action_tools()[tool.name][0].name if tool.name != REMEMBER else ""
    key, named = NAMED_BY.get(skill, ""), things.named_in(said, skill)
    if key in blanks and len(named) == 1 and tool.name not in MAKERS:
        blanks = {each: blank for each, blank in blanks.items() if each != "list_name"}
        blanks[key] = named[0][:LONGEST_NAME]
    return {"action": tool.name, **blanks}
