"""Which tools a model is offered: all of them, or to a small model the few that fit the message."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache as remembered

from django.core.cache import cache

from companion.brain.anchors import KEPT_SECONDS
from companion.brain.outside_tools import OutsideTool
from companion.chat.remarks import Leeway, leeway_for
from companion.chat.sorting import question_for
from companion.chat.tools import REMEMBER, TOOLS
from companion.llm import Abilities, Tool
from companion.memory.rules.echoes import telling_words
from companion.skills.fitting import LONGEST_READ, Things, everyday_tools, tools_to_choose_from
from companion.skills.registry import skills
from companion.skills.requests import Context
from companion.skills.tools import ACT, action_tools, only_looks, tool_of, tool_of_action, tool_of_actions

# Besides `act` and the three that every model has.
MOST_FOR_A_SMALL_MODEL = 3
MOST_OUTSIDE_TOOLS = 2
# A schema's punctuation comes in runs, which tokenizers know.
CHARACTERS_A_TOKEN = 3.5
_ALWAYS = {tool.name: tool for tool in TOOLS}


@dataclass(frozen=True)
class Offer:
    tools: list[Tool]
    # Those that fit this message. None where the model is left to choose.
    fitting: list[str] | None = None
    # Asks which of them the message wants.
    question: str = ""
    leeway: Leeway = Leeway.FREE

    @property
    def tokens(self) -> int:
        written = json.dumps([(each.name, each.description, each.parameters) for each in self.tools])
        return round(len(written) / CHARACTERS_A_TOKEN) + 15 * len(self.tools)

    @property
    def hint(self) -> str:
        if self.fitting and not self.question:
            return f"The user's message follows. Only if it needs that, call {' or '.join(self.fitting)}."
        # After a few calls a small model would otherwise answer anything with another.
        return "" if self.fitting is None else "The user's message follows. Answer it in plain words."


def offer_for(text: str, context: Context, outside: Sequence[OutsideTool], abilities: Abilities) -> Offer:
    others = {each.tool.name: each.tool for each in outside}
    if not abilities.is_small:
        # Servers may bring more tools than the context holds.
        for chosen in (others, _fitting_outside(text, others, most=10)):
            offer = Offer([*TOOLS, *_skill_tools(), *(others[name] for name in chosen)])
            if offer.tokens <= abilities.context_tokens // 2:
                return offer
    things = Things.of(context)
    own = tools_to_choose_from(text, context, things)
    fitting = [
        *(REMEMBER if name == "note_memory" else name for name in own),
        *_fitting_outside(text, others, most=MOST_OUTSIDE_TOOLS),
    ]
    names = _kept_steady([name for name in fitting if name not in (*_ALWAYS, *everyday_tools())], context)
    tools = [
        others.get(name) or tool_of_action(name) for name in names if name in others or name in action_tools()
    ]
    # Many a plain question sounds like a look-up, and its answer should not wait for a round of its own.
    question = "" if all(map(only_looks, fitting)) else question_for(text, fitting, _ALWAYS | others, things)
    return Offer([*TOOLS, _act(), *tools], fitting, question, leeway_for(text, own, things))


def own_tool_names() -> set[str]:
    return {ACT, *_ALWAYS, *skills(), *action_tools()}


@remembered
def _act() -> Tool:
    return tool_of_actions(everyday_tools())


@remembered
def _skill_tools() -> list[Tool]:
    return list(map(tool_of, skills().values()))


def _fitting_outside(text: str, tools: dict[str, Tool], *, most: int) -> list[str]:
    told = telling_words(text[:LONGEST_READ]) if tools else set()
    scores = {
        name: 2 * len(told & telling_words(name.replace("_", " ")))
        + len(told & telling_words(tool.description[:200]))
        for name, tool in tools.items()
    }
    return [name for name in sorted(scores, key=lambda name: -scores[name]) if scores[name]][:most]


def _kept_steady(wanted: list[str], context: Context) -> list[str]:
    """Tools come first in most prompts, so a changed list is all read again. It changes only when it must."""
    key = f"offered-tools:{context.pet.pk}"
    offered: list[str] = cache.get(key, [])
    if missing := [name for name in wanted if name not in offered]:
        spare = [name for name in offered if name not in wanted]
        dropped = spare[: max(len(offered) + len(missing) - MOST_FOR_A_SMALL_MODEL, 0)]
        offered = [*(name for name in offered if name not in dropped), *missing]
        cache.set(key, offered, KEPT_SECONDS)
    return offered
