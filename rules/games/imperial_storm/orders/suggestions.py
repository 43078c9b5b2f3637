"""What autocomplete and forms offer for an order, from the asker's own view."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf

from rules.core.ref import Choice, Filled
from rules.core.words.text import count
from rules.games.imperial_storm import intelligence
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.refs import ForceRef, chosen, own
from rules.games.imperial_storm.fleets.units import Command
from rules.games.imperial_storm.state import Team, War


def _starts(team: Team, filled: Filled, able: Iterable[Command]) -> dict[str, str]:
    """The regions that an order can start from, each with who is there. A form has not named its force yet."""
    command = chosen(units.commands(team), filled)
    starts: dict[str, str] = {}
    for each in [command] if command else able:
        if region := units.region_of(team, each):
            starts.setdefault(region, each.name)
    return starts


def _nearest(known: War, starts: dict[str, str], region: str) -> tuple[float, str]:
    """How far a region is from the nearest start, to sort by and in words. To stay is the least likely order."""
    if not starts:
        return 0, ""
    if region in starts:
        return inf, f"{starts[region]} is here"
    away = known.scenario.distance[region]
    start = min(starts, key=lambda each: away[each])
    if len(starts) == 1:
        return away[start], f"{away[start]} away"
    return away[start], f"{away[start]} from {starts[start]}"


def _described(known: War, team: Team, offered: Iterable[str], starts: dict[str, str]) -> list[Choice]:
    """Nearest first."""
    planets = known.planet_types
    convoys = {each.region for each in known.expected_convoys if each.turn <= known.turn <= each.last}
    nearest = {region: _nearest(known, starts, region) for region in offered}
    choices = []
    for region in sorted(nearest, key=lambda region: (nearest[region][0], region)):
        _, how_far = nearest[region]
        notes = [how_far] if how_far else []
        planet = planets.get(region)
        notes += [f"{planet.points} VP", known.control.get(region, "neutral")] if planet else ["deep space"]
        if seen := intelligence.enemy_at(team, region):
            notes.append(f"enemy in turn {seen}")
        elif planet and region not in known.control:
            # Whether its fleet is still there is secret.
            notes[-1] += f" fleet ≤{known.scenario.garrison(planet)}"
        if region in convoys:
            notes.append("convoy")
        choices.append(Choice(region, f"{region}: {' · '.join(notes)}"))
    return choices


def destinations(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    if known.phase == "lobby":
        return _described(known, team, known.planets(seat or ""), {})
    return _described(known, team, known.scenario.regions, _starts(team, filled, team.forces.values()))


def to_probe(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    starts = _starts(team, filled, (ship for ship in team.ships.values() if ship.probes))
    return _described(known, team, known.scenario.regions, starts)


def targets(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    starts = _starts(team, filled, _strikers(team))
    reach = {region for base in starts for region in (base, *known.scenario.regions[base].lanes)}
    return _described(known, team, reach, starts)


def _strikers(team: Team) -> Sequence[Command]:
    """A task force's only wing is left out, since to name either gives the same order."""
    force_of = {wing.id: team.ships[wing.ship].force for wing in team.wings.values() if wing.ship}
    wings_in = Counter(force_of.values())
    forces = [force for force in team.forces.values() if wings_in[force.id]]
    wings = [wing for wing in team.wings.values() if not wing.ship or wings_in[force_of[wing.id]] > 1]
    return [*forces, *wings]


def strikers(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    team = own(known, seat)
    labels = {each.id: each.label for each in ForceRef.among(known, seat, filled)}
    for wing in team.wings.values():
        labels[wing.id] = f"{wing.name}: on {team.name_of(wing.ship or wing.planet)}"
    return [Choice(each.name, labels[each.id]) for each in _strikers(team)]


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
