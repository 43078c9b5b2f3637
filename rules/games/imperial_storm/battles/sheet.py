"""The GM's skirmish sheet: a battle as X-Wing Alliance's flight groups."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import ceil

from rules.core.notice import Card, File, Section
from rules.core.words.text import bold, count, listing, member
from rules.games.imperial_storm.contact import contacts
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.units import Presence
from rules.games.imperial_storm.reports.phrases import numbered
from rules.games.imperial_storm.scenario import NEUTRAL
from rules.games.imperial_storm.state import Ship, War

MOST_GROUPS = 16
WAVE = 6
SHORT_WAVE = 4


@dataclass(frozen=True)
class Group:
    side: str
    names: tuple[str, ...]
    kind: str
    waves: int
    size: int
    order: str
    capital: bool = False
    primary: bool = False
    rockets: bool = False
    again: bool = False  # it was dealt to another skirmish too

    @property
    def line(self) -> str:
        name = bold(numbered(self.names))
        again = "\n↳ Also in another skirmish: carry its losses over" if self.again else ""
        if self.capital or not self.size:
            kind = f"{self.size} × {self.kind}" if self.size > 1 else self.kind
            primary = " · Primary" if self.primary else ""
            return f"{name} · {kind}\n↳ {self.order}{primary}{again}"
        rockets = "\n↳ Heavy rockets" if self.rockets else ""
        return f"{name} · {self.waves}x{self.size} · {self.order}{rockets}{again}"


def waves(craft: int, most: int = WAVE) -> list[tuple[int, int]]:
    """A squadron as flight groups of (waves, size). A group's waves are all one size, so 7 and 11 take two groups."""
    if craft <= most:
        return [(1, craft)]
    even = next((number for number in (2, 3) if craft % number == 0 and craft // number <= most), None)
    if even:
        return [(even, craft // even)]
    return [(craft // most, most), (1, craft % most)]


def fade_targets(war: War, region: str, here: Mapping[str, Presence]) -> dict[str, list[tuple[str, Ship]]]:
    """For each side on a hit and fade, the Interdictors that it must destroy."""
    faders = (seat for seat, side in war.contacts[region].sides.items() if side.choice == "hit and fade")
    return {seat: targets for seat in faders if (targets := contacts.interdictors(war, here, seat))}


def _groups(war: War, region: str) -> Iterator[Group]:
    here = units.present(war, region)
    targets = {(side, ship.id) for each in fade_targets(war, region, here).values() for side, ship in each}
    for side, presence in here.items():
        plan = war.contacts[region].sides.get(side)
        orders = plan.orders if plan else {}
        for ship in presence.ships.values():
            order = "No Orders" if ship.damaged_until >= war.turn else orders.get(ship.id, "Superiority")
            primary = not targets or (side, ship.id) in targets
            yield Group(side, (ship.name,), ship.kind, 1, 1, order, capital=True, primary=primary)
        for squadron in presence.squadrons.values():
            bomber = war.scenario.fighters[squadron.kind].bomber
            usual = "Strike" if bomber else "Superiority"
            if squadron.wing in war.convoys.values():
                usual = "Escort"
            order = orders.get(squadron.id, usual)
            most = SHORT_WAVE if plan and squadron.id in plan.short_waves else WAVE
            for number, size in waves(squadron.craft, most):
                yield Group(side, (squadron.name,), squadron.kind, number, size, order, rockets=bomber)
    if convoy := war.convoys.get(region):
        yield Group(NEUTRAL, (convoy,), war.schedule[convoy].cargo, 1, 0, "Stationary")


def flight_groups(war: War, region: str) -> list[Group]:
    """One group for each ship and squadron; if the game can't take that many, like joins like."""
    groups = list(_groups(war, region))
    if len(groups) <= MOST_GROUPS:
        return groups
    merged: list[Group] = []
    open_groups: dict[Group, int] = {}
    for group in groups:
        like = replace(group, names=(), waves=0)
        index = open_groups.get(like)
        if index is None or (group.capital and merged[index].size == WAVE):
            open_groups[like] = len(merged)
            merged.append(group)
            continue
        old = merged[index]
        if group.capital:
            merged[index] = replace(old, names=old.names + group.names, size=old.size + 1)
        else:
            merged[index] = replace(old, names=old.names + group.names, waves=old.waves + group.waves)
    return merged


def skirmishes(groups: list[Group]) -> list[list[Group]]:
    """The groups dealt out in turn, so that each skirmish has its share of each side."""
    number = ceil(len(groups) / MOST_GROUPS)
    while True:
        parts = [_completed(groups[start::number], groups) for start in range(number)]
        if all(len(part) <= MOST_GROUPS for part in parts):
            return parts
        number += 1


def _completed(part: list[Group], groups: list[Group]) -> list[Group]:
    """A skirmish needs an objective and every side. Where it was dealt none, another's group flies in it too."""
    part = list(part)
    if not any(each.primary for each in part):
        part += [replace(each, again=True) for each in groups if each.primary][:1]
    for group in groups:
        if all(each.side != group.side for each in part):
            part.append(replace(group, again=True))
    return part


def cards(war: War, region: str) -> list[Card]:
    """The sheet, and then each file that was sent for it."""
    here = units.present(war, region)
    every = flight_groups(war, region)
    parts = skirmishes(every)
    lines = [
        f"{' v '.join(map(bold, here))} · {count(len(every), 'flight group')}",
        f"Start 4 km apart · AI {war.scenario.ai}",
    ]
    if any(presence.squadrons for presence in here.values()):
        lines.append("2x6 is 2 waves of 6 craft.")
    lines.append("No warheads, except as marked.")
    if len(parts) > 1:
        lines.append(f"The game allows {MOST_GROUPS}, so play {len(parts)} skirmishes and enter one result for all.")
    for seat, targets in fade_targets(war, region, here).items():
        names = listing(f"{side} {ship.name}" for side, ship in targets)
        lines.append(f"{bold(seat)} makes a hit and fade on {names}. Only Interdictors are primary.")
    sections = []
    for number, groups in enumerate(parts, 1):
        for side, presence in here.items():
            worth = units.value(war.scenario, war.side(side), presence.strength)
            title = f"Skirmish {number}: {side}" if len(parts) > 1 else f"{side} · {worth} points"
            sections.append(Section(title=title, lines=[group.line for group in groups if group.side == side]))
    files = []
    for seat, plan in war.contacts[region].sides.items():
        notes = []
        for key, tactics in plan.tactics.items():
            said = [tactics.text] if tactics.text else []
            if tactics.file:
                said.append(f"({tactics.file.name} follows)")
                file = File(name=tactics.file.name, text=tactics.file.read(war), base64=True)
                files.append(Card(title=f"From {member(key)}, for {seat}", file=file))
            notes.append(f"{member(key)}: {' '.join(said)}")
        sections.append(Section(title=f"{seat}'s tactics", lines=notes or ["None sent: use your judgement."]))
    return [Card(title=f"Skirmish sheet: {region}", lines=lines, sections=sections), *files]
