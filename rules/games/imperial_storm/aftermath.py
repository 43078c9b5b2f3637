"""What a battle's result does: losses, a convoy's prize, and who leaves the field."""

from rules.core.model import Refused
from rules.core.words.text import bold, count
from rules.games.imperial_storm import contacts, neutrals, sheet, units
from rules.games.imperial_storm.lines import HOUSE
from rules.games.imperial_storm.scenario import NEUTRAL
from rules.games.imperial_storm.state import Draft, War
from rules.games.imperial_storm.units import Presence


def _casualties(side: str, presence: Presence, draft: Draft) -> dict[str, int]:
    if f"All of {side}" in draft.lost:
        return presence.strength
    ships = {name: 1 for name in presence.ships if f"{side} {name}" in draft.lost}
    survivors = {name: draft.survivors.get(f"{side} {name}", each.craft) for name, each in presence.squadrons.items()}
    return ships | {name: presence.squadrons[name].craft - left for name, left in survivors.items()}


def _convoy(war: War, region: str, draft: Draft) -> list[str]:
    if region not in war.convoys:
        return []
    convoy = war.schedule[war.convoys[region]]
    if not draft.captor:
        return [f"{convoy.name} is not captured, and pays nothing."]
    team = war.teams[draft.captor]
    team.funds += convoy.resources
    team.earned += convoy.resources
    team.prize_points += convoy.points
    neutrals.remove_convoy(war, region)
    prize = f"{convoy.resources} resource points and {count(convoy.points, 'victory point')}"
    return [f"{bold(draft.captor)} captures {convoy.name}: {prize}."]


def _leave_field(war: War, seat: str, region: str, *, beaten: bool) -> list[str]:
    team = war.teams[seat]
    presence = units.presence(team, region)
    stuck, lines = contacts.trapped(war, team, presence), []
    if stuck and beaten:
        ships = {name: ship for name, ship in presence.ships.items() if ship.force in stuck}
        aboard = {
            name: each
            for name, each in presence.squadrons.items()
            if team.wings[each.wing].ship in ships and not each.striking
        }
        lost = units.lose(war, team, Presence(ships, aboard).strength)
        lines.append(f"{bold(seat)} also loses what was damaged or had already retreated {HOUSE}: {lost}.")
    before = units.presence(team, region)
    contacts.retreat(war, seat, region)
    if before != units.presence(team, region):
        lines.append(f"{bold(seat)}'s survivors leave with no rearguard {HOUSE}.")
    return lines


def settle(war: War, region: str, draft: Draft) -> list[str]:
    """Apply a result, and return what every side in the battle is told."""
    here, seats = units.present(war, region), list(war.contacts[region].sides)
    targets, winner = sheet.fade_targets(war, region, here), draft.winner
    casualties = {side: _casualties(side, presence, draft) for side, presence in here.items()}
    wiped = {side for side in here if casualties[side] == here[side].strength}
    for side in {winner, draft.captor} & wiped:
        if side != NEUTRAL or region not in war.convoys:
            raise Refused(f"{side} would have nothing left, so it can't hold the field or capture a convoy.")
    losses = [f"{bold(side)} loses {units.lose(war, war.side(side), casualties[side])}." for side in here]
    faded = [seat for seat in targets if not any(name in war.side(side).ships for side, name in targets[seat])]
    lines = [*losses, *_convoy(war, region, draft)]
    lines += [f"{bold(seat)}'s hit and fade {'succeeds' if seat in faded else 'fails'}." for seat in targets]
    if winner in faded:
        lines.append(f"{winner} came only to escape, and so gives up the field.")
        others = [side for side in here if side not in faded and side not in wiped]
        winner = others[0] if len(others) == 1 else None
    contacts.look(war, region, seats)
    told = {seat: len(war.teams[seat].news) for seat in seats}
    for seat in seats:
        if seat != winner:
            lines += _leave_field(war, seat, region, beaten=winner is not None)
    if NEUTRAL in here and winner not in (None, NEUTRAL):
        neutrals.scatter(war, region)
    contacts.look(war, region, [seat for seat in seats if seat == winner])
    lines.insert(0, f"⚔️ {bold(winner or 'Nobody')} holds the field at {region}.")
    for seat in seats:
        war.teams[seat].news[told[seat] : told[seat]] = lines
    contacts.close(war, region)
    return lines
