"""What a corrected result changes.

The battle is settled twice on its record, as it stands and as it should be. Only the difference is carried into the
war, so whatever has been played since stands.
"""

from dataclasses import dataclass

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.text import bold, count
from rules.games.imperial_storm.battles.aftermath import Outcome, settle
from rules.games.imperial_storm.battles.record import Record
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.mending import Mending, strength_after
from rules.games.imperial_storm.scenario import NEUTRAL
from rules.games.imperial_storm.state import Published, Team, War, money


@dataclass(frozen=True)
class Amends:
    result: list[str]  # as it now stands, for every team that fought
    changes: dict[str, list[str]]  # by side, for that side alone
    scores: dict[str, int]  # those that have changed, as they were


def is_fresh(war: War, published: Published) -> bool:
    """No fleet has moved on its orders since."""
    return war.turn == published.turn + 1


def amend(war: War, published: Published, outcome: Outcome, ctx: Context) -> Amends:
    record = Record.of(war, published)
    region = record.region
    fresh = is_fresh(war, published)
    if outcome.winner != record.outcome.winner and not fresh:
        raise Refused("Fleets have moved since that battle, so its winner stands. Its losses can still be corrected.")
    apart = ctx.trial()
    wrong = record.restaged(war)
    right = record.restaged(war)
    settle(wrong, region, record.outcome, apart)
    result = settle(right, region, outcome, apart)

    scores = dict(war.scores)
    _move_convoy(war, region, wrong, right)
    changes = {}
    for seat, before in record.scene.teams.items():
        team = war.teams[seat]
        if fresh:
            _withdraw_news(team, wrong.teams[seat].news)
        team.news += [f"🛠️ The GM has corrected the result at {bold(region)}, of turn {published.turn}.", *result]
        already_told = len(team.news)
        _correct_intelligence(team, region, wrong.teams[seat], right.teams[seat])
        _correct_prize(war, seat, wrong.teams[seat], right.teams[seat], ctx)
        Mending(war, seat, region, before, wrong.teams[seat], right.teams[seat], fresh, ctx).mend()
        changes[seat] = team.news[already_told:]
    changes[NEUTRAL] = _correct_neutrals(war, region, wrong.neutral, right.neutral)
    record.outcome = outcome
    published.record = record.store(war)
    return Amends(result, changes, {seat: score for seat, score in scores.items() if score != war.scores[seat]})


def _withdraw_news(team: Team, lines: list[str]) -> None:
    for line in lines:
        if line in team.news:
            team.news.remove(line)


def _correct_intelligence(team: Team, region: str, wrong: Team, right: Team) -> None:
    """What the team has seen there since is newer, and stands."""
    seen = team.seen.get(region)
    told = wrong.seen.get(region)
    if seen is None or (told and (seen.turn, seen.forces) == (told.turn, told.forces)):
        team.seen.pop(region, None)
        if region in right.seen:
            team.seen[region] = right.seen[region]
    team.convoys_gone += [name for name in right.convoys_gone if name not in team.convoys_gone]


def _correct_prize(war: War, seat: str, wrong: Team, right: Team, ctx: Context) -> None:
    """On a record, a team's only income is the convoy. What has been spent of it stands, as a debt."""
    team = war.teams[seat]
    resources = right.earned - wrong.earned
    points = right.prize_points - wrong.prize_points
    if not resources and not points:
        return
    team.funds.add(resources, "Correction of a convoy's capture", ctx)
    team.earned += resources
    war.scores[seat] = max(0, war.scores[seat] + points)
    prize = f"{money(abs(resources))} and {count(abs(points), 'victory point')}"
    verb = "pays" if resources + points > 0 else "no longer pays"
    team.news.append(f"💰 The convoy {verb} {prize}. Now {money(team.funds.balance)}.")
    if team.funds.balance < 0:
        team.news.append("⚠️ That is a debt, which stops more spending.")


def _move_convoy(war: War, region: str, wrong: War, right: War) -> None:
    war.captured = [name for name in war.captured if name not in wrong.captured]
    for name in right.captured:
        if name in war.captured:
            raise Refused(f"{name} was captured in another battle. Correct that one first.")
        war.captured.append(name)
    was_left = wrong.convoys.get(region)
    is_left = right.convoys.get(region)
    if was_left and not is_left and war.convoys.get(region) == was_left:
        del war.convoys[region]
    if is_left and not was_left and war.schedule[is_left].last >= war.turn:
        war.convoys[region] = is_left
        for team in war.teams.values():
            team.convoys_gone = [name for name in team.convoys_gone if name != is_left]


def _correct_neutrals(war: War, region: str, wrong: Team, right: Team) -> list[str]:
    """Nothing returns to a planet that has been taken since, or to a convoy that has left."""
    neutral = war.neutral
    before = units.presence(neutral, region).strength
    then = units.strength(wrong)
    should = units.strength(right)
    fleets = {war.convoys.get(region)} if region in war.control else {war.convoys.get(region), region}
    for id_ in then | should:
        if not (gain := should.get(id_, 0) - then.get(id_, 0)):
            continue
        left = strength_after(neutral, id_, gain)
        neutral.ships.pop(id_, None)
        neutral.squadrons.pop(id_, None)
        source = right if id_ in should else wrong
        if left and (ship := source.ships.get(id_)) and ship.force in fleets:
            neutral.forces[ship.force] = source.forces[ship.force]
            neutral.ships[id_] = ship
        if left and (squadron := source.squadrons.get(id_)) and squadron.wing in fleets:
            neutral.wings[squadron.wing] = source.wings[squadron.wing]
            neutral.squadrons[id_] = squadron.model_copy(update={"craft": left})
    units.tidy(neutral)
    after = units.presence(neutral, region).strength
    if after == before:
        return []
    return [f"At {region} it now has {units.tally(neutral, after) if after else 'nothing'}."]
