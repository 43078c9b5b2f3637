"""The end of a round, and of the campaign."""

from collections import Counter

from rules.core.context import Context
from rules.core.lifecycle import finish
from rules.core.notice import EVERYONE, Card
from rules.core.words.reports import ranked
from rules.core.words.text import bold, count, listing
from rules.games.planetary_empires import atlas, cards, economy, muster, territory
from rules.games.planetary_empires.orders import announce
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
            news[seat].append(f"Back: {listing(back)}.")
        army.absences = {unit: absence for unit, absence in army.absences.items() if unit not in back}
        army.hires, army.shaken, army.queue, army.plan = [], [], None, None
        muster.fix_pool(planet, seat)
    lines = _subjugate(planet)
    lines += ranked([cards.place(planet, seat, details) for seat, details in news.items()])
    lines += ["GP hire units for a round (house rule)."] * (now.number == 1)
    ctx.tell(EVERYONE, Card(title=f"Round {now.number} is over", lines=lines))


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
            lines.append(f"🏳️ {listing(map(bold, fallen))} will now serve {bold(master)}.")
        elif name := territory.land(planet, seat):
            lines.append(
                f"{bold(seat)}, with no land and no master, landed afresh on {planet.place(name)} (house rule)."
            )
    return lines


def _win(planet: Planet, winners: list[str], how: str, ctx: Context) -> None:
    sharing = [each for seat in winners for each in planet.subordinates(seat)]
    lines = [how, *[f"Sharing the win as subordinates: {listing(sharing)}."] * bool(sharing)]
    planet.fights, planet.debriefs, planet.cessions, planet.ordeals = {}, [], [], []
    announce(planet, winners[0], f"🏆 Victory for {listing(winners)}", lines, ctx)
    finish(planet, f"{listing(winners)} won. {' '.join(lines)}", ctx)


def win_on_share(planet: Planet, ctx: Context) -> bool:
    most = Counter(planet.owners.values()).most_common(1)
    if not most or (held := most[0][1]) < planet.to_win:
        return False
    leader = max(planet.armies, key=planet.score)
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
    how = f"They hold {count(held, 'hex', 'hexes')}, the most after {count(planet.round.number, 'round')}."
    winners = [seat for seat, score in scores.items() if score == best]
    if len(winners) > 1:
        how += f" They are level on battles won too, with {wins}, and share the planet (house rule)."
    elif sum(score[0] == held for score in scores.values()) > 1:
        how += f" The tie goes to most battles won: {wins}."
    _win(planet, winners, how, ctx)
