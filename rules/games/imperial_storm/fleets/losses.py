"""Losing ships and craft."""

from collections.abc import Mapping

from rules.core.context import Context
from rules.games.imperial_storm.fleets import shipyard, units
from rules.games.imperial_storm.state import Ship, Team, War

NOTHING = "nothing"


def lose(war: War, team: Team, losses: Mapping[str, int], ctx: Context) -> str:
    """Destroy ships and craft, and say what they were."""
    worth = units.value(war.scenario, team, losses)
    words = f"{units.tally(team, losses)} ({worth} points)" if worth else NOTHING
    team.lost += worth
    for id_, number in losses.items():
        if id_ in team.ships:
            _destroy(war, team, team.ships[id_], ctx)
            continue
        team.squadrons[id_].craft -= number
        if not team.squadrons[id_].craft:
            del team.squadrons[id_]
    units.tidy(team)
    return words


def book(team: Team, gain: int) -> None:
    """What a GM takes away counts as lost. What is given makes good losses first, and the rest counts as earned."""
    made_good = min(gain, team.lost)
    team.lost -= made_good
    team.earned += gain - made_good


def _destroy(war: War, team: Team, ship: Ship, ctx: Context) -> None:
    """Its wing is left adrift, and its probes go with it."""
    if wing := units.carried(team).get(ship.id):
        wing.adrift = units.region_of(team, ship)
        wing.ship = ""
    del team.ships[ship.id]
    team.lost += ship.probes * war.scenario.probe
    if refund := shipyard.cancel_for(war, team, ship.id):
        team.funds.add(refund, f"Refund of what was on order for {ship.name}", ctx)
        team.news.append(f"What was on order for {ship.name} is refunded: {refund} resource points.")
