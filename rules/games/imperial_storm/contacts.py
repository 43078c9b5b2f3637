"""Contact: finding it, opening the sealed choices, and retreating.

Contacts come in rounds. A force that retreats is in transit until its round is settled, so it can't blunder into a
battle that the GM is already playing; where it lands may then be a contact of the next round.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from rules.core.words.text import bold, listing
from rules.games.imperial_storm import intelligence, movement, neutrals, units
from rules.games.imperial_storm.lines import HOUSE
from rules.games.imperial_storm.rearguard import DAMAGED_TURNS, Withdrawal
from rules.games.imperial_storm.scenario import NEUTRAL
from rules.games.imperial_storm.state import Contact, Decision, Side, Team, War
from rules.games.imperial_storm.units import Presence


def interdictors(war: War, here: Mapping[str, Presence], against: str) -> list[tuple[str, str]]:
    """The enemy Interdictors in a region, by side and name."""
    return [
        (side, name)
        for side, presence in here.items()
        for name, ship in presence.ships.items()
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
        if len(here := occupation.get(region, {})) > 1:
            sides = {seat: _side(war, seat, region, here) for seat in here if seat != NEUTRAL}
            war.contacts[region] = Contact(id="+".join(side.id for side in sides.values()), sides=sides)
            war.opposed.append(region)


def _side(war: War, seat: str, region: str, here: Mapping[str, Presence]) -> Side:
    team, presence = war.teams[seat], here[seat]
    intelligence.observe(war, seat, region, here)
    team.news.append(f"⚔️ Contact at {bold(region)} with {listing(side for side in here if side != seat)}.")
    rivals = (side for side in here if side not in (seat, NEUTRAL))
    # A convoy's escort stays with its convoy, so it takes no rearguard to hold it off.
    threat = neutrals.garrison_value(war, region)
    threat += sum(units.value(war.scenario, war.teams[side], here[side].strength) for side in rivals)
    withdrawal = Withdrawal(war, team, presence, threat)
    overwhelmed = 4 * withdrawal.value(presence.strength) < threat
    cornered = any(team.forces[ship.force].retreated for ship in presence.ships.values())
    legal: list[Decision] = ["fight"]
    if not overwhelmed and not cornered:
        if not interdictors(war, here, seat):
            legal += ["withdraw"] if withdrawal.cheapest() is not None else []
        elif withdrawal.stranded != presence.strength:
            legal.append("hit and fade")
    if "withdraw" not in legal and presence.ships:
        legal.append("scuttle")
    if overwhelmed:
        legal.append("surrender")
    return Side(id=team.number(f"{seat} contact"), threat=threat, legal=legal)


def announce(war: War, seats: Iterable[str], lines: Iterable[str]) -> None:
    lines = list(lines)
    for seat in seats:
        war.teams[seat].news += lines


def open_choices(war: War, region: str) -> None:
    """Every side has chosen. Those who give up or withdraw do so; if two are left, there is a battle."""
    contact, here, lines = war.contacts[region], units.present(war, region), []
    staying = [seat for seat, side in contact.sides.items() if side.decision in ("fight", "hit and fade")]
    pursued = bool(staying or neutrals.garrison_value(war, region))
    leaving = [seat for seat, side in contact.sides.items() if side.decision == "withdraw"]
    for seat, side in contact.sides.items():
        team = war.teams[seat]
        if side.decision in ("scuttle", "surrender"):
            verb = "scuttles its ships" if side.decision == "scuttle" else "surrenders"
            lines.append(f"{bold(seat)} {verb} at {region}, losing {units.lose(war, team, here[seat].strength)}.")
            lines += ["Its crews are prisoners of war."] * (side.decision == "scuttle")
        elif seat in leaving and pursued:
            lines.append(
                f"{bold(seat)} withdraws from {region}. Its rearguard: {units.lose(war, team, side.rearguard)}."
            )
        elif seat in leaving:
            lines.append(f"{bold(seat)} withdraws from {region}. Nobody pursues, so it needs no rearguard {HOUSE}.")
    announce(war, contact.sides, lines)
    look(war, region, contact.sides)
    for seat in leaving:
        retreat(war, seat, region)
        if pursued and contact.sides[seat].damaged:
            _damage(war, war.teams[seat], contact.sides[seat].damaged)
    look(war, region, staying)
    if staying and len(staying) + (NEUTRAL in here) > 1:
        contact.sides, contact.battle = {seat: contact.sides[seat] for seat in staying}, True
    else:
        close(war, region)


def look(war: War, region: str, seats: Iterable[str]) -> None:
    here = units.present(war, region)
    for seat in seats:
        intelligence.observe(war, seat, region, here)


def close(war: War, region: str) -> None:
    del war.contacts[region]
    for table in [name for name in war.tables if name.startswith(f"tactics:{region}:")]:
        del war.tables[table]


def next_round(war: War) -> None:
    """Once a round is settled, those who retreated arrive."""
    if war.contacts:
        return
    forces = [force for team in war.teams.values() for force in team.forces.values() if force.in_transit]
    for force in forces:
        force.in_transit = False
    if forces:
        detect(war, {force.region for force in forces})


def trapped(war: War, team: Team, presence: Presence) -> list[str]:
    """The task forces that can't retreat: the damaged, and those that already have."""
    forces = dict.fromkeys(ship.force for ship in presence.ships.values())
    return [name for name in forces if team.forces[name].retreated or units.immobile_until(war, team, name)]


def retreat(war: War, seat: str, region: str) -> None:
    """Take everything out of the region that can leave."""
    team = war.teams[seat]
    presence = units.presence(team, region)
    stuck = trapped(war, team, presence)
    for squadron in presence.squadrons.values():
        wing = team.wings[squadron.wing]
        if squadron.striking:
            wing.flight = "returning"
        elif wing.planet:
            wing.planet, wing.adrift = "", region
    for name in dict.fromkeys(ship.force for ship in presence.ships.values() if ship.force not in stuck):
        force = team.forces[name]
        back = force.came_from and not intelligence.enemy_at(team, force.came_from)
        movement.enter(war, team, name, force.came_from if back else _refuge(war, seat, region))
        force.to, force.retreated, force.in_transit = "", True, True
        team.news.append(f"{bold(name)} retreats to {force.region} {HOUSE}.")


def _refuge(war: War, seat: str, region: str) -> str:
    """A neighbour, chosen by what the team knows and never by what is really there."""
    team, homeward = war.teams[seat], war.scenario.distance[war.home(seat)]

    def danger(other: str) -> tuple[int, bool, int]:
        foreign = war.planet(other) is not None and war.control.get(other) != seat
        return intelligence.enemy_at(team, other), foreign, homeward[other]

    return min(war.scenario.regions[region].lanes, key=danger)


def detach(team: Team, name: str) -> None:
    """A damaged ship goes by itself, so that it does not pin the rest."""
    ship = team.ships[name]
    if len(units.ships_of(team, ship.force)) > 1:
        was, ship.force = team.forces[ship.force], units.new_force(team, "")
        team.forces[ship.force] = replace(was)


def _damage(war: War, team: Team, name: str) -> None:
    ship = team.ships[name]
    ship.damaged_until = war.turn + DAMAGED_TURNS
    detach(team, name)
    team.news.append(
        f"Clause 1: {name}, in {ship.force}, is damaged and can't move until turn {ship.damaged_until + 1}."
    )
