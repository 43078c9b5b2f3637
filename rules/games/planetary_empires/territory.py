"""Hexes changing hands: by conquest, by landing, and as the price of being wiped out."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import atlas, hexes
from rules.games.planetary_empires.orders import Order
from rules.games.planetary_empires.state import Cession, Planet


def transfer(planet: Planet, name: str, to: str | None) -> list[str]:
    """Hand a hex over, razing whatever stands there, and say what that changes."""
    loser, lines = planet.owners.pop(name, None), []
    planet.round.former.setdefault(name, loser)
    if to is not None:
        planet.owners[name] = to
        lines.append(f"Now {bold(planet.score(to)[0])} of the {planet.to_win} hexes needed.")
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


def land(planet: Planet, seat: str) -> str | None:
    """House: an army with neither land nor master is given the unclaimed hex with most room, if there is one."""
    contested = [each.hex for each in planet.debriefs if each.may_claim]
    free = [n for n in planet.land if n not in planet.owners and n not in contested and not planet.under_attack(n)]
    if not free:
        return None
    name = hexes.farthest(free, list(planet.owners))
    planet.owners[name] = seat
    planet.round.former.pop(name, None)
    return name


def _cedable(planet: Planet, cession: Cession) -> list[str]:
    if cession.to not in planet.armies and len(planet.held_by(cession.seat)) < 2:
        return []  # House: the locals never take a last hex.
    own = (name for name in hexes.around(cession.near) if planet.owners.get(name) == cession.seat)
    return hexes.in_order(name for name in own if not planet.under_attack(name))


def _cede(planet: Planet, cession: Cession, name: str | None, ctx: Context) -> None:
    planet.cessions.remove(cession)
    if name is None:
        lines = [f"They have no hex next to {cession.near} that can be taken."]
        ctx.tell(EVERYONE, Card(title=f"{cession.seat} lost no more ground", lines=lines))
        return
    to = cession.to if cession.to in planet.armies else None
    lines = [f"From {cession.seat}, wiped out at {cession.near}.", *transfer(planet, name, to)]
    title = f"{to or 'The locals'} gained {name}"
    ctx.tell(EVERYONE, Card(title=title, lines=lines))


def settle_cession(planet: Planet, ctx: Context, *, lapsed: bool = False) -> bool:
    """Settle one cession that leaves no choice, or whose time is up: then the poorest hex goes."""
    for cession in planet.cessions:
        choices = _cedable(planet, cession)
        if lapsed or len(choices) < 2:
            worth = {name: (name in planet.structures, atlas.pays(planet, name)) for name in choices}
            _cede(planet, cession, min(choices, key=worth.__getitem__, default=None), ctx)
            return True
    return False


class Cede(Order):
    kind = "army cede"
    slash = False

    cession: str
    hex: str

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        cession = next((each for each in planet.cessions if (each.id, each.seat) == (self.cession, ctx.seat)), None)
        if cession is None:
            raise Refused("You owe no hex.")
        if self.hex not in (choices := _cedable(planet, cession)):
            raise Refused(f"Give up a hex of yours next to the battle, not under attack: {listing(choices, 'or')}.")
        _cede(planet, cession, self.hex, ctx)


def prompts(planet: Planet, timer: str) -> Iterator[Prompt]:
    for each in planet.cessions:
        answers = [
            Answer(f"Give up {atlas.choice(planet, name, owner=False).label}", Cede, {"cession": each.id, "hex": name})
            for name in _cedable(planet, each)
        ]
        text = f"give up a hex next to {each.near} (default: the poorest)"
        yield Prompt(f"cede-{each.id}", text, answers, (each.seat,), timer=timer)
