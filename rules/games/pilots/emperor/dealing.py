"""Dealing the Imperial squadron, and showing it."""

from collections.abc import Callable
from itertools import groupby
from math import ceil
from typing import Any

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Card, File
from rules.core.words.names import fold
from rules.core.words.text import bold, count, listing
from rules.games.pilots.catalogue import IMPERIAL, Catalogue
from rules.games.pilots.emperor.speciality import Loadout, table_of
from rules.games.pilots.state import IMPERIAL_COLOUR, Enemy, Mission, Squadron
from rules.games.pilots.stock import Stock
from rules.lists import xws
from rules.lists.cards import XCard, first_edition

_TIE_FIGHTER = ("tiefighter", "tielnfighter")
_PILOT = "an Imperial pilot"
_SIXTHS = {"none": 0, "third": 2, "half": 3, "two thirds": 4, "all": 6}


def pilot_card(shop: Catalogue, enemy: Enemy) -> XCard:
    named = [card for card in shop.imperials[enemy.model] if card.name == enemy.pilot]
    return next((card for card in named if card.id == enemy.pilot_id), named[0])


def _one_card_each(pilots: list[XCard]) -> list[XCard]:
    """So that a pilot with several cards is drawn no more often, and has room for the upgrades that are dealt."""
    by_name: dict[str, XCard] = {}
    for card in [card for card in pilots if card.priced and not card.fixed] or pilots:
        by_name.setdefault(card.name, card)
    return list(by_name.values())


def as_stored(shop: Catalogue, stored: list[dict[str, Any]], ctx: Context) -> list[Enemy]:
    """Ships from a move's memory. An undo may have taken back the card table that some of them came from."""
    ships = []
    for enemy in map(Enemy.model_validate, stored):
        pilots = [card.name for card in shop.imperials.get(enemy.model, ())]
        if enemy.pilot in pilots and all(name in shop.upgrades for name in enemy.cards):
            ships.append(enemy)
        else:
            ctx.remark(f"{enemy.pilot} is left out, being from another card table.")
    return ships


def check_not_flying(shop: Catalogue, pilot: str | None, enemy: list[Enemy]) -> None:
    if pilot in shop.aces and any(each.pilot == pilot for each in enemy):
        raise Refused(f"{pilot} is in the squadron already, and an ace appears only once.")


class Dealer:
    """Adds ships to a mission's enemy, within the collection, and with no ace who is dead or already there."""

    def __init__(self, squadron: Squadron, mission: Mission, ctx: Context) -> None:
        self._squadron = squadron
        self._shop = squadron.shop
        self._stock = Stock(squadron)
        self._enemy = mission.enemy
        self._ctx = ctx
        self._rolled: list[list[Any]] = []  # each die's purpose and sides
        self._entry = ctx.secret_entry if ctx.in_secret else ctx.entry
        skills = [squadron.pilots[seat].skill for seat in mission.sorties] or [0]
        self._rebels = len(mission.sorties)
        # House: the source adds 1 "per PS level" once the average is over 2.
        self._modifier = max(0, ceil(sum(skills) / len(skills)) - 2)

    def deal(self) -> list[str]:
        """A whole squadron. Returns a note of any ships that there was no model for."""
        due = self._ctx.memory.once("ships due", lambda: self._rebels + self._rebels // 2)
        self._enemy += self.once(self._whole_squadron)
        short = due - len(self._enemy)
        return [f"{count(short, 'ship')} left out, for want of a model."] if short else []

    def once(self, deal: Callable[[], object]) -> list[Enemy]:
        """The ships that `deal` adds, which the caller places.

        A replay deals nothing. The GM may have set the models out, and new dice would tell a player what was dealt.
        """
        others = len(self._enemy)

        def first_time() -> dict[str, Any]:
            deal()
            ships = [enemy.model_dump() for enemy in self._enemy[others:]]
            del self._enemy[others:]
            return {"ships": ships, "dice": list(self._rolled)}

        dealt = self._ctx.memory.once("enemy", first_time)
        if not self._rolled:
            # Dice that a replay leaves unclaimed come up again, and would make the next squadron a copy of this one.
            for purpose, sides in dealt["dice"]:
                self._roll(purpose, sides)
        ships = as_stored(self._shop, dealt["ships"], self._ctx)
        for enemy in ships:
            check_not_flying(self._shop, enemy.pilot, self._enemy)
        return ships

    def _roll(self, purpose: str, sides: int) -> int:
        self._rolled.append([purpose, sides])
        if purpose == _PILOT:
            # A card is drawn, so table dice have no part in it.
            return self._ctx.dice.draw(purpose, "", sides) + 1
        return self._ctx.dice.roll(purpose, "", sides)[0]

    def _whole_squadron(self) -> None:
        share = _SIXTHS[self._squadron.settings.better_ties]
        tie = next((model for model in self._shop.imperials if fold(model) in _TIE_FIGHTER), "")
        cards = self._shop.imperials.get(tie, [])
        rookies = sorted(cards, key=lambda card: (card.unique, card.skill))[:1]
        veterans = [card for card in cards if card not in rookies]
        for number in range(self._rebels):
            better = (number + 1) * share // 6 > number * share // 6
            if pilots := self.pilots(tie, veterans if better else rookies) or self.pilots(tie):
                self.add(Loadout(tie), pilots)
        # Like pilots together, so that the card can list them once.
        self._enemy.sort(key=lambda enemy: (pilot_card(self._shop, enemy).skill, enemy.pilot))
        for _ in range(self._rebels // 2):
            self.speciality()

    def speciality(self) -> None:
        table = table_of(self._squadron)
        face = self._roll("a speciality ship", 10)
        source = f"D10: {face}"
        if self._modifier:
            source += f" + {self._modifier} = {face + self._modifier}"
        row = min(face + self._modifier, len(table)) - 1
        rolled = table[row][0]
        if len(table[row]) > 1:
            face = self._roll("the type of ship", 6)
            rolled = table[row][(face - 1) * len(table[row]) // 6]
            source += f", then D6: {face}"
        # House: with no model for it, take the nearest row that has one, looking down the table first.
        rows = [*reversed(table[: row + 1]), *table[row + 1 :]]
        for loadout in (rolled, *(each for entries in rows for each in entries)):
            if pilots := self.pilots(loadout.model):
                able = [card for card in pilots if card.skill >= loadout.skill]
                if loadout is not rolled:
                    source += f"; no {rolled.model} was to be had"
                self.add(loadout, able or pilots, source).speciality = True
                return

    def in_place_of(self, old: Enemy) -> None:
        if old.speciality:
            self.speciality()
        elif pilots := self.pilots(old.model):
            fresh = [card for card in pilots if card.name != old.pilot]
            self.add(Loadout(old.model, tuple(old.cards)), fresh or pilots)

    def pilots(self, model: str, among: list[XCard] | None = None) -> list[XCard]:
        """Who could fly one more of this model."""
        if not self._stock.has_model(model, (enemy.model for enemy in self._enemy)):
            return []
        dealt = [enemy.pilot for enemy in self._enemy]
        dead = self._squadron.dead_aces
        return [
            card
            for card in (self._shop.imperials.get(model, ()) if among is None else among)
            if not (card.unique and (card.name in dealt or card.name in dead))
            if self._stock.has_pilot(card.name, dealt)
        ]

    def add(self, loadout: Loadout, pilots: list[XCard], source: str = "") -> Enemy:
        pilots = _one_card_each(pilots)
        pilot = pilots[self._roll(_PILOT, len(pilots)) - 1] if len(pilots) > 1 else pilots[0]
        enemy = Enemy(
            id=f"{self._entry}.{len(self._enemy) + 1}", model=loadout.model, pilot=pilot.name, pilot_id=pilot.id
        )
        lacking = []
        self._enemy.append(enemy)
        for name in loadout.cards:
            dealt = (card for other in self._enemy for card in other.cards)
            if name in self._shop.upgrades and self._stock.has_card(name, dealt):
                enemy.cards.append(name)
            else:
                lacking.append(name)
        enemy.source = f"{source}; no card for {listing(lacking)}" if lacking else source
        return enemy


def card(squadron: Squadron, mission: Mission, *, export: bool) -> Card:
    shop = squadron.shop
    ships = [xws.Ship(pilot_card(shop, each), [shop.upgrades[name] for name in each.cards]) for each in mission.enemy]
    squad = xws.Squad(IMPERIAL, ships, [])
    lines = [f"{mission.name} · {count(len(ships), 'ship')} · {bold(count(squad.points, 'point'))}"]
    first = 1
    for _, alike in groupby(mission.enemy, key=lambda enemy: enemy.model_dump(exclude={"id"})):
        enemy, *others = alike
        ship = ships[first - 1]
        last = first + len(others)
        numbers = f"{first}–{last}" if others else str(first)
        each = " each" if others else ""
        ace = " · ace" if ship.pilot.unique else ""
        parts = [
            f"{bold(f'{numbers}. {enemy.pilot}')} · Skill {ship.pilot.skill}{ace}",
            f"{enemy.model} · {ship.points} points{each}",
            ", ".join(enemy.cards),
            "" if mission.revealed else enemy.source,
        ]
        lines.append("\n↳ ".join(filter(None, parts)))
        first = last + 1
    shown = Card(title="The Imperial squadron", lines=lines, colour=IMPERIAL_COLOUR)
    if export and ships:
        text = xws.write_squad(mission.name, squad, first_edition_cards=squadron.table("cards") == first_edition())
        shown.file = File(name="imperial-squadron.json", text=text)
    return shown
