"""A pilot's numbers and belongings, as the GM adjusts them and as history reports them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeVar

from rules.core.fact import Fact, number, whole
from rules.core.model import Refused
from rules.core.words.names import find, match
from rules.core.words.text import command, listing
from rules.games.pilots import fitting, ledger
from rules.games.pilots.catalogue import ELITE, NONE, REBEL, Catalogue, several
from rules.games.pilots.fitting import ELITE_SKILL, Bay
from rules.games.pilots.state import TOP_SKILL, Ship, Squadron
from rules.games.pilots.stock import Stock

_YES_NO = ("yes", "no")
T = TypeVar("T")


def yes_or_no(seat: str, what: str, value: bool, set_: Callable[[bool], None]) -> Fact:
    def read(typed: str) -> None:
        set_(match(typed, _YES_NO, f"value for {what}") == "yes")

    return Fact(seat, what, _YES_NO[not value], read, _YES_NO, absent="no")


@lru_cache(maxsize=16)
def _on_offer(shop: Catalogue) -> list[list[str]]:
    """What can be added to a hangar, a ship and the reserve, and what can fill the elite slot."""
    cards = [name for name, card in shop.upgrades.items() if card.serves(REBEL)]
    personal = [name for name in cards if fitting.personal(shop, name)]
    elites = [name for name in personal if shop.upgrades[name].type == ELITE]
    return [*([f"+{name}" for name in names] for names in (shop.ships, cards, personal)), [NONE, *elites]]


def _edits(typed: str, held: Sequence[str]) -> tuple[list[str], list[str]]:
    """What goes and what comes. `+Card` adds, `-Card` removes, and a plain list replaces all that is held."""
    parts = [] if find(typed, [NONE]) else several(typed.replace("−", "-"))
    if not any(part[0] in "+-" for part in parts):
        return list(held), parts
    left, going = list(held), []
    for part in (part for part in parts if part[0] == "-"):
        going.append(match(part[1:], left, "ship or card there"))
        left.remove(going[-1])
    return going, [part.removeprefix("+").strip() for part in parts if part[0] != "-"]


class Dossier:
    """Goods come and go at no cost, but within the upgrade bars and the stock, as in the Emporium."""

    def __init__(self, squadron: Squadron, seat: str, shop: Catalogue) -> None:
        self._squadron, self._seat, self._shop, self._pilot = squadron, seat, shop, squadron.pilots[seat]

    def facts(self) -> Iterator[Fact]:
        seat, pilot, retired = self._seat, self._pilot, self._squadron.seats[self._seat].retired
        if pilot.enlisted:
            yield from (replace(fact, set=None) for fact in self._career()) if retired else self._career()
        yield Fact(seat, "deaths", sum(each.name == seat for each in self._squadron.fallen), self._strike_off, absent=0)
        yield Fact(seat, "status", "left" if retired else "serving" if pilot.enlisted else "recruit")

    def _career(self) -> Iterator[Fact]:
        seat, pilot, (ships, cards, personal, elites) = self._seat, self._pilot, _on_offer(self._shop)
        yield Fact(seat, "credits", pilot.bank, self._set_credits, absent=0)
        yield number(seat, "kills", pilot, "kills", most=9999)
        yield Fact(seat, "skill", pilot.skill, partial(self._refit, self._set_skill), absent=1)
        yield Fact(seat, "ship", pilot.flies or NONE, partial(self._refit, self._set_ship), list(self._shop.ships))
        yield self._list("spare ships", [ship.name for ship in self._spares], ships, self._set_spares)
        for ship in pilot.hangar:
            yield self._list(f"cards on {ship.name}", ship.cards, cards, partial(self._set_cards, ship))
        yield self._list("reserve", pilot.reserve, personal, self._set_reserve)
        yield yes_or_no(
            seat, "elite slot", pilot.elite_slot, partial(self._refit, partial(setattr, pilot, "elite_slot"))
        )
        yield Fact(seat, "elite card", pilot.elite or NONE, partial(self._refit, self._set_elite), elites)
        yield number(seat, "earned", pilot, "earned")
        yield number(seat, "missions", pilot, "missions", most=9999)
        yield yes_or_no(seat, "may train", pilot.may_train, partial(setattr, pilot, "may_train"))

    @property
    def _spares(self) -> list[Ship]:
        return self._pilot.hangar[not self._pilot.lost :]

    def _list(self, what: str, held: list[str], more: list[str], set_: Callable[[str], None]) -> Fact:
        choices = [f"-{name}" for name in held] + more
        return Fact(self._seat, what, ", ".join(sorted(held)) or NONE, partial(self._refit, set_), choices)

    def _refit(self, set_: Callable[[T], None], typed: T) -> None:
        squadron, pilot = self._squadron, self._pilot
        if (mission := squadron.mission_of(self._seat)) and mission.sorties[self._seat].crash:
            raise Refused(squadron.hindrance(self._seat))
        set_(typed)
        self._rehome([])
        if pilot.elite_slot and pilot.skill < ELITE_SKILL:
            raise Refused(f"The elite slot takes Pilot Skill {ELITE_SKILL}. Adjust the other of the two first.")
        if not pilot.elite_slot and any(self._shop.upgrades[name].type == ELITE for name in pilot.cards):
            raise Refused("An elite card needs the elite slot. Adjust the other of the two first.")
        squadron.drop_offers(self._seat)

    def _rehome(self, loose: list[str], first: Ship | None = None) -> None:
        if homeless := fitting.rehome(self._shop, self._pilot, loose, first)[1]:
            raise Refused(f"That would leave {listing(homeless)} with no slot. First adjust the cards on that ship.")

    def _card(self, typed: str, fits: Callable[[str], bool]) -> str:
        names = self._shop.namesakes(typed) or [self._shop.upgrade(typed)]
        name = next(filter(fits, names), names[0])
        if fault := Stock(self._squadron).card_fault(name):
            raise Refused(fault)
        return name

    def _add_ship(self, typed: str, *, first: bool) -> Ship:
        kind = self._shop.ship(typed)
        if fault := Stock(self._squadron).ship_fault(kind):
            raise Refused(fault)
        return fitting.add_ship(self._pilot, kind.name, first=first)

    def _set_credits(self, typed: str) -> None:
        ledger.set_bank(self._squadron, self._seat, whole(typed, "credits", self._pilot.bank, 0, 1_000_000))

    def _set_skill(self, typed: str) -> None:
        self._pilot.skill = whole(typed, "skill", self._pilot.skill, 1, TOP_SKILL)

    def _set_ship(self, typed: str) -> None:
        """One from the hangar, or else a new one in place of the one flown."""
        pilot = self._pilot
        if owned := pilot.find_ship(typed, self._shop):
            pilot.hangar.sort(key=lambda ship: ship is not owned)
        else:
            loose = [] if pilot.lost else pilot.hangar.pop(0).cards
            self._rehome(loose, self._add_ship(typed, first=True))
        pilot.lost = ""

    def _set_spares(self, typed: str) -> None:
        spares = {ship.name: ship for ship in self._spares}
        going, coming = _edits(typed, list(spares))
        self._pilot.hangar = [ship for ship in self._pilot.hangar if ship.name not in going]
        for name in coming:
            self._add_ship(name, first=False)
        self._rehome([card for name in going for card in spares[name].cards])

    def _set_cards(self, ship: Ship, typed: str) -> None:
        shop = self._shop
        going, coming = _edits(typed, ship.cards)
        for name in going:
            ship.cards.remove(name)
        for each in coming:
            bay = Bay(shop, ship, self._pilot.skill)
            name = self._card(each, lambda name: bay.fits(shop.upgrades[name]))  # noqa: B023
            if why := bay.misfit(shop.upgrades[name]) or "it is their elite card" * (name == self._pilot.elite):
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
        pilot, shop = self._pilot, self._shop
        pilot.elite = ""
        if not find(typed, [NONE]):
            name = self._card(typed, lambda name: shop.upgrades[name].type == ELITE)
            if shop.upgrades[name].type != ELITE or not shop.upgrades[name].serves(REBEL) or name in pilot.cards:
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
