"""The end of a round: income, finished structures, returning units, and armies with no land."""

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.words.reports import ranked
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import economy
from rules.games.planetary_empires.armies import muster
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.paperwork.claims import Claim
from rules.games.planetary_empires.reports.standings import place
from rules.games.planetary_empires.state import Planet


def close_round(planet: Planet, ctx: Context, *, asked: bool) -> None:
    """Pay, finish structures and bring units back, and post the standings with each army's news."""
    now = planet.round
    news = {seat: economy.pay_income(planet, seat, ctx, asked=asked) for seat in planet.armies}
    for name, project in now.projects.items():
        if not project.razed:
            planet.structures[name] = project.structure
            news[project.seat].append(f"Built: {project.structure} at {name}.")
    now.projects = {}
    for seat, army in planet.armies.items():
        if back := [unit for unit, absence in army.absences.items() if absence.back <= now.number + 1]:
            news[seat].append(f"Back: {listing(planet.names_of(seat, back))}.")
        army.absences = {unit: absence for unit, absence in army.absences.items() if unit not in back}
        army.hires = []
        army.shaken = []
        army.queue = None
        muster.fix_pool(planet, seat)
    lines = _subjugate(planet, ctx)
    lines += ranked([place(planet, seat, details) for seat, details in news.items()])
    if now.number == 1:
        lines.append("GP hire units for a round (house rule).")
    ctx.tell(EVERYONE, Card(title=f"Round {now.number} is over", lines=lines))


def land(planet: Planet, seat: str, ctx: Context) -> str | None:
    """House: an army with neither land nor master is given the unclaimed hex with most room, if there is one."""
    contested = [claim.debrief(planet).hex for claim in Claim.open_in(planet)]
    unclaimed = (name for name in planet.land if name not in planet.owners)
    free = [name for name in unclaimed if name not in contested and not planet.under_attack(name)]
    if not free:
        return None
    roomiest = hexes.farthest(free, list(planet.owners))
    name = ctx.memory.once(f"landing of {planet.seats[seat].id}", lambda: roomiest)
    if name not in free:
        name = roomiest
    planet.owners[name] = seat
    planet.round.former.pop(name, None)
    return name


def _conqueror(planet: Planet, seat: str, landless: list[str]) -> str | None:
    """Whoever took the last hex may have fallen in the same round."""
    chain = [seat]
    while chain[-1] in landless and (victor := planet.armies[chain[-1]].lost_to) and victor not in chain:
        chain.append(victor)
    return None if chain[-1] in landless else chain[-1]


def _subjugate(planet: Planet, ctx: Context) -> list[str]:
    landless = [seat for seat in planet.sovereigns if not planet.held_by(seat)]
    conquerors = {seat: _conqueror(planet, seat, landless) for seat in landless}
    for army in planet.armies.values():
        army.lost_to = None
    lines = []
    for seat, master in conquerors.items():
        if master is not None:
            fallen = [seat, *planet.subordinates(seat)]
            for each in fallen:
                planet.armies[each].master = master
            lines.append(f"🏳️ {listing(map(bold, fallen))} will now serve {bold(master)}.")
        elif name := land(planet, seat, ctx):
            lines.append(
                f"{bold(seat)}, with no land and no master, landed afresh on {planet.place(name)} (house rule)."
            )
    return lines
