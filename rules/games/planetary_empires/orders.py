"""What the campaign's actions share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from rules.core.action import Action
from rules.core.context import Context
from rules.core.decision import Reply, carry_on
from rules.core.model import Model, Refused
from rules.core.notice import EVERYONE, Card, only
from rules.core.prompt import Wanted
from rules.core.words.text import listing, shorten
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.state import Planet, Round
from rules.views.hexmap import BANNERS

_REACHED = "round"


class Moment(Model):
    """How far play had come: the round, when it began, and who had yet to declare."""

    round: int
    began: datetime
    to_declare: list[str]


@contextmanager
def _in_its_round(planet: Planet, ctx: Context) -> Iterator[None]:
    """Every round waits for everyone, so undoing one move would hold up, and so drop, all the play after it.

    An order therefore remembers the round that it was made in, and any that it led to. In a replay, `move_on` reads
    that with `first_reached`, and ends the rounds that had ended by then.
    """
    made_in = ctx.memory.once(_REACHED, lambda: _moment(planet.round))["round"]
    if ctx.memory.replaying:
        carry_on(planet, ctx)
        if planet.phase != "live" or planet.round.number != made_in:
            raise Refused(f"That was for round {made_in}, which would not be under way.")
    yield
    carry_on(planet, ctx)
    if ctx.memory.once("ended the round", lambda: planet.round.number != made_in):
        ctx.memory.once(_REACHED, lambda: _moment(planet.round))


class Order(Action[Planet]):
    """A move that belongs to its round."""

    def carry_out(self, planet: Planet, ctx: Context, /) -> None:
        raise NotImplementedError

    def apply(self, planet: Planet, ctx: Context) -> None:
        with _in_its_round(planet, ctx):
            self.carry_out(planet, ctx)


class OrderReply(Reply):
    """The answer to a decision belongs to its round too."""

    def apply(self, planet: Any, ctx: Context) -> None:
        with _in_its_round(planet, ctx):
            super().apply(planet, ctx)


def _moment(now: Round) -> dict[str, Any]:
    assert now.began is not None
    return Moment(round=now.number, began=now.began, to_declare=now.to_declare).model_dump(mode="json")


def first_reached(ctx: Context) -> Moment | None:
    """In the replay of an order, how far play had come at this point when the order was first made."""
    moments = [moment for key, moment in ctx.memory.notes if key == _REACHED]
    return Moment.model_validate(moments[-1]) if moments and ctx.memory.replaying else None


def clock_reached(planet: Planet, before: int, ctx: Context) -> Moment | None:
    """Remember a round that the clock has begun since round `before`. A replay is given it back."""
    began = ctx.memory.once("new round", lambda: None if planet.round.number == before else _moment(planet.round))
    return Moment.model_validate(began) if began and ctx.memory.replaying else None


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
