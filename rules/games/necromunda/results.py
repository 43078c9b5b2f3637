"""What a settled result does: Giant Killer, stakes and takeovers, and the start of both downtimes."""

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.time.timers import clear_timer
from rules.core.words.text import bold
from rules.games.necromunda import books, holdings, income, steps, underdogs
from rules.games.necromunda.challenges import CALL_OFF_TIMER
from rules.games.necromunda.state import Aftermath, Downtime, Entry, Fight, Hive


def decide(hive: Hive, id_: str, winner: str | None, ctx: Context) -> None:
    fight, downtimes = hive.fights[id_], {}
    title = f"{winner} beat {fight.enemy(winner)}" if winner else f"A draw: {fight.title}"
    card, ask = Card(title=title, colour=books.colour(hive, winner) if winner else None), list[str]()
    ctx.tell(EVERYONE, card, ask)
    for seat, crew in fight.crews.items():
        gang, enemy = hive.gangs[seat], fight.enemy(seat)
        # An unfinished downtime from another open battle keeps its choices, and this one waits behind it.
        if not gang.later and not steps.step(hive, seat):
            income.close(hive, seat, ctx)
        after = f"after the {'main' if crew.main else 'side'} battle with {enemy}"
        downtimes[seat] = steps.add_downtime(hive, seat, id_, after, main=crew.main, enemy=enemy)
        gang.record.battles += 1
        gang.record.main_wins += crew.main and seat == winner
    del hive.fights[id_]
    clear_timer(hive, CALL_OFF_TIMER + id_)
    hive.aftermaths[id_] = Aftermath()
    for seat in fight.crews:
        card.lines += _takeover(hive, fight, seat, winner, downtimes, ctx)
    for seat, downtime in downtimes.items():
        card.lines += _giant_killer(hive, fight, seat, winner, downtime)
        hive.doubts.pop(seat, None)
    if sides := [seat for seat, downtime in downtimes.items() if not downtime.main]:
        card.lines.append(f"A side battle for {'both' if len(sides) > 1 else sides[0]}: no income or healing.")
    if any(downtime.worthy_gap for downtime in downtimes.values()):
        card.sections.append(underdogs.WORTHY)
    for seat, downtime in downtimes.items():
        steps.advance(hive, seat, ctx)
        if hive.gangs[seat].downtime is not downtime:
            card.lines.append(f"{bold(seat)} first finish their last downtime.")
        ask += steps.prompt_ids(hive, seat)
    ask[:] = dict.fromkeys([*ask, *(steps.resume_id(hive.gangs[seat]) for seat in downtimes)])


def _takeover(
    hive: Hive, fight: Fight, seat: str, winner: str | None, downtimes: dict[str, Downtime], ctx: Context
) -> list[str]:
    takeover, enemy = fight.crews[seat].takeover, fight.enemy(seat)
    if takeover is None:
        return []
    if winner == seat:
        lines = holdings.capture(hive, seat, enemy, takeover.territory, ctx)
    else:
        lines = [f"{bold(enemy)} hold on to {takeover.territory}."]
    if takeover.stake and winner == enemy:
        downtimes[enemy].receipt.append(books.earn(hive.gangs[enemy], f"The stake of {seat}", 0, takeover.stake))
        downtimes[seat].receipt.append(Entry(what=f"The stake, lost to {enemy}", reputation=-takeover.stake))
        lines.append(f"{enemy} gain the stake of {bold(takeover.stake)} reputation.")
    elif takeover.stake:
        hive.gangs[seat].reputation += takeover.stake
        lines.append(f"{seat} get their stake back.")
    return lines


def _giant_killer(hive: Hive, fight: Fight, seat: str, winner: str | None, downtime: Downtime) -> list[str]:
    gap = underdogs.gap_below(fight, seat)
    if winner == fight.enemy(seat):
        downtime.worthy_gap = gap if any(underdogs.row(gap).worthy) else 0
        return []
    entries = underdogs.reward(hive.gangs[seat], gap, won=winner == seat)
    downtime.receipt += entries
    return [f"{bold(seat)} · {line}" for line in books.itemised(entries)]
