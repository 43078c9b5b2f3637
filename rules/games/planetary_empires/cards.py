"""Status, rosters and standings."""

from collections.abc import Sequence

from rules.core.notice import Card, Section
from rules.core.words import reports
from rules.core.words.reports import Standings
from rules.core.words.text import bold, command, count, listing
from rules.games.planetary_empires import atlas, fights, forces
from rules.games.planetary_empires.orders import colour
from rules.games.planetary_empires.state import Army, Planet


def battles(planet: Planet) -> list[str]:
    return [f"{bold(fights.heading(planet, id_))}\n↳ {fights.terms(fight)}" for id_, fight in planet.fights.items()]


def _purse(planet: Planet, seat: str) -> str:
    army = planet.armies[seat]
    return f"{atlas.extent(planet, seat)} · {army.gp} GP · {count(army.wins, 'win')}"


def status(planet: Planet, seat: str | None) -> list[str]:
    now = planet.round
    lines = [f"{atlas.stage(planet)}: {now.stage}."]
    if seat is None:
        return lines + [f"To declare: {' → '.join(now.to_declare)}."] * bool(now.to_declare)
    lines.append(_purse(planet, seat))
    if queue := planet.armies[seat].queue:
        lines.append(f"Queued: {', then '.join(queue.targets)}.")
    elif seat in now.to_declare[1:]:
        lines.append(f"You declare after {now.to_declare[now.to_declare.index(seat) - 1]}.")
    elif now.stage == "construction" and seat in now.to_declare:
        lines.append("You declare first.")
    for fight in planet.fights.values():
        if seat in (fight.attacker, fight.defending):
            lines.append(
                f"{'Attack on' if seat == fight.attacker else 'Defence of'} {fight.hex}: {fights.terms(fight)}"
            )
    return lines[:4]


def place(planet: Planet, seat: str, details: Sequence[str]) -> reports.Place:
    score, emblem = planet.score(seat), atlas.emblem(planet, seat)
    return reports.Place(seat, score, atlas.extent(planet, seat), details, (score[0], planet.armies[seat].gp), emblem)


def standings(planet: Planet) -> Standings:
    places = [
        place(planet, seat, [f"{count(army.wins, 'win')} · {army.gp} GP"]) for seat, army in planet.armies.items()
    ]
    summary = [f"{atlas.stage(planet)} · {planet.to_win} hexes win"]
    return reports.standings(planet, summary, ("hexes", "gp"), places)


def honours(planet: Planet) -> list[str]:
    armies = planet.armies
    builders = [planet.owners[name] for name in planet.structures]
    contests = {
        "Most hexes": {seat: planet.score(seat)[0] for seat in armies},
        "Most battles won": {seat: army.wins for seat, army in armies.items()},
        "Most structures standing": {seat: builders.count(seat) for seat in armies},
        "Most GP unspent": {seat: army.gp for seat, army in armies.items()},
        "Most advances": {
            f"{unit} of {seat}": len(has) for seat, army in armies.items() for unit, has in army.advances.items()
        },
    }
    return [
        line
        for title, scores in contests.items()
        for line in reports.honour(title, ((bold(name), score) for name, score in scores.items()), most=4)
    ]


def _record(army: Army, name: str, away: dict[str, str]) -> list[str]:
    """What has happened to a unit, a line for each kind of thing."""
    lines = [f"👑 {army.warlord.trait or 'Warlord, with no trait yet'}"] * (army.warlord.unit == name)
    lines += [f"⭐ {each}" for each in forces.advances_of(army, name)]
    lines += [f"🩸 {each}" for each in forces.wounds_of(army, name)]
    if name in army.shaken:
        lines.append("⏳ no advance this round")
    if name in away:
        lines.append(f"⛔ {away[name]}")
    elif absence := army.absences.get(name):
        lines.append(f"⏳ {absence.why}: misses round {absence.since}, back for round {absence.back}")
    return lines


def roster(planet: Planet, seat: str) -> Card:
    if seat not in planet.armies:
        return reports.roster(planet, seat, ["This army has left the planet."])
    army, units, away = planet.armies[seat], planet.pool(seat), forces.missing(planet, seat)
    lines = [_purse(planet, seat), f"{count(army.ceasefires, 'ceasefire')} left"]
    if units:
        lines.append(f"{bold(forces.strength(planet, seat))} points available · Pool {planet.pool_points(seat)}")
    else:
        lines.append(f"No force pool yet: {command('army import')}.")
    if army.betrayed_to:
        lines.append(f"No structures in the next defence against {listing(army.betrayed_to)}.")
    if army.hated_in:
        lines.append(f"In Full Rebellion: {listing(army.hated_in)}.")
    roles: dict[str, list[str]] = {}
    for name, unit in units.items():
        flags = " · hero" * unit.hero + " · vehicle" * unit.vehicle
        entries = roles.setdefault(unit.role, [])
        entries.append("\n".join([f"{bold(name)} · {forces.cost(army, unit)}{flags}", *_record(army, name, away)]))
        if name in army.advances:
            entries += ["\n".join([bold(each), *_record(army, each, away)]) for each in forces.bearers(army, [name])]
    if army.hires:
        roles["Hired for this round"] = [
            f"{bold(hire.name)} · {hire.points} points · {hire.source}"
            + f"\n↳ beside {listing(hire.heroes)}" * bool(hire.heroes)
            for hire in army.hires
        ]
    sections = [Section(title=role, lines=entries) for role, entries in roles.items()]
    return reports.roster(planet, seat, lines, sections, colour(planet, seat))
