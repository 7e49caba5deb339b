"""After a model has replied: does what the user plainly asked for, and keeps or corrects what it claimed."""

import re
from dataclasses import replace
from functools import partial

from companion.brain.lines import say
from companion.chat.claims import ANY_DEED, Claim, claims_in, first_in_doubt, sentences_from
from companion.chat.deeds import HARMLESS, Deeds
from companion.chat.remarks import Leeway, agrees, changing, commits, overstepping
from companion.chat.wording import tool_line
from companion.language import packs
from companion.language.folding import fold, fold_in_place
from companion.language.talk import is_question
from companion.language.times import read_length, read_time
from companion.memory.rules.echoes import telling_words
from companion.skills.fitting import ENDING, LONGEST_READ, MAKERS, Things, clock_times_in, fitting_tools, says
from companion.skills.grounding import NAMED_BY
from companion.skills.own_words import in_own_words, time_phrases
from companion.skills.reading import Reading, read
from companion.skills.registry import action_of
from companion.skills.requests import Request
from companion.skills.tools import action_tools, name_of
from companion.transcript.models import Call

# To the user, a reminder in ten minutes and a timer for ten minutes are the same promise.
_RINGING = {"reminder", "timer", "focus"}
# Actions that the same words are true of, as of those that end a thing.
_MOVING = {"move", "snooze", "correct"}
_NUMBER = re.compile(r"\d+")
_MAKING = {*MAKERS, "start_focus", "take_a_break_focus", "also_reminder", "jot_todo"}


def do_what_was_ignored(reading: Reading, reply: str, deeds: Deeds) -> list[str]:
    """The requests that the reader is sure of. Gives the answers that only the pet has yet to say."""
    if any(packs.pattern("promises", "taken_back").search(fold(words)) for words in reading.rest):
        return []
    tried = [request.skill for request, call in deeds.requests if _counts(request, call)]
    answers = []
    for request in reading.requests:
        action = action_of(request)
        # "Forget the docs, just show me" reads as a request, and the model was right to pass over it.
        if not request.sure or action.is_talk or name_of(request.skill, request.action) == "forget_memory":
            continue
        if twin := next((skill for skill in tried if _are_alike(skill, request.skill)), None):
            tried.remove(twin)
            continue
        answer = deeds.make(request).result
        news = telling_words(answer) - telling_words(deeds.message.text)
        if not action.changes and len(news & telling_words(reply)) <= len(news) / 2:
            answers.append(answer)
    return answers


def settle_claims(reply: str, deeds: Deeds, *, may_act: bool, is_answered: bool) -> str:
    """The reply without what may be untrue. It `is_answered` if the pet has words of its own to add."""
    written, menu = reply, changing(deeds.allowed or ())
    reply, undone = _keep_or_strike(written, deeds, may_act=may_act)
    leeway = deeds.leeway.given(written)
    doubted = [each[0] for each in overstepping(written, leeway)]
    for sentence in doubted:
        reply = reply.replace(sentence, "", 1)
    if doubted and not any(map(str.isalnum, reply)):
        reply = ""
    ending = ""
    if deeds.asked or any(not call.changed and call.result in deeds.reports for call in deeds.calls):
        pass  # The pet's question, or its reason, shows that nothing was done.
    elif undone:
        ending = _how_to_ask("not_done", undone[0], deeds)
    elif leeway is Leeway.FREE or deeds.reports or is_answered:
        pass
    elif deeds.notes:
        ending = say("noted", deeds.pet) if doubted else ""
    elif menu and (leeway is Leeway.SET_SHAPES or any(map(commits, doubted)) or _is_timed(leeway, deeds)):
        ending = _how_to_ask("unchanged", menu[0], deeds)
    elif doubted and not reply:
        ending = tool_line("heard", deeds.pet)
    return f"{reply.strip()} {ending}".strip()


def first_unproven(draft: str, start: int, deeds: Deeds) -> tuple[int, bool]:
    """As `first_in_doubt`, by the calls made so far. For an errand, only whole sentences pass."""
    place, is_held = first_in_doubt(draft, start, partial(_is_borne_out, deeds=deeds))
    leeway = deeds.leeway.given(draft)
    doubted = [each.start() for each in overstepping(draft, leeway, start)]
    return min([place, *doubted]), is_held or bool(doubted) or leeway.is_for_an_errand


def _keep_or_strike(reply: str, deeds: Deeds, *, may_act: bool) -> tuple[str, list[str]]:
    """For the claims that are known by their wording. Also gives a tool for each that came to nothing."""
    if not (claims := claims_in(reply) or _agreed_to(reply, deeds)):
        return reply, []
    things, undone = Things.of(deeds.context), list[str]()
    fitting = changing(deeds.allowed or fitting_tools(deeds.message.text, deeds.context, things))
    for claim in claims:
        if _is_borne_out(claim, deeds):
            continue
        claim = replace(claim, tools=tuple(name for name in claim.tools if name != ANY_DEED) or (*fitting,))
        if not claim.tools or _was_true_before(claim, deeds, things, fitting):
            continue
        is_open = may_act and not (deeds.asked or _misreports(claim, deeds))
        if is_open and (request := _meant(claim, deeds, things, fitting)):
            deeds.make(request)
        # A model goes on to invent the result: "It will ring at 13:55."
        for sentence in sentences_from(claim, reply)[1:2]:
            reply = reply.replace(sentence, "", 1) if _makes_up_a_time(sentence, deeds) else reply
        if not _is_borne_out(claim, deeds):
            reply = reply.replace(claim.sentence, "", 1)
            undone += () if _misreports(claim, deeds) else claim.tools[:1]
    return reply, undone


def _agreed_to(reply: str, deeds: Deeds) -> list[Claim]:
    """A yes to an order claims what fits it. That is too little to end a thing on."""
    if deeds.leeway.given(reply) is not Leeway.SET_SHAPES or deeds.calls or not agrees(reply):
        return []
    tools = [name for name in changing(deeds.allowed or ()) if action_tools()[name][1] not in ENDING]
    return [Claim(reply, tuple(tools), {})] if tools else []


def _is_timed(leeway: Leeway, deeds: Deeds) -> bool:
    """Whoever names a time may rely on it, and takes even "Perfect!" for a yes."""
    text = deeds.message.text
    return leeway.is_for_an_errand and bool(clock_times_in(text) or any(map(read_length, time_phrases(text))))


def _how_to_ask(topic: str, tool: str, deeds: Deeds) -> str:
    examples = action_tools()[tool][0].data(deeds.pet.user.language)["examples"]
    example = next((each for each in examples if says(each, tool)), examples[0])
    return tool_line(topic, deeds.pet, example=example)


def _makes_up_a_time(sentence: str, deeds: Deeds) -> bool:
    known = set(_NUMBER.findall(" ".join([deeds.message.text, *deeds.reports])))
    return not known.issuperset(_NUMBER.findall(" ".join(time_phrases(sentence))))


def _is_borne_out(claim: Claim, deeds: Deeds) -> bool:
    # What an outside tool did cannot be told from here: it may well have set a reminder of its own.
    if any(call.changed and call.is_outside for call in deeds.calls):
        return True
    return _is_of_a_deed(claim, deeds) and not _makes_up_a_time(claim.sentence, deeds)


def _misreports(claim: Claim, deeds: Deeds) -> bool:
    """Whether it tells wrongly of a change that was made, which the pet's report sets right."""
    changed = {request.skill for request, call in deeds.requests if call.changed}
    return _is_of_a_deed(claim, deeds) or all(
        name not in _MAKING and action_tools()[name][0].name in changed for name in claim.tools
    )


def _is_of_a_deed(claim: Claim, deeds: Deeds) -> bool:
    made = [request for request, call in deeds.requests if call.changed]
    return any(_is_true_of(name, request) for name in claim.tools for request in made)


def _is_true_of(claimed: str, made: Request) -> bool:
    # "I've noted that down" is as true of a to-do.
    if claimed in (ANY_DEED, "note_memory"):
        return True
    skill, action = action_tools()[claimed]
    if claimed in _MAKING:
        # "I'll remind you at five" is as true of a reminder that was moved.
        return _are_alike(skill.name, made.skill) and made.action not in ENDING
    is_same = action == made.action or {action, made.action} <= ENDING or {action, made.action} <= _MOVING
    return skill.name == made.skill and is_same and claimed != "forget_memory"


def _counts(request: Request, call: Call) -> bool:
    """A look at the list is no try at changing it."""
    is_look = not action_of(request).changes and request.skill in (*_RINGING, "todo")
    return call.state != Call.State.FAILED and not is_look


def _are_alike(skill: str, other: str) -> bool:
    return skill == other or {skill, other} <= _RINGING


def _was_true_before(claim: Claim, deeds: Deeds, things: Things, fitting: list[str]) -> bool:
    """As in the answer to "did you set it?", or to "thanks"."""
    text, thread = deeds.message.text, deeds.context.thread
    # A time, or "could you…?", is for something new.
    only_looks_back = not time_phrases(text) and not (is_question(text) and says(text, "asks_a_favour"))
    if fitting and not (only_looks_back and is_question(text)):
        return False
    for name in claim.tools:
        skill = action_tools()[name][0].name
        is_there = things.named_in(claim.sentence, skill) or (
            things.texts.get(skill) and only_looks_back and "what" not in claim.parts
        )
        was_just_done = thread.skill == skill and thread.just_changed and only_looks_back and not fitting
        if (name in _MAKING and is_there) or was_just_done:
            return True
    return False


def _meant(claim: Claim, deeds: Deeds, things: Things, fitting: list[str]) -> Request | None:
    """The request that would make it true, from the user's own words. None if they do not say enough."""
    text, context = deeds.message.text, deeds.context
    skills = {action_tools()[name][0].name for name in claim.tools}
    tried = {
        name_of(request.skill, request.action)
        for request, call in deeds.requests
        if call.state != Call.State.FAILED
    }
    for request in read(text, context).requests:
        if name_of(request.skill, request.action) in set(claim.tools) & HARMLESS - tried:
            return request
    # A model that says "I've set it for four" may mean that it moved one.
    likely = [name for name in fitting if action_tools()[name][0].name in skills][:1]
    # "I've set the timer two hours sooner" must not make a new one beside the thing that was meant.
    is_about_an_old_one = not likely and any(things.named_in(text, skill) for skill in ("reminder", "timer"))
    for name in (*likely, *claim.tools):
        is_harmless = name in HARMLESS and not (
            is_about_an_old_one and name in ("set_reminder", "start_timer")
        )
        is_safe = is_harmless or (name in fitting and not deeds.read_outside_text)
        if name in tried:
            return None
        if is_safe and (arguments := _arguments(name, claim, deeds, things)):
            skill, action = action_tools()[name]
            return in_own_words(Request(skill.name, action, arguments), text, context)
    return None


def _arguments(name: str, claim: Claim, deeds: Deeds, things: Things) -> dict[str, str]:
    text, skill = deeds.message.text, action_tools()[name][0].name
    phrases, named = time_phrases(text), things.named_in(text, skill)
    what = claim.parts.get("what", "")
    # Words that the user never said are the model's, or a stranger's.
    what = what if telling_words(what) & telling_words(text) else ""
    if name == "set_reminder" and (what := _errand_in(text) or what):
        when = read_time(what, deeds.context.now)
        return {"text": when.rest if when.at else what}
    if name == "set_reminder" and phrases:
        return {"text": text}
    if name in ("start_timer", "add_timer", "start_focus"):
        lengths = [each for each in phrases if read_length(each)]
        return {"length": lengths[0]} if len(lengths) == 1 else {}
    if name == "add_todo" and what:
        return {"items": what, "list_name": claim.parts.get("list_name", "")}
    if name == "note_memory":
        return {"text": text}
    if name == "hush_quiet":
        return {"until": phrases[0]} if len(phrases) == 1 else {}
    key = NAMED_BY.get(skill)
    return {key: named[0]} if key and len(named) == 1 and name not in _MAKING else {}


def _errand_in(text: str) -> str:
    folded = fold_in_place(text[:LONGEST_READ])
    found = (pattern.search(folded) for pattern in packs.patterns("promises", "before_the_errand"))
    return next((text[slice(*match.span("what"))].strip() for match in found if match), "")
