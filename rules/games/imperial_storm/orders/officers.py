"""Admirals, who give orders, and tactical officers, who do not."""

from typing import Annotated, Literal

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.undo.corrections import SecretOrder
from rules.core.words.text import command, listing, member
from rules.games.imperial_storm import intelligence
from rules.games.imperial_storm.orders.replies import reply
from rules.games.imperial_storm.state import Team, War


def admirals(war: War, seat: str) -> list[int]:
    return [key for key in war.seats[seat].members if key not in war.teams[seat].officers]


def check_admiral(war: War, seat: str, key: int | None) -> None:
    chiefs = admirals(war, seat)
    # A team that has lost its last admiral must still be able to play.
    if chiefs and key not in chiefs and not war.is_gm(key):
        raise Refused(
            f"That is for an admiral: {listing(map(member, chiefs), 'or')}. "
            f"Tactical officers read reports and use {command('fleet tactics')}."
        )


def check_may_order(war: War, ctx: Context) -> None:
    check_admiral(war, ctx.seat, ctx.member)
    if war.halted:
        raise Refused(f"Turn {war.turn} is locked, and play is halted for a contact. See {command('fleet report')}.")


class Order(SecretOrder[War]):
    """An admiral's secret order. It is given the team's own secrets alone, so a refusal can reveal no other."""

    @classmethod
    def check_giver(cls, war: War, seat: str, key: int | None) -> None:
        check_admiral(war, seat, key)

    def apply(self, war: War, ctx: Context) -> None:
        check_may_order(war, ctx)
        self.give(intelligence.view(war, ctx.seat, False), war.teams[ctx.seat], ctx)

    def give(self, known: War, team: Team, ctx: Context, /) -> None:
        raise NotImplementedError


class Role(Action[War]):
    """Make yourself or a team-mate an admiral, or a tactical officer who gives no orders."""

    kind = "fleet role"
    phases = ("lobby", "live")
    secret = True

    role: Annotated[Literal["admiral", "tactical officer"], Option("Everyone starts as an admiral")]
    member: Annotated[int | None, Option("Whose role; your own if left out", member=True)] = None

    def apply(self, war: War, ctx: Context) -> None:
        check_admiral(war, ctx.seat, ctx.member)
        key = self.member or ctx.member
        team = war.teams[ctx.seat]
        members = war.seats[ctx.seat].members
        if key is None or key not in members:
            raise Refused(f"Name a member of {ctx.seat}: {listing(map(member, members), 'or')}.")
        team.officers = [each for each in team.officers if each != key and each in members]
        if self.role == "tactical officer":
            team.officers.append(key)
            if not admirals(war, ctx.seat):
                raise Refused(f"{ctx.seat} needs at least one admiral.")
        lines = [
            f"Admirals: {listing(map(member, admirals(war, ctx.seat)))}.",
            f"Tactical officers: {listing(map(member, team.officers))}.",
        ]
        reply(ctx, f"The officers of {ctx.seat}", lines)
