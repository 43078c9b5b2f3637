"""How forces, orders and sightings are described, wherever they are shown. Each line fits a phone."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from rules.core.words.text import bold, count, listing
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.state import Force, Glimpse, Probe, Purchase, Team, War, Wing, money

_REMEMBERED = 3  # turns for which a force that has moved on stays in the report


def numbered(names: Sequence[str]) -> str:
    """Names of one kind, as `X-wing 1, 2, 5`."""
    return ", ".join([names[0], *(name.rpartition(" ")[2] for name in names[1:])])


def headline(known: War) -> str:
    if known.phase != "live":
        return known.outcome or "The war has not started."
    turn = f"Turn {known.turn} of {known.settings.turns}"
    return f"{turn}: play is halted." if known.halted else f"{turn}."


def totals(known: War, seat: str) -> list[str]:
    team = known.teams[seat]
    return [money(team.funds.balance), f"Fleet value {units.fleet_value(known.scenario, team)}"]


def planets(known: War, seat: str) -> str:
    own = known.teams[seat].forces.values() if seat in known.teams else ()
    held = {force.region for force in own if not force.retreated}
    names = (f"{planet} (held)" if planet in held else planet for planet in sorted(known.planets(seat)))
    return f"Planets: {listing(names)}."


def convoys(known: War, ahead: int) -> list[str]:
    """The timetable is public. That a convoy is no longer there is known only to those who saw it."""
    lines = []
    for each in known.expected_convoys:
        if each.turn - ahead <= known.turn <= each.last and each.turn <= known.settings.turns:
            last = min(each.last, known.settings.turns)
            when = f"Turns {each.turn} to {last}" if last > each.turn else f"Turn {each.turn}"
            details = [f"{when} · {count(each.points, 'victory point')}", money(each.resources)]
            lines.append("\n↳ ".join([f"📦 {bold(each.name)} at {each.region}", *details]))
    return lines


def whereabouts(force: Force) -> str:
    return f"{'retreating to' if force.retreated else 'at'} {force.region}"


def forces(known: War, team: Team, only: Collection[str] | None = None) -> Iterator[str]:
    for id_, presence in units.by_force(team).items():
        if only is None or id_ in only:
            force = team.forces[id_]
            worth = units.value(known.scenario, team, presence.strength)
            details = [listing(units.names(presence.ships.values()), most=8)]
            if presence.squadrons:
                details[0] += f" · {count(len(presence.squadrons), 'squadron')}"
            if force.to:
                details.append(f"Bound for {force.to}")
            yield "\n↳ ".join([f"{bold(force.name)} {whereabouts(force)} · {worth} points", *details])


def ashore(team: Team) -> list[str]:
    return [f"{bold(wing.name)} on {wing.planet}" for wing in team.wings.values() if wing.planet]


def _journey(known: War, who: str, start: str, end: str) -> str:
    *by, _ = known.scenario.route(start, end)
    first_move = known.turn + 1 if known.halted else known.turn
    line = f"{who} reaches {end} in turn {first_move + len(by)}."
    return f"{line}\n↳ By {listing(by)}" if by else line


def move(known: War, force: Force) -> str:
    if force.to:
        return _journey(known, bold(force.name), force.region, force.to)
    return f"{bold(force.name)} holds at {force.region}."


def probe(known: War, droid: Probe) -> str:
    return _journey(known, "A probe", droid.region, droid.to)


def strike(team: Team, wing: Wing) -> str:
    squadrons = units.squadrons_of(team, wing)
    flying = [each.name for each in squadrons if each.striking]
    line = f"{bold(wing.name)} strikes {wing.target}."
    return f"{line}\n↳ With {listing(flying)}" if len(flying) < len(squadrons) else line


def due(team: Team, purchase: Purchase) -> str:
    if purchase.name:
        return f"{bold(purchase.name)} for {purchase.at}\n↳ Arrives at the end of turn {purchase.due}"
    when = f"at a planet of yours, from the end of turn {purchase.due}"
    return f"{bold(purchase.item)} for {team.name_of(purchase.at)}\n↳ Joins it {when}"


def on_order(team: Team) -> list[str]:
    alike = Counter(due(team, each) for each in team.purchases)
    return [f"{number} × {line}" if number > 1 else line for line, number in alike.items()]


def under_way(known: War, team: Team) -> list[str]:
    """Every order but the task forces' own."""
    return [
        *(strike(team, wing) for wing in team.wings.values() if wing.target and wing.flight == "aboard"),
        *(probe(known, each) for each in team.probes),
        *on_order(team),
    ]


def orders(known: War, team: Team) -> list[str]:
    return [*(move(known, force) for force in team.forces.values()), *under_way(known, team)]


def described(seen: Mapping[str, Glimpse]) -> list[str]:
    return ["\n".join((f"{bold(side)} · {each.value} points", *each.lines)) for side, each in seen.items()]


def sightings(known: War, team: Team, of: str | None = None, since: int = 0) -> list[str]:
    """Newest first: of one side; or else of any, apart from those that a contact shows."""
    lines = []
    for region, each in sorted(team.seen.items(), key=lambda item: (-item[1].turn, item[0])):
        ago = known.turn - each.turn
        seen = {side: force for side, force in each.forces.items() if of in (None, side)}
        stale = each.turn < since or region in known.contacts or (each.gone and ago > _REMEMBERED)
        if seen and (of or not stale):
            when = f"seen in turn {each.turn}"
            if ago > 1:
                when += f", {count(ago, 'turn')} ago"
            if each.gone:
                when += ", since gone"
            lines += [f"📡 {bold(region)}, {when}", *described(seen)]
    return lines
