"""Checking a squad against what its side may field."""

from collections.abc import Iterator
from typing import Annotated

from rules.core.action import Option, Query
from rules.core.context import Context
from rules.core.notice import Card, Section, only
from rules.core.prompt import Answer, Menu
from rules.core.words.names import fold
from rules.core.words.text import bold, count
from rules.games.civil_war.state import Assault, War
from rules.lists import legality, xws
from rules.lists.cards import faction_title
from rules.lists.xws import Ship, Squad, SquadList


def breaches(war: War, side: str, squad: Squad, limit: int) -> Iterator[str]:
    faction = war.faction(side)
    renown = war.sides[side].renown
    cap = war.cap(renown)
    dead = war.dead()
    barred = war.barred()
    if squad.faction != faction:
        yield f"The squad's faction is {faction_title(squad.faction)}, and yours is {faction_title(faction)}."
    if squad.points > limit:
        yield f"{squad.points} points is {squad.points - limit} over the limit of {limit}."
    fielded = [card for ship in squad.ships for card in (ship.pilot, *ship.upgrades)]
    for card in fielded:
        name = fold(card.name)
        if name in dead:
            yield f"{card.name} is dead."
        elif name in barred:
            fate = f"waits to be won on {barred[name].system}" if barred[name].status == "waiting" else "is locked"
            yield f"{card.name} is a Special Recruit who {fate}."
        if card.skill > cap and name not in war.joined(side):
            allowed = f"your Renown of {renown}" if cap == renown else f"the {cap} that Renown {renown} allows"
            yield f"{card.name} has {war.skill_name} {card.skill}, above {allowed}."
    yield from legality.breaches(squad)


def _ship_line(ship: Ship) -> str:
    line = f"{ship.pilot.name} · {count(ship.points, 'point')}"
    if ship.pilot.loadout and not ship.pilot.fixed:
        line += f" · loadout {ship.spent} of {ship.pilot.loadout}"
    return line


class CheckSquad(Query[War]):
    """Check an XWS squad against the points, your Renown, the dead and the recruits."""

    kind = "war squad"
    phases = ("lobby", "live")

    file: Annotated[SquadList | None, Option("The squad, exported from your builder as XWS", reads=xws.uploaded)] = None
    text: Annotated[str | None, Option("The XWS as text, in place of a file", label="Or paste it", long=True)] = None
    battle: str | None = None  # a button names it

    def apply(self, war: War, ctx: Context) -> None:
        squad = xws.priced(xws.brought(self.file, self.text), war.table("cards"))
        assault = self._assault(war, ctx)
        limit = assault.points if assault else war.points(3)
        faults = list(dict.fromkeys(breaches(war, ctx.seat, squad, limit)))
        against = "for this battle" if assault else "in the largest battle"
        total = f"{bold(f'{squad.points} points')}, of {limit} {against}."
        card = Card(
            title=f"Not legal: {count(len(faults), 'breach', 'breaches')}" if faults else "This squad is legal",
            lines=[total, *(f"❌ {fault}" for fault in faults), *squad.notes],
            sections=[Section(title="Ships", lines=[_ship_line(ship) for ship in squad.ships])],
            colour=0xE5484D if faults else 0x46A758,
        )
        ctx.tell(only(ctx.seat), card)

    def _assault(self, war: War, ctx: Context) -> Assault | None:
        """The button's battle, or else the one that the caller is flying, or else the only one."""
        named = [each for each in war.unsettled if each.battle == self.battle]
        own = [each for each in war.unsettled if ctx.member in war.battles[each.battle].players.values()]
        meant = named or own or war.unsettled
        return meant[0] if len(meant) == 1 else None


def menus(war: War) -> Iterator[Menu]:
    for battle in war.battles.values():
        if battle.report is None:
            check = Answer("Check a squad", CheckSquad, {"battle": battle.id}, ask=("file", "text"))
            # Secret only so that it stays off the battle's card, which has five buttons already.
            yield Menu("squad", answers=[check], seats=battle.seats, secret=True, about=battle.id, order=4)
