"""What a hex is worth, what stands on it, and what happens when it changes hands."""

from rules.core.ref import Choice
from rules.core.words.text import bold, count
from rules.games.planetary_empires.charts import Structure
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.state import Fight, Planet

UNCLAIMED = "unclaimed"


def pays(planet: Planet, name: str) -> int:
    settings = planet.settings
    return {"city": settings.gp_city, "town": settings.gp_town}.get(planet.land[name], settings.gp_other)


def building(planet: Planet) -> dict[str, str]:
    return {name: each.structure for name, each in planet.round.projects.items() if not each.razed}


def defences(planet: Planet, seat: str, name: str) -> dict[Structure, str]:
    """Where the seat has a finished structure on this hex or next to it, by structure."""
    near = (each for each in (*hexes.around(name), name) if planet.owners.get(each) == seat)
    return {planet.structures[each]: each for each in near if each in planet.structures}


def as_target(planet: Planet, name: str) -> Choice:
    holder = planet.owners.get(name)
    parts = [planet.land[name], holder or UNCLAIMED]
    if holder:
        parts += [kind if at == name else f"near a {kind}" for kind, at in defences(planet, holder, name).items()]
    return Choice(name, f"{name}: {', '.join(parts)}")


def as_own(planet: Planet, name: str) -> Choice:
    label = f"{name}: {planet.land[name]}"
    return Choice(name, f"{label}, {planet.structures[name]}" if name in planet.structures else label)


def out_of_play(planet: Planet, fight: Fight) -> str | None:
    """Why the attack can't win its hex, which only a correction brings about."""
    owner = planet.owners.get(fight.hex)
    if owner != fight.defender:
        held = f"held by {owner}" if owner else UNCLAIMED
        return f"{fight.hex} is {held}, so it is not at stake."
    if master := planet.armies[fight.attacker].master:
        return f"{fight.attacker} serves {master}, so {fight.hex} is not at stake."
    return None


def transfer(planet: Planet, name: str, to: str | None) -> list[str]:
    """Hand a hex over, razing whatever stands there, and say what that changes."""
    loser = planet.owners.pop(name, None)
    planet.round.former.setdefault(name, loser)
    lines = []
    if to is not None:
        planet.owners[name] = to
        held = planet.score(to)[0]
        if planet.share_in_reach:
            lines.append(f"Now {bold(held)} of the {planet.to_win} hexes needed.")
        else:
            lines.append(f"Now {bold(count(held, 'hex', 'hexes'))}.")
    if structure := planet.structures.pop(name, None):
        lines.append(f"The {structure} there is razed.")
    if (project := planet.round.projects.get(name)) and not project.razed:
        project.razed = True
        lines.append(f"The unfinished {project.structure} there is razed.")
    if loser is not None:
        planet.armies[loser].lost_to = to
        if to is not None and loser not in planet.owners.values():
            lines.append(f"{bold(loser)} must win a hex before the round ends, or serve {to}.")
    return lines
