"""Dealing the Imperial squadron, and showing it."""

from rules.core.context import Context
from rules.core.names import fold
from rules.core.notices import Card, File
from rules.core.text import bold, count, listing
from rules.pilots.catalogue import IMPERIAL, Catalogue
from rules.pilots.speciality import Loadout, read_table
from rules.pilots.state import IMPERIAL_COLOUR, Enemy, Mission, Squadron
from rules.pilots.stock import Stock
from rules.xwing import xws
from rules.xwing.cards import XCard, first_edition

_TIE_FIGHTER = ("tiefighter", "tielnfighter")
_SIXTHS = {"none": 0, "third": 2, "half": 3, "two thirds": 4, "all": 6}


def pilot_card(shop: Catalogue, enemy: Enemy) -> XCard:
    return next(card for card in shop.imperials[enemy.model] if card.name == enemy.pilot)


class Dealer:
    """Adds ships to a mission's enemy, within the collection, and with no ace who is dead or already there."""

    def __init__(self, squadron: Squadron, mission: Mission, ctx: Context) -> None:
        self._squadron, self._shop, self._stock = squadron, squadron.shop, Stock(squadron)
        self._enemy, self._dice = mission.enemy, ctx.dice
        skills = [squadron.pilots[seat].skill for seat in mission.sorties] or [0]
        self._rebels = len(mission.sorties)
        # House: the source adds 1 "per PS level" once the average is over 2.
        self._modifier = max(0, sum(skills) // len(skills) - 2)
        self._tie = next((model for model in self._shop.imperials if fold(model) in _TIE_FIGHTER), "")

    def deal(self) -> list[str]:
        """A whole squadron. Returns a note of any ships that there was no model for."""
        share = _SIXTHS[self._squadron.settings.better_ties]
        for number in range(self._rebels):
            self._tie_fighter(better=(number + 1) * share // 6 > number * share // 6)
        for _ in range(self._rebels // 2):
            self.speciality()
        short = self._rebels + self._rebels // 2 - len(self._enemy)
        return [f"{count(short, 'ship')} left out, for want of a model."] * bool(short)

    def _tie_fighter(self, *, better: bool) -> None:
        if not (pilots := self.pilots(self._tie)):
            return
        rookie = min(self._shop.imperials[self._tie], key=lambda card: (card.unique, card.skill))
        wanted = [card for card in pilots if (card is not rookie) == better]
        self.add(Loadout(self._tie), wanted or pilots)

    def speciality(self) -> None:
        table = read_table(self._squadron.table("speciality"))
        (face,) = self._dice.roll("a speciality ship", "", 10)
        source = f"D10: {face}" + f" + {self._modifier} = {face + self._modifier}" * bool(self._modifier)
        row = min(face + self._modifier, len(table)) - 1
        rolled = table[row][0]
        if len(table[row]) > 1:
            (face,) = self._dice.roll("the type of ship", "", 6)
            rolled, source = table[row][(face - 1) * len(table[row]) // 6], f"{source}, then D6: {face}"
        # House: with no model for it, take the nearest row that has one, looking down the table first.
        rows = [*reversed(table[: row + 1]), *table[row + 1 :]]
        for loadout in (rolled, *(each for entries in rows for each in entries)):
            if pilots := self.pilots(loadout.model):
                able = [card for card in pilots if card.skill >= loadout.skill]
                source += f"; no {rolled.model} was to be had" * (loadout is not rolled)
                self.add(loadout, able or pilots, source).speciality = True
                return

    def pilots(self, model: str) -> list[XCard]:
        """Who could fly one more of this model."""
        if not self._stock.has_model(model, sum(enemy.model == model for enemy in self._enemy)):
            return []
        dealt = [enemy.pilot for enemy in self._enemy]
        gone = {*self._squadron.dead_aces, *dealt}
        living = (card for card in self._shop.imperials.get(model, ()) if not (card.unique and card.name in gone))
        return [card for card in living if self._stock.has_pilot(card.name, dealt.count(card.name))]

    def add(self, loadout: Loadout, pilots: list[XCard], source: str = "") -> Enemy:
        pilot = pilots[self._dice.draw("an Imperial pilot", "", len(pilots))] if len(pilots) > 1 else pilots[0]
        enemy, lacking = Enemy(model=loadout.model, pilot=pilot.name), []
        self._enemy.append(enemy)
        for name in loadout.cards:
            dealt = sum(other.cards.count(name) for other in self._enemy)
            if name in self._shop.upgrades and self._stock.has_card(name, dealt):
                enemy.cards.append(name)
            else:
                lacking.append(name)
        enemy.source = source + f"; no card for {listing(lacking)}" * bool(lacking)
        return enemy


def card(squadron: Squadron, mission: Mission, *, export: bool) -> Card:
    shop = squadron.shop
    ships = [xws.Ship(pilot_card(shop, each), [shop.upgrades[name] for name in each.cards]) for each in mission.enemy]
    squad = xws.Squad(IMPERIAL, ships, [])
    secrecy = "" if mission.revealed else " Only the GM sees this until it is revealed."
    lines = [f"{count(len(ships), 'ship')}, {bold(count(squad.points, 'point'))}.{secrecy}"]
    for number, (enemy, ship) in enumerate(zip(mission.enemy, ships, strict=True), 1):
        name = "⭐ " * ship.pilot.unique + bold(enemy.pilot)
        lines.append(f"{number}) {name}: {enemy.model}, skill {ship.pilot.skill}, {ship.points} pts")
        if extras := [listing(enemy.cards)] * bool(enemy.cards) + [f"({enemy.source})"] * bool(enemy.source):
            lines.append(f"↳ {' '.join(extras)}")
    shown = Card(title=f"The Imperial squadron: {mission.name}", lines=lines, colour=IMPERIAL_COLOUR)
    if export and ships:
        text = xws.write_squad(mission.name, squad, first_edition_cards=squadron.table("cards") == first_edition())
        shown.file = File(name="imperial-squadron.json", text=text)
    return shown
