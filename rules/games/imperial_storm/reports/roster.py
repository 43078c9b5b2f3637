"""/roster: a team's order of battle, or what has been seen of it."""

from collections.abc import Iterable, Iterator

from rules.core.notice import Card, Section
from rules.core.words import reports
from rules.core.words.text import bold, count
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.reports import phrases
from rules.games.imperial_storm.state import COLOURS, Squadron, Team, War


def card(known: War, seat: str) -> Card:
    if seat not in known.teams:
        seen = [line for team in known.teams.values() for line in phrases.sightings(known, team, of=seat)]
        section = Section(title="What you have seen", lines=seen or ["Nothing yet. Its fleet is secret."])
        return reports.roster(known, seat, [phrases.planets(known, seat)], [section], COLOURS[seat])
    team = known.teams[seat]
    lines = [*phrases.totals(known, seat), phrases.planets(known, seat)]
    sections = [*_order_of_battle(known, team), Section(title="On order", lines=phrases.on_order(team))]
    return reports.roster(known, seat, lines, sections, COLOURS[seat])


def _order_of_battle(known: War, team: Team) -> Iterator[Section]:
    carried = units.carried(team)
    squadrons = units.by_wing(team)
    for id_, presence in units.by_force(team).items():
        force = team.forces[id_]
        rows = [f"Bound for {force.to}."] if force.to else []
        for ship in presence.ships.values():
            wing = carried.get(ship.id)
            row = bold(ship.name)
            if wing:
                row += f" · {wing.name}"
            if ship.probes:
                row += f" · {count(ship.probes, 'probe')}"
            rows.append(row)
            if ship.damaged_until >= max(known.turn, 1):
                rows.append(f"↳ Damaged until turn {ship.damaged_until + 1}")
            if wing:
                rows += _squadrons(known, squadrons[wing.id])
        worth = units.value(known.scenario, team, presence.strength)
        yield Section(title=f"{force.name} {phrases.whereabouts(force)} · {worth} points", lines=rows)
    ashore = []
    for wing in team.wings.values():
        if not wing.ship:
            ashore += [f"{bold(wing.name)} · {wing.planet or 'adrift'}", *_squadrons(known, squadrons[wing.id])]
    yield Section(title="Wings with no mothership", lines=ashore)


def _squadrons(known: War, squadrons: Iterable[Squadron]) -> Iterator[str]:
    """Those of one kind and strength share a line."""
    alike: dict[tuple[str, int], list[str]] = {}
    for each in squadrons:
        alike.setdefault((each.kind, each.craft), []).append(each.name)
    for (kind, craft), names in alike.items():
        several = len(names) > 1
        if known.scenario.fighters[kind].bomber:
            strength = f"{count(craft, 'bomber')} each" if several else count(craft, "bomber")
        else:
            strength = f"{craft} each" if several else f"{craft} craft"
        yield f"↳ {phrases.numbered(names)} · {strength}"
