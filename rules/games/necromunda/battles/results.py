"""What a settled result does: Giant Killer, stakes and takeovers, and the start of both downtimes."""

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.state import Battle
from rules.core.words.text import bold
from rules.games.necromunda import giant_killer, holdings, stash
from rules.games.necromunda.battles.takeovers import Duplicate
from rules.games.necromunda.downtime import receipts, sequence
from rules.games.necromunda.downtime.discards import Discard
from rules.games.necromunda.downtime.income import RollIncome
from rules.games.necromunda.state import Aftermath, Downtime, Fight, Hive, Holding


def settle(hive: Hive, battle: Battle, winner: str | None, ctx: Context) -> None:
    fight = hive.fights[battle.id]
    card = _headline(hive, fight, winner)
    downtimes = {seat: _after(hive, fight, seat, winner, ctx) for seat in fight.crews}
    del hive.fights[fight.id]
    hive.aftermaths[fight.id] = Aftermath()
    for seat in fight.crews:
        card.lines += _takeover(hive, fight, seat, winner, downtimes, ctx)
    for seat in fight.crews:
        card.lines += _giant_killer(hive, fight, seat, winner, downtimes[seat], ctx)
    if sides := [seat for seat, downtime in downtimes.items() if not downtime.main]:
        card.lines.append(f"A side battle for {'both' if len(sides) > 1 else sides[0]}: no income or healing.")
    for seat in fight.crews:
        sequence.advance(hive, seat, ctx)
    _announce(hive, fight, card, ctx)


def _headline(hive: Hive, fight: Fight, winner: str | None) -> Card:
    if winner:
        return Card(title=f"{winner} beat {fight.enemy(winner)}", colour=hive.colour(winner))
    return Card(title=f"A draw: {fight.title}")


def _announce(hive: Hive, fight: Fight, card: Card, ctx: Context) -> None:
    """The result has buttons only if they work for both gangs. Otherwise each gang gets a card with its own."""
    behind = [seat for seat in fight.crews if hive.gangs[seat].downtime.id != fight.id]
    alike = len({crew.main for crew in fight.crews.values()}) == 1
    at_income = all(isinstance(sequence.current(hive, seat), RollIncome) for seat in fight.crews)
    if alike and at_income and not behind:
        ctx.tell(EVERYONE, card, ask=receipts.public_buttons(fight.challenger))
        return
    ctx.tell(EVERYONE, card)
    for seat in fight.crews:
        own = Card(title=f"Downtime: {seat}", sections=receipts.guidance(hive, seat), colour=hive.colour(seat))
        if seat in behind:
            own.lines.append(f"First finish the downtime {hive.gangs[seat].downtime.title}. This one is kept for you.")
        ctx.tell(EVERYONE, own, ask=receipts.public_buttons(seat))


def _after(hive: Hive, fight: Fight, seat: str, winner: str | None, ctx: Context) -> Downtime:
    """Count the battle for the gang, and give it the downtime that follows."""
    gang = hive.gangs[seat]
    main = fight.crews[seat].main
    gang.record.battles += 1
    if main and seat == winner:
        gang.record.main_wins += 1
    ctx.close(*Duplicate.open_in(hive, seat=seat))
    title = f"after the {'main' if main else 'side'} battle with {fight.enemy(seat)}"
    return sequence.add_downtime(gang, fight.id, title, fight.cycle, main=main, enemy=fight.enemy(seat))


def _takeover(
    hive: Hive, fight: Fight, seat: str, winner: str | None, downtimes: dict[str, Downtime], ctx: Context
) -> list[str]:
    takeover = fight.crews[seat].takeover
    if takeover is None:
        return []
    enemy = fight.enemy(seat)
    if winner == seat:
        lines = _capture(hive, fight, seat, takeover.territory, ctx)
    elif takeover.territory in hive.gangs[enemy].controlled:
        lines = [f"{bold(enemy)} hold on to {takeover.territory}."]
    else:
        lines = []
    if takeover.stake and winner == enemy:
        stash.earn(hive.gangs[enemy], f"The stake of {seat}", ctx, reputation=takeover.stake, on=downtimes[enemy])
        # It left the purse when it was declared.
        downtimes[seat].note(f"The stake, lost to {enemy}", reputation=-takeover.stake)
        lines.append(f"{enemy} gain the stake of {bold(takeover.stake)} reputation.")
    elif takeover.stake:
        hive.gangs[seat].reputation.add(takeover.stake, "The stake, handed back", ctx)
        lines.append(f"{seat} get their stake back.")
    return lines


def _capture(hive: Hive, fight: Fight, winner: str, territory: str, ctx: Context) -> list[str]:
    loser = fight.enemy(winner)
    gang = hive.gangs[winner]
    if territory not in hive.gangs[loser].controlled:
        ctx.remark(f"{winner} win no territory, since {loser} do not hold {territory}.")
        return []
    gang.record.takeovers += 1
    holdings.lose(hive.gangs[loser], territory, fight.id)
    taken = f"🚩 {bold(winner)} take {bold(territory)}."
    if gang.owns(territory):
        lines = [f"{taken} They have one already, so that copy is their discard."]
    else:
        gang.holdings.append(Holding(name=territory, status="won", since=gang.downtimes))
        Discard.for_takeover(hive, winner, fight.id, ctx)
        lines = [f"{taken} It counts from their next main battle."]
    if len(hive.gangs[loser].holdings) < hive.settings.territory_limit:
        holding, working = holdings.generate(hive, loser, ctx)
        holding.status = "coming"
        lines.append(f"{loser} gain {bold(holding.name)} ({working}) after their next main battle.")
    return lines


def _giant_killer(
    hive: Hive, fight: Fight, seat: str, winner: str | None, downtime: Downtime, ctx: Context
) -> list[str]:
    """A win or a draw is paid at once. A defeat has to be claimed."""
    gang = hive.gangs[seat]
    gap = giant_killer.gap_below(fight, seat)
    row = giant_killer.row(gap)
    reward = row.win if winner == seat else row.worthy
    if not any(reward):
        return []
    if winner == fight.enemy(seat):
        downtime.worthy_gap = gap
        return []
    what = f"Giant Killer (gap {gap})"
    if winner == seat:
        gang.record.giants += 1
    else:
        what += ", with a draw paid as a worthy defeat (house rule)"
    earned = stash.earn(gang, what, ctx, *reward, on=downtime)
    return [f"{bold(seat)} · {line}" for line in stash.itemised([earned])]
