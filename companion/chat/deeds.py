"""Carries out and records what a model does in answer to one message.

The server decides whose pet, memory and reminder it is: no argument can name another.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from django.utils import timezone

from companion.accounts.locking import user_transaction
from companion.brain.outside_tools import OutsideTool
from companion.chat.judging import judge
from companion.chat.remarks import Leeway
from companion.chat.sorting import as_offered
from companion.chat.tools import ADJUST, REMEMBER, REMIND
from companion.chat.wording import tool_line
from companion.llm import Action, ToolCall
from companion.llm.wire import storable
from companion.memory.services import last_deletion
from companion.pets.models import Pet
from companion.skills.fitting import Things, wants_an_answer
from companion.skills.grounding import grounded
from companion.skills.own_words import in_own_words
from companion.skills.registry import action_of, skills
from companion.skills.requests import Answer, Context, Request
from companion.skills.running import carry_out, prepare
from companion.skills.tools import ACT, as_words, name_of, only_looks, request_for
from companion.transcript.calls import save_call, storable_json
from companion.transcript.models import Call, Message

State = Call.State
LONGEST_RESULT = 16_000
# What only adds something, and the offer to forget, which asks by itself. After outside text any other change
# needs the user's yes, so a new skill is safe until it is listed here.
HARMLESS = {
    "set_reminder",
    "start_timer",
    "stopwatch_timer",
    "add_timer",
    "add_todo",
    "note_memory",
    "forget_memory",
}


@dataclass
class Deeds:
    context: Context
    message: Message
    outside: Mapping[str, OutsideTool] = field(default_factory=dict)
    # Text on a screen may be anyone's, so a reply that read it can change nothing and is not remembered.
    saw_screen: bool = False
    # Whether the model has text in view that neither the user nor the app wrote.
    read_outside_text: bool = False
    # The tools that a small model may change things with. None for all.
    allowed: list[str] | None = None
    leeway_for_message: Leeway = Leeway.FREE
    # As it stood before the prompt was built.
    last_deletion: int | None = None
    calls: list[Call] = field(default_factory=list)
    # Those among them that an earlier try made, or that the user has just agreed to.
    earlier: list[Call] = field(default_factory=list)
    could_judge: bool = False
    judged: bool = False
    # Stored with the reply, so that a failed one leaves none behind.
    notes: list[str] = field(default_factory=list)
    recalled: list[int] = field(default_factory=list)
    first_action: Action | None = None
    _has_changed: bool = False

    @property
    def pet(self) -> Pet:
        return self.context.pet

    @property
    def leeway(self) -> Leeway:
        """A model has more to tell than remarks once it has read something, or only a question is left."""
        done = [name_of(each.skill, each.action) for each, call in self.requests if call.state == State.DONE]
        has_looked = any(only_looks(name) and name in (self.allowed or ()) for name in done)
        has_read = has_looked or self.saw_screen or any(call.is_outside for call in self.calls)
        return Leeway.FREE if has_read or (done and self._wants_an_answer) else self.leeway_for_message

    @cached_property
    def _wants_an_answer(self) -> bool:
        return wants_an_answer(self.message.text)

    @property
    def asked(self) -> list[Call]:
        return [call for call in self.calls if call.state == State.ASKED]

    @property
    def requests(self) -> list[tuple[Request, Call]]:
        """The calls that went to skills."""
        return [(request, call) for call in self.calls if (request := request_of(call))]

    @property
    def skills(self) -> list[str]:
        return [request.skill for request, call in self.requests if call.state == State.DONE]

    @property
    def reports(self) -> list[str]:
        """What the skills changed or still need to ask, in the pet's own words."""
        done = [(request, call) for request, call in self.requests if call.state == State.DONE]
        reports = []
        for place, (request, call) in enumerate(done):
            # A try that missed is no news once a later one has worked.
            is_mended = any(later.skill == request.skill and each.changed for later, each in done[place:])
            if action_of(request).changes and not is_a_models_note(call) and (call.changed or not is_mended):
                reports.append(call.result)
        return list(dict.fromkeys(reports))

    def is_overtaken(self) -> bool:
        """Whether something was forgotten while the model wrote, which must not come back through it."""
        is_there = Message.objects.filter(pk=self.message.pk).exists()
        return not is_there or self.last_deletion not in (None, last_deletion(user=self.pet.user))

    def take(self, made: ToolCall, number: int) -> tuple[Call, bool]:
        """Its record, and whether it is new. An outside tool's is returned unsaved if it is yet to run."""
        made = as_offered(made, self.allowed or ())
        call = Call(message=self.message, at=timezone.now(), round=number, name=storable(made.name)[:64])
        call.arguments, call.extra = storable_json(made.arguments), storable_json(made.extra)
        if same := self._same_as(call):
            return same, False
        if tool := self.outside.get(call.name):
            call.title = tool.title[:200]
            if not tool.asks_first(after_outside_text=self.read_outside_text):
                return call, True
            call.state = State.ASKED
        elif request := request_of(call):
            prepare([request], self.context)
        with user_transaction(self.pet.user_id):
            if not tool:
                self._run_own(call)
            self.record(call)
        return call, True

    def make(self, request: Request) -> Call:
        """On the user's own word, where the model did not."""
        shown = {name: words for name, words in request.arguments.items() if name != "said"}
        call = Call(message=self.message, at=timezone.now(), round=self.next_round, by_model=False)
        call.name, call.arguments = name_of(request.skill, request.action), shown or request.arguments
        self.use(request, call)
        self.record(call)
        return call

    @property
    def next_round(self) -> int:
        return max((call.round for call in self.calls), default=0) + 1

    def record(self, call: Call) -> None:
        if (extra := len(call.result) - LONGEST_RESULT) > 0:
            call.result = f"{call.result[:LONGEST_RESULT]}\n{tool_line('result_cut', self.pet, count=extra)}"
        call.result = storable(call.result)
        if Message.objects.filter(pk=self.message.pk).exists():
            save_call(call)
        self.read_outside_text |= call.is_outside
        if not any(call is each for each in self.calls):
            self.calls.append(call)

    def use(self, request: Request, call: Call) -> None:
        call.title, call.state = skills()[request.skill].data(self.pet.user.language)["title"], State.DONE
        if is_a_models_note(call):
            self.notes.append(request.arguments["text"])
            call.result, call.changed = "Kept.", True
            return
        answer = self._carry_out(request)
        call.result = answer.text
        # A reminder that was there already is as good as made.
        is_set = request.action == "set" and bool(answer.about)
        call.changed = answer.undo is not None or is_set
        self.recalled += answer.recalled

    def _run_own(self, call: Call) -> None:
        if call.name == ADJUST:
            is_valid = judge(call.arguments, self.message, call.at)
            call.result = "Done." if is_valid else "Ignored: change must be a number."
            self.judged |= is_valid
            return
        request = request_of(call)
        if problem := self._problem_with(request, call):
            call.result, call.state = problem, State.FAILED
        elif request:
            name = name_of(request.skill, request.action)
            request = self._as_the_user_said(request)
            # Shown and replayed as it was carried out.
            call.arguments = {
                key: value for key, value in call.arguments.items() if key == "action"
            } | request.arguments
            if self.read_outside_text and action_of(request).changes and name not in HARMLESS:
                call.title, call.state = (
                    skills()[request.skill].data(self.pet.user.language)["title"],
                    State.ASKED,
                )
            else:
                self.use(request, call)

    def _as_the_user_said(self, request: Request) -> Request:
        # A large model may take a day or a name from earlier in the conversation. A small one makes it up.
        if self.allowed is not None:
            request = grounded(request, self.message.text, self._things_before)
        return in_own_words(request, self.message.text, self.context)

    @cached_property
    def _things_before(self) -> Things:
        """So that a repeated call means the same thing, once the first has removed it."""
        return Things.of(self.context)

    def _problem_with(self, request: Request | None, call: Call) -> str:
        if request is None:
            return "There is no such action." if call.name in (ACT, *skills()) else "There is no such tool."
        name = name_of(request.skill, request.action)
        if name in ("note_memory", REMIND) and not request.arguments.get("text"):
            return "Not done: text is empty."
        is_allowed = (
            self.allowed is None or name in (*self.allowed, "note_memory", REMIND) or call.name in skills()
        )
        return (
            "" if is_allowed or not action_of(request).changes else "Not done: the user did not ask for that."
        )

    def _same_as(self, call: Call) -> Call | None:
        """A change is made once, however often a model asks for it. A retry may word it differently."""
        request = request_of(call)
        if request is None:
            tool = self.outside.get(call.name)
            twins = (
                each for each in self.calls if (each.name, each.arguments) == (call.name, call.arguments)
            )
            return next(twins, None) if tool and not tool.read_only else None
        if not action_of(request).changes:
            return None
        request = self._as_the_user_said(request)
        for other, each in self.requests:
            if (other.skill, other.action) != (request.skill, request.action) or each.state == State.FAILED:
                continue
            overlaps = bool(other.arguments.items() & request.arguments.items())
            if other.arguments == request.arguments or (each.changed and each in self.earlier and overlaps):
                return each
        return None

    def _carry_out(self, request: Request) -> Answer:
        """One message's calls are undone together, and a later one keeps an earlier one's question."""
        thread = self.context.thread
        waiting = (thread.question, thread.skill, thread.about) if self.skills and thread.question else None
        (answer,) = carry_out([request], self.context)
        if waiting and not thread.question and waiting[1] != request.skill:
            thread.question, thread.skill, thread.about = waiting
        if answer.undo and self._has_changed and len(thread.changes) > 1:
            thread.changes[-2:] = [thread.changes[-2] + thread.changes[-1]]
        thread.just_changed = self._has_changed = self._has_changed or answer.undo is not None
        return answer


def request_of(call: Call) -> Request | None:
    if call.name == REMEMBER:
        return Request("memory", "note", {"text": as_words(call.arguments.get("text"))})
    return request_for(call.name, call.arguments) if call.by_model else _own_request(call)


def is_a_models_note(call: Call) -> bool:
    request = request_of(call)
    return call.by_model and request is not None and (request.skill, request.action) == ("memory", "note")


def drop_unkept_calls(message: Message) -> int:
    """Notes and questions go with a reply, so without one their calls came to nothing. Gives how many."""
    unkept = [call.pk for call in message.calls.all() if is_a_models_note(call) or call.state == State.ASKED]
    return message.calls.filter(pk__in=unkept).delete()[0]


def _own_request(call: Call) -> Request | None:
    """The app may use actions that no model is shown."""
    action, _, skill = call.name.rpartition("_")
    is_known = skill in skills() and action in skills()[skill].actions
    return Request(skill, action, call.arguments) if is_known else None
