"""Dealing the Imperial squadron, and showing it."""

from itertools import groupby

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
_SIXTHS = {"none": 0, "third": 2, "half": 3, "two thirds": 4, "all": 6}


def pilot_card(shop: Catalogue, enemy: Enemy) -> XCard:
    return next(card for card in shop.imperials[enemy.model] if card.name == enemy.pilot)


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
        self._dice = ctx.dice
        self._memory = ctx.memory
        self._entry = ctx.secret_entry if ctx.in_secret else ctx.entry
        skills = [squadron.pilots[seat].skill for seat in mission.sorties] or [0]
        self._rebels = len(mission.sorties)
        # House: the source adds 1 "per PS level" once the average is over 2.
        self._modifier = max(0, sum(skills) // len(skills) - 2)

    def deal(self) -> list[str]:
        """A whole squadron. Returns a note of any ships that there was no model for."""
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
        short = self._rebels + self._rebels // 2 - len(self._enemy)
        dealt = list(self._enemy)
        self._enemy.clear()
        self._enemy += self.as_first_dealt(dealt)
        return [f"{count(short, 'ship')} left out, for want of a model."] if short else []

    def as_first_dealt(self, dealt: list[Enemy]) -> list[Enemy]:
        """The GM may have set the models out, so a replay is given the same ships. The caller places them."""
        stored = self._memory.once("enemy", lambda: [enemy.model_dump() for enemy in dealt])
        ships = [Enemy.model_validate(each) for each in stored]
        for enemy in ships:
            pilots = [card.name for card in self._shop.imperials.get(enemy.model, ())]
            if enemy.pilot not in pilots or not all(name in self._shop.upgrades for name in enemy.cards):
                raise Refused("That was dealt from another card table.")
            check_not_flying(self._shop, enemy.pilot, self._enemy)
        return ships

    def speciality(self) -> None:
        table = table_of(self._squadron)
        (face,) = self._dice.roll("a speciality ship", "", 10)
        source = f"D10: {face}"
        if self._modifier:
            source += f" + {self._modifier} = {face + self._modifier}"
        row = min(face + self._modifier, len(table)) - 1
        rolled = table[row][0]
        if len(table[row]) > 1:
            (face,) = self._dice.roll("the type of ship", "", 6)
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
        pilot = pilots[self._dice.draw("an Imperial pilot", "", len(pilots))] if len(pilots) > 1 else pilots[0]
        enemy = Enemy(id=f"{self._entry}.{len(self._enemy) + 1}", model=loadout.model, pilot=pilot.name)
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
