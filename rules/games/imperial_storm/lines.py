"""The lines that several cards share. Each is made from a view, and fits a phone."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from rules.core.words.text import bold, count, listing
from rules.games.imperial_storm import units
from rules.games.imperial_storm.state import Glimpse, Probe, Purchase, Team, War

HOUSE = "(house rule)"
MARKS = {"Red": "▲", "Blue": "■", "Gold": "◆"}
_REMEMBERED = 3  # turns for which a force that has moved on stays in the report


def money(points: int) -> str:
    return count(points, "resource point")


def numbered(names: Sequence[str]) -> str:
    """Names of one kind, as `X-wing 1, 2, 5`."""
    return ", ".join([names[0], *(name.rpartition(" ")[2] for name in names[1:])])


def headline(known: War) -> str:
    if known.phase != "live":
        return known.outcome or "The war has not started."
    return f"Turn {known.turn} of {known.settings.turns}" + ": play is halted" * known.halted + "."


def totals(known: War, seat: str) -> list[str]:
    team = known.teams[seat]
    return [money(team.funds), f"Fleet value {units.fleet_value(known.scenario, team)}"]


def planets(known: War, seat: str) -> str:
    own = known.teams[seat].forces.values() if seat in known.teams else ()
    held = {force.region for force in own if not force.retreated}
    return f"Planets: {listing(planet + ' (held)' * (planet in held) for planet in sorted(known.planets(seat)))}."


def convoys(known: War, ahead: int) -> list[str]:
    """The timetable, which is public. Whether a convoy is still there is not."""
    return [
        f"📦 {bold(each.name)} at {each.region}\n"
        f"↳ Turn{f's {each.turn} to' * (each.last > each.turn)} {each.last} · {count(each.points, 'victory point')}\n"
        f"↳ {money(each.resources)}"
        for each in known.schedule.values()
        if each.turn - ahead <= known.turn <= each.last and each.turn <= known.settings.turns
    ]


def whereabouts(team: Team, name: str) -> str:
    force = team.forces[name]
    return f"{'retreating to' if force.retreated else 'at'} {force.region}"


def forces(known: War, team: Team, only: Collection[str] | None = None) -> Iterator[str]:
    for name, force in units.by_force(team).items():
        if only is None or name in only:
            worth, to = units.value(known.scenario, team, force.strength), team.forces[name].to
            details = [listing(force.ships, most=8), *[f"Bound for {to}"] * bool(to)]
            yield "\n↳ ".join([f"{bold(name)} {whereabouts(team, name)} · {worth} points", *details])


def ashore(team: Team) -> list[str]:
    return [f"{bold(name)} on {wing.planet}" for name, wing in team.wings.items() if wing.planet]


def _journey(known: War, who: str, start: str, end: str) -> str:
    *by, _ = known.scenario.route(start, end)
    arrival = known.turn + len(by) + known.halted
    return f"{who} reaches {end} in turn {arrival}." + f"\n↳ By {listing(by)}" * bool(by)


def move(known: War, team: Team, name: str) -> str:
    force = team.forces[name]
    return _journey(known, bold(name), force.region, force.to) if force.to else f"{bold(name)} holds at {force.region}."


def probe(known: War, droid: Probe) -> str:
    return _journey(known, "A probe", droid.region, droid.to)


def strike(team: Team, name: str) -> str:
    squadrons = units.squadrons_of(team, name)
    flying = [each for each, squadron in squadrons.items() if squadron.striking]
    only = f"\n↳ With {listing(flying)}" * (len(flying) < len(squadrons))
    return f"{bold(name)} strikes {team.wings[name].target}.{only}"


def due(purchase: Purchase) -> str:
    if purchase.name:
        return f"{bold(purchase.name)} for {purchase.at}\n↳ Arrives at the end of turn {purchase.due}"
    when = f"at a planet of yours, from the end of turn {purchase.due}"
    return f"{bold(purchase.item)} for {purchase.at}\n↳ Joins it {when}"


def on_order(team: Team) -> list[str]:
    return [f"{number} × " * (number > 1) + line for line, number in Counter(map(due, team.purchases)).items()]


def under_way(known: War, team: Team) -> list[str]:
    """Every order but the task forces' own."""
    return [
        *(strike(team, name) for name, wing in team.wings.items() if wing.target and not known.halted),
        *(probe(known, each) for each in team.probes),
        *on_order(team),
    ]


def orders(known: War, team: Team) -> list[str]:
    return [*(move(known, team, name) for name in team.forces), *under_way(known, team)]


def described(seen: Mapping[str, Glimpse]) -> list[str]:
    return ["\n".join((f"{bold(side)} · {each.value} points", *each.lines)) for side, each in seen.items()]


def sightings(known: War, team: Team, of: str | None = None, since: int = 0) -> list[str]:
    """Newest first: of one side; or else of any, apart from those that a contact shows."""
    lines = []
    for region, each in sorted(team.seen.items(), key=lambda item: (-item[1].turn, item[0])):
        ago, seen = known.turn - each.turn, {side: force for side, force in each.forces.items() if of in (None, side)}
        stale = each.turn < since or region in known.contacts or (each.gone and ago > _REMEMBERED)
        if seen and (of or not stale):
            when = f"seen in turn {each.turn}" + f", {count(ago, 'turn')} ago" * (ago > 1) + ", since gone" * each.gone
            lines += [f"📡 {bold(region)}, {when}", *described(seen)]
    return lines
