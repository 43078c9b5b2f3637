"""What every order shares: who may give it, when, and how it is answered."""

from typing import Annotated, ClassVar, Literal

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Card, only
from rules.core.undo.corrections import SecretOrder
from rules.core.words.text import command, listing, member
from rules.games.imperial_storm import intelligence, marks
from rules.games.imperial_storm.state import COLOURS, Team, War


def admirals(war: War, seat: str) -> list[int]:
    return [key for key in war.seats[seat].members if key not in war.teams[seat].officers]


def check_admiral(war: War, seat: str, key: int | None) -> None:
    # A team that has lost its last admiral must still be able to play.
    if not war.is_gm(key) and (chiefs := admirals(war, seat)) and key not in chiefs:
        raise Refused(
            f"That is for an admiral: {listing(map(member, chiefs), 'or')}. "
            f"Tactical officers read reports and use {command('fleet tactics')}."
        )


def check_may_order(war: War, ctx: Context) -> None:
    check_admiral(war, ctx.seat, ctx.member)
    if war.halted:
        raise Refused(f"Turn {war.turn} is locked, and play is halted for a contact. See {command('fleet report')}.")


def desk(seat: str) -> tuple[str, str]:
    """The ids of a team's order buttons and of its menu. They suit any turn, so they need never go stale."""
    return f"desk-{seat}", f"more-{seat}"


def owed(war: War, seat: str | None, ctx: Context) -> list[str]:
    """The ids of a team's prompts that have buttons, or of the GM's."""
    prompts = (each for each in ctx.rules.menus(war) if each.answers)
    return [each.id for each in prompts if (seat in each.seats if seat else each.gm)]


def reply(war: War, ctx: Context, title: str, lines: list[str], *ask: str) -> None:
    """Answer the acting team alone, with its order buttons and Ready if it may give orders."""
    buttons, menu = desk(ctx.seat)
    ready = [f"orders-{war.posted}"] * (ctx.seat not in war.ready)
    ctx.tell(only(ctx.seat), Card(title=title, lines=lines, colour=COLOURS[ctx.seat]), [buttons, *ready, menu, *ask])


class Order(SecretOrder[War]):
    """An admiral's secret order. It is given the team's own secrets alone, so a refusal can reveal no other."""

    naming: ClassVar[tuple[str, ...]] = ("force",)  # the fields that name the team's own ships and forces

    pinned: dict[str, str] | None = None  # filled in when it is given

    @classmethod
    def check_giver(cls, war: War, seat: str, key: int | None) -> None:
        check_admiral(war, seat, key)

    def apply(self, war: War, ctx: Context) -> None:
        check_may_order(war, ctx)
        team, order = war.teams[ctx.seat], self
        before = set(marks.names(team))
        typed = {field: text for field in self.naming if (text := getattr(self, field))}
        if self.pinned is None:
            self.pinned = marks.pin(team, typed.values())
        else:
            order = self.model_copy(update={key: marks.renamed(team, text, self.pinned) for key, text in typed.items()})
        order.give(intelligence.view(war, ctx.seat, False), team, ctx)
        marks.stamp(team, before, ctx.secret_entry)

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
        reply(war, ctx, f"The officers of {ctx.seat}", lines)
