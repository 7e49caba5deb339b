from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated

from django.utils.translation import gettext as _

from companion.brain.lines import say
from companion.language.folding import fold
from companion.language.times import read_days
from companion.memory.rules.asking import Wanted, read_asked
from companion.memory.rules.keys import keys_of, listed_keys, owners_in
from companion.skills import picking
from companion.skills.agenda_items import Item, items_on
from companion.skills.recalling import answer
from companion.skills.reminder_picking import PARTS
from companion.skills.requests import Answer, Context
from companion.skills.sentences import words_pattern
from companion.skills.skill import Skill
from companion.skills.slots import Said, Slot, is_padding
from companion.skills.wording import bullets, say_day, say_days
from companion.todos.services import todos_of

skill = Skill("agenda", "What is planned for a day or week: events, reminders, to-dos and plans")
COMING_UP = timedelta(days=6)
SEARCHED = timedelta(days=365)


def _is_a_day_or_part(words: str, context: Context) -> bool:
    found = read_days(words, context.now)
    return is_padding(
        words_pattern("reminder", "around_a_time").sub("", fold(found.rest if found else words))
    )


Period = Annotated[
    str, Slot("The day or days, in the user's words; leave out for the coming week", _is_a_day_or_part)
]


@skill.action("List it")
def show(context: Context, day: Period = "") -> Answer:
    today, days = context.now.date(), read_days(day, context.now) if day else None
    first, last = (days.first, days.last) if days else (today, today if day else today + COMING_UP)
    items = items_on(user=context.user, first=first, last=last, now=context.now)
    for hours in (
        hours for part, hours in PARTS.items() if words_pattern("reminder", part).search(fold(day))
    ):
        items = [item for item in items if item.at is None or item.at.hour in hours]
    title = say_days(first, last, today) if day else skill.say(context, "coming_week")
    lines = [_line(context, item, with_day=first != last) for item in items]
    text = skill.say(context, "planned" if items else "free", days=title, items=bullets(lines))
    if first <= today <= last and (
        undated := list(todos_of(user=context.user, list_name="").filter(day=None))
    ):
        text += "\n" + skill.say(context, "undated", items=bullets([each.text for each in undated]))
    return _answer(text, items)


def _named(context: Context, what: str) -> list[Item]:
    today = context.now.date()
    items = items_on(user=context.user, first=today, last=today + SEARCHED, now=context.now)
    next_of_each = {item.text: item for item in reversed(items)}
    found = picking.by_name(what, list(next_of_each), str)
    # "My birthday" is not my husband's.
    return [next_of_each[text] for text in found if owners_in(what) or not _is_anothers_day(text)]


def _is_anothers_day(text: str) -> bool:
    return bool(owners_in(text) and keys_of(text) & keys_of("birthday"))


def _is_planned(context: Context, what: str, said: str = "") -> bool:
    """Not if the user has since given another day in words that moved no plan. Memory answers then."""
    items = _named(context, what)
    if read_asked(said).wanted is Wanted.CLOCK:
        items = [each for each in items if _can_tell(each, Wanted.CLOCK)]
    plans = {item.source_id for item in items if item.kind == "plan"}
    return bool(items) and not (plans and plans & {told.memory.pk for told in answer(said, context).replaced})


@skill.action(fits=_is_planned, is_talk=True)
def find(context: Context, what: Annotated[str, Slot()] = "", said: Said = "") -> Answer:
    return _listing(context, _named(context, what))


@skill.action(is_talk=True)
def unsure(context: Context, said: Said = "") -> Answer:
    """A question about the calendar that no sentence fits: the day that it names is the best answer."""
    words = skill.words("no_hour").sub("", fold(said))
    if not skill.words("a_detail").search(fold(said)):
        return show(context, words if read_days(words, context.now) else "")
    if items := _that_may_answer(context, words):
        return _listing(context, items)
    return Answer(say("never_told", context.pet))


def _that_may_answer(context: Context, question: str) -> list[Item]:
    today, days = context.now.date(), read_days(question, context.now)
    asked = read_asked(days.rest if days else question)
    keys = asked.keys - listed_keys("plans")
    first, last = (days.first, days.last) if days else (today, today + (SEARCHED if keys else COMING_UP))
    items = items_on(user=context.user, first=first, last=last, now=context.now)
    items = [each for each in items if _can_tell(each, asked.wanted)]
    # "Who is at the review?" gets the next review, and not a year of them.
    named = {each.text: each for each in reversed(items) if 2 * len(keys & keys_of(each.text)) >= len(keys)}
    found = [each for each in items if named.get(each.text) is each]
    return found or [each for each in items if days and each.kind != "plan"]


def _can_tell(item: Item, wanted: Wanted | None) -> bool:
    """A plan is in the user's own words, where memory has already looked for all but its time."""
    return item.kind != "plan" or wanted is Wanted.TIME or (wanted is Wanted.CLOCK and item.at is not None)


def _listing(context: Context, items: list[Item]) -> Answer:
    return _answer("\n".join(_line(context, item, with_day=True) for item in items), items)


def _line(context: Context, item: Item, *, with_day: bool) -> str:
    day = say_day(item.day, context.now.date()) if with_day else ""
    hour = f"{item.at:%H:%M}" if item.at else ""
    when = _("%(day)s at %(time)s") % {"day": day, "time": hour} if day and hour else day or hour
    return " · ".join(filter(None, [when, skill.say(context, item.kind, text=item.text)]))


def _answer(text: str, items: Sequence[Item]) -> Answer:
    ids = {
        kind: [item.source_id for item in items if item.kind == kind and item.source_id]
        for kind in ("reminder", "plan")
    }
    return Answer(text, about={"ids": list(dict.fromkeys(ids["reminder"]))}, recalled=tuple(set(ids["plan"])))
