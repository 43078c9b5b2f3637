"""The hangar: choosing the ship to fly, and moving cards between ships."""

from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Choice, Filled
from rules.core.words.names import find, match
from rules.core.words.text import command, listing
from rules.games.pilots import fitting
from rules.games.pilots.catalogue import Catalogue
from rules.games.pilots.fitting import Bay
from rules.games.pilots.news import announce, in_the_emporium
from rules.games.pilots.refs import GoodsRef, ShipRef, pilot_at_base
from rules.games.pilots.state import Pilot, Ship, Squadron

RESERVE = "Reserve"


def _suggest_places(view: Squadron, seat: str | None, filled: Filled) -> list[Choice]:
    return [*ShipRef.suggest(view, seat, filled), Choice(RESERVE)]


def _suggest_cards(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    return view.pilots[seat].cards if seat else []


class Fly(Action[Squadron]):
    """Choose which ship in your hangar you fly."""

    kind = "pilot fly"
    phases = ("lobby", "live")

    ship: Annotated[ShipRef, Option("One of your ships")]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = pilot_at_base(squadron, ctx)
        ship = self.ship.resolve(squadron, ctx)
        if ship is pilot.hangar[0]:
            raise Refused(f"You already fly the {ship.name}.")
        pilot.fly(ship)
        lines = fitting.slot_lines(squadron.shop, pilot, ship)
        if any(other.cards for other in pilot.hangar[1:]):
            lines.append(f"To bring cards over: {in_the_emporium('Move a card')}.")
        announce(squadron, ctx, f"{ctx.seat} now flies the {ship.name}", lines)


class Fit(Action[Squadron]):
    """Move a card to another of your ships, or crew to or from the reserve."""

    kind = "pilot fit"
    phases = ("lobby", "live")

    item: Annotated[GoodsRef, Option("One of your cards", _suggest_cards, "Card")]
    ship: Annotated[ShipRef | None, Option("Where it goes; the ship that you fly if left out", _suggest_places)] = None
    replace: Annotated[str | None, Option("A card on that ship that makes way for it", _suggest_cards)] = None

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = pilot_at_base(squadron, ctx)
        shop = squadron.shop
        name = self.item.resolve(squadron, ctx)
        if isinstance(name, Ship):
            raise Refused(f"That is a ship. Choose the one that you fly with {command('pilot fly')}.")
        loose: list[str] = []
        if self.ship and find(self.ship, [RESERVE]):
            place = "the reserve"
            source = self._to_reserve(shop, pilot, name)
        else:
            ship = self._ship(squadron, pilot, ctx)
            place = f"the {ship.name}"
            if self.replace:
                loose.append(match(self.replace, ship.cards, "card on that ship"))
            source = self._to_ship(shop, pilot, name, ship, loose)
        news, left = fitting.rehome(shop, pilot, loose, source)
        if left:
            raise Refused(f"That would leave {listing(left)} with no slot. First use {command('pilot sell')}.")
        announce(squadron, ctx, f"{ctx.seat} moves {name} to {place}", news)

    def _ship(self, squadron: Squadron, pilot: Pilot, ctx: Context) -> Ship:
        if self.ship:
            return self.ship.resolve(squadron, ctx)
        return ShipRef.assume(squadron, ctx, lambda: pilot.hangar[0].id)

    @staticmethod
    def _to_reserve(shop: Catalogue, pilot: Pilot, name: str) -> Ship | None:
        if not fitting.personal(shop, name):
            raise Refused(f"Only crew can wait in reserve. Fit {name} to a ship, or use {command('pilot sell')}.")
        if not any(name in ship.cards for ship in pilot.hangar):
            raise Refused(f"{name} is not aboard a ship.")
        pilot.reserve.append(name)
        return fitting.take_out(pilot, name, pilot.hangar)

    @staticmethod
    def _to_ship(shop: Catalogue, pilot: Pilot, name: str, ship: Ship, leaving: list[str]) -> Ship | None:
        others = [other for other in pilot.hangar if other is not ship and name in other.cards]
        if name == pilot.elite:
            raise Refused(f"{name} goes with you, whichever ship you fly.")
        if not others and name not in pilot.reserve:
            raise Refused(f"{name} is already on the {ship.name}. Name another with the option “ship”.")
        source = fitting.take_out(pilot, name, None if name in pilot.reserve else others)
        for other in leaving:
            ship.cards.remove(other)
        bay = Bay(shop, ship, pilot.skill)
        card = shop.upgrades[name]
        if why := bay.misfit(card):
            advice = " Name a card to replace." if bay.is_full(card.type) else ""
            raise Refused(f"{name} does not fit your {ship.name}: {why}.{advice}")
        ship.cards.append(name)
        return source
