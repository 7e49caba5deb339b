"""One reply from a model, through as many tool rounds as it takes."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from channels.db import database_sync_to_async
from django.utils import timezone

from companion import llm
from companion.accounts.model_calls import take_call
from companion.brain.history import replayed
from companion.brain.prompt import Prompt
from companion.chat.calling import carry_out_round
from companion.chat.deeds import Deeds, is_a_models_note
from companion.chat.sorting import NO_ACTION, is_a_reply
from companion.chat.toolbox import Offer, own_tool_names
from companion.chat.tools import ADJUST, TAG_INSTRUCTIONS, TOOL_INSTRUCTIONS
from companion.llm import ChatMessage, Endpoint, Finished, ModelError, Problem, Restart, Text
from companion.skills.fitting import clock_times_in, wants_an_answer

MAX_TOOL_ROUNDS = 6
BETWEEN_ROUNDS = "\n\n"


@dataclass
class Draft:
    """The reply so far, which the pages are shown as it grows.

    From a sentence that may be untrue, they are shown nothing more: the stored reply keeps or corrects it.
    """

    show: Callable[[Text | Restart], Awaitable[None]]
    first_in_doubt: Callable[[str, int], tuple[int, bool]]
    # What each round said.
    parts: list[str] = field(default_factory=list)
    # Whether the model was sent less than all that it should have read.
    is_cut: bool = False
    context_tokens: int = 0
    # How much of the text the pages have, and how much needs no second look.
    _shown: int = 0
    _passed: int = 0

    @property
    def text(self) -> str:
        return BETWEEN_ROUNDS.join(filter(None, map(str.strip, self.parts)))

    async def add(self, piece: Text | Restart) -> None:
        if isinstance(piece, Text):
            self.parts[-1] += piece.text
        else:
            self.parts[-1], self._shown, self._passed = "", 0, 0
            await self.show(piece)
        text = self.text
        self._passed, is_held = self.first_in_doubt(text, self._passed)
        if fresh := text[self._shown : self._passed if is_held else None]:
            self._shown += len(fresh)
            await self.show(Text(fresh))


async def write_reply(endpoint: Endpoint, prompt: Prompt, offer: Offer, deeds: Deeds, draft: Draft) -> None:
    """Raises ModelError, also if the model neither speaks nor does anything.

    The caller has counted the first call. A reply that reaches the daily cap ends with what it has done.
    """
    rounds, may_act = replayed(deeds.calls), not deeds.saw_screen
    for number in range(MAX_TOOL_ROUNDS + 1):
        if number and not await database_sync_to_async(_take_call)(deeds):
            return
        # The last round has no tools, so that the model has to speak.
        may_act &= number < MAX_TOOL_ROUNDS
        sorts = may_act and not (number or rounds) and bool(offer.question) and llm.takes_tools(endpoint)
        pieces = _ask(endpoint, prompt, rounds, offer if may_act else None, deeds, draft, sorts=sorts)
        try:
            finished = await (_sort(pieces, offer, draft) if sorts else _say(pieces, draft))
        except ModelError as error:
            if error.problem is Problem.EMPTY_REPLY and (draft.text or deeds.reports):
                return
            raise
        deeds.could_judge = llm.takes_tools(endpoint)
        if sorts and not (finished.text or finished.tool_calls):
            continue
        if not may_act or not (finished.tool_calls or finished.actions):
            break
        said, new = await carry_out_round(finished, deeds)
        rounds += said
        # These two have no result worth another call to the model.
        is_settled = all(call.name == ADJUST or is_a_models_note(call) for call in new)
        if not said or deeds.asked or not finished.tool_calls or (is_settled and finished.text):
            return
        # A model that only repeats itself would do so to the limit.
        if _is_errand_over(deeds) or (number and not new and deeds.reports):
            return
        # A small model answers a refusal with the same call.
        is_stuck = deeds.allowed is not None and all(call.state == call.State.FAILED for call in new)
        may_act = bool(new) and not is_stuck
    if not (draft.text or deeds.reports):
        raise ModelError(Problem.EMPTY_REPLY, "the model only called tools")


def _is_errand_over(deeds: Deeds) -> bool:
    """A small model has done what it can. The pet's report says it sooner, and gets it right."""
    text = deeds.message.text
    if deeds.allowed is None or deeds.outside.keys() & deeds.allowed or wants_an_answer(text):
        return False
    # Each time that is named may be for an errand of its own. What is moved has two.
    times = len(clock_times_in(text)) - any(request.action == "move" for request, _ in deeds.requests)
    is_made = len(deeds.calls) >= max(times, 1) and all(call.changed for call in deeds.calls)
    return is_made or bool(deeds.reports and deeds.context.thread.question)


def _take_call(deeds: Deeds) -> bool:
    return take_call(user=deeds.pet.user, now=timezone.now())


async def _say(pieces: AsyncGenerator[Text | Restart | Finished], draft: Draft) -> Finished:
    draft.parts.append("")
    async with aclosing(pieces):
        async for piece in pieces:
            if isinstance(piece, Finished):
                finished = piece
            else:
                await draft.add(piece)
    return finished


async def _sort(pieces: AsyncGenerator[Text | Restart | Finished], offer: Offer, draft: Draft) -> Finished:
    """The answer to the app's question is not for the user."""
    async with aclosing(pieces):
        (finished,) = [piece async for piece in pieces if isinstance(piece, Finished)]
    calls = tuple(call for call in finished.tool_calls if call.arguments.get("action") != NO_ACTION)
    finished = replace(finished, tool_calls=calls)
    # Words beside a call make up its result.
    if calls or not is_a_reply(finished.text, offer.fitting or ()):
        return replace(finished, text="")
    draft.parts.append("")
    await draft.add(Text(finished.text))
    return finished


def _ask(
    endpoint: Endpoint,
    prompt: Prompt,
    rounds: list[ChatMessage],
    offer: Offer | None,
    deeds: Deeds,
    draft: Draft,
    *,
    sorts: bool,
) -> AsyncGenerator[Text | Restart | Finished]:
    plain = prompt.messages(instructions=TAG_INSTRUCTIONS if offer else "", rounds=rounds)
    if offer and sorts:
        rounds = [ChatMessage("user", offer.question)]
    with_tools = offer and prompt.messages(
        instructions=TOOL_INSTRUCTIONS, hint=offer.hint, rounds=rounds, with_calls=True
    )
    sent = with_tools if with_tools and llm.takes_tools(endpoint) else plain
    draft.is_cut |= not prompt.is_whole_in(sent, rounds)
    return llm.stream_chat(
        endpoint,
        with_tools or plain,
        offer.tools if offer else (),
        without_tools=plain,
        hinted=offer.fitting or () if offer else (),
        unoffered={*own_tool_names(), *deeds.outside},
        speaker=deeds.pet.name,
        others=[deeds.pet.user.called],
    )
