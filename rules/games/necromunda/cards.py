"""What can be looked up: a gang's roster, the status and the territory table."""

from rules.core.action import Query
from rules.core.context import Context
from rules.core.notice import EVERYONE, Card, Section
from rules.core.state import ANY_PHASE
from rules.core.time.timers import DEADLINE
from rules.core.words import reports
from rules.core.words.text import bold, command, count, listing, moment
from rules.games.necromunda import books, crew, standings, turf
from rules.games.necromunda.state import Hive
from rules.games.necromunda.territories import HIDEOUT


def _slots(hive: Hive, seat: str) -> str:
    mains, attempt = hive.mains_left(seat), hive.cycle not in hive.gangs[seat].tried
    left = [count(mains, "main battle")] * bool(mains) + ["1 takeover"] * attempt
    return f"{listing(left)} left." if left else "Only side battles until the next cycle."


def roster(hive: Hive, seat: str) -> Card:
    colour = books.colour(hive, seat)
    if (gang := hive.gangs.get(seat)) is None:
        lines = [] if hive.seats[seat].retired else [f"Not founded yet: {command('gang found')}."]
        return reports.roster(hive, seat, lines, colour=colour)
    record = f"{count(gang.record.battles, 'battle')} · {count(gang.record.main_wins, 'main win')} this season"
    lines = [
        books.balance(hive, gang),
        *[record] * bool(gang.record.battles),
        *[_slots(hive, seat)] * (hive.phase == "live"),
        *[f"🏆 Champions of {count(gang.titles, 'season')}."] * bool(gang.titles),
    ]
    fighters = [crew.describe(each, flesh_wound=each.name in gang.flesh_wounds) for each in gang.living]
    if gang.unlisted:
        fighters.append(f"{gang.unlisted} of the rating is listed elsewhere. {command('gang import')} lists it here.")
    held = [hive.territories[each.name].described(turf.note(hive, seat, each)) for each in gang.holdings]
    dead = gang.who_are("dead")
    sections = [
        Section(title="Fighters", lines=fighters),
        Section(title="Territories", lines=[f"{bold(HIDEOUT)} · D6×10 credits", *held]),
        Section(title="The fallen", lines=[f"🪦 {listing(dead)}"] * bool(dead)),
    ]
    return reports.roster(hive, seat, lines, sections, colour)


def status(hive: Hive, seat: str | None) -> list[str]:
    # While any gang has a main battle left, that prompt gives the date.
    timer = None if hive.paused_at or any(map(hive.mains_left, hive.gangs)) else hive.timers.get(DEADLINE)
    lines = [f"{standings.stage(hive)}{f', until {moment(timer.due)}' if timer else ''}."]
    if seat is None or seat not in hive.gangs:
        return lines
    return [*lines, books.balance(hive, hive.gangs[seat]), _slots(hive, seat)]


class ShowTable(Query[Hive]):
    """Show the territory table."""

    kind = "gang territories"
    by = "anyone"
    phases = ANY_PHASE

    def apply(self, hive: Hive, ctx: Context) -> None:
        lines = [
            f"{each.first}{f'–{each.last}' * (each.last > each.first)} {each.described('rare' * each.rare)}"
            for each in hive.territories.values()
        ]
        ctx.tell(EVERYONE, Card(title="The territory table", lines=lines))
