"""The war as a map."""

from rules.civil_war.board import SIDES
from rules.civil_war.cards import label
from rules.civil_war.state import War
from rules.core.notices import Card, Picture
from rules.core.text import bold, count, listing
from rules.views.galaxy import Galaxy, Planet, Power


def picture(war: War) -> Picture:
    bases = {war.sides[side].base: index for index, side in enumerate(SIDES)}
    waiting = [war.waiting(side) for side in SIDES]
    attacked = war.assault.system if war.assault else ""
    planets = []
    for name, system in war.systems.items():
        larger, smaller = (war.assault.points,) * 2 if war.assault and name == attacked else war.sizes(name)
        planets.append(
            Planet(
                name=name,
                region=system.region,
                x=system.x,
                y=system.y,
                points=larger,
                smaller=smaller < larger,
                owner=SIDES.index(war.owners[name]) if name in war.owners else None,
                base=bases.get(name),
                recruits=[index for index, each in enumerate(waiting) if name in each],
                ruined=name in war.ruined,
                attacked=name == attacked,
            )
        )
    powers = [
        Power(name=label(war, s), score=f"{count(len(war.held_by(s)), 'system')} · Renown {war.sides[s].renown}")
        for s in SIDES
    ]
    stage = {"lobby": "Before the war", "live": f"Turn {war.turn}", "ended": f"Ended on turn {war.turn}"}[war.phase]
    subtitle = f"{stage} · {war.majority} to win"
    held = " ".join(f"{side}: {listing(war.held_by(side))}." for side in SIDES)
    alt = f"Galaxy map. {subtitle}. {held}" + (f" Under attack: {attacked}." if attacked else "")
    return Picture.of(Galaxy(title=war.name, subtitle=subtitle, powers=powers, planets=planets), alt)


def card(war: War) -> Card:
    lines = [f"{bold(side)}: {listing(war.held_by(side))}" for side in SIDES]
    if war.ruined:
        lines.append(f"{bold('Out of play')}: {listing(war.ruined)}")
    if war.assault and war.assault.system:
        lines.append(f"{bold('Under attack')}: {war.assault.system}")
    return Card(title=war.name, lines=lines, picture=picture(war))
