"""Who runs the campaign: deputies, handing over and taking over."""

from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.seats.seating import unseat
from rules.core.state import ANY_PHASE, State
from rules.core.words.text import member


def check_owner(state: State, key: int | None) -> None:
    if key != state.gm:
        raise Refused(f"Only the GM, {member(state.gm)}, can do that; a deputy can't.")


def _promote(state: State, key: int, ctx: Context) -> None:
    state.deputies = [deputy for deputy in state.deputies if deputy != key]
    if ctx.rules.fog_of_war:
        unseat(state, key)
        state.briefed |= {state.gm: "the GM", key: "the GM"}


def _check_no_team(state: State, key: int, ctx: Context) -> None:
    if ctx.rules.fog_of_war and (seat := state.seat_of(key)):
        raise Refused(f"They play {seat}, and a GM sees every side's secrets. They must leave it first.")


class Deputy(Action[State]):
    """Let a member use the GM's commands, or stop them."""

    kind = "gm deputy"
    by = "gm"
    phases = ("lobby", "live")

    member: Annotated[int, Option("Who", member=True)]
    remove: Annotated[bool, Option("Stand them down")] = False

    def apply(self, state: State, ctx: Context) -> None:
        check_owner(state, ctx.member)
        if self.remove and self.member not in state.deputies:
            raise Refused("They are not a deputy.")
        if self.remove:
            state.deputies.remove(self.member)
        elif state.is_gm(self.member):
            raise Refused("They can already use the GM's commands.")
        else:
            _check_no_team(state, self.member, ctx)
            _promote(state, self.member, ctx)
            state.deputies.append(self.member)
        ctx.tell(EVERYONE, Card(title=f"{member(self.member)} is {'no longer' if self.remove else 'now'} a deputy GM"))


class HandOver(Action[State]):
    """Make another member the GM in your place."""

    kind = "gm handover"
    by = "gm"
    phases = ANY_PHASE

    member: Annotated[int, Option("The new GM", member=True)]

    def apply(self, state: State, ctx: Context) -> None:
        check_owner(state, ctx.member)
        if self.member == state.gm:
            raise Refused("You are already the GM. Name another member.")
        _check_no_team(state, self.member, ctx)
        ctx.tell(EVERYONE, Card(title=f"{member(state.gm)} hands the campaign over to {member(self.member)}"))
        _promote(state, self.member, ctx)
        state.gm = self.member


class TakeOver(Action[State]):
    """Become this campaign's GM (needs Manage Server)."""

    kind = "gm takeover"
    by = "anyone"
    phases = ANY_PHASE

    def apply(self, state: State, ctx: Context) -> None:
        assert ctx.member is not None
        if ctx.member == state.gm:
            raise Refused("You are already the GM.")
        if not ctx.manages_server:
            raise Refused("Taking a campaign over needs the Manage Server permission.")
        ctx.tell(EVERYONE, Card(title=f"{member(ctx.member)} takes over as GM from {member(state.gm)}"))
        _promote(state, ctx.member, ctx)
        state.gm = ctx.member


ACTIONS = (Deputy, HandOver, TakeOver)
