"""What the campaign's actions share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from rules.core.action import Action
from rules.core.context import Context
from rules.core.decision import Reply, carry_on
from rules.core.model import Model, Refused
from rules.core.notice import EVERYONE, Card, only
from rules.core.prompt import Wanted
from rules.core.ref import Memory
from rules.core.words.text import listing, shorten
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.state import Planet, Round
from rules.views.hexmap import BANNERS

SET_UP = "set up"  # the GM's menu in the lobby
_MADE_AT = "made at"
_REACHED = "reached"


class Moment(Model):
    """How far real play had come. Every round waits for everyone, so a replay needs these to get past a gap."""

    round: int
    began: datetime
    initiative: list[str]
    to_declare: list[str]
    played_on: bool  # whether anyone had done anything in the round


def _moment(now: Round, *, played_on: bool) -> dict[str, Any]:
    assert now.began is not None
    return {
        "round": now.number,
        "began": now.began.isoformat(),
        "initiative": list(now.initiative),
        "to_declare": list(now.to_declare),
        "played_on": played_on,
    }


def mark_progress(planet: Planet, ctx: Context) -> None:
    """Remember how far the round has gone on by itself."""
    ctx.memory.once(_REACHED, lambda: _moment(planet.round, played_on=bool(planet.round.attacks)))


def progress(ctx: Context) -> Iterator[Moment]:
    """In a replay, each point that this move reached when it was first made."""
    while then := ctx.memory.once(_REACHED, dict[str, Any]):
        yield Moment.model_validate(then)


def really(what: str, ctx: Context) -> bool:
    """Ask before something happens by itself. A replay does it only in the move where real play did."""
    return ctx.memory.once(what, lambda: not ctx.memory.replaying)


def _return_to_its_round(planet: Planet, ctx: Context) -> None:
    """An order remembers when it was made, and a replay catches up with that first."""
    then = ctx.memory.once(_MADE_AT, lambda: _moment(planet.round, played_on=True))
    if ctx.memory.replaying:
        carry_on(planet, replace(ctx, memory=Memory([(_REACHED, then)])))
        if planet.phase != "live" or planet.round.number != then["round"]:
            raise Refused(f"That was for round {then['round']}, which would not be under way.")


class Order(Action[Planet]):
    """A move that belongs to its round."""

    def carry_out(self, planet: Planet, ctx: Context, /) -> None:
        raise NotImplementedError

    def apply(self, planet: Planet, ctx: Context) -> None:
        _return_to_its_round(planet, ctx)
        self.carry_out(planet, ctx)


class OrderReply(Reply):
    """The answer to a decision belongs to its round too."""

    def apply(self, planet: Any, ctx: Context) -> None:
        _return_to_its_round(planet, ctx)
        super().apply(planet, ctx)


def colour(planet: Planet, seat: str) -> int:
    return BANNERS[planet.armies[seat].banner].colour


def announce(
    planet: Planet, seat: str, title: str, lines: Iterable[str], ctx: Context, ask: Sequence[Wanted] = ()
) -> None:
    """Titles are in the past tense, which suits an army or a unit whether its name is singular or plural."""
    ctx.tell(EVERYONE, Card(title=title, lines=list(lines), colour=colour(planet, seat)), ask)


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
