"""Finding contacts, and opening their sealed choices.

Contacts come in rounds. A force that retreats is in transit until its round is settled, so it can't blunder into a
battle that the GM is already playing; where it lands may then be a contact of the next round.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from rules.core.context import Context
from rules.core.words.text import bold, listing
from rules.games.imperial_storm import intelligence, neutrals
from rules.games.imperial_storm.contact.rearguard import DAMAGED_TURNS, Withdrawal
from rules.games.imperial_storm.contact.retreat import retreat
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.losses import lose
from rules.games.imperial_storm.fleets.units import Presence
from rules.games.imperial_storm.scenario import NEUTRAL
from rules.games.imperial_storm.state import HOUSE, Contact, ContactChoice, Ship, Side, Team, War


def interdictors(war: War, here: Mapping[str, Presence], against: str) -> list[tuple[str, Ship]]:
    """The enemy Interdictors in a region, each with its side."""
    return [
        (side, ship)
        for side, presence in here.items()
        for ship in presence.ships.values()
        if side != against and war.scenario.ships[ship.kind].interdictor
    ]


def detect(war: War, regions: Collection[str] | None = None) -> None:
    """Open a contact wherever sides share a region; in a later round, only where a retreat has ended."""
    reached = {region: here for region, here in units.occupation(war).items() if regions is None or region in regions}
    for region in sorted(reached):
        if reached[region].keys() - {NEUTRAL}:
            neutrals.meet(war, region, reached[region])
    occupation = units.occupation(war)
    for region in sorted(reached):
        here = occupation.get(region, {})
        if len(here) > 1:
            sides = {seat: _side(war, seat, region, here) for seat in here if seat != NEUTRAL}
            war.contacts[region] = Contact(id="+".join(side.id for side in sides.values()), sides=sides)
            war.opposed.append(region)


def _side(war: War, seat: str, region: str, here: Mapping[str, Presence]) -> Side:
    team = war.teams[seat]
    presence = here[seat]
    intelligence.observe(war, seat, region, here)
    team.news.append(f"⚔️ Contact at {bold(region)} with {listing(side for side in here if side != seat)}.")
    rivals = (side for side in here if side not in (seat, NEUTRAL))
    # A convoy's escort stays with its convoy, so it takes no rearguard to hold it off.
    threat = neutrals.garrison_value(war, region)
    threat += sum(units.value(war.scenario, war.teams[side], here[side].strength) for side in rivals)
    withdrawal = Withdrawal(war, team, presence, threat)
    overwhelmed = 4 * withdrawal.value(presence.strength) < threat
    cornered = any(team.forces[ship.force].retreated for ship in presence.ships.values())
    legal: list[ContactChoice] = ["fight"]
    if not overwhelmed and not cornered:
        if not interdictors(war, here, seat):
            if withdrawal.cheapest() is not None:
                legal.append("withdraw")
        elif withdrawal.stranded != presence.strength:
            legal.append("hit and fade")
    if "withdraw" not in legal and presence.ships:
        legal.append("scuttle")
    if overwhelmed:
        legal.append("surrender")
    return Side(id=team.new_name(f"{seat} contact"), threat=threat, legal=legal)


def add_news(war: War, seats: Iterable[str], lines: Sequence[str]) -> None:
    for seat in seats:
        war.teams[seat].news += lines


def open_choices(war: War, region: str, ctx: Context) -> None:
    """Every side has chosen. Those who give up or withdraw do so; if two are left, there is a battle."""
    contact = war.contacts[region]
    here = units.present(war, region)
    staying = [seat for seat, side in contact.sides.items() if side.choice in ("fight", "hit and fade")]
    leaving = [seat for seat, side in contact.sides.items() if side.choice == "withdraw"]
    pursued = bool(staying or neutrals.garrison_value(war, region))
    lines = []
    for seat, side in contact.sides.items():
        team = war.teams[seat]
        if side.choice == "scuttle":
            lost = lose(war, team, here[seat].strength, ctx)
            lines += [f"{bold(seat)} scuttles its ships at {region}, losing {lost}.", "Its crews are prisoners of war."]
        elif side.choice == "surrender":
            lines.append(f"{bold(seat)} surrenders at {region}, losing {lose(war, team, here[seat].strength, ctx)}.")
        elif seat in leaving and pursued:
            lost = lose(war, team, side.rearguard, ctx)
            lines.append(f"{bold(seat)} withdraws from {region}. Its rearguard: {lost}.")
        elif seat in leaving:
            lines.append(f"{bold(seat)} withdraws from {region}. Nobody pursues, so it needs no rearguard {HOUSE}.")
    add_news(war, contact.sides, lines)
    intelligence.witness(war, region, contact.sides)
    for seat in leaving:
        retreat(war, seat, region)
        if pursued and (damaged := contact.sides[seat].damaged):
            _damage(war, war.teams[seat], war.teams[seat].ships[damaged])
    intelligence.look(war, region, staying)
    if len(staying) > 1 or (staying and NEUTRAL in here):
        contact.sides = {seat: contact.sides[seat] for seat in staying}
        contact.battle = True
    else:
        del war.contacts[region]


def _damage(war: War, team: Team, ship: Ship) -> None:
    ship.damaged_until = war.turn + DAMAGED_TURNS
    units.detach(team, ship, war.origin)
    force = team.forces[ship.force]
    team.news.append(
        f"Clause 1: {ship.name}, in {force.name}, is damaged and can't move until turn {ship.damaged_until + 1}."
    )


def next_round(war: War) -> None:
    """Once a round is settled, those who retreated arrive."""
    if war.contacts:
        return
    forces = [force for team in war.teams.values() for force in team.forces.values() if force.in_transit]
    for force in forces:
        force.in_transit = False
    if forces:
        detect(war, {force.region for force in forces})
