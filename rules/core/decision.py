"""Decisions: what seats owe. One class holds what is asked, the answers, and what happens if nobody gives one."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from types import MethodType
from typing import Any, ClassVar, Concatenate, Generic, NamedTuple, ParamSpec, Self, overload

from pydantic import ConfigDict, create_model

from rules.core.action import DICE_HELP, Action, By, options
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Style
from rules.core.prompt import Answer, Prompt
from rules.core.state import Owed, Phase, S, State, decision_id
from rules.core.time.periods import shift
from rules.core.time.timers import DEADLINE, allow_overtime, clear_timer, set_timer
from rules.core.words.text import command

P = ParamSpec("P")


class Allowance(NamedTuple):
    """A decision's own timer."""

    label: str  # reads well before "is due"
    period: str  # such as "48 hours"
    remind: bool = True


@dataclass(frozen=True)
class answer:
    """Marks a decision's method as an answer. Its parameters after `ctx` are fields, as an action's are."""

    label: str = ""  # of its button. With none, the decision's `buttons` offer it, or only its command does
    style: Style = "secondary"
    kind: str = ""  # in the journal. By default, the decision's kind and the method's name
    slash: bool = False  # `kind` is a command too, which the method's docstring describes
    closes: bool = True  # the decision is closed before the method runs
    by: Callable[[Any], Sequence[str]] | None = None  # given the decision: other seats, whose answer this is
    rolls: bool = False
    dice_help: str = DICE_HELP
    secret: bool | None = None  # by default, as the decision is

    def __call__(self, method: Callable[Concatenate[Any, P], None]) -> "AnswerMethod[P]":
        return AnswerMethod(self, method)


@dataclass(eq=False)
class AnswerMethod(Generic[P]):
    """On a decision this is the method. On its class it is the action that gives the answer."""

    marks: answer
    method: Callable[Concatenate[Any, P], None]
    _actions: dict[type, type["Reply"]] = field(default_factory=dict)

    @overload
    def __get__(self, decision: None, owner: type) -> type["Reply"]: ...

    @overload
    def __get__(self, decision: object, owner: type) -> Callable[P, None]: ...

    def __get__(self, decision: object, owner: Any) -> Any:
        if decision is not None:
            return MethodType(self.method, decision)
        # A base class with no kind of its own, such as Offer, is never opened.
        if not hasattr(owner, "kind"):
            return self
        if owner not in self._actions:
            self._actions[owner] = self._action(owner)
        return self._actions[owner]

    def _action(self, owner: type["Decision[Any]"]) -> type["Reply"]:
        name = self.method.__name__
        _self, _state, _ctx, *parameters = inspect.signature(self.method).parameters.values()
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default) for each in parameters
        }
        action = create_model(
            owner.__name__ + name.title().replace("_", ""),
            __base__=owner.replies,
            __doc__=self.method.__doc__,
            __module__=owner.__module__,
            **fields,
        )
        action.kind = self.marks.kind or f"{owner.kind} {name.replace('_', '-')}"
        action.slash = self.marks.slash
        action.by = owner.by
        action.phases = owner.phases
        action.rolls = self.marks.rolls
        action.dice_help = self.marks.dice_help
        action.secret = owner.secret if self.marks.secret is None else self.marks.secret
        action.to = owner
        action.marks = self.marks
        action.method_name = name
        return action


class Reply(Action[Any]):
    """The action behind an answer. It is journalled with its decision's id, so it can never land on another."""

    to: ClassVar[type["Decision[Any]"]]
    marks: ClassVar[answer]
    method_name: ClassVar[str]

    decision: str | None = None  # a button names it; a command means the caller's oldest

    def apply(self, state: State, ctx: Context) -> None:
        decision = self.to.meant(state, ctx, self.decision, self.marks.by)
        if self.marks.closes:
            decision.settle(state, ctx.acting)
        values = {name: value for name, value in self if name not in self.to.replies.model_fields}
        getattr(decision, self.method_name)(state, ctx, **values)


class Decision(Owed, Generic[S]):
    """Something that seats owe, opened with `ctx.open`. Its fields are stored, and its answers are marked `@answer`."""

    model_config = ConfigDict(ignored_types=(AnswerMethod,))

    text: ClassVar[str] = ""  # follows the seats' names: "move the base"
    by: ClassVar[By] = "seat"
    each: ClassVar[bool] = False  # every one of its seats answers, where otherwise the first answer settles it
    # A subject has only one, so a correction may open it from another entry and its answer still stands.
    once: ClassVar[bool] = False
    timer: ClassVar[str] = ""  # a shared timer that it is due by, such as the deadline
    order: ClassVar[int] = 0  # the lowest is the most pressing
    queue: ClassVar[str] = ""  # of a seat's decisions in one queue, only the most pressing is asked
    optional: ClassVar[bool] = False  # nobody is waiting for it, so nobody is pinged
    secret: ClassVar[bool] = False  # only its seats and the GM may learn of it
    result: ClassVar[bool] = False  # a bare /result shows it
    phases: ClassVar[tuple[Phase, ...]] = ("live",)
    replies: ClassVar[type[Reply]] = Reply  # the base of its answers' actions

    def question(self, state: S, /) -> str:
        return self.text

    def buttons(self, state: S, /) -> Sequence[Answer]:
        return [self.button(each) for each in answers_of(type(self)) if each.marks.label and not each.marks.by]

    def prompts(self, state: S, /) -> Iterable[Prompt]:
        """How it is shown: its question with its buttons, then any answers that are other seats' to give."""
        yield self.prompt(state)
        for each in answers_of(type(self)):
            if each.marks.label and each.marks.by and (seats := each.marks.by(self)):
                yield self.aside(each.method_name, [self.button(each)], seats)

    def allowance(self, state: S, /) -> Allowance | None:
        """How long it may take, if it has a timer of its own."""
        return None

    def lapse(self, state: S, ctx: Context, /) -> None:
        """Its timer has run out, and it is closed: take the default. A decision without this method stays open."""
        raise NotImplementedError

    def stands(self, state: S, /) -> bool:
        """Asked after each move. One that has become pointless is closed without a word."""
        return True

    @classmethod
    def not_owed(cls, state: S, seat: str | None, /) -> str:
        """Why a command that answers it is refused."""
        return f"That is not yours to answer just now. {command('status')} shows what you owe."

    def asked(self, state: S, /) -> Sequence[str]:
        return self.seats

    def due_by(self, state: S, /) -> str:
        return self.id if self.id in state.timers else self.timer

    def button(
        self, reply: type[Reply], label: str = "", values: Mapping[str, Any] | None = None, **marks: Any
    ) -> Answer:
        """A button for one of its answers. By default it asks for each option that `values` leaves out."""
        values = values or {}
        usual: dict[str, Any] = {
            "ask": tuple(name for name in options(reply) if name not in values),
            "style": reply.marks.style,
        }
        return Answer(label or reply.marks.label, reply, {**values, "decision": self.id}, **(usual | marks))

    def prompt(self, state: S, /, **marks: Any) -> Prompt:
        """Its question and buttons. `marks` are a Prompt's, where they differ from the class's."""
        usual: dict[str, Any] = {
            "text": self.question(state),
            "answers": self.buttons(state),
            "seats": tuple(self.asked(state)),
            "gm": self.by in ("gm", "seat or gm"),
            "timer": self.due_by(state),
            "optional": self.optional,
            "secret": self.secret,
            "result": self.result,
            "order": self.order,
        }
        return Prompt(self.kind, about=self.about, decision=self, **(usual | marks))

    def aside(self, name: str, answers: Sequence[Answer], seats: Sequence[str], **marks: Any) -> Prompt:
        """More buttons that go with it, which nobody is waiting for."""
        usual: dict[str, Any] = {"optional": True, "secret": self.secret, "order": self.order}
        return Prompt(name, "", answers, tuple(seats), about=self.about, decision=self, **(usual | marks))

    @classmethod
    def open_in(cls, state: S, /, *, seat: str | None = None, about: str | None = None) -> list[Self]:
        """The open decisions of this class, oldest first."""
        return [
            each
            for each in cls._every(state)
            if (seat is None or seat in each.seats) and (about is None or about == each.about)
        ]

    @classmethod
    def meant(
        cls, state: S, ctx: Context, id_: str | None = None, by: Callable[[Self], Sequence[str]] | None = None
    ) -> Self:
        """The open decision that the caller is answering, having checked that they may."""
        theirs = {each.id: each for each in cls._every(state) if each._may_answer(state, ctx, by)}
        id_ = id_ or ctx.memory.once(cls.kind, lambda: next(iter(theirs), ""))
        if id_ not in theirs:
            raise Refused(cls.not_owed(state, ctx.acting))
        return theirs[id_]

    def open_for(self, seats: Sequence[str], ctx: Context) -> Self:
        """Behind `ctx.open`. If every seat answers and it is open already, these seats join it."""
        state: Any = ctx.state
        self.seats = list(seats)
        self.id = self._identity(state, "" if self.once else self._origin(ctx))
        same = {each.id: each for each in self._every(state)}
        if self.id in same and self.each:
            joined = same[self.id]
            joined.seats = list(dict.fromkeys([*joined.seats, *seats]))
            return joined
        if self.id in same and self.once:
            same[self.id].close(state)
        elif self.id in same:
            self.id = next(id_ for number in count(2) if (id_ := decision_id(self.id, str(number))) not in same)
        state.decisions.append(self)
        if allowance := self.allowance(state):
            due = shift(ctx.now, allowance.period, state.settings.timezone)
            set_timer(state, self.id, allowance.label, due, ctx, remind=allowance.remind)
        elif self.due_by(state) == DEADLINE and not self.has_default:
            allow_overtime(state, ctx)
        return self

    def settle(self, state: State, seat: str | None) -> None:
        """That seat has answered."""
        if self.each and seat in self.seats and len(self.seats) > 1:
            self.seats.remove(seat)
        else:
            self.close(state)

    def close(self, state: State) -> None:
        state.decisions = [each for each in state.decisions if each.id != self.id]
        clear_timer(state, self.id)

    def take_default(self, state: S, ctx: Context) -> None:
        self.close(state)
        self.lapse(state, ctx)

    @property
    def has_default(self) -> bool:
        return type(self).lapse is not Decision.lapse

    @classmethod
    def _every(cls, state: S) -> list[Self]:
        return [each for each in state.decisions if isinstance(each, cls)]

    def _origin(self, ctx: Context) -> str:
        # Two secret moves in a row have the same public number.
        return ctx.secret_entry if self.secret and ctx.in_secret else ctx.entry

    def _identity(self, state: State, origin: str) -> str:
        seats = [] if self.each else [state.seats[seat].id for seat in self.seats]
        return decision_id(self.kind, self.about, origin, *seats)

    def _may_answer(self, state: S, ctx: Context, by: Callable[[Self], Sequence[str]] | None) -> bool:
        if by is not None:
            return ctx.acting in by(self)
        if self.by == "anyone" or (ctx.is_gm and self.by != "seat"):
            return True
        return self.by != "gm" and ctx.acting in self.asked(state)


class Implied(Decision[S]):
    """Owed for as long as a fact of the game holds, such as a critical injury. It is read off the state, not stored."""

    @classmethod
    def arising(cls, state: S, /) -> Iterable[Self]:
        """Each that is owed now, with its `seats` and what it is `about`."""
        raise NotImplementedError

    def identified(self, state: S) -> Self:
        self.id = self._identity(state, "")
        return self

    @classmethod
    def _every(cls, state: S) -> list[Self]:
        return [each.identified(state) for each in cls.arising(state)]


@cache
def answers_of(decision: type[Decision[Any]]) -> list[type[Reply]]:
    """In the order in which they are written."""
    members = (member for each in reversed(decision.__mro__) for member in vars(each).items())
    names = dict.fromkeys(name for name, member in members if isinstance(member, AnswerMethod))
    return [getattr(decision, name) for name in names]


def stored(state: State) -> list[Decision[Any]]:
    return [each for each in state.decisions if isinstance(each, Decision)]


def owed(state: State, kinds: Iterable[type[Decision[Any]]]) -> list[Decision[Any]]:
    """Every open decision, most pressing first. `kinds` are those that the game has."""
    found = [each for each in stored(state) if state.phase in each.phases]
    for kind in kinds:
        if issubclass(kind, Implied) and state.phase in kind.phases:
            found += kind.open_in(state)
    return sorted(found, key=lambda each: each.order)


def prompts(state: State, kinds: Iterable[type[Decision[Any]]]) -> Iterator[Prompt]:
    busy: set[tuple[str, str]] = set()  # each queue, with the seats that it has already asked something of
    for decision in owed(state, kinds):
        if not decision.queue:
            yield from decision.prompts(state)
            continue
        waiting = {seat for seat in decision.seats if (decision.queue, seat) in busy}
        busy.update((decision.queue, seat) for seat in decision.seats)
        for prompt in decision.prompts(state):
            if seats := tuple(seat for seat in prompt.seats if seat not in waiting):
                yield replace(prompt, seats=seats)


def carry_on(state: State, ctx: Context) -> None:
    """After a move or a timer: close what has become pointless, and let the game go on if it can."""
    close_pointless(state)
    if state.phase == "live":
        ctx.rules.move_on(state, ctx)
        close_pointless(state)


def close_pointless(state: State) -> None:
    for decision in stored(state):
        if not decision.stands(state):
            decision.close(state)


def excuse(state: State, seat: str) -> None:
    """A seat that leaves the game owes nothing."""
    for decision in stored(state):
        if seat in decision.seats:
            decision.seats.remove(seat)
            if not decision.seats:
                decision.close(state)
