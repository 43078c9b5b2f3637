"""Status, rosters and standings."""

from rules.core.notices import Card, Section
from rules.core.ruleset import Standings
from rules.core.text import bold, command, count, listing
from rules.planetary_empires import atlas, forces, pool
from rules.planetary_empires.orders import colour
from rules.planetary_empires.state import Army, Planet


def _hexes(number: int) -> str:
    return count(number, "hex", "hexes")


def battles(planet: Planet) -> list[str]:
    return [
        f"{bold(fight.hex)}: {fight.attacker} against {fight.defending or f'the locals ({fight.locals})'}"
        + ("." if fight.terms_owed else f", {fight.points} points, {fight.type}.")
        for fight in planet.fights.values()
    ]


def _purse(planet: Planet, seat: str) -> str:
    army = planet.armies[seat]
    land = f"Serves {army.master}" if army.master else _hexes(len(planet.held_by(seat)))
    return f"{land} · {army.gp} GP · {count(army.wins, 'win')}"


def status(planet: Planet, seat: str | None) -> list[str]:
    now = planet.round
    lines = [f"{bold(atlas.stage(planet))}: {now.stage}."]
    if now.to_declare:
        lines.append(f"Still to declare: {' → '.join(now.to_declare)}.")
    lines += battles(planet)
    if seat:
        army = planet.armies[seat]
        lines.append(f"{_purse(planet, seat)} · {forces.strength(planet, seat)} points available.")
        if army.queue:
            lines.append(f"Your queue: {', then '.join(army.queue.targets)}.")
    return lines


def standings(planet: Planet) -> Standings:
    order = sorted(planet.armies, key=planet.score, reverse=True)
    lines = [f"{atlas.flag(planet, seat)}: {_purse(planet, seat)}" for seat in order] or ["Nobody has joined yet."]
    if planet.phase != "ended":
        lines.append(f"{planet.to_win} of {len(planet.land)} hexes win.")
    rows = [(seat, planet.score(seat)[0], planet.armies[seat].gp) for seat in order]
    return Standings(Card(title=f"{planet.name}: {atlas.stage(planet)}", lines=lines), ("name", "hexes", "gp"), rows)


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
        f"{title}: {listing((bold(name) for name, score in scores.items() if score == best), most=4)}, with {best}."
        for title, scores in contests.items()
        if (best := max(scores.values(), default=0))
    ]


def _history(army: Army, name: str, away: dict[str, str]) -> list[str]:
    """What has happened to a unit, one fact to a part."""
    parts = [f"👑 {army.warlord.trait or 'no trait yet'}"] * (army.warlord.unit == name)
    parts += [f"⭐ {each}" + f" ({detail})" * bool(detail) for each, detail in army.advances.get(name, {}).items()]
    for attribute, wound in army.wounds.get(name, {}).items():
        now = "" if wound.printed is None else f" (now {wound.printed - wound.lost})"
        parts.append(f"🩸 -{wound.lost} {attribute}{now}")
    if name in army.shaken:
        parts.append("no advance this round")
    if name in away:
        parts.append(f"⛔ {away[name]}")
    elif absence := army.absences.get(name):
        parts.append(f"⏳ {absence.why}: misses round {absence.since}, back for round {absence.back}")
    return parts


def roster(planet: Planet, seat: str) -> Card:
    if seat not in planet.armies:
        return Card(title=seat, lines=["This army has left the planet."])
    army, units, away = planet.armies[seat], planet.pool(seat), forces.missing(planet, seat)
    lines = [f"{_purse(planet, seat)} · {count(army.ceasefires, 'ceasefire')}"]
    if units:
        lines.append(f"Pool: {pool.total(units.values())} points. Available: {bold(forces.strength(planet, seat))}.")
    else:
        lines.append(f"No force pool yet: {command('army import')}.")
    if army.betrayed_to:
        lines.append(f"No structures in the next defence against {listing(army.betrayed_to)}.")
    if army.hated_in:
        lines.append(f"In Full Rebellion against them: {listing(army.hated_in)}.")
    roles: dict[str, list[str]] = {}
    for name, unit in units.items():
        flags = " · hero" * unit.hero + " · vehicle" * unit.vehicle
        entries = {name: f"{bold(name)}: {forces.cost(army, unit)}{flags}"}
        entries |= {bearer: bold(bearer) for bearer in forces.bearers(army, [name])}
        for each, entry in entries.items():
            history = " · ".join(_history(army, each, away))
            roles.setdefault(unit.role, []).append(f"{entry}\n{history}".rstrip())
    if army.hires:
        roles["Hired for this round"] = [
            f"{bold(hire.name)}: {hire.points}, {hire.source}" + f", beside {listing(hire.heroes)}" * bool(hire.heroes)
            for hire in army.hires
        ]
    sections = [Section(title=role, lines=entries) for role, entries in roles.items()]
    return Card(title=seat, lines=lines, sections=sections, colour=colour(planet, seat))
