"""Cycles, which turn by the calendar, and seasons."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from rules.core.action import Action
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section
from rules.core.time.timers import DEADLINE, set_deadline, set_timer
from rules.core.words.reports import honour, line_up
from rules.core.words.text import bold, count, listing, moment
from rules.games.necromunda import standings, turf
from rules.games.necromunda.state import Gang, Hive, Record

_HONOURS: dict[str, Callable[[Gang], int]] = {
    "Most reputation": lambda gang: gang.record.reputation,
    "Most takeovers": lambda gang: gang.record.takeovers,
    "Giant Killer": lambda gang: gang.record.giants,
    "Most battles": lambda gang: gang.record.battles,
    "Richest": lambda gang: gang.rating + gang.credits,
}


def prompt_id(hive: Hive) -> str:
    return f"mains-{hive.cycle}"


def _end_of_next(hive: Hive, begins: datetime, ctx: Context) -> datetime:
    calendar = hive.model_copy(update={"timers": {}})
    set_deadline(calendar, "", replace(ctx, now=begins))
    return calendar.timers[DEADLINE].due


def when(hive: Hive, ahead: int, ctx: Context) -> str:
    """A cycle to come, and its date."""
    if ahead < 1:
        return "in a new battle, once this one is played"
    if hive.paused_at:
        return f"in cycle {hive.cycle + ahead}"
    begins = hive.timers[DEADLINE].due
    for _ in range(ahead - 1):
        begins = _end_of_next(hive, begins, ctx)
    return f"in cycle {hive.cycle + ahead}, from {moment(begins)}"


def start(hive: Hive, ctx: Context) -> None:
    hive.cycle = 1
    set_deadline(hive, "Cycle 1", ctx)
    terms = (
        f"A cycle lasts {hive.settings.cycle}. In it each gang has {count(hive.settings.main_battles, 'main battle')} "
        "and 1 takeover. Any further battles are side ones, with no income."
    )
    ctx.tell(EVERYONE, Card(title="Cycle 1", lines=[*line_up(hive), terms]), ask=[prompt_id(hive), "found"])


def turn(hive: Hive, ctx: Context, lapsed: list[str]) -> None:
    """One post, however many cycles have gone by. Each begins when the last was due, not when the bot woke."""
    ended, due = hive.cycle, hive.timers[DEADLINE].due
    while due <= ctx.now:
        hive.cycle += 1
        due = _end_of_next(hive, due, ctx)
    set_timer(hive, DEADLINE, f"Cycle {hive.cycle}", due, ctx)
    lines = []
    if hive.cycle > ended + 1:
        lines.append(f"Cycles {ended} to {hive.cycle - 1} ended while I was away.")
    if unplayed := [f"{seat} ({left})" for seat in hive.gangs if (left := hive.mains_left(seat))]:
        lines.append(f"Main battles left unplayed: {listing(unplayed)}.")
    if hive.battles:
        lines.append(f"Still to be settled: {listing(battle.title for battle in hive.battles.values())}.")
    if lapsed:
        lines.append(f"Challenges that lapsed: {listing(lapsed)}.")
    oldest = min((fight.cycle for fight in hive.fights.values()), default=hive.cycle)
    for gang in hive.gangs.values():
        gang.mains_used = 0
        gang.tried = {cycle: seat for cycle, seat in gang.tried.items() if cycle >= oldest - 1}
    sections = [standings.section(hive)]
    if 0 < hive.settings.season_cycles <= hive.cycle - hive.season_began:
        sections.append(Section(title=f"Season {hive.season} is over", lines=_close_season(hive)))
    card = Card(title=f"Cycle {hive.cycle}", lines=lines, sections=sections, picture=turf.picture(hive))
    ctx.tell(EVERYONE, card, ask=[prompt_id(hive)])


def _champions(hive: Hive) -> list[str]:
    best = max(map(standings.score, hive.gangs.values()), default=(0, 0))
    return [seat for seat, gang in hive.gangs.items() if best[0] and standings.score(gang) == best]


def honours(hive: Hive) -> list[str]:
    """The present season's."""
    lines = []
    if champions := _champions(hive):
        lines.append(f"🏆 Champions: {listing(map(bold, champions))}")
    for title, measure in _HONOURS.items():
        lines += honour(title, ((bold(seat), measure(gang)) for seat, gang in hive.gangs.items()))
    return lines


def past_champions(hive: Hive) -> list[str]:
    won = [f"{bold(seat)} ({gang.titles})" for seat, gang in hive.gangs.items() if gang.titles]
    return [f"Earlier seasons won: {listing(won)}"] * bool(won)


def _close_season(hive: Hive) -> list[str]:
    lines = honours(hive)
    for seat in _champions(hive):
        hive.gangs[seat].titles += 1
    for gang in hive.gangs.values():
        gang.record = Record()
    hive.season, hive.season_began = hive.season + 1, hive.cycle
    return [*lines, f"Season {hive.season} starts the standings afresh. Gangs keep all they have (house rule)."]


class CloseSeason(Action[Hive]):
    """Close the season with honours, and carry on."""

    kind = "gang season"
    by = "gm"

    def apply(self, hive: Hive, ctx: Context) -> None:
        if not any(gang.record.battles for gang in hive.gangs.values()):
            raise Refused(f"No battle has been fought in season {hive.season}, so there is nothing to honour yet.")
        title, table = f"Season {hive.season} is over", standings.section(hive)
        ctx.tell(EVERYONE, Card(title=title, lines=_close_season(hive), sections=[table]), ask=[prompt_id(hive)])
