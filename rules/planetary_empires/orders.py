"""What the campaign's actions share."""

from collections.abc import Iterable
from typing import Protocol, cast

from rules.core.actions import Action
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notices import EVERYONE, Card, only
from rules.core.text import listing, shorten
from rules.planetary_empires import hexes
from rules.planetary_empires.state import Planet
from rules.views.hexmap import BANNERS


class _Referee(Protocol):
    def move_on(self, planet: Planet, ctx: Context) -> None: ...


class Order(Action[Planet]):
    """An action that may be the last thing that a stage, a round or the campaign was waiting for."""

    def carry_out(self, planet: Planet, ctx: Context, /) -> None:
        raise NotImplementedError

    def apply(self, planet: Planet, ctx: Context) -> None:
        self.carry_out(planet, ctx)
        # Through the ruleset, because the round's sequence imports the modules that define the orders.
        cast(_Referee, ctx.rules).move_on(planet, ctx)


def colour(planet: Planet, seat: str) -> int:
    return BANNERS[planet.armies[seat].banner].colour


def announce(planet: Planet, seat: str, title: str, lines: Iterable[str], ctx: Context) -> None:
    ctx.tell(EVERYONE, Card(title=title, lines=list(lines), colour=colour(planet, seat)))


def note(title: str, ctx: Context, *lines: str) -> None:
    """Answer in private, where there is no news for the channel."""
    ctx.tell(only(ctx.seat), Card(title=title, lines=list(lines)))


def d6(purpose: str, subject: str, ctx: Context, *, asked: bool) -> int:
    """A D6. Table dice go only to a roll that the action `asked` for, never to one that follows by itself."""
    return ctx.dice.roll(purpose, subject)[0] if asked else ctx.dice.draw(purpose, subject, 6) + 1


def hex_named(planet: Planet, typed: str, legal: str = "", choices: Iterable[str] = ()) -> str:
    name = hexes.read(typed)
    if name is None or name not in planet.land:
        hint = f"{legal}: {listing(choices)}." if legal else f"A hex's name is {hexes.NAMING}."
        raise Refused(f"There is no hex called “{shorten(typed, 30)}” on this map. {hint}")
    return name
