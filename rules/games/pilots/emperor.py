"""The Emperor's hand: looking at the Imperial squadron, re-rolling and revealing it."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM
from rules.core.ref import Choice
from rules.core.words.text import command
from rules.games.pilots import imperials
from rules.games.pilots.imperials import Dealer
from rules.games.pilots.pins import Deal
from rules.games.pilots.sorties import Enemy, Mission
from rules.games.pilots.speciality import Loadout
from rules.games.pilots.state import Squadron


def flight_of(squadron: Squadron) -> Mission:
    if squadron.flight is None:
        raise Refused(f"There is no Imperial squadron just now. One is dealt at {command('mission launch')}.")
    return squadron.flight


def prompt_ids(mission: Mission) -> list[str]:
    return [f"{mission.prompt(kind)}-{mission.deal}" for kind in ("enemy", "enemy-more")]


def show_the_gm(squadron: Squadron, mission: Mission, ctx: Context, notes: Sequence[str] = ()) -> None:
    """After a deal or a change, which is secret until it is revealed."""
    mission.revealed, mission.deal = False, mission.deal + 1
    card = imperials.card(squadron, mission, export=False)
    card.lines += notes
    ctx.tell(GM, card, ask=prompt_ids(mission))


def label(enemy: Enemy) -> str:
    return f"{enemy.pilot}, {enemy.model}"


def index_of(mission: Mission, typed: str) -> int:
    numbers = [str(number) for number in range(1, len(mission.enemy) + 1)]
    if typed.removeprefix("#") not in numbers:
        raise Refused(
            f"Give the ship's number in the squadron, from 1 to {len(numbers)}."
            if numbers
            else "The squadron is empty."
        )
    return numbers.index(typed.removeprefix("#"))


def suggest_enemies(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    enemy = view.flight.enemy if view.flight else []
    return [Choice(str(number), f"{number}: {label(each)}") for number, each in enumerate(enemy, 1)]


class Show(Query[Squadron]):
    """See the Imperial squadron, with its XWS file."""

    kind = "emperor squadron"
    by = "anyone"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = flight_of(squadron)
        if not (ctx.is_gm or mission.revealed):
            raise Refused("The GM has not revealed the Imperial squadron.")
        ctx.tell(GM, imperials.card(squadron, mission, export=True), ask=prompt_ids(mission))


class Reroll(Deal):
    """Deal the Imperial squadron again, or one ship of it."""

    kind = "emperor reroll"
    by = "gm"
    rolls = secret = True
    dice_help = "A D10 for each speciality ship, and a D6 after any that comes to 12 or more"

    number: Annotated[str | None, Option("Which ship; all of them if left out", suggest_enemies, "Ship")] = None

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = flight_of(squadron)
        self.pin(mission=mission.id)
        if self.number is None:
            mission.enemy = []
            notes = Dealer(squadron, mission, ctx).deal()
            self.keep(squadron, mission)
            show_the_gm(squadron, mission, ctx, notes)
            return
        index = index_of(mission, self.number)
        old, dealer = mission.enemy.pop(index), Dealer(squadron, mission, ctx)
        others = len(mission.enemy)
        if old.speciality:
            dealer.speciality()
        elif pilots := dealer.pilots(old.model):
            fresh = [card for card in pilots if card.name != old.pilot]
            dealer.add(Loadout(old.model, tuple(old.cards)), fresh or pilots)
        if len(mission.enemy) == others:
            raise Refused("The collection has no model or pilot card to deal in its place.")
        mission.enemy.insert(index, mission.enemy.pop())
        self.pin(ship=label(old), deal=label(mission.enemy[index]))
        show_the_gm(squadron, mission, ctx)


class Reveal(Action[Squadron]):
    """Show the Imperial squadron to everyone."""

    kind = "emperor reveal"
    by = "gm"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = flight_of(squadron)
        if mission.revealed:
            raise Refused(f"It is revealed already. Anyone can see it with {command('emperor squadron')}.")
        mission.revealed, squadron.reveals = True, squadron.reveals + 1
        ctx.tell(EVERYONE, imperials.card(squadron, mission, export=True))
