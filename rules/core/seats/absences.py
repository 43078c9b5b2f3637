"""Telling the GM, once, of a player who has left the server or been silent through two deadlines."""

from datetime import datetime
from typing import NamedTuple

from rules.core.action import Action
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM, Card
from rules.core.prompt import Answer
from rules.core.seats.naming import SeatName
from rules.core.seats.seating import Join, retire, unseat
from rules.core.state import State
from rules.core.words.text import command, listing, member

SILENT_THROUGH = 2


class Overdue(NamedTuple):
    seat: str  # its id
    members: list[int]  # those whom the GM has not been told of
    silent: bool


def overdue(state: State, at: datetime) -> list[Overdue]:
    """The seats that owed something when a deadline lapsed at that moment."""
    found = []
    for seat in state.seats.values():
        silence = state.silences.get(seat.id)
        members = [key for key in seat.members if key not in state.absentees and key != state.gm]
        if silence and silence.seen == at and members:
            found.append(Overdue(seat.id, members, silence.missed >= SILENT_THROUGH))
    return found


def heard_from(state: State, ctx: Context) -> None:
    """A move of their own, and not one that the GM makes for them."""
    # If secret orders counted, the GM's ping would tell the channel that a side has given none.
    if ctx.rules.fog_of_war and ctx.in_secret and not any(told.notice.audience.everyone for told in ctx.told):
        return
    key = ctx.member
    if key in state.absentees:
        state.absentees.remove(key)
    if state.silences and (seat := state.seat_of(key)):
        state.silences.pop(state.seats[seat].id, None)


class TellOfAbsence(Action[State]):
    """Made by the bot after the deadline's own entry, once it has asked Discord who is still in the server."""

    kind = "absence"
    slash = False
    by = "anyone"

    seat: str  # its id
    members: list[int]
    left: bool  # the server; otherwise they are silent

    def apply(self, state: State, ctx: Context) -> None:
        name = next((name for name in state.playing if state.seats[name].id == self.seat), None)
        held = state.seats[name].members if name else []
        members = [key for key in self.members if key in held and key not in state.absentees]
        if name is None or not members or not (self.left or self.seat in state.silences):
            raise Refused("They have been heard from, or no longer hold that seat.")
        state.absentees += members
        kind = SecretAbsence if ctx.rules.fog_of_war else Absence
        may_retire = ctx.rules.seating.founded and members == held
        absence = ctx.open(kind(about=self.seat, seat=name, members=members, left=self.left, may_retire=may_retire))
        card = Card(title=f"{name} may need a substitute")
        if absence.secret:
            # Its enemies need not learn that a side is short of a player.
            card = Card(title="A note for the GM", lines=[f"It is in {command('status')}."])
        ctx.tell(EVERYONE, card, ask=[absence]).pings = [state.gm]


class Absence(Decision[State]):
    kind = "absence"
    by = "gm"
    optional = True

    seat: SeatName
    members: list[int]
    left: bool
    may_retire: bool

    def _still_away(self, state: State) -> list[int]:
        held = state.seats[self.seat].members
        return [key for key in self.members if key in held and key in state.absentees]

    def stands(self, state: State) -> bool:
        seat = state.seats[self.seat]
        # Someone else may have been seated there since.
        retirable = not self.may_retire or seat.members == self.members
        return bool(self._still_away(state)) and retirable and (self.left or seat.id in state.silences)

    def question(self, state: State) -> str:
        away = self._still_away(state)
        what = "left the server" if self.left else "been silent through two deadlines"
        return f"{listing(map(member, away))} of {self.seat} {'has' if len(away) == 1 else 'have'} {what}"

    def buttons(self, state: State) -> list[Answer]:
        retiring = [self.button(type(self).retire)] if self.may_retire else []
        return [self.button(type(self).substitute), *retiring, self.button(type(self).wait)]

    @answer("Seat a substitute", style="primary", secret=False)
    def substitute(self, state: State, ctx: Context) -> None:
        away = self._still_away(state)
        seat = state.seats[self.seat]
        for key in away:
            unseat(state, key)
            state.absentees.remove(key)
        state.silences.pop(seat.id, None)
        lines = [f"It is no longer played by {listing(map(member, away))}."]
        lines.append(f"The GM can also name the substitute, with {command('gm seat')}.")
        if not (ctx.rules.seating.founded and seat.members):
            ctx.open(Vacancy(about=seat.id, seat=self.seat, members=list(seat.members)))
        ctx.tell(EVERYONE, Card(title=f"{self.seat} needs a substitute", lines=lines))

    @answer("Retire", style="danger", secret=False)
    def retire(self, state: State, ctx: Context) -> None:
        if not self.may_retire:
            raise Refused(f"{self.seat} stays in the game. Give it to a substitute with {command('gm seat')}.")
        ctx.tell(EVERYONE, Card(title=f"{self.seat} has retired"))
        retire(state, self.seat, ctx)

    @answer("Wait for them")
    def wait(self, state: State, ctx: Context) -> None:
        lines = [f"You will not be told again. If you change your mind, use {command('gm seat')}."]
        ctx.tell(GM if self.secret else EVERYONE, Card(title=f"{self.seat} stays as it is", lines=lines))


class SecretAbsence(Absence):
    kind = "secret absence"
    secret = True


class Vacancy(Decision[State]):
    """Anyone may ask for the seat, until someone has it."""

    kind = "vacancy"
    by = "anyone"
    optional = True
    once = True

    seat: SeatName
    members: list[int]

    def stands(self, state: State) -> bool:
        return self.seat in state.playing and set(state.seats[self.seat].members) <= set(self.members)

    def buttons(self, state: State) -> list[Answer]:
        return [Answer(f"Take over {self.seat}", Join, {"name": self.seat}, style="primary")]
