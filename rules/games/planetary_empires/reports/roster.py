"""An army's roster: its units by role, and what has happened to each."""

from rules.core.notice import Card, Section
from rules.core.words import reports
from rules.core.words.text import bold, command, count, listing
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.orders import colour
from rules.games.planetary_empires.reports.standings import summary
from rules.games.planetary_empires.state import Army, Hire, Planet


def _record(army: Army, unit: str, away: dict[str, str]) -> list[str]:
    """What has happened to a unit, a line for each kind of thing."""
    lines = [f"👑 {army.warlord.trait or 'Warlord, with no trait yet'}"] if army.warlord.unit == unit else []
    lines += [f"⭐ {each}" for each in forces.advances_of(army, unit)]
    lines += [f"🩸 {each}" for each in forces.wounds_of(army, unit)]
    if unit in army.shaken:
        lines.append("⏳ no advance this round")
    if unit in away:
        lines.append(f"⛔ {away[unit]}")
    elif absence := army.absences.get(unit):
        lines.append(f"⏳ {absence.why}: misses round {absence.since}, back for round {absence.back}")
    return lines


def _hired(planet: Planet, seat: str, hire: Hire) -> str:
    line = f"{bold(hire.name)} · {hire.points} points · {hire.source}"
    return f"{line}\n↳ beside {listing(planet.names_of(seat, hire.heroes))}" if hire.heroes else line


def _sections(planet: Planet, seat: str) -> list[Section]:
    army = planet.armies[seat]
    away = forces.missing(planet, seat)
    roles: dict[str, list[str]] = {}
    for id_, unit in planet.pool(seat).items():
        heading = " · ".join([bold(unit.name), forces.cost(army, unit), *unit.flags])
        entries = roles.setdefault(unit.role, [])
        entries.append("\n".join([heading, *_record(army, id_, away)]))
        for bearer in forces.bearers(army, [id_]):
            entries.append("\n".join([bold(planet.name_of(seat, bearer)), *_record(army, bearer, away)]))
    if army.hires:
        roles["Hired for this round"] = [_hired(planet, seat, hire) for hire in army.hires]
    return [Section(title=role, lines=entries) for role, entries in roles.items()]


def card(planet: Planet, seat: str) -> Card:
    if seat not in planet.armies:
        return reports.roster(planet, seat, ["This army has left the planet."])
    army = planet.armies[seat]
    lines = [summary(planet, seat), f"{count(army.ceasefires, 'ceasefire')} left"]
    if planet.pool(seat):
        lines.append(f"{bold(forces.strength(planet, seat))} points available · Pool {planet.pool_points(seat)}")
    else:
        lines.append(f"No force pool yet: {command('army import')}.")
    if army.betrayed_to:
        lines.append(f"No structures in the next defence against {listing(army.betrayed_to)}.")
    if army.hated_in:
        lines.append(f"In Full Rebellion: {listing(army.hated_in)}.")
    return reports.roster(planet, seat, lines, _sections(planet, seat), colour(planet, seat))
