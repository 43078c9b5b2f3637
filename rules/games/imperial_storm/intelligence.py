"""What a team learns of its enemies, and the view of the war that it is allowed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from rules.core import state as core
from rules.games.imperial_storm import units
from rules.games.imperial_storm.scenario import NEUTRAL, SQUADRON
from rules.games.imperial_storm.state import Contact, Glimpse, Sighting, Squadron, Team, War
from rules.games.imperial_storm.units import Presence

# A field of War that is not named here is secret, so a new one can't leak by being forgotten.
_PUBLIC = (
    *(name for name in core.State.model_fields if name not in ("rolled", "freed", "tables")),
    *("turn", "halted", "posted", "ready", "control", "scores"),
)


def view(war: War, seat: str | None, gm: bool) -> War:
    if war.phase == "ended":
        return war
    if gm:
        # Only the GM's view has battles, for the suggestions of /result.
        battles = {region: _battle(war, region) for region, each in war.contacts.items() if each.battle}
        return war.model_copy(update={"battles": battles}) if battles else war
    known = War.model_construct(**{name: getattr(war, name) for name in _PUBLIC})
    known.tables = {"scenario": war.tables["scenario"]}
    known.texts = core.Texts({war.tables["scenario"]: war.table("scenario")})
    if seat is not None:
        known.teams = {seat: war.teams[seat]}
        known.contacts = {
            region: Contact(id="", sides={seat: each.sides[seat]}, battle=each.battle)
            for region, each in war.contacts.items()
            if seat in each.sides
        }
    return known


def sees_all(known: War) -> bool:
    return len(known.teams) > 1


def _battle(war: War, region: str) -> core.Battle:
    sides = units.sides_at(war, region)
    return core.Battle(id=region, title=" v ".join(sides), sides=dict.fromkeys(sides))


def _flights(squadrons: Iterable[Squadron]) -> list[str]:
    """By class, with each squadron's strength where they are not all full."""
    by_kind: dict[str, list[int]] = {}
    for each in squadrons:
        by_kind.setdefault(each.kind, []).append(each.craft)
    lines = []
    for kind, craft in sorted(by_kind.items()):
        worn = len(craft) > 1 and min(craft) < SQUADRON
        lines.append(f"↳ {sum(craft)} × {kind}" + f" ({' + '.join(map(str, sorted(craft, reverse=True)))})" * worn)
    return lines


def glimpse(war: War, region: str, side: str, presence: Presence) -> Glimpse:
    team, aboard = war.side(side), defaultdict(list)
    for squadron in presence.squadrons.values():
        mothership = team.wings[squadron.wing].ship
        aboard[mothership if mothership in presence.ships else ""].append(squadron)
    ships = Counter(
        (ship.kind + " (damaged)" * (ship.damaged_until >= war.turn), *_flights(aboard.get(name, ())))
        for name, ship in presence.ships.items()
    )
    lines = []
    for (kind, *flights), number in sorted(ships.items()):
        lines += [f"{number} × {kind}" + ", each with" * (number > 1 and bool(flights)), *flights]
    if "" in aboard:
        lines += ["Starfighters", *_flights(aboard[""])]
    if side == NEUTRAL and region in war.convoys:
        lines.append(f"{war.convoys[region]}: {war.schedule[war.convoys[region]].cargo}")
    return Glimpse(value=units.value(war.scenario, team, presence.strength), lines=lines)


def observe(war: War, name: str, region: str, here: Mapping[str, Presence]) -> None:
    """Record what the team finds in a region. A force that has left is remembered, marked as gone."""
    team = war.teams[name]
    team.scouted[region] = war.turn
    if forces := {side: glimpse(war, region, side, presence) for side, presence in here.items() if side != name}:
        team.seen[region] = Sighting(turn=war.turn, forces=forces)
    elif region in team.seen:
        team.seen[region].gone = True


def look_around(war: War) -> None:
    for region, here in units.occupation(war).items():
        for name in here.keys() - {NEUTRAL}:
            observe(war, name, region, here)


def enemy_at(team: Team, region: str) -> int:
    """The turn in which an enemy was seen there, or 0 if none is known to be there."""
    sighting = team.seen.get(region)
    return sighting.turn if sighting and not sighting.gone else 0
