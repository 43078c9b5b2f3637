"""The planet as a map."""

from rules.core.notice import Card, Picture
from rules.core.words.text import command, listing
from rules.games.planetary_empires.reports.standings import extent, flag, goal, stage
from rules.games.planetary_empires.state import Planet
from rules.games.planetary_empires.territory import building
from rules.views.hexmap import Force, HexMap, Thrust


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
    to_win = goal(planet, f"{planet.to_win} of {len(planet.land)} hexes to win")
    subtitle = f"{stage(planet)} · {to_win}"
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


def card(planet: Planet, seat: str | None = None) -> Card:
    works = {**planet.structures, **{name: f"building a {kind}" for name, kind in building(planet).items()}}
    lines = []
    for army in planet.armies:
        held = planet.held_by(army)
        lines.append(f"{flag(planet, army)} · {listing(held, most=12) if held else extent(planet, army)}")
        lines += [f"↳ {works[name]} at {name}" for name in held if name in works]
        lines += [f"↳ attacking {fight.hex}" for fight in planet.fights.values() if fight.attacker == army]
    if planet.phase == "lobby":
        tools = listing((command(f"planet {each}") for each in ("reroll", "edit", "upload")), "or")
        grows = "stays as it is when more join" if planet.seed is None else "grows as players join"
        lines.append(f"This map {grows}. The GM can change it with {tools}.")
    return Card(title=f"Map: {planet.name}", lines=lines, picture=picture(planet))
