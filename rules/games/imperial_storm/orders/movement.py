"""The moment the turn locks: fleets and probes move at once, and strikes land."""

from rules.core.context import Context
from rules.core.words.text import bold, listing
from rules.games.imperial_storm import intelligence
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.scenario import NEUTRAL
from rules.games.imperial_storm.state import HOUSE, War


def move_fleets(war: War, ctx: Context) -> None:
    hops = [
        (seat, force, force.region, war.scenario.route(force.region, force.to)[0])
        for seat, team in war.teams.items()
        for force in team.forces.values()
        if force.to
    ]
    travellers: dict[tuple[str, str], set[str]] = {}
    for seat, _, start, end in hops:
        travellers.setdefault((start, end), set()).add(seat)
    meetings: dict[tuple[str, ...], str] = {}
    for seat, force, start, end in hops:
        team = war.teams[seat]
        oncoming = travellers.get((end, start), set())
        if oncoming - {seat}:
            lane = tuple(sorted((start, end)))
            if lane not in meetings:
                # The teams are in the subject, so that other teams' meetings can't change this roll.
                subject = "|".join((*lane, *sorted(travellers[start, end] | oncoming)))
                meetings[lane] = lane[ctx.dice.draw("where fleets meet", subject, 2)]
            team.news.append(
                f"{bold(force.name)} meets an enemy head-on. A roll puts them at {meetings[lane]} {HOUSE}."
            )
            if meetings[lane] == start:
                continue
        units.enter(team, force, end, war.turn)
        force.came_from = start
        if force.to == end:
            force.to = ""
        onward = f", bound for {force.to}" if force.to else ""
        team.news.append(f"{bold(force.name)} reaches {end}{onward}.")


def launch_strikes(war: War) -> None:
    for team in war.teams.values():
        for wing in team.wings.values():
            wing.offers = []
            if wing.target:
                wing.flight = "out"
                team.news.append(f"{bold(wing.name)} strikes {wing.target}.")


def fly_probes(war: War) -> None:
    """Probes and neutral fleets ignore each other, or no probe would get past the first planet."""
    occupation = units.occupation(war)
    probed = set()
    for seat, team in war.teams.items():
        for probe in list(team.probes):
            probe.launched = True
            probe.region = war.scenario.route(probe.region, probe.to)[0]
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
