"""The hangar: choosing the ship to fly, and moving cards between ships."""

from collections.abc import Mapping
from typing import Annotated, Any

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.names import find, match
from rules.core.words.text import bold, command, listing
from rules.games.pilots import fitting
from rules.games.pilots.catalogue import Catalogue
from rules.games.pilots.fitting import Bay
from rules.games.pilots.news import announce
from rules.games.pilots.pins import SquadronAction
from rules.games.pilots.state import Pilot, Ship, Squadron

RESERVE = "Reserve"


def suggest_ships(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [ship.name for ship in view.pilots[seat].hangar] if seat else []


def _suggest_places(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [*suggest_ships(view, seat, filled), RESERVE]


def _suggest_cards(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return view.pilots[seat].cards if seat else []


def slot_lines(shop: Catalogue, pilot: Pilot, ship: Ship) -> list[str]:
    bay = Bay(shop, ship, pilot.skill)
    lines = [f"{card.type}: {bold(name)}" for name, card in zip(ship.cards, bay.cards, strict=True)]
    if empty := [f"{number} × {slot}" if number > 1 else slot for slot, number in bay.free.items()]:
        lines.append(f"Empty: {', '.join(empty)}")
    if pilot.elite and (why := fitting.barred(shop.upgrades[pilot.elite], bay.kind, pilot.skill)):
        lines.append(f"{pilot.elite} can't be used in this ship: {why}.")
    return lines


class Fly(SquadronAction):
    """Choose which ship in your hangar you fly."""

    kind = "pilot fly"
    phases = ("lobby", "live")

    ship: Annotated[str, Option("One of your ships", suggest_ships)]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = self.at_base(squadron, ctx)
        ship = pilot.ship_named(self.ship, squadron.shop)
        self.pin(ship=ship.name)
        if ship is pilot.hangar[0]:
            raise Refused(f"You already fly the {ship.name}.")
        pilot.hangar.sort(key=lambda other: other is not ship)
        lines = slot_lines(squadron.shop, pilot, ship)
        if any(other.cards for other in pilot.hangar[1:]):
            lines.append(f"To bring cards over: {command('pilot fit')}.")
        announce(squadron, ctx, f"{ctx.seat} now flies the {ship.name}", lines)


class Fit(SquadronAction):
    """Move a card to another of your ships, or crew to or from the reserve."""

    kind = "pilot fit"
    phases = ("lobby", "live")

    item: Annotated[str, Option("One of your cards", _suggest_cards)]
    ship: Annotated[str | None, Option("Where it goes; the ship that you fly if left out", _suggest_places)] = None
    replace: Annotated[str | None, Option("A card on that ship that makes way for it", _suggest_cards)] = None

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot, shop = self.at_base(squadron, ctx), squadron.shop
        name = fitting.owned(shop, pilot, self.item)
        if isinstance(name, Ship):
            raise Refused(f"That is a ship. Choose the one that you fly with {command('pilot fly')}.")
        loose: list[str] = []
        if self.ship and find(self.ship, [RESERVE]):
            place, source = "the reserve", self._to_reserve(shop, pilot, name)
        else:
            ship = pilot.ship_named(self.ship, shop) if self.ship else pilot.hangar[0]
            place = f"the {ship.name}"
            if self.replace:
                loose.append(match(self.replace, ship.cards, "card on that ship"))
            source = self._to_ship(shop, pilot, name, ship, loose)
        self.pin(item=name, place=place)
        news, left = fitting.rehome(shop, pilot, loose, source)
        if left:
            raise Refused(f"That would leave {listing(left)} with no slot. First use {command('pilot sell')}.")
        announce(squadron, ctx, f"{ctx.seat} moves {name} to {place}", news)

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
        bay, card = Bay(shop, ship, pilot.skill), shop.upgrades[name]
        if why := bay.misfit(card):
            full = bool(bay.bar[card.type] and not bay.free[card.type])
            raise Refused(f"{name} does not fit your {ship.name}: {why}." + " Name a card to replace." * full)
        ship.cards.append(name)
        return source
