"""The planet as a map, and its hexes in words."""

from rules.core.notice import Card, Picture
from rules.core.ref import Choice
from rules.core.words.text import bold, command, count, listing
from rules.games.planetary_empires import hexes
from rules.games.planetary_empires.state import Planet
from rules.views.hexmap import BANNERS, Force, HexMap, Thrust

UNCLAIMED = "unclaimed"


def pays(planet: Planet, name: str) -> int:
    settings = planet.settings
    return {"city": settings.gp_city, "town": settings.gp_town}.get(planet.land[name], settings.gp_other)


def building(planet: Planet) -> dict[str, str]:
    return {name: each.structure for name, each in planet.round.projects.items() if not each.razed}


def defences(planet: Planet, seat: str, name: str) -> dict[str, str]:
    """Where the seat has a finished structure on this hex or next to it, by structure."""
    near = (each for each in (*hexes.around(name), name) if planet.owners.get(each) == seat)
    return {planet.structures[each]: each for each in near if each in planet.structures}


def choice(planet: Planet, name: str, *, owner: bool = True) -> Choice:
    parts, holder = [planet.land[name]], planet.owners.get(name)
    if owner:
        parts.append(holder or UNCLAIMED)
    near = defences(planet, holder, name) if holder else {}
    parts += [kind if at == name else f"near a {kind}" for kind, at in near.items() if owner or at == name]
    return Choice(name, f"{name}: {', '.join(parts)}")


def emblem(planet: Planet, seat: str) -> str:
    return BANNERS[planet.armies[seat].banner].glyph


def flag(planet: Planet, seat: str) -> str:
    """The army's name, after its emblem on the map."""
    return f"{emblem(planet, seat)} {bold(seat)}"


def extent(planet: Planet, seat: str) -> str:
    master = planet.armies[seat].master
    return f"serving {master}" if master else count(planet.score(seat)[0], "hex", "hexes")


def stage(planet: Planet) -> str:
    number = planet.round.number
    if planet.phase == "live":
        return f"Round {number} of {max(number, planet.settings.rounds)}"
    return f"Ended in round {number}" if number else "Before the war"


def picture(planet: Planet) -> Picture:
    armies = planet.armies
    forces = [
        Force(
            name=seat,
            banner=army.banner,
            hexes=planet.held_by(seat),
            serves=armies[army.master].banner if army.master else None,
        )
        for seat, army in armies.items()
    ]
    forces.sort(key=lambda force: -len(force.hexes))
    thrusts = [
        Thrust(banner=armies[each.attacker].banner, origin=each.origin, target=each.hex, open=each.outcome == "open")
        for each in planet.round.attacks
        if each.outcome != "withdrawn" and each.attacker in armies and planet.phase == "live"
    ]
    subtitle = f"{stage(planet)} · {planet.to_win} of {len(planet.land)} hexes to win"
    held = [f"{force.name}: {listing(force.hexes, most=12)}." for force in forces]
    view = HexMap(
        title=planet.name,
        subtitle=subtitle,
        land=planet.land,
        forces=forces,
        structures=dict(planet.structures),
        building=building(planet),
        thrusts=thrusts,
    )
    attacks = [f"{fight.hex} is under attack by {fight.attacker}." for fight in planet.fights.values()]
    return Picture.of(view, " ".join([f"Hex map. {subtitle}.", *attacks, *held]))


def card(planet: Planet) -> Card:
    lines, works = [], {**planet.structures, **{name: f"building a {kind}" for name, kind in building(planet).items()}}
    for seat in planet.armies:
        held = planet.held_by(seat)
        lines.append(f"{flag(planet, seat)} · {listing(held, most=12) if held else extent(planet, seat)}")
        lines += [f"↳ {works[name]} at {name}" for name in held if name in works]
        lines += [f"↳ attacking {fight.hex}" for fight in planet.fights.values() if fight.attacker == seat]
    if planet.phase == "lobby":
        tools = listing((command(f"planet {each}") for each in ("reroll", "edit", "upload")), "or")
        grows = "stays as it is when more join" if planet.seed is None else "grows as players join"
        lines.append(f"This map {grows}. The GM can change it with {tools}.")
    return Card(title=f"Map: {planet.name}", lines=lines, picture=picture(planet))
