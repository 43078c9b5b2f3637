"""Winning the war: by points after the last turn, or as the last team with a capital ship."""

from typing import NamedTuple

from rules.core.context import Context
from rules.core.lifecycle import finish
from rules.core.notice import EVERYONE, Card
from rules.core.words.text import listing
from rules.games.imperial_storm.fleets import shipyard, units
from rules.games.imperial_storm.state import HOUSE, War


class Rank(NamedTuple):
    last_afloat: bool
    points: int
    fleet_value: int


def _afloat(war: War) -> list[str]:
    return [seat for seat, team in war.teams.items() if shipyard.hulls(team)]


def rank(war: War, seat: str) -> Rank:
    return Rank(_afloat(war) == [seat], war.scores[seat], units.fleet_value(war.scenario, war.teams[seat]))


def is_decided(war: War) -> bool:
    """Asked at the end of a turn."""
    return len(_afloat(war)) < 2 or war.turn >= war.settings.turns


def declare(war: War, news: list[str], ctx: Context) -> None:
    """End the war. `news` is the last turn's."""
    ranks = {seat: rank(war, seat) for seat in war.teams}
    first, second, *_ = sorted(ranks.values(), reverse=True)
    leaders = [seat for seat in ranks if ranks[seat] == first]
    when = f"after turn {war.turn}" if _afloat(war) else "when the last capital ship was lost"
    if first.last_afloat:
        why = "No other team has a capital ship in play or on order"
    elif first == second:
        why = f"They were level on points and on fleet value {when}"
    elif first.points == second.points:
        why = f"Points were level {when}; its fleet is worth {first.fleet_value} to {second.fleet_value}"
    else:
        why = f"It had the most victory points {when}"
    winners = leaders if len(leaders) == 1 else []
    verdict = f"Victory for {winners[0]}" if winners else f"A draw between {listing(leaders)}"
    ctx.tell(EVERYONE, Card(title=f"🏆 {verdict}" if winners else verdict, lines=[*news, f"{why} {HOUSE}."]))
    finish(war, f"{verdict}. {why}.", ctx, winners)
