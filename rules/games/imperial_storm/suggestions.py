"""What autocomplete and forms offer for an order, from the asker's own view."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from rules.core.ref import Choice
from rules.core.words.names import find
from rules.core.words.text import count
from rules.games.imperial_storm import intelligence, units
from rules.games.imperial_storm.state import Team, War

Filled = Mapping[str, Any]


def own(known: War, seat: str | None) -> Team:
    """The asker's team; an empty one for whoever has none."""
    return known.teams.get(seat or "") or Team()


def _chosen(team: Team, filled: Filled) -> str | None:
    return find(str(filled["force"]), units.commands(team)) if "force" in filled else None


def forces(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team, choices = own(known, seat), []
    sizes = Counter(ship.force for ship in team.ships.values())
    for name, force in team.forces.items():
        now = f"{force.region} → {force.to}" if force.to else f"at {force.region}"
        choices.append(Choice(name, f"{name}: {now} · {count(sizes[name], 'ship')}"))
    return choices


def ships(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    force = find(str(filled.get("force")), team.forces)
    return [
        Choice(name, f"{name}: in {ship.force}") for name, ship in team.ships.items() if force in (None, ship.force)
    ]


def regions(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team, scenario = own(known, seat), known.scenario
    name, planets = _chosen(team, filled), scenario.planets_for[known.settings.teams]
    away = scenario.distance.get(units.region_of(team, name), {}) if name else {}
    choices, offered = [], known.planets(seat or "") if known.phase == "lobby" else scenario.regions
    for region in sorted(offered, key=lambda region: (away.get(region, 0) or 99, region)):
        notes = [f"{away[region]} away"] if away.get(region) else []
        planet, seen = planets.get(region), intelligence.enemy_at(team, region)
        notes += [f"{planet.points} VP", known.control.get(region, "neutral")] if planet else ["deep space"]
        if seen:
            notes.append(f"enemy in turn {seen}")
        elif planet and region not in known.control:
            # Whether its fleet is still there is secret.
            notes[-1] += f" fleet ≤{scenario.garrison(planet)}"
        choices.append(Choice(region, f"{region}: {' · '.join(notes)}"))
    return choices


def targets(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    name = _chosen(team, filled)
    bases = {units.region_of(team, each) for each in ([name] if name else team.wings)} - {""}
    reach = {region for base in bases for region in (base, *known.scenario.regions[base].lanes)}
    return [each for each in regions(known, seat, filled) if each.value in reach]


def strikers(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    carriers = {team.ships[ship].force for ship in units.carried(team)}
    wings = [Choice(name, f"{name}: on {wing.ship or wing.planet}") for name, wing in team.wings.items()]
    return [each for each in forces(known, seat, filled) if each.value in carriers] + wings


def squadrons(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    wings = units.wings_under(team, name) if (name := _chosen(team, filled)) else team.wings
    flying = ((key, each) for key, each in team.squadrons.items() if each.wing in wings)
    return [Choice(key, f"{key}: {each.craft} craft · {each.wing}") for key, each in flying]


def launchers(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    return [
        Choice(name, f"{name}: at {units.region_of(team, name)} · {count(ship.probes, 'probe')}")
        for name, ship in team.ships.items()
        if ship.probes
    ]


def holders(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    wings = [Choice(name, f"{name}: strike on {wing.target}") for name, wing in team.wings.items() if wing.target]
    probes = [Choice(each.ship, f"{each.ship}: probe for {each.to}") for each in team.probes if not each.launched]
    return [*forces(known, seat, filled), *wings, *probes]
