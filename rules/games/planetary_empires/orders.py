"""What the campaign's actions share."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Protocol, cast

from rules.core.action import Action
from rules.core.context import Context
from rules.core.model import Model, Refused
from rules.core.notice import EVERYONE, Card, only
from rules.core.prompt import Wanted
from rules.core.words.text import listing, shorten
from rules.games.planetary_empires import hexes
from rules.games.planetary_empires.state import Planet, Round
from rules.views.hexmap import BANNERS

MUSTER = "muster"  # the prompt that all armies with no pool share


class Moment(Model):
    """How far play had come: the round, when it began, and who had yet to declare."""

    round: int
    began: datetime
    to_declare: list[str]


class _Referee(Protocol):
    def advance(self, planet: Planet, ctx: Context) -> None: ...

    def catch_up(self, planet: Planet, moment: Moment, ctx: Context) -> None: ...


class Order(Action[Planet]):
    """An action that may be the last thing that a stage, a round or the campaign was waiting for.

    Every round waits for everyone, so undoing one move would otherwise hold up, and so drop, all the play after it.
    An order therefore notes its round, and when it is replayed, a round that had ended is ended again.
    """

    made_in: Moment | None = None
    led_to: Moment | None = None  # the next round, if this order ended its own

    @property
    def replayed(self) -> bool:
        return self.made_in is not None

    def carry_out(self, planet: Planet, ctx: Context, /) -> None:
        raise NotImplementedError

    def apply(self, planet: Planet, ctx: Context) -> None:
        # Through the ruleset, because the round's sequence imports the modules that define the orders.
        referee = cast(_Referee, ctx.rules)
        if self.made_in:
            referee.catch_up(planet, self.made_in, ctx)
            if planet.phase != "live" or planet.round.number != self.made_in.round:
                raise Refused(f"That was for round {self.made_in.round}, which would not be under way.")
        before = _moment(planet.round)
        self.carry_out(planet, ctx)
        referee.advance(planet, ctx)
        if self.led_to:
            referee.catch_up(planet, self.led_to, ctx)
            referee.advance(planet, ctx)
        elif not self.replayed:
            self.made_in, self.led_to = before, None if planet.round.number == before.round else _moment(planet.round)


def _moment(round_: Round) -> Moment:
    assert round_.began is not None
    return Moment(round=round_.number, began=round_.began, to_declare=list(round_.to_declare))


class BattleOrder(Order):
    """An order that finds its battle by itself, and must find the same one when it is replayed."""

    battle: str | None = None

    def pin(self, id_: str) -> None:
        if self.battle not in (None, id_):
            raise Refused(f"That was for battle #{self.battle}, which is not open.")
        self.battle = id_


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
