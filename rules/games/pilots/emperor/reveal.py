"""Looking at the Imperial squadron, re-rolling it and revealing it."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM
from rules.core.ref import Filled, Named, Ref
from rules.core.words.text import command
from rules.games.pilots.emperor import dealing
from rules.games.pilots.emperor.dealing import Dealer
from rules.games.pilots.missions.tally import IN_FLIGHT
from rules.games.pilots.refs import MissionRef
from rules.games.pilots.state import Enemy, Mission, Squadron

USUAL = "enemy"  # the GM's menus
MORE = "more of the enemy"
LOOK = "look at the enemy"


class EnemyRef(Ref[Squadron, Enemy]):
    """Typed as its number in the squadron, which changes as ships come and go."""

    noun = "ship"

    @classmethod
    def among(cls, squadron: Squadron, seat: str | None, filled: Filled) -> Iterator[Named[Enemy]]:
        for number, enemy in enumerate(squadron.flight.enemy if squadron.flight else [], 1):
            yield Named(enemy.id, str(number), enemy, f"{number}: {enemy.pilot}, {enemy.model}")

    def choose(self, known: Sequence[Named[Enemy]]) -> Named[Enemy]:
        for each in known:
            if each.name == self.removeprefix("#"):
                return each
        if not known:
            raise Refused("The squadron is empty.")
        raise Refused(f"Give the ship's number in the squadron, from 1 to {len(known)}.")


def flight_of(squadron: Squadron, ctx: Context) -> Mission:
    if squadron.flight is None:
        raise Refused(f"There is no Imperial squadron just now. One is dealt at {command('mission launch')}.")
    return MissionRef.still(squadron.flight, squadron, ctx)


def show_the_gm(squadron: Squadron, mission: Mission, ctx: Context, notes: Sequence[str] = ()) -> None:
    """After a deal or a change, which is secret until it is revealed."""
    mission.revealed = False
    mission.deal += 1
    card = dealing.card(squadron, mission, export=False)
    card.lines += notes
    ctx.tell(GM, card, ask=[USUAL, MORE])


class Show(Query[Squadron]):
    """See the Imperial squadron, with its XWS file."""

    kind = "emperor squadron"
    by = "anyone"

    export: bool = True

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = flight_of(squadron, ctx)
        if not (ctx.is_gm or mission.revealed):
            raise Refused("The GM has not revealed the Imperial squadron.")
        ctx.tell(GM, dealing.card(squadron, mission, export=self.export), ask=[USUAL, MORE])


class Reroll(Action[Squadron]):
    """Deal the Imperial squadron again, or one ship of it."""

    kind = "emperor reroll"
    by = "gm"
    rolls = True
    secret = True
    dice_help = "A D10 for each speciality ship (1 per 2 pilots), and a D6 after any that comes to 12 or more"

    number: Annotated[EnemyRef | None, Option("Which ship; all of them if left out", label="Ship")] = None

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = flight_of(squadron, ctx)
        if self.number is None:
            mission.enemy = []
            notes = Dealer(squadron, mission, ctx).deal()
            show_the_gm(squadron, mission, ctx, notes)
            return
        index = mission.enemy.index(self.number.resolve(squadron, ctx))
        old = mission.enemy.pop(index)
        dealer = Dealer(squadron, mission, ctx)
        new = dealer.once(lambda: dealer.in_place_of(old))
        if not new:
            raise Refused("The collection has no model or pilot card to deal in its place.")
        mission.enemy[index:index] = new
        show_the_gm(squadron, mission, ctx)


class RerollOne(Reroll):
    """Its form must name a ship, or all would be dealt again. It is journalled as a Reroll."""

    number: Annotated[EnemyRef, Option("Another is dealt in its place", label="Which ship")]


class Reveal(Action[Squadron]):
    """Show the Imperial squadron to everyone."""

    kind = "emperor reveal"
    by = "gm"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = flight_of(squadron, ctx)
        if mission.revealed:
            ctx.forbid(f"It is revealed already. Anyone can see it with {command('emperor squadron')}.")
        mission.revealed = True
        # A replay shows what the table saw, and never a deal that the GM had changed in secret before then.
        shown = ctx.memory.once("revealed", lambda: [enemy.model_dump() for enemy in mission.enemy])
        mission.enemy = dealing.as_stored(squadron.shop, shown, ctx)
        ctx.tell(EVERYONE, dealing.card(squadron, mission, export=True), ask=IN_FLIGHT)
