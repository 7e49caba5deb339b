"""Storing, changing and finding memories. Importing this does not load numpy; the first search does."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from companion.accounts.models import User
from companion.language.talk import is_question
from companion.memory.history import follow_edit
from companion.memory.models import MAX_SPEAKER_LENGTH, MAX_TEXT_LENGTH, Memory, Revision
from companion.memory.told import Answered
from companion.transcript.models import Message

_SOURCES = Memory.Source.values
FIRST_YEAR, LAST_YEAR = 1900, 2999
# PostgreSQL refuses NUL, and half of a surrogate pair is not UTF-8.
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class InvalidMemory(ValidationError):
    """The message names the cause, in the active language."""

    def __str__(self) -> str:
        return str(self.message)


@dataclass(frozen=True, kw_only=True, slots=True)
class Draft:
    text: str
    at: datetime
    speaker: str = ""
    source: str = Memory.Source.IMPORT
    pinned: bool = False
    message: Message | None = None


class Recollection(NamedTuple):
    memory: Memory
    score: float


def remember(
    *,
    user: User,
    text: str,
    at: datetime,
    speaker: str = "",
    source: str,
    message: Message | None = None,
    is_request: bool = False,
) -> Memory:
    draft = Draft(text=text, at=at, speaker=speaker, source=source, message=message)
    memory = _unsaved(user, draft)
    memory.is_request, memory.current_text = is_request, text
    with transaction.atomic():
        memory.revision = Revision.advance(user.pk)
        memory.save()
    return memory


def remember_many(*, user: User, drafts: Iterable[Draft]) -> list[Memory]:
    """Stores all of them in this order, which should be oldest first, or none."""
    memories = []
    for position, draft in enumerate(drafts, 1):
        try:
            memories.append(_unsaved(user, draft))
        except InvalidMemory as error:
            where = {"position": position, "cause": error}
            raise InvalidMemory(_("Memory %(position)d: %(cause)s") % where) from None
    Memory.insert_many(user_id=user.pk, memories=memories)
    return memories


def search(*, user: User, query: str, now: datetime, top_k: int = 10) -> list[Recollection]:
    """The best matches first; empty when nothing matches."""
    return _find(user, query, now, top_k, strict=False, exclude=())


def recall_for_prompt(
    *, user: User, query: str, now: datetime, top_k: int, exclude: Collection[int] = ()
) -> list[Recollection]:
    """Like `search`, but small talk recalls nothing. `exclude` holds ids of memories."""
    return _find(user, query, now, top_k, strict=True, exclude=exclude)


def answer_to(
    *, user: User, question: str, counts: Callable[[Memory], bool], exclude: Collection[int] = ()
) -> Answered:
    """With no language model. Only a memory that `counts` can answer, which is asked of few."""
    from companion.memory.answers import answer

    return answer(user, question, counts, exclude)


def which_answer(*, texts: list[str], question: str) -> list[bool]:
    from companion.memory.rules.reader.tracking import answering

    return answering(texts, question)


def holding(
    *,
    user: User,
    keys: Collection[str],
    most: int,
    only_the_users: bool = False,
    with_requests: bool = False,
    oldest_first: bool = False,
) -> list[Memory]:
    """The latest, or the oldest, whose current words have all of these keys (see `rules/keys.py`)."""
    from companion.memory.retrieval import retrieve_holding

    found = (
        retrieve_holding(user, set(keys), most, with_requests=with_requests, oldest_first=oldest_first)
        if keys
        else []
    )
    return [memory for memory in found if not only_the_users or _is_the_users(memory, user)]


def _is_the_users(memory: Memory, user: User) -> bool:
    if memory.message:
        return memory.message.kind == Message.Kind.USER
    return memory.speaker in (user.called, user.username, "")


@transaction.atomic
def reword(*, memory: Memory, text: str, at: datetime, source: str, pinned: bool) -> None:
    """For a memory just made. Its message keeps the words that were typed."""
    memory.text = memory.current_text = text[:MAX_TEXT_LENGTH]
    memory.at, memory.source, memory.pinned, memory.is_request = at, source, pinned, False
    memory.revision = Revision.advance(memory.user_id)
    memory.save()


@transaction.atomic
def edit(*, memory: Memory, text: str | None = None, pinned: bool | None = None) -> Memory:
    """New text also replaces that of the message which the memory came from."""
    changes: dict[str, object] = {"revision": Revision.advance(memory.user_id, deleting=text is not None)}
    if text is not None:
        check_text(text)
        follow_edit(memory=memory, text=text)
        changes |= {"text": text, "embedder": "", "vector": None}
        if memory.is_request and not is_question(text):
            changes["is_request"] = False
        Message.objects.filter(memory=memory).update(text=text)
    if pinned is not None:
        changes["pinned"] = pinned
    Memory.objects.filter(pk=memory.pk).update(**changes)
    memory.refresh_from_db()
    memory.__dict__.pop("current_text", None)
    return memory


@transaction.atomic
def forget(*, memory: Memory) -> None:
    """Also deletes the message that the memory came from."""
    Revision.advance(memory.user_id, deleting=True)
    Message.objects.filter(memory=memory).delete()
    Memory.objects.filter(pk=memory.pk).delete()


@transaction.atomic
def drop(*, user: User, memories: QuerySet[Memory]) -> None:
    """The messages that they came from stay."""
    Revision.advance(user.pk, deleting=True)
    memories.delete()


def last_deletion(*, user: User) -> int:
    """Grows whenever one of the user's memories is deleted or rewritten."""
    return Revision.objects.filter(user=user).values_list("last_deletion", flat=True).first() or 0


def count(*, user: User) -> int:
    return Memory.objects.filter(user=user).count()


def check_text(text: str) -> None:
    if not text.strip():
        raise InvalidMemory(_("The text is empty."))
    check_string("text", text, MAX_TEXT_LENGTH)


def check_string(name: str, value: str, limit: int | None) -> None:
    if limit and len(value) > limit:
        words = {"name": name, "limit": f"{limit:,}"}
        raise InvalidMemory(_("The %(name)s is longer than %(limit)s characters.") % words)
    if unstorable := _UNSTORABLE.search(value):
        words = {"name": name, "character": f"U+{ord(unstorable[0]):04X}"}
        raise InvalidMemory(_("The %(name)s holds %(character)s, which cannot be stored.") % words)


def check_year(moment: datetime) -> None:
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        years = {"first": FIRST_YEAR, "last": LAST_YEAR}
        raise InvalidMemory(_("The year must be between %(first)d and %(last)d.") % years)


def _find(
    user: User, query: str, now: datetime, top_k: int, *, strict: bool, exclude: Collection[int]
) -> list[Recollection]:
    from companion.memory.retrieval import retrieve
    from companion.memory.rules.ranking import Request

    # Replaced, because OpenCC and model servers need valid UTF-8.
    text = _UNSTORABLE.sub(" ", query[:MAX_TEXT_LENGTH])
    request = Request(text=text, now=now, top_k=top_k, asker=user.called, strict=strict, exclude=exclude)
    return [Recollection(*each) for each in retrieve(user, request)]


def _unsaved(user: User, draft: Draft) -> Memory:
    check_text(draft.text)
    check_string("speaker", draft.speaker, MAX_SPEAKER_LENGTH)
    if draft.source not in _SOURCES:
        raise InvalidMemory(f"The source must be one of {', '.join(_SOURCES)}.")
    check_year(draft.at)
    return Memory(
        user_id=user.pk,
        text=draft.text,
        at=user.clock.aware(draft.at),
        speaker=draft.speaker,
        source=draft.source,
        pinned=draft.pinned,
        message=draft.message,
    )
