"""The campaign as cards: a battle, a gang, the status and the territory table."""

from rules.core.actions import Query
from rules.core.calendar import DEADLINE
from rules.core.context import Context
from rules.core.notices import EVERYONE, Card, Section
from rules.core.seats import players
from rules.core.state import ANY_PHASE
from rules.core.text import bold, command, count, listing, moment
from rules.necromunda import books, boons, turf, underdogs
from rules.necromunda.fighters import describe
from rules.necromunda.state import Fight, Hive
from rules.necromunda.territories import EFFECTS, HIDEOUT, Territory


def in_play(hive: Hive, fight: Fight, seat: str) -> list[Territory]:
    """Whose boons apply. A territory that has just been won first counts in a main battle."""
    counting = ("held", "won") if fight.crews[seat].main else ("held",)
    return [hive.territories[each.name] for each in hive.gangs[seat].holdings if each.status in counting]


def takeover(fight: Fight, seat: str) -> list[str]:
    if (declared := fight.crews[seat].takeover) is None:
        return []
    stake = f"{declared.stake} reputation is staked" if declared.stake else "No stake is needed"
    return [f"🚩 {bold(seat)} take {bold(declared.territory)} from {fight.enemy(seat)} if they win. {stake}."]


def _crew(hive: Hive, fight: Fight, seat: str) -> Section:
    crew, lines = fight.crews[seat], []
    for territory in in_play(hive, fight, seat):
        workshop = (crew.workshop or EFFECTS["workshop"]) * (territory.effect == "workshop")
        if boon := ". ".join(filter(None, (territory.boon, workshop))):
            lines.append(f"{bold(territory.name)}: {boon}.")
    lines = lines or ["No territory boons."]
    if fight.equaliser and fight.equaliser.seat == seat:
        lines += [f"Equaliser {line}" for line in boons.chosen(fight.equaliser)]
    if recovering := hive.gangs[seat].who_are("recovery"):
        lines.append(f"In recovery: {listing(recovering)}.")
    if crew.flesh_wounds:
        lines.append(f"Starting with a flesh wound from the pits: {listing(crew.flesh_wounds)}.")
    return Section(title=f"{seat}: {'main' if crew.main else 'side'} battle, rating {crew.rating}", lines=lines)


def battle(hive: Hive, fight: Fight) -> Card:
    lines = [*(line for seat in fight.crews for line in takeover(fight, seat)), underdogs.on_offer(fight)]
    sections = [_crew(hive, fight, seat) for seat in fight.crews]
    return Card(title=f"Cycle {fight.cycle}: {' v '.join(fight.crews)}", lines=lines, sections=sections)


def _slots(hive: Hive, seat: str) -> str:
    attempt = "used" if hive.cycle in hive.gangs[seat].tried else "free"
    return f"This cycle: {count(hive.mains_left(seat), 'main battle')} left, takeover attempt {attempt}."


def roster(hive: Hive, seat: str) -> Card:
    card = Card(title=f"Roster: {seat}", colour=books.colour(hive, seat))
    if (gang := hive.gangs.get(seat)) is None:
        left = hive.seats[seat].retired
        card.lines = ["This gang has left the campaign." if left else f"Not founded yet: {command('gang found')}."]
        return card
    card.lines = [
        f"Played by {players(hive, seat)}.",
        books.balance(hive, gang),
        f"This season: {count(gang.record.battles, 'battle')}, {count(gang.record.main_wins, 'main win')}.",
        *[_slots(hive, seat)] * (hive.phase == "live"),
        *[f"🏆 Champions of {count(gang.titles, 'season')}."] * bool(gang.titles),
    ]
    held = [f"{bold(turf.label(hive, seat, each))}: {hive.territories[each.name].about}" for each in gang.holdings]
    fighters = [describe(each) + " · flesh wound" * (each.name in gang.flesh_wounds) for each in gang.living]
    if gang.unlisted:
        fighters.append(f"{gang.unlisted} of the rating is listed elsewhere. {command('gang import')} lists it here.")
    card.sections = [
        Section(title="Territories", lines=[f"{bold(HIDEOUT)}: D6×10 credits, with one reroll.", *held]),
        Section(title="Fighters", lines=fighters),
        Section(title="The fallen", lines=[f"🪦 {name}" for name in gang.who_are("dead")]),
    ]
    return card


def status(hive: Hive, seat: str | None) -> list[str]:
    timer = hive.timers.get(DEADLINE)
    ends = f", until {moment(timer.due)}" if timer and not hive.paused_at else ""
    lines = [f"Season {hive.season}, cycle {hive.cycle}{ends}."]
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
            f"{each.first}{f'–{each.last}' * (each.last > each.first)} {bold(each.name)}{' (rare)' * each.rare}: "
            f"{each.about}"
            for each in hive.territories.values()
        ]
        ctx.tell(EVERYONE, Card(title="The territory table", lines=lines))
