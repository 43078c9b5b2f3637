"""The war as a map."""

from rules.core.notice import Card, Picture
from rules.core.words.text import bold, listing
from rules.games.civil_war.galaxy import SIDES
from rules.games.civil_war.reports.standings import score, stage
from rules.games.civil_war.state import War
from rules.views.galaxy import Galaxy, Planet, Power

_INDEX = {side: index for index, side in enumerate(SIDES)}


def picture(war: War) -> Picture:
    bases = {side.base: _INDEX[name] for name, side in war.sides.items()}
    recruits: dict[str, tuple[int, ...]] = {}
    for side in SIDES:
        for name in war.waiting(side):
            recruits[name] = (*recruits.get(name, ()), _INDEX[side])
    attacked = {assault.system: assault.points for assault in war.unsettled}
    planets = []
    for name, system in war.systems.items():
        larger, smaller = war.sizes(name)
        if name in attacked:
            larger = smaller = attacked[name]
        planets.append(
            Planet(
                name=name,
                region=system.region,
                x=system.x,
                y=system.y,
                points=larger,
                smaller=smaller < larger,
                owner=_INDEX.get(war.owners.get(name, "")),
                base=bases.get(name),
                recruits=recruits.get(name, ()),
                ruined=name in war.ruined,
                attacked=name in attacked,
            )
        )
    powers = [Power(name=war.label(side), score=score(war, side)) for side in SIDES]
    held = " ".join(f"{side}: {listing(war.held_by(side))}." for side in SIDES)
    alt = f"Galaxy map. {stage(war)}. {held}"
    if war.under_attack:
        alt += f" Under attack: {listing(war.under_attack)}."
    return Picture.of(Galaxy(title=war.name, subtitle=stage(war), powers=powers, planets=planets), alt)


def card(war: War, seat: str | None) -> Card:
    lines = [f"{bold(side)}: {listing(war.held_by(side))}" for side in SIDES]
    lines += [
        f"{bold(war.base_name(name))}: {side.base}" for name, side in war.sides.items() if side.base != war.home(name)
    ]
    if war.ruined:
        lines.append(f"{bold('Out of play')}: {listing(war.ruined)}")
    if war.under_attack:
        lines.append(f"{bold('Under attack')}: {listing(war.under_attack)}")
    return Card(title=f"Map: {war.name}", lines=lines, picture=picture(war))
