"""What every order shares: who may give it, when, and how it is answered."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from rules.core.actions import Action, Choice, Option
from rules.core.context import Context
from rules.core.corrections import SecretOrder
from rules.core.model import Refused
from rules.core.notices import Card, only
from rules.core.text import command, count, listing, member
from rules.imperial_storm import pins, units
from rules.imperial_storm.state import COLOURS, Team, War

HOUSE = "(house rule)"


def admirals(war: War, seat: str) -> list[int]:
    return [key for key in war.seats[seat].members if key not in war.teams[seat].officers]


def check_admiral(war: War, seat: str, key: int | None) -> None:
    # A team that has lost its last admiral must still be able to play.
    if not war.is_gm(key) and (chiefs := admirals(war, seat)) and key not in chiefs:
        raise Refused(
            f"That is for an admiral: {listing(map(member, chiefs), 'or')}. "
            f"Tactical officers read reports and use {command('fleet tactics')}."
        )


def reply(ctx: Context, title: str, lines: list[str], *ask: str) -> None:
    """Answer the acting team alone, with its order buttons if it may give orders."""
    card = Card(title=title, lines=lines, colour=COLOURS[ctx.seat])
    ctx.tell(only(ctx.seat), card, ask=[*ask, desk(ctx.seat)])


def desk(seat: str) -> str:
    """The id of the prompt that holds a team's order buttons. They suit any turn, so they need never go stale."""
    return f"desk-{seat}"


class Order(SecretOrder[War]):
    """An admiral's secret order. It is given the team's own secrets alone, so a refusal can reveal no other."""

    naming: ClassVar[tuple[str, ...]] = ("force",)  # the fields that name the team's own ships and forces

    pinned: dict[str, str] | None = None  # filled in when it is given

    @classmethod
    def check_giver(cls, war: War, seat: str, key: int | None) -> None:
        check_admiral(war, seat, key)

    def apply(self, war: War, ctx: Context) -> None:
        check_admiral(war, ctx.seat, ctx.member)
        if war.halted:
            raise Refused(
                f"Turn {war.turn} is locked, and play is halted for a contact. See {command('fleet report')}."
            )
        team, order = war.teams[ctx.seat], self
        before = set(pins.names(team))
        typed = {field: text for field in self.naming if (text := getattr(self, field))}
        if self.pinned is None:
            self.pinned = pins.pin(team, typed.values())
        else:
            order = self.model_copy(update={key: pins.renamed(team, text, self.pinned) for key, text in typed.items()})
        order.give(ctx.rules.view(war, ctx.seat, False), team, ctx)
        pins.stamp(team, before, ctx.secret_entry)

    def give(self, known: War, team: Team, ctx: Context, /) -> None:
        raise NotImplementedError


def own(known: War, seat: str | None) -> Team:
    """The asker's team, for suggestions; an empty one for whoever has none."""
    return known.teams.get(seat or "") or Team()


def suggest_forces(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    team = own(known, seat)
    return [
        Choice(name, f"{name}: {count(len(units.ships_of(team, name)), 'ship')} at {force.region}")
        for name, force in team.forces.items()
    ]


class Role(Action[War]):
    """Make yourself or a team-mate an admiral, or a tactical officer who gives no orders."""

    kind = "fleet role"
    phases = ("lobby", "live")
    secret = True

    role: Annotated[Literal["admiral", "tactical officer"], Option("Everyone starts as an admiral")]
    member: Annotated[int | None, Option("Whose role; your own if left out", member=True)] = None

    def apply(self, war: War, ctx: Context) -> None:
        check_admiral(war, ctx.seat, ctx.member)
        key, team, members = self.member or ctx.member, war.teams[ctx.seat], war.seats[ctx.seat].members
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
