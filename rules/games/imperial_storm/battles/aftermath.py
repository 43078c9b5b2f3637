"""What a battle's result does: losses, a convoy's prize, and who leaves the field."""

from rules.core.context import Context
from rules.core.model import Model, Refused
from rules.core.words.text import bold, count
from rules.games.imperial_storm import intelligence, neutrals
from rules.games.imperial_storm.battles.sheet import fade_targets
from rules.games.imperial_storm.contact.retreat import retreat, trapped
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.losses import NOTHING, lose
from rules.games.imperial_storm.fleets.units import Presence
from rules.games.imperial_storm.scenario import NEUTRAL
from rules.games.imperial_storm.state import HOUSE, Team, Unit, War


class Outcome(Model):
    """A battle's result as the GM gives it. Units go by `key`, and a side that is wiped out by `all_of`."""

    winner: str | None
    lost: list[str] = []
    survivors: dict[str, int] = {}  # of the squadrons that lost craft
    captor: str = ""


def key(side: str, unit: Unit) -> str:
    """Two sides' units may have the same id."""
    return f"{side} {unit.id}"


def all_of(side: str) -> str:
    return f"All of {side}"


def _casualties(side: str, presence: Presence, outcome: Outcome) -> dict[str, int]:
    if all_of(side) in outcome.lost:
        return presence.strength
    casualties = {ship.id: 1 for ship in presence.ships.values() if key(side, ship) in outcome.lost}
    for squadron in presence.squadrons.values():
        casualties[squadron.id] = squadron.craft - outcome.survivors.get(key(side, squadron), squadron.craft)
    return casualties


def _convoy(war: War, region: str, captor: str, ctx: Context) -> list[str]:
    if region not in war.convoys:
        return []
    convoy = war.schedule[war.convoys[region]]
    if not captor:
        return [f"{convoy.name} is not captured, and pays nothing."]
    team = war.teams[captor]
    team.funds.add(convoy.resources, f"Capture of {convoy.name}", ctx)
    team.earned += convoy.resources
    team.prize_points += convoy.points
    war.captured.append(convoy.name)
    neutrals.remove_convoy(war, region)
    prize = f"{convoy.resources} resource points and {count(convoy.points, 'victory point')}"
    return [f"{bold(captor)} captures {convoy.name}: {prize}."]


def _lose_trapped(war: War, seat: str, region: str, ctx: Context) -> list[str]:
    team = war.teams[seat]
    presence = units.presence(team, region)
    stuck = trapped(war, team, presence)
    if not stuck:
        return []
    ships = {id_: ship for id_, ship in presence.ships.items() if ship.force in stuck}
    aboard = {
        id_: each
        for id_, each in presence.squadrons.items()
        if team.wings[each.wing].ship in ships and not each.striking
    }
    lost = lose(war, team, Presence(ships, aboard).strength, ctx)
    return [f"{bold(seat)} also loses what was damaged or had already retreated {HOUSE}: {lost}."]


def _leave_field(war: War, seat: str, region: str) -> list[str]:
    team = war.teams[seat]
    before = units.presence(team, region)
    retreat(war, seat, region)
    if before == units.presence(team, region):
        return []
    return [f"{bold(seat)}'s survivors leave with no rearguard {HOUSE}."]


def _losses(war: War, side: str, lost: str, survivors: Team, region: str) -> str:
    """`survivors` are the neutrals that the fighting left. Those that are no longer there have scattered."""
    left = units.strength(war.neutral)
    scattered = {id_: number for id_, number in units.presence(survivors, region).strength.items() if id_ not in left}
    if side != NEUTRAL or not scattered:
        return f"{bold(side)} loses {lost}."
    rest = f"{units.tally(survivors, scattered)} ({units.value(war.scenario, survivors, scattered)} points)"
    if lost == NOTHING:
        return f"{bold(side)} is beaten, and is gone for good {HOUSE}: {rest}."
    return f"{bold(side)} loses {lost}. The rest is gone for good {HOUSE}: {rest}."


def settle(war: War, region: str, outcome: Outcome, ctx: Context) -> list[str]:
    """Apply a result, and return what every side in the battle is told."""
    here = units.present(war, region)
    seats = list(war.contacts[region].sides)
    targets = fade_targets(war, region, here)
    winner = outcome.winner
    casualties = {side: _casualties(side, presence, outcome) for side, presence in here.items()}
    wiped = {side for side in here if casualties[side] == here[side].strength}
    for side in (winner, outcome.captor):
        # A convoy can hold the field without its escort.
        if side in wiped and (side != NEUTRAL or region not in war.convoys):
            raise Refused(f"{side} would have nothing left, so it can't hold the field or capture a convoy.")
    lost = {side: lose(war, war.side(side), casualties[side], ctx) for side in here}
    neutral_survivors = war.neutral.model_copy(deep=True)
    faded = [seat for seat in targets if not any(ship.id in war.side(side).ships for side, ship in targets[seat])]
    lines = _convoy(war, region, outcome.captor, ctx)
    lines += [f"{bold(seat)}'s hit and fade {'succeeds' if seat in faded else 'fails'}." for seat in targets]
    if winner in faded:
        lines.append(f"{winner} came only to escape, and so gives up the field.")
        others = [side for side in here if side not in faded and side not in wiped]
        winner = others[0] if len(others) == 1 else None
    if NEUTRAL in here and winner not in (None, NEUTRAL):
        neutrals.scatter(war, region)
    leaving = [seat for seat in seats if seat != winner]
    if winner is not None:
        for seat in leaving:
            lines += _lose_trapped(war, seat, region, ctx)
    intelligence.witness(war, region, seats)
    # A team's news has the result before its own retreats.
    result_at = {seat: len(war.teams[seat].news) for seat in seats}
    for seat in leaving:
        lines += _leave_field(war, seat, region)
    intelligence.look(war, region, [seat for seat in seats if seat == winner])
    losses = [_losses(war, side, lost[side], neutral_survivors, region) for side in here]
    lines = [f"⚔️ {bold(winner or 'Nobody')} holds the field at {region}.", *losses, *lines]
    for seat, at in result_at.items():
        war.teams[seat].news[at:at] = lines
    del war.contacts[region]
    return lines
