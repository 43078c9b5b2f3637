"""A decision or a menu as it is shown: its line and its buttons. /status and reminders are made of these too."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, product
from typing import Any

from rules.core.action import Action
from rules.core.notice import Ask, Button, Style
from rules.core.state import Owed, State
from rules.core.time.timers import in_force
from rules.core.words.text import bold, listing, member, moment

DICE = "dice"
MOST_NAMED = 10


def _digest(text: str) -> str:
    return hashlib.blake2s(text.encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Answer:
    """A button. With `ask` it opens a form for those fields, filled in from `values` where they are given."""

    label: str
    action: type[Action[Any]]
    values: Mapping[str, Any] = field(default_factory=dict)
    ask: tuple[str, ...] = ()
    style: Style = "secondary"
    rolls: bool | None = None  # whether it takes table dice, where that differs from its action
    starts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by seat: what its form starts with
    dice_help: Callable[[Any, str], str] | None = None  # given the view and the seat: which table dice to throw

    @cached_property
    def key(self) -> str:
        """Names what the button does, so that an old button can never do something else."""
        fixed = sorted((name, value) for name, value in self.values.items() if name not in self.ask)
        return _digest(repr((self.action.kind, fixed, self.ask)))

    def keys(self, state: State) -> set[str]:
        """Its key, and those that it had on buttons from before a seat was renamed."""
        if not state.has_renamed:
            return {self.key}
        fillings = [self.values]
        for name, seat in state.seats.items():
            # A side in doubles has the name among other words. A Ref holds an id, and is left alone.
            naming = [option for option, value in self.values.items() if type(value) is str and name in value]
            for values, former in product(list(fillings), set(seat.formerly) if naming else ()):
                fillings.append({**values, **{option: values[option].replace(name, former) for option in naming}})
        return {replace(self, values=values).key for values in fillings}


@dataclass(frozen=True)
class Prompt:
    """Any one of `seats` may answer, and the GM too if `gm`. With neither, anyone may."""

    name: str
    text: str = ""  # follows the seats' names: "choose a system to attack"
    answers: Sequence[Answer] = ()
    seats: tuple[str, ...] = ()
    gm: bool = False
    timer: str = ""  # the timer that it is due by, and is reminded of with
    optional: bool = False  # on offer, but nobody is waiting for it, so nobody is pinged
    secret: bool = False  # only its seats and the GM may learn that it exists
    result: bool = False  # what a bare /result shows
    menu: str = ""  # shows the answers as a menu with this placeholder
    owner: str = ""  # tells its buttons from another prompt's that read alike; by default, its seats do
    about: str = ""  # the id of its subject. Its buttons go stale when that changes
    order: int = 0  # the lowest is shown first
    decision: Owed | None = None

    @cached_property
    def id(self) -> str:
        subject = self.decision.id if self.decision else self.about
        return f"{self.name} {subject}" if subject else self.name

    @cached_property
    def token(self) -> str:
        """The id as a button holds it: short, whatever names went into it."""
        return _digest(self.id)

    def offered(self, state: State) -> list[Answer]:
        """The answers, with a way to enter table dice for each that rolls."""
        offered = []
        for answer in self.answers:
            rolls = state.settings.table_dice and (answer.action.rolls if answer.rolls is None else answer.rolls)
            if rolls and answer.ask:
                offered.append(replace(answer, ask=(*answer.ask, DICE)))
            elif rolls:
                by_hand = replace(answer, label=f"{answer.label} (table dice)", ask=(DICE,), style="secondary")
                offered += [answer, by_hand]
            else:
                offered.append(answer)
        return offered

    def members(self, state: State) -> list[int]:
        """Whose move it is. The GM answers for a seat that nobody holds."""
        if not self.seats:
            return [state.gm] if self.gm else []
        return [key for seat in self.seats for key in state.seats[seat].members or [state.gm]]

    def line(self, state: State, reader: str | None = None, *, dated: bool = True) -> str:
        """`reader` is the seat of the only member who will see it."""
        if not self.text:
            return ""
        who = self._who(state, reader)
        line = f"{who}: {self.text}" if who else self.text
        timer = state.timers.get(in_force(state, self.timer))
        if timer is None or not dated:
            return f"{line}."
        if state.paused_at:
            return f"{line}. The clock is paused."
        return f"{line}. {'Was due' if timer.lapsed else 'Due'} {moment(timer.due)}."

    def shown(self, state: State, reader: str | None = None, *, dated: bool = True) -> Ask:
        return Ask(
            prompt=self.token,
            line=self.line(state, reader, dated=dated),
            buttons=[Button(key=each.key, label=each.label, style=each.style) for each in self.offered(state)],
            menu=self.menu,
            owner=self.owner or " v ".join(self.seats),
        )

    def known_to(self, seat: str | None, gm: bool) -> bool:
        return gm or not self.secret or seat in self.seats

    def _who(self, state: State, reader: str | None) -> str:
        if not self.seats:
            return f"{bold('GM')} ({member(state.gm)})" if self.gm else ""
        names = list(self.seats)
        if reader in names:
            names = ["You", *(seat for seat in names if seat != reader)]
        return listing(map(bold, names), most=MOST_NAMED)


@dataclass(frozen=True)
class Menu(Prompt):
    """Buttons that stand open, such as a shop's. Nobody owes an answer, so nothing is stored."""

    optional: bool = True


@dataclass(frozen=True)
class Topic:
    """Picks out the prompts for a card to carry. Each part that is given must fit."""

    of: Owed | type[Owed] | Prompt | str | None = None  # a decision or its class; a prompt or its name
    about: str | None = None
    seat: str | None = None

    def covers(self, prompt: Prompt) -> bool:
        if self.about is not None and self.about != prompt.about:
            return False
        if self.seat is not None and self.seat not in prompt.seats:
            return False
        if self.of is None:
            return True
        if isinstance(self.of, str):
            return self.of == prompt.name
        if isinstance(self.of, Prompt):
            return self.of.id == prompt.id
        if prompt.decision is None:
            return False
        if isinstance(self.of, type):
            return issubclass(type(prompt.decision), self.of)
        return self.of.id == prompt.decision.id


Wanted = Topic | Owed | type[Owed] | Prompt | str


def picked(wanted: Iterable[Wanted], prompts: Sequence[Prompt]) -> list[Prompt]:
    """In the order in which they are wanted."""
    topics = (each if isinstance(each, Topic) else Topic(each) for each in wanted)
    by_id = {prompt.id: prompt for topic in topics for prompt in prompts if topic.covers(prompt)}
    return list(by_id.values())


def asks(prompts: Iterable[Prompt], state: State, reader: str | None = None) -> list[Ask]:
    """Prompts as one message shows them. Of neighbours that the same seats owe by the same time, the last says when."""
    prompts = list(prompts)
    worded = [prompt for prompt in prompts if prompt.text]
    undated = set()
    for first, second in pairwise(worded):
        if (first.timer, first.seats, first.gm) == (second.timer, second.seats, second.gm):
            undated.add(first.id)
    return [prompt.shown(state, reader, dated=prompt.id not in undated) for prompt in prompts]
