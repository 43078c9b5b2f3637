"""A pilot's numbers and belongings, as the GM adjusts them and as history reports them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from rules.core.fact import Adjustment, Fact, flag, number, whole, yes_or_no
from rules.core.model import Refused
from rules.core.words.names import find, match
from rules.core.words.text import command, listing
from rules.games.pilots import fitting
from rules.games.pilots.catalogue import NONE, REBEL, Catalogue, several
from rules.games.pilots.emporium.swaps import drop_offers
from rules.games.pilots.fitting import ELITE_SKILL, Bay
from rules.games.pilots.refs import ShipRef, look_up
from rules.games.pilots.state import Ship, Squadron
from rules.games.pilots.stock import Stock

T = TypeVar("T")


class Additions:
    """What the GM is offered to add to a hangar, a ship and the reserve, and to fill the elite slot with."""

    def __init__(self, shop: Catalogue) -> None:
        cards = [name for name, card in shop.upgrades.items() if card.serves(REBEL)]
        personal = [name for name in cards if fitting.personal(shop, name)]
        self.ships = [f"+{name}" for name in shop.ships]
        self.cards = [f"+{name}" for name in cards]
        self.reserve = [f"+{name}" for name in personal]
        self.elite = [NONE, *(name for name in personal if shop.upgrades[name].type == shop.elite)]


def _listed(held: list[str]) -> str:
    return ", ".join(sorted(held)) or NONE


def _removals(held: list[str]) -> list[str]:
    return [f"-{name}" for name in held]


def _edits(typed: str, held: Sequence[str]) -> tuple[list[str], list[str]]:
    """What goes and what comes. `+Card` adds, `-Card` removes, and a plain list replaces all that is held."""
    parts = [] if find(typed, [NONE]) else several(typed.replace("−", "-"))
    if not any(part[0] in "+-" for part in parts):
        return list(held), parts
    left = list(held)
    going = []
    for part in (part for part in parts if part[0] == "-"):
        going.append(match(part[1:], left, "ship or card there"))
        left.remove(going[-1])
    return going, [part.removeprefix("+").strip() for part in parts if part[0] != "-"]


class Dossier:
    """Goods come and go at no cost, but within the upgrade bars and the stock, as in the Emporium."""

    def __init__(self, squadron: Squadron, seat: str, additions: Additions) -> None:
        self._squadron = squadron
        self._seat = seat
        self._additions = additions
        self._shop = squadron.shop
        self._pilot = squadron.pilots[seat]

    def facts(self) -> Iterator[Fact]:
        seat = self._seat
        pilot = self._pilot
        retired = self._squadron.seats[seat].retired
        if pilot.enlisted and retired:
            # Shown, but no longer adjustable.
            yield from (replace(each, set=None, take=None, choices=()) for each in self._career())
        elif pilot.enlisted:
            yield from self._career()
        yield Fact(seat, "deaths", sum(each.name == seat for each in self._squadron.fallen), self._strike_off, absent=0)
        yield Fact(seat, "status", "left" if retired else "serving" if pilot.enlisted else "recruit")

    def _career(self) -> Iterator[Fact]:
        seat = self._seat
        pilot = self._pilot
        additions = self._additions
        yield pilot.purse.fact(seat, "credits")
        yield number(seat, "kills", pilot, "kills", most=9999).leading()
        yield Fact(seat, "skill", pilot.skill, partial(self._refit, self._set_skill), absent=1)
        yield self._ships("ship", pilot.flies or NONE, list(self._shop.ships), self._set_ship)
        spares = [ship.name for ship in self._spares]
        yield self._ships("spare ships", _listed(spares), _removals(spares) + additions.ships, self._set_spares)
        for ship in pilot.hangar:
            cards = self._list(f"cards on {ship.name}", ship.cards, additions.cards, partial(self._set_cards, ship))
            yield cards.of(ship.id, "cards")
        yield self._list("reserve", pilot.reserve, additions.reserve, self._set_reserve)
        set_slot = partial(self._refit, partial(setattr, pilot, "elite_slot"))
        yield replace(yes_or_no(seat, "elite slot", pilot.elite_slot, set_slot), absent="no")
        yield Fact(seat, "elite card", pilot.elite or NONE, partial(self._refit, self._set_elite), additions.elite)
        yield number(seat, "earned", pilot, "earned")
        yield number(seat, "missions", pilot, "missions", most=9999)
        yield replace(flag(seat, "may train", pilot, "may_train"), absent="no").internal()

    @property
    def _spares(self) -> list[Ship]:
        return self._pilot.hangar if self._pilot.lost else self._pilot.hangar[1:]

    def _list(self, what: str, held: list[str], more: list[str], set_: Callable[[str], None]) -> Fact:
        return Fact(self._seat, what, _listed(held), partial(self._refit, set_), _removals(held) + more)

    def _ships(self, what: str, value: str, choices: list[str], set_: Callable[[str, str], None]) -> Fact:
        def take(adjustment: Adjustment) -> None:
            self._refit(partial(set_, adjustment.ctx.entry), adjustment.typed)

        return Fact(self._seat, what, value, choices=choices, take=take)

    def _refit(self, set_: Callable[[T], None], typed: T) -> None:
        squadron = self._squadron
        pilot = self._pilot
        if why := squadron.going_down(self._seat):
            raise Refused(why)
        set_(typed)
        self._rehome([])
        if pilot.elite_slot and pilot.skill < ELITE_SKILL:
            raise Refused(f"The elite slot takes Pilot Skill {ELITE_SKILL}. Adjust the other of the two first.")
        if not pilot.elite_slot and any(self._shop.upgrades[name].type == self._shop.elite for name in pilot.cards):
            raise Refused("An elite card needs the elite slot. Adjust the other of the two first.")
        drop_offers(squadron, self._seat)

    def _rehome(self, loose: list[str], first: Ship | None = None) -> None:
        if homeless := fitting.rehome(self._shop, self._pilot, loose, first)[1]:
            raise Refused(f"That would leave {listing(homeless)} with no slot. First adjust the cards on that ship.")

    def _card(self, typed: str, fits: Callable[[str], bool]) -> str:
        names = self._shop.namesakes(typed) or [self._shop.upgrade(typed)]
        name = next(filter(fits, names), names[0])
        if fault := Stock(self._squadron).card_fault(name):
            raise Refused(fault)
        return name

    def _add_ship(self, entry: str, typed: str, *, first: bool) -> Ship:
        kind = self._shop.ship(typed)
        if fault := Stock(self._squadron).ship_fault(kind):
            raise Refused(fault)
        return fitting.add_ship(self._pilot, kind.name, entry, first=first)

    def _set_skill(self, typed: str) -> None:
        self._pilot.skill = whole(typed, "skill", self._pilot.skill, 1, self._shop.top_skill)

    def _set_ship(self, entry: str, typed: str) -> None:
        """One from the hangar, or else a new one in place of the one flown."""
        pilot = self._pilot
        owned = ShipRef.among(self._squadron, self._seat, {})
        if find(typed, (name for each in owned for name in (each.name, *each.aliases))):
            pilot.fly(look_up(ShipRef(typed), self._squadron, self._seat))
        else:
            loose = [] if pilot.lost else pilot.hangar.pop(0).cards
            self._rehome(loose, self._add_ship(entry, typed, first=True))
        pilot.lost = ""

    def _set_spares(self, entry: str, typed: str) -> None:
        spares = {ship.name: ship for ship in self._spares}
        going, coming = _edits(typed, list(spares))
        self._pilot.hangar = [ship for ship in self._pilot.hangar if ship.name not in going]
        for name in coming:
            self._add_ship(entry, name, first=False)
        self._rehome([card for name in going for card in spares[name].cards])

    def _set_cards(self, ship: Ship, typed: str) -> None:
        shop = self._shop
        going, coming = _edits(typed, ship.cards)
        for name in going:
            ship.cards.remove(name)
        for each in coming:
            bay = Bay(shop, ship, self._pilot.skill)
            name = self._card(each, lambda name: bay.fits(shop.upgrades[name]))  # noqa: B023
            why = bay.misfit(shop.upgrades[name])
            if not why and name == self._pilot.elite:
                why = "it is their elite card"
            if why:
                raise Refused(f"{name} does not fit the {ship.name}: {why}.")
            ship.cards.append(name)

    def _set_reserve(self, typed: str) -> None:
        going, coming = _edits(typed, self._pilot.reserve)
        for name in going:
            self._pilot.reserve.remove(name)
        for each in coming:
            name = self._card(each, partial(fitting.personal, self._shop))
            if not (fitting.personal(self._shop, name) and self._shop.upgrades[name].serves(REBEL)):
                raise Refused(f"Only Rebel crew and elite cards wait in reserve, and {name} is neither.")
            self._pilot.reserve.append(name)

    def _set_elite(self, typed: str) -> None:
        pilot = self._pilot
        shop = self._shop
        pilot.elite = ""
        if not find(typed, [NONE]):
            name = self._card(typed, lambda name: shop.upgrades[name].type == shop.elite)
            if shop.upgrades[name].type != shop.elite or not shop.upgrades[name].serves(REBEL) or name in pilot.cards:
                raise Refused(f"{name} is not an elite card that {self._seat} can take.")
            pilot.elite = name

    def _strike_off(self, typed: str) -> None:
        """Take the newest of a seat's deaths off the roll. The career is then given back fact by fact."""
        squadron = self._squadron
        theirs = [index for index, each in enumerate(squadron.fallen) if each.name == self._seat]
        if (kept := whole(typed, "deaths", len(theirs), 0, 999)) > len(theirs):
            raise Refused(f"Deaths can only be struck off. A pilot dies in a debrief: {command('pilot report')}.")
        for index in reversed(theirs[kept:]):
            del squadron.fallen[index]
            squadron.deaths -= 1
