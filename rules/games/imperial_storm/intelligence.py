"""What a team learns of its enemies, and the view of the war that it is allowed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from rules.core import state as core
from rules.core.decision import stored
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.units import Presence
from rules.games.imperial_storm.scenario import NEUTRAL, SQUADRON
from rules.games.imperial_storm.state import Contact, Glimpse, Sighting, Squadron, Team, War

# A field of War that is not named here is secret, so a new one can't leak by being forgotten.
_PUBLIC = (
    *(name for name in core.State.model_fields if name not in ("rolled", "freed")),
    "turn",
    "control",
    "scores",
)


def view(war: War, seat: str | None, gm: bool) -> War:
    if war.phase == "ended":
        return war
    if gm:
        # Only the GM's view has battles, for the suggestions of /result.
        battles = {region: _battle(war, region) for region, each in war.contacts.items() if each.battle}
        return war.model_copy(update={"battles": battles}) if battles else war
    hidden = {each.id for each in stored(war) if each.secret and seat not in each.seats}
    fields = {name: getattr(war, name) for name in _PUBLIC}
    fields["decisions"] = [each for each in war.decisions if each.id not in hidden]
    fields["timers"] = {name: timer for name, timer in war.timers.items() if name not in hidden}
    fields["tables"] = {"scenario": war.tables["scenario"]}
    fields["texts"] = core.Texts({war.tables["scenario"]: war.table("scenario")})
    if seat is not None:
        fields["teams"] = {seat: war.teams[seat]}
        fields["contacts"] = {
            region: Contact(id="", sides={seat: each.sides[seat]}, battle=each.battle)
            for region, each in war.contacts.items()
            if seat in each.sides
        }
    return War.model_construct(**fields)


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
        line = f"↳ {sum(craft)} × {kind}"
        if len(craft) > 1 and min(craft) < SQUADRON:
            line += f" ({' + '.join(map(str, sorted(craft, reverse=True)))})"
        lines.append(line)
    return lines


def glimpse(war: War, region: str, side: str, presence: Presence) -> Glimpse:
    team = war.side(side)
    aboard = defaultdict(list)
    flying = []
    for squadron in presence.squadrons.values():
        mothership = team.wings[squadron.wing].ship
        if mothership in presence.ships:
            aboard[mothership].append(squadron)
        else:
            flying.append(squadron)
    alike: Counter[tuple[str, ...]] = Counter()
    for ship in presence.ships.values():
        kind = f"{ship.kind} (damaged)" if ship.damaged_until >= war.turn else ship.kind
        alike[kind, *_flights(aboard[ship.id])] += 1
    lines = []
    for (kind, *flights), number in sorted(alike.items()):
        each_with = ", each with" if number > 1 and flights else ""
        lines += [f"{number} × {kind}{each_with}", *flights]
    if flying:
        lines += ["Starfighters", *_flights(flying)]
    if side == NEUTRAL and region in war.convoys:
        lines.append(f"{war.convoys[region]}: {war.schedule[war.convoys[region]].cargo}")
    return Glimpse(value=units.value(war.scenario, team, presence.strength), lines=lines)


def observe(war: War, seat: str, region: str, here: Mapping[str, Presence]) -> None:
    """Record what the team finds in a region. A force that has left is remembered, marked as gone."""
    team = war.teams[seat]
    team.scouted[region] = war.turn
    if forces := {side: glimpse(war, region, side, presence) for side, presence in here.items() if side != seat}:
        team.seen[region] = Sighting(turn=war.turn, forces=forces)
    elif region in team.seen:
        team.seen[region].gone = True


def look(war: War, region: str, seats: Iterable[str]) -> None:
    here = units.present(war, region)
    for seat in seats:
        observe(war, seat, region, here)
        _miss_convoys(war, seat, region)


def witness(war: War, region: str, seats: Collection[str]) -> None:
    """Look again after losses. What a team saw destroyed has not moved on, so it is not remembered as gone."""
    for seat in seats:
        war.teams[seat].seen.pop(region, None)
    look(war, region, seats)


def _miss_convoys(war: War, seat: str, region: str) -> None:
    team = war.teams[seat]
    for convoy in war.schedule.values():
        due_here = convoy.region == region and convoy.turn <= war.turn <= convoy.last
        if due_here and war.convoys.get(region) != convoy.name and convoy.name not in team.convoys_gone:
            team.convoys_gone.append(convoy.name)


def look_around(war: War) -> None:
    for region, here in units.occupation(war).items():
        for seat in here.keys() - {NEUTRAL}:
            observe(war, seat, region, here)
            _miss_convoys(war, seat, region)


def enemy_at(team: Team, region: str) -> int:
    """The turn in which an enemy was seen there, or 0 if none is known to be there."""
    sighting = team.seen.get(region)
    return sighting.turn if sighting and not sighting.gone else 0
