"""What autocomplete and forms offer for an order, from the asker's own view."""

from math import inf

from rules.core.ref import Choice, Filled
from rules.core.words.text import count
from rules.games.imperial_storm import intelligence
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.refs import ForceRef, chosen, own
from rules.games.imperial_storm.state import War


def regions(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    """Nearest first, if the force has been named."""
    team = own(known, seat)
    scenario = known.scenario
    planets = known.planet_types
    command = chosen(units.commands(team), filled)
    away = scenario.distance.get(units.region_of(team, command), {}) if command else {}
    offered = known.planets(seat or "") if known.phase == "lobby" else scenario.regions
    choices = []
    for region in sorted(offered, key=lambda region: (away.get(region) or inf, region)):
        notes = [f"{away[region]} away"] if away.get(region) else []
        planet = planets.get(region)
        notes += [f"{planet.points} VP", known.control.get(region, "neutral")] if planet else ["deep space"]
        if seen := intelligence.enemy_at(team, region):
            notes.append(f"enemy in turn {seen}")
        elif planet and region not in known.control:
            # Whether its fleet is still there is secret.
            notes[-1] += f" fleet ≤{scenario.garrison(planet)}"
        choices.append(Choice(region, f"{region}: {' · '.join(notes)}"))
    return choices


def targets(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    command = chosen(units.commands(team), filled)
    strikers = [command] if command else list(team.wings.values())
    bases = {units.region_of(team, each) for each in strikers} - {""}
    reach = {region for base in bases for region in (base, *known.scenario.regions[base].lanes)}
    return [each for each in regions(known, seat, filled) if each.value in reach]


def strikers(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    carriers = {team.ships[ship].force for ship in units.carried(team)}
    choices = [Choice(each.name, each.label) for each in ForceRef.among(known, seat, filled) if each.id in carriers]
    for wing in team.wings.values():
        choices.append(Choice(wing.name, f"{wing.name}: on {team.name_of(wing.ship or wing.planet)}"))
    return choices


def launchers(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    return [
        Choice(ship.name, f"{ship.name}: at {units.region_of(team, ship)} · {count(ship.probes, 'probe')}")
        for ship in team.ships.values()
        if ship.probes
    ]


def holders(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    choices = list(ForceRef.suggest(known, seat, filled))
    for wing in team.wings.values():
        if wing.target:
            choices.append(Choice(wing.name, f"{wing.name}: strike on {wing.target}"))
    for probe in team.probes:
        if not probe.launched:
            ship = team.ships[probe.ship]
            choices.append(Choice(ship.name, f"{ship.name}: probe for {probe.to}"))
    return choices
