"""The GM's skirmish sheet: a battle as X-Wing Alliance's flight groups."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from rules.core.context import Context
from rules.core.notice import GM, Card, File, Section
from rules.core.words.text import bold, count, listing, member
from rules.games.imperial_storm import contacts, units
from rules.games.imperial_storm.lines import numbered
from rules.games.imperial_storm.scenario import NEUTRAL
from rules.games.imperial_storm.state import War
from rules.games.imperial_storm.units import Presence

MOST_GROUPS = 16
WAVE = 6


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

    @property
    def line(self) -> str:
        name, notes = bold(numbered(self.names)), [self.order, *["Primary"] * self.primary]
        if self.capital or not self.size:
            return f"{name} · {f'{self.size} × ' * (self.size > 1)}{self.kind}\n↳ {' · '.join(notes)}"
        return f"{name} · {self.waves}x{self.size} · {self.order}" + "\n↳ Heavy rockets" * self.rockets


def waves(craft: int, most: int = WAVE) -> list[tuple[int, int]]:
    """A squadron as flight groups of (waves, size). A group's waves are all one size, so 7 and 11 take two groups."""
    if craft <= most:
        return [(1, craft)]
    even = next((number for number in (2, 3) if craft % number == 0 and craft // number <= most), None)
    if even:
        return [(even, craft // even)]
    return [(craft // most, most), (1, craft % most)]


def fade_targets(war: War, region: str, here: Mapping[str, Presence]) -> dict[str, list[tuple[str, str]]]:
    """For each side on a hit and fade, the Interdictors that it must destroy."""
    faders = (seat for seat, side in war.contacts[region].sides.items() if side.decision == "hit and fade")
    return {seat: targets for seat in faders if (targets := contacts.interdictors(war, here, seat))}


def _groups(war: War, region: str) -> Iterator[Group]:
    here = units.present(war, region)
    targets = {target for each in fade_targets(war, region, here).values() for target in each}
    for side, presence in here.items():
        plan = war.contacts[region].sides.get(side)
        orders = plan.orders if plan else {}
        for name, ship in presence.ships.items():
            order = "No Orders" if ship.damaged_until >= war.turn else orders.get(name, "Superiority")
            primary = not targets or (side, name) in targets
            yield Group(side, (name,), ship.kind, 1, 1, order, capital=True, primary=primary)
        for name, squadron in presence.squadrons.items():
            bomber = war.scenario.fighters[squadron.kind].bomber
            usual = "Escort" if squadron.wing in war.convoys.values() else "Strike" if bomber else "Superiority"
            for number, size in waves(squadron.craft, 4 if plan and name in plan.short_waves else WAVE):
                yield Group(side, (name,), squadron.kind, number, size, orders.get(name, usual), rockets=bomber)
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
        size, number = (old.size + 1, 1) if group.capital else (old.size, old.waves + group.waves)
        merged[index] = replace(old, names=old.names + group.names, size=size, waves=number)
    return merged


def skirmishes(groups: list[Group]) -> list[list[Group]]:
    """The groups dealt out in turn, so that each skirmish has its share of each side."""
    number = -(-len(groups) // MOST_GROUPS)
    return [groups[start::number] for start in range(number)]


def tell(war: War, region: str, ask: list[str], ctx: Context) -> None:
    here, contact = units.present(war, region), war.contacts[region]
    parts = skirmishes(flight_groups(war, region))
    lines = [
        f"{' v '.join(map(bold, here))} · {count(sum(map(len, parts)), 'flight group')}",
        f"Start 4 km apart · AI {war.scenario.ai}",
        *["2x6 is 2 waves of 6 craft."] * any(presence.squadrons for presence in here.values()),
        "No warheads, except as marked.",
    ]
    if len(parts) > 1:
        lines.append(f"The game allows {MOST_GROUPS}, so play {len(parts)} skirmishes and enter one result for all.")
    for seat, targets in fade_targets(war, region, here).items():
        names = listing(f"{side} {name}" for side, name in targets)
        lines.append(f"{bold(seat)} makes a hit and fade on {names}. Only Interdictors are primary.")
    sections = []
    for number, groups in enumerate(parts, 1):
        for side, presence in here.items():
            worth = units.value(war.scenario, war.side(side), presence.strength)
            title = f"Skirmish {number}: {side}" if len(parts) > 1 else f"{side} · {worth} points"
            sections.append(Section(title=title, lines=[group.line for group in groups if group.side == side]))
    files = []
    for seat, plan in contact.sides.items():
        notes = []
        for key, each in plan.tactics.items():
            notes.append(
                f"{member(key)}: {' '.join(filter(None, (each.text, each.file and f'({each.file} follows)')))}"
            )
            if each.file:
                file = File(name=each.file, text=war.table(each.table), base64=True)
                files.append(Card(title=f"From {member(key)}, for {seat}", file=file))
        sections.append(Section(title=f"{seat}'s tactics", lines=notes or ["None sent: use your judgement."]))
    cards = [Card(title=f"Skirmish sheet: {region}", lines=lines, sections=sections), *files]
    for card in cards:
        ctx.tell(GM, card, ask=ask if card is cards[-1] else ())
