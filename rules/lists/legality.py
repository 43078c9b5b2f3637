"""What the cards themselves forbid in a squad. A campaign adds its own limits, such as the points."""

from collections import Counter
from collections.abc import Iterator

from rules.core.words.names import fold
from rules.core.words.text import listing
from rules.lists.cards import PILOT, XCard, faction_title
from rules.lists.xws import Ship, Squad

# Upgrades whose text lets them join any squad that has a certain character.
_COMPANIONS = {
    "maul": "Ezra Bridger",
    "000": "Darth Vader",
    "bt1": "Darth Vader",
    "tristanwren": "Gar Saxon",
    "ursawren": "Bo-Katan Kryze",
}
# The first-edition table lists the ships that have the action which a card needs. Another card may grant it.
_GRANTED_BY = {"autothrusters": "engineupgrade"}


def breaches(squad: Squad) -> list[str]:
    fielded = [card for ship in squad.ships for card in (ship.pilot, *ship.upgrades)]
    names = {fold(card.name) for card in fielded}
    found = [f"The card table has no {missing}, so it is not in the total." for missing in squad.unknown]
    for ship in squad.ships:
        chosen = [card for card in ship.upgrades if card.id not in ship.pilot.fixed]
        for card in (ship.pilot, *chosen):
            if not card.serves(squad.faction) and not _has_companion(card, names):
                found.append(f"{card.name} is for {listing(map(faction_title, card.factions))} squads only.")
            if card.cost(ship.pilot) is None:
                found.append(f"The card table has no price for {card.name} here, so it is not in the total.")
        found.extend(_misfits(ship, chosen))
    found.extend(_copies(fielded))
    return list(dict.fromkeys(found))


def _has_companion(card: XCard, names: set[str]) -> bool:
    companion = _COMPANIONS.get(fold(card.name))
    return card.type != PILOT and companion is not None and fold(companion) in names


def _misfits(ship: Ship, chosen: list[XCard]) -> Iterator[str]:
    pilot = ship.pilot
    if pilot.fixed and chosen:
        yield f"{pilot.name} has a fixed loadout, and can't take {listing(card.name for card in chosen)}."
    elif pilot.loadout is not None and ship.spent > pilot.loadout:
        yield f"{pilot.name}'s upgrades cost {ship.spent}, over a loadout of {pilot.loadout}."
    for card, times in Counter(chosen).items():
        if not _fits(card, ship):
            yield f"{card.name} does not fit a {pilot.ships[0]}."
        if card.limited and times > 1:
            yield f"{card.name} is Limited to one a ship, and {pilot.name} has {times}."


def _fits(card: XCard, ship: Ship) -> bool:
    pilot = ship.pilot
    if card.sizes and pilot.sizes and pilot.sizes[0] not in card.sizes:
        return False
    if any(other.id == _GRANTED_BY.get(card.id) for other in ship.upgrades):
        return True
    return card.suits(pilot.ships[0], pilot.ship_ids)


def _copies(fielded: list[XCard]) -> Iterator[str]:
    by_name = Counter(fold(card.name) for card in fielded if card.copies)
    for card, times in Counter(fielded).items():
        namesakes = by_name[fold(card.name)]
        if card.unique and namesakes > 1:
            yield f"{card.name} is unique, and appears {namesakes} times."
        elif card.copies and namesakes > card.copies:
            yield f"A squad may have {card.copies} of {card.name}, and this has {namesakes}."
        elif card.restricted and times > card.restricted:
            yield f"A squad may have {card.restricted} of {card.name}, and this has {times}."
