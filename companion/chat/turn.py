"""One turn, from text in to reply out. It waits for the model on the event loop, so it holds up nobody."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial

from asgiref.sync import sync_to_async
from channels.db import database_sync_to_async
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from companion import llm
from companion.accounts.claims import claimed
from companion.accounts.locking import user_transaction
from companion.accounts.model_calls import announce_cap, has_calls_left, take_call
from companion.accounts.models import User
from companion.brain.background import chat_under_way
from companion.brain.problems import DIAGNOSES
from companion.brain.prompt import Prompt, build_prompt
from companion.brain.providers import chosen_provider, may_see, resolve, serving
from companion.chat.answering import Line
from companion.chat.attaching import admit_if_unseen, excuse_for, has_picture, hear_with, types_attached
from companion.chat.calling import run_approved
from companion.chat.day import day_lines
from companion.chat.deeds import Deeds, drop_unkept_calls
from companion.chat.hearing import Heard
from companion.chat.outside import outside_tools
from companion.chat.promises import first_unproven
from companion.chat.replying import Draft, write_reply
from companion.chat.speaking import speak_after_failure, speak_for_model, speak_without_model
from companion.chat.threads import load_thread
from companion.chat.toolbox import Offer, offer_for, own_tool_names
from companion.chat.understanding import understand
from companion.chat.wording import tool_line
from companion.llm import Abilities, Endpoint, ModelError, Restart, Text
from companion.memory.models import Memory
from companion.memory.services import last_deletion
from companion.pets.services import active_pet
from companion.realtime.database import release_connection
from companion.realtime.event_types import Signal
from companion.realtime.events import refresh_pages, send, subscription, user_group
from companion.realtime.shapes import Outcome
from companion.senses.screen import Sight, asks_to_look, look
from companion.skills.requests import Context
from companion.transcript.models import Call, Message

logger = logging.getLogger(__name__)
# Of each kind in the day, by whether the model is small.
THINGS_LISTED = {True: 6, False: 20}


async def take_turn(*, user: User, text: str, attachments: Collection[int] = ()) -> Outcome:
    """Raises ModelError if the model fails; the user's message is kept."""
    return await _turn(user, lambda: hear_with(user=user, text=text, attachments=attachments))


async def retry_turn(*, user: User) -> Outcome:
    async with claimed(f"retry:{user.pk}") as is_mine:
        if not is_mine:
            raise _nothing_to_retry()
        return await _turn(user, lambda: _reopen_last_turn(user))


async def stop_reply(*, user: User) -> None:
    await send(_stop_group(user.pk), {"type": "stop"})


async def _turn(user: User, listen: Callable[[], Heard]) -> Outcome:
    # Subscribed first, because a page offers "stop" from the moment that the message is sent.
    async with subscription(_stop_group(user.pk)) as stop_request:
        heard, attached, chosen = await sync_to_async(
            lambda: (heard := listen(), types_attached(heard.message), chosen_provider())
        )()
        is_settled = heard.line or heard.message.snubbed
        return await _answer(heard, attached, None if is_settled else await resolve(chosen), stop_request)


async def _answer(
    heard: Heard, attached: set[str], provider: Endpoint | None, stop_request: Callable[[], Awaitable[Signal]]
) -> Outcome:
    message, user, sight = heard.message, heard.message.pet.user, Sight()
    is_open = not (heard.line or message.snubbed or heard.approved)
    if is_open and attached:
        heard.line = await excuse_for(attached, provider, user)
    elif is_open and asks_to_look(message.text):
        if provider and not await sync_to_async(has_calls_left)(user=user, now=timezone.now()):
            return await sync_to_async(_speak_past_the_cap)(heard)
        sight = await look(user=user, has_model=provider is not None, can_see=await may_see(provider))
        heard.line = Line(sight.excuse) if sight.excuse else None
    if heard.line or (provider is None and not heard.approved):
        return await sync_to_async(speak_without_model)(heard=heard, now=timezone.now())
    outcome = await _answer_with_model(heard, sight, provider, stop_request)
    if provider and (has_picture(attached) or (sight.pictures and not sight.text)):
        await admit_if_unseen(message, provider)
    return outcome


async def _show(message: Message, piece: Text | Restart) -> None:
    pages = user_group(message.user_id)
    if isinstance(piece, Text):
        await send(pages, {"type": "reply_delta", "reply_to": message.pk, "text": piece.text})
    else:
        await send(pages, {"type": "reply_restart", "reply_to": message.pk})


async def _answer_with_model(
    heard: Heard, sight: Sight, provider: Endpoint | None, stop_request: Callable[[], Awaitable[Signal]]
) -> Outcome:
    """Without a provider it still runs the calls that the message agrees to."""
    message, user = heard.message, heard.message.pet.user
    deeds = Deeds(heard.context, message, saw_screen=bool(sight.text or sight.pictures))
    draft = Draft(partial(_show, message), partial(first_unproven, deeds=deeds))
    writing = asyncio.create_task(_write(provider, heard, sight, deeds, draft))
    stopping = asyncio.ensure_future(stop_request())
    # If the caller hangs up, what was written so far is kept, as after "stop".
    with suppress(asyncio.CancelledError):
        await asyncio.wait([writing, stopping], return_when=asyncio.FIRST_COMPLETED)
    stopping.cancel()
    if stopped := writing.cancel():
        # A call that is under way records what became of it.
        await asyncio.wait([writing])
    try:
        is_past_the_cap = not stopped and not writing.result()
    except ModelError as error:
        logger.warning("The model failed: %s", error)
        detail = str(DIAGNOSES[error.problem])
        if outcome := await database_sync_to_async(speak_after_failure)(
            heard=heard, deeds=deeds, problem=detail, now=timezone.now()
        ):
            return outcome
        await send(user_group(user.pk), {"type": "reply_failed", "reply_to": message.pk, "detail": detail})
        raise
    if is_past_the_cap and not heard.approved:
        return await sync_to_async(_speak_past_the_cap)(heard)
    return await database_sync_to_async(speak_for_model)(
        heard=heard, draft=draft, deeds=deeds, stopped=stopped, now=timezone.now()
    )


def _speak_past_the_cap(heard: Heard) -> Outcome:
    outcome = speak_without_model(heard=heard, now=timezone.now())
    return {**outcome, "notice": announce_cap(user=heard.message.pet.user)}


async def _write(provider: Endpoint | None, heard: Heard, sight: Sight, deeds: Deeds, draft: Draft) -> bool:
    """False if no model was asked."""
    tools = await outside_tools(deeds.pet.user)
    deeds.outside = {each.tool.name: each for each in tools if each.tool.name not in own_tool_names()}
    await run_approved(heard.approved, deeds)
    if provider is None:
        return False
    with chat_under_way():
        async with serving(provider) as endpoint:
            prepared = await sync_to_async(_prepare)(deeds, sight, llm.abilities_of(endpoint))
            if prepared is None:
                return False
            prompt, offer = prepared
            draft.is_cut, draft.context_tokens = prompt.is_cut, prompt.context_tokens
            await write_reply(endpoint, prompt, offer, deeds, draft)
    return True


def _prepare(deeds: Deeds, sight: Sight, abilities: Abilities) -> tuple[Prompt, Offer] | None:
    """Counts the call that it is for. None past the daily cap."""
    message, user, now = deeds.message, deeds.pet.user, timezone.now()
    if not take_call(user=user, now=now):
        return None
    deeds.last_deletion = last_deletion(user=user)
    offer = offer_for(message.text, deeds.context, list(deeds.outside.values()), abilities)
    prompt = build_prompt(
        pet=message.pet,
        request=message.text,
        topic=message.text,
        before=message.pk,
        screen=sight.text,
        screenshots=sight.pictures,
        day=day_lines(user=user, now=user.clock.local(now), most=THINGS_LISTED[abilities.is_small]),
        context_tokens=abilities.context_tokens,
        tool_tokens=offer.tokens if abilities.takes_tools else 0,
        now=now,
    )
    deeds.allowed, deeds.read_outside_text = offer.fitting, prompt.holds_outside_text
    deeds.calls, deeds.earlier, deeds.leeway_for_message = list(prompt.calls), prompt.calls, offer.leeway
    deeds.recalled += prompt.recalled
    if deeds.saw_screen:
        title = tool_line("looked", deeds.pet)
        deeds.record(Call(message=message, at=now, title=title, is_outside=True))
    release_connection()
    return prompt, offer


def _reopen_last_turn(user: User) -> Heard:
    pet = active_pet(user=user)
    with user_transaction(user.pk):
        message = pet.messages.filter(kind=Message.Kind.USER).order_by("pk").last()
        memory = Memory.objects.filter(message=message).first() if message else None
        is_answered = (
            message is not None
            and message.replies.exists()
            and not message.replies.filter(stopped=True).exists()
        )
        if message is None or memory is None or message.snubbed or is_answered:
            raise _nothing_to_retry()
        # The reports that followed a stopped reply come again after the new one.
        if message.replies.all().delete()[0] + drop_unkept_calls(message):
            refresh_pages(user.pk)
    # Times count from the message, as they did at the first try.
    context = Context(pet, user.clock.local(message.at), load_thread(pet=pet, now=timezone.now()), message)
    return Heard(message, context, memory=memory, reading=understand(message.text, context).reading)


def _nothing_to_retry() -> ValidationError:
    return ValidationError(_("There is no failed or stopped reply to try again."))


def _stop_group(user_id: int) -> str:
    return f"stop.{user_id}"
