"""The star map of a view: a team's own, the GM's full one, or the public one."""

from collections.abc import Mapping

from rules.core.notice import Card, Picture
from rules.core.words.text import BOLD, bold, listing
from rules.games.imperial_storm import intelligence
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.scenario import NEUTRAL, TEAMS
from rules.games.imperial_storm.state import Team, War
from rules.views import stars


def _landed(team: Team) -> Team:
    """A retreat is shown where it will end, since when it lands depends on other teams' battles."""
    forces = {id_: force.model_copy(update={"in_transit": False}) for id_, force in team.forces.items()}
    return team.model_copy(update={"forces": forces})


def _fleets(known: War) -> dict[str, list[stars.Fleet]]:
    fleets: dict[str, list[stars.Fleet]] = {}
    for seat, team in known.teams.items():
        for region, presence in units.positions(_landed(team)).items():
            worth = units.value(known.scenario, team, presence.strength)
            fleets.setdefault(region, []).append(stars.Fleet(team=TEAMS.index(seat), value=worth))
        if intelligence.sees_all(known):
            continue
        for region, sighting in team.seen.items():
            for side, each in sighting.forces.items():
                if side != NEUTRAL and not sighting.gone:
                    seen = stars.Fleet(team=TEAMS.index(side), value=each.value, seen=sighting.turn)
                    fleets.setdefault(region, []).append(seen)
    return fleets


def _routes(known: War, index: dict[str, int]) -> list[stars.Route]:
    routes = []
    for seat, team in known.teams.items():
        moves = [(force.region, force.to, False) for force in team.forces.values() if force.to]
        waiting = (wing for wing in team.wings.values() if wing.target and wing.flight == "aboard")
        moves += [(units.region_of(team, wing), wing.target, True) for wing in waiting]
        for start, end, strike in dict.fromkeys(moves):
            if start != end:
                regions = [index[name] for name in (start, *known.scenario.route(start, end))]
                routes.append(stars.Route(team=TEAMS.index(seat), regions=regions, strike=strike))
    return routes


def _probes(known: War) -> set[str]:
    return {probe.region for team in known.teams.values() for probe in team.probes if probe.launched}


def _convoys(known: War) -> set[str]:
    """Teams know the timetable. The GM knows which are still there, and which enter when the turn locks."""
    if not intelligence.sees_all(known):
        return {each.region for each in known.expected_convoys if each.turn <= known.turn <= each.last}
    entering = {each.region for each in known.schedule.values() if each.turn == known.turn and not known.halted}
    return entering | set(known.convoys)


def _whose(known: War, seat: str | None) -> str:
    if intelligence.sees_all(known):
        return "All revealed" if known.phase == "ended" else "GM's map"
    return f"{seat}'s map" if known.teams else "Public map"


def _counter(fleet: stars.Fleet) -> str:
    when = "" if fleet.seen is None else f" (turn {fleet.seen})"
    return f"{TEAMS[fleet.team]} {fleet.value}{when}"


def _lines(known: War, fleets: Mapping[str, list[stars.Fleet]]) -> list[str]:
    lines = [f"{bold(seat)} controls {listing(sorted(known.planets(seat)))}." for seat in known.scores]
    for region, here in sorted(fleets.items()):
        lines.append(f"{region}: {' · '.join(_counter(fleet) for fleet in here)}")
    return lines


def card(known: War, seat: str | None) -> Card:
    scenario = known.scenario
    fleets = _fleets(known)
    planets = known.planet_types
    index = {name: number for number, name in enumerate(scenario.regions)}
    # The rosters still reveal each team's last orders, but nothing is drawn as under way once the war is over.
    over = known.phase == "ended"
    routes = [] if over else _routes(known, index)
    probes = set() if over else _probes(known)
    convoys = set() if over else _convoys(known)
    scouted = known.teams[seat].scouted if seat and seat in known.teams and not intelligence.sees_all(known) else {}
    regions = [
        stars.Region(
            name=name,
            x=region.x,
            y=region.y,
            points=planets[name].points if name in planets else None,
            owner=TEAMS.index(known.control[name]) if name in known.control else None,
            fleets=fleets.get(name, []),
            scouted=None if name in fleets else scouted.get(name) or None,
            convoy=name in convoys,
            contact=name in known.contacts,
            probe=name in probes,
        )
        for name, region in scenario.regions.items()
    ]
    when = f"turn {known.turn} of {known.settings.turns}" if known.turn else "deployment"
    view = stars.StarMap(
        title=known.name,
        subtitle=f"{_whose(known, seat)}, {when}",
        teams=[stars.Team(name=name, score=f"{score} VP") for name, score in known.scores.items()],
        regions=regions,
        lanes=[(index[a], index[b]) for a, region in scenario.regions.items() for b in region.lanes if a < b],
        routes=routes,
    )
    lines = _lines(known, fleets)
    alt = " ".join(f"{line.removesuffix('.')}." for line in (view.subtitle, *lines)).replace(BOLD, "")
    return Card(title=f"Map: {known.name}", lines=[f"{view.subtitle}.", *lines], picture=Picture.of(view, alt))


def picture(known: War, seat: str | None) -> Picture | None:
    return card(known, seat).picture
