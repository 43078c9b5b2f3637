"""The moment the turn locks: fleets and probes move at once, and strikes land."""

from rules.core.context import Context
from rules.core.words.text import bold, listing
from rules.games.imperial_storm import intelligence, units
from rules.games.imperial_storm.lines import HOUSE
from rules.games.imperial_storm.scenario import NEUTRAL
from rules.games.imperial_storm.state import Team, War


def enter(war: War, team: Team, force: str, region: str) -> None:
    team.forces[force].region = region
    for ship in units.ships_of(team, force):
        team.ships[ship].arrived = war.turn


def move_fleets(war: War, ctx: Context) -> None:
    hops = {
        (seat, name): (force.region, war.scenario.route(force.region, force.to)[0])
        for seat, team in war.teams.items()
        for name, force in team.forces.items()
        if force.to
    }
    travellers: dict[tuple[str, str], set[str]] = {}
    for (seat, _), hop in hops.items():
        travellers.setdefault(hop, set()).add(seat)
    meetings: dict[tuple[str, ...], str] = {}
    for (seat, name), (start, end) in hops.items():
        team, oncoming = war.teams[seat], travellers.get((end, start), set())
        if oncoming - {seat}:
            lane = tuple(sorted((start, end)))
            if lane not in meetings:
                # The teams are in the subject, so that other teams' meetings can't change this roll.
                subject = "|".join((*lane, *sorted(travellers[start, end] | oncoming)))
                meetings[lane] = lane[ctx.dice.draw("where fleets meet", subject, 2)]
            team.news.append(f"{bold(name)} meets an enemy head-on. A roll puts them at {meetings[lane]} {HOUSE}.")
            if meetings[lane] == start:
                continue
        force = team.forces[name]
        enter(war, team, name, end)
        force.came_from, force.to = start, "" if force.to == end else force.to
        team.news.append(f"{bold(name)} reaches {end}" + f", bound for {force.to}" * bool(force.to) + ".")


def launch_strikes(war: War) -> None:
    for team in war.teams.values():
        for name, wing in team.wings.items():
            wing.offers = []
            if wing.target:
                wing.flight = "out"
                team.news.append(f"{bold(name)} strikes {wing.target}.")


def fly_probes(war: War) -> None:
    """Probes and neutral fleets ignore each other, or no probe would get past the first planet."""
    if not any(team.probes for team in war.teams.values()):
        return
    occupation, probed = units.occupation(war), set()
    for seat, team in war.teams.items():
        for probe in list(team.probes):
            probe.launched, probe.region = True, war.scenario.route(probe.region, probe.to)[0]
            here = occupation.get(probe.region, {})
            enemies = {side: presence for side, presence in here.items() if side not in (seat, NEUTRAL)}
            earlier = team.seen.get(probe.region)
            if enemies or not earlier or earlier.forces.keys() != {NEUTRAL}:
                intelligence.observe(war, seat, probe.region, enemies)
            if enemies:
                probed |= {(side, probe.region) for side in enemies}
                team.news.append(f"📡 A probe finds {listing(enemies)} at {bold(probe.region)}, and destroys itself.")
            elif probe.region == probe.to:
                team.news.append(f"📡 A probe finds no enemy team at {probe.region}, and is spent.")
            else:
                continue
            team.probes.remove(probe)
            team.lost += war.scenario.probe
    for seat, region in sorted(probed):
        war.teams[seat].news.append(f"⚠️ You were probed at {bold(region)}.")
