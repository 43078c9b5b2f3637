"""The end of a round, and of the campaign."""

from rules.core.context import Context
from rules.core.lifecycle import finish
from rules.core.notices import EVERYONE, Card, Section
from rules.core.text import bold, command, count, listing
from rules.planetary_empires import atlas, economy, muster, territory
from rules.planetary_empires.orders import announce
from rules.planetary_empires.state import Planet


def close_round(planet: Planet, ctx: Context, *, asked: bool) -> None:
    now = planet.round
    income = [line for seat in planet.armies if (line := economy.pay_income(planet, seat, ctx, asked=asked))]
    if income and now.number < planet.settings.rounds:
        income.append(f"{command('army hire')} spends GP on a unit for one round.")
    built = []
    for name, project in now.projects.items():
        if not project.razed:
            planet.structures[name] = project.structure
            built.append(f"{project.seat}: {project.structure} at {name}.")
    now.projects = {}
    returning = []
    for seat, army in planet.armies.items():
        if back := [unit for unit, absence in army.absences.items() if absence.back <= now.number + 1]:
            returning.append(f"{seat}: {listing(back)}.")
        army.absences = {unit: absence for unit, absence in army.absences.items() if unit not in back}
        army.hires, army.shaken, army.queue, army.plan = [], [], None, None
        muster.fix_pool(planet, seat)
    parts = {"Income (house rule)": income, "Finished": built, "Back in the line": returning}
    sections = [Section(title=title, lines=lines) for title, lines in parts.items() if lines]
    ctx.tell(EVERYONE, Card(title=f"Round {now.number} ends", lines=_subjugate(planet), sections=sections))


def _subjugate(planet: Planet) -> list[str]:
    armies, lines = planet.armies, []
    landless = [seat for seat in planet.sovereigns if not planet.held_by(seat)]
    conquerors = {}
    for seat in landless:
        # Whoever took the last hex may have fallen in the same round.
        chain = [seat]
        while chain[-1] in landless and (victor := armies[chain[-1]].lost_to) and victor not in chain:
            chain.append(victor)
        conquerors[seat] = None if chain[-1] in landless else chain[-1]
    for army in armies.values():
        army.lost_to = None
    for seat, master in conquerors.items():
        if master is not None:
            fallen = [seat, *planet.subordinates(seat)]
            for each in fallen:
                armies[each].master = master
            lines.append(f"🏳️ {bold(seat)} has no hex left. Now serving {bold(master)}: {listing(fallen)}.")
        elif name := territory.land(planet, seat):
            lines.append(f"{bold(seat)} has no master, and lands afresh on {planet.place(name)} (house rule).")
    return lines


def _win(planet: Planet, winners: list[str], how: str, ctx: Context) -> None:
    sharing = [each for seat in winners for each in planet.subordinates(seat)]
    lines = [how, *[f"Sharing the win as subordinates: {listing(sharing)}."] * bool(sharing)]
    planet.fights, planet.debriefs, planet.cessions, planet.ordeals = {}, [], [], []
    announce(planet, winners[0], f"🏆 Victory for {listing(winners)}", lines, ctx)
    finish(planet, f"{listing(winners)} won. {' '.join(lines)}", ctx)


def win_on_share(planet: Planet, ctx: Context) -> bool:
    leader = max(planet.armies, key=planet.score, default=None)
    if leader is None or (held := planet.score(leader)[0]) < planet.to_win:
        return False
    share = planet.settings.victory_share
    _win(planet, [leader], f"They hold {held} of {len(planet.land)} hexes, and {share}% wins.", ctx)
    return True


def win_at_limit(planet: Planet, ctx: Context) -> None:
    scores = {seat: planet.score(seat) for seat in planet.sovereigns}
    if not scores:
        ctx.tell(EVERYONE, Card(title=f"{atlas.stage(planet)}: nobody is left on the planet"))
        finish(planet, "Nobody was left to win.", ctx)
        return
    held, wins = best = max(scores.values())
    how = f"They hold most hexes after {count(planet.round.number, 'round')}: {held}."
    winners = [seat for seat, score in scores.items() if score == best]
    if len(winners) > 1:
        how += f" They are level on battles won too, with {wins}, and share the planet (house rule)."
    elif sum(score[0] == held for score in scores.values()) > 1:
        how += f" The tie goes to most battles won: {wins}."
    _win(planet, winners, how, ctx)
