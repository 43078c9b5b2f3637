"""Correcting the name of a seat, or of the campaign.

A seat keeps its former names, and no other seat may take them. So a name in an old entry or on an old button always
means one seat.
"""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import stored
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.ref import Note
from rules.core.seats.seating import NAME_LENGTH, check_name
from rules.core.state import State
from rules.core.words.names import find
from rules.core.words.text import member

MOST_RENAMES = 20
_RENAMED = "renamed"  # in a move's memory


class Renaming(NamedTuple):
    seat: str  # its id
    old: str
    new: str

    @classmethod
    def among(cls, memory: Iterable[Note]) -> "Renaming | None":
        noted = next((value for key, value in memory if key == _RENAMED), None)
        return cls(*map(str, noted)) if isinstance(noted, list) else None

    @property
    def back(self) -> "Renaming":
        return Renaming(self.seat, self.new, self.old)

    def note(self, ctx: Context) -> "Renaming":
        """As it was when the move was first played."""
        return Renaming(*ctx.memory.once(_RENAMED, lambda: list(self)))

    def make(self, state: State) -> None:
        """Nothing happens unless the seat has the old name, and no other has had the new one."""
        seat = state.seats.get(self.old)
        others = (name for name, now in state.now_called.items() if now != self.old)
        if seat is None or seat.id != self.seat or find(self.new, others):
            return
        seat.formerly.append(self.old)
        state.rename({name: self.new if now == self.old else now for name, now in state.now_called.items()})
        for decision in stored(state):
            if decision.id in state.timers and (allowance := decision.allowance(state)):
                state.timers[decision.id].label = allowance.label


class Rename(Action[State]):
    """Correct the name of your pilot, gang or army. The GM can rename the campaign."""

    kind = "campaign rename"
    by = "seat or gm"
    phases = ("lobby", "live")

    name: Annotated[str, Option("The new name", most=60)]
    campaign: Annotated[bool, Option("GM only: rename the campaign, and not your own seat")] = False

    def apply(self, state: State, ctx: Context) -> None:
        if self.campaign or ctx.acting is None:
            self._rename_campaign(state, ctx)
        else:
            self._rename_seat(state, ctx)

    def _rename_campaign(self, state: State, ctx: Context) -> None:
        if not ctx.is_gm:
            raise Refused(f"Only the GM, {member(state.gm)}, can rename the campaign.")
        if self.name == state.name:
            raise Refused(f"The campaign is already called {self.name}.")
        ctx.tell(EVERYONE, Card(title=f"The campaign is now called {self.name}", lines=[f"It was {state.name}."]))
        state.name = self.name

    def _rename_seat(self, state: State, ctx: Context) -> None:
        noun = ctx.rules.seating.noun
        seat = state.seats[ctx.seat]
        if not ctx.rules.seating.founded:
            hint = " To rename the campaign, add the option “campaign”." if ctx.is_gm else ""
            raise Refused(f"{ctx.seat} is one of the game's own {noun}s, and keeps its name.{hint}")
        if len(self.name) > NAME_LENGTH:
            raise Refused(f"Check name: it may be at most {NAME_LENGTH} characters.")
        if self.name == ctx.seat:
            ctx.forbid(f"The {noun} is already called {self.name}.")
        if len(seat.formerly) >= MOST_RENAMES:
            ctx.forbid(f"{ctx.seat} has been renamed {MOST_RENAMES} times, which is the limit.")
        check_name(state, self.name, ctx, own=ctx.seat)
        renaming = Renaming(seat.id, ctx.seat, self.name).note(ctx)
        renaming.make(state)
        ctx.acting = self.name
        ctx.tell(EVERYONE, Card(title=f"{renaming.old} is now called {renaming.new}"))
