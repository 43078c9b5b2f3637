"""A gang's card."""

from rules.core.action import Query
from rules.core.context import Context
from rules.core.notice import Card, Section, only
from rules.core.words import reports
from rules.core.words.text import bold, command, count, listing
from rules.games.necromunda import stash
from rules.games.necromunda.downtime import receipts
from rules.games.necromunda.fighters import in_full
from rules.games.necromunda.gangs import gear
from rules.games.necromunda.reports.map import note
from rules.games.necromunda.reports.status import slots
from rules.games.necromunda.state import Hive
from rules.games.necromunda.territories import HIDEOUT


def card(hive: Hive, seat: str) -> Card:
    gang = hive.gangs.get(seat)
    if gang is None:
        lines = [] if hive.seats[seat].retired else [f"Not founded yet: {command('gang found')}."]
        return reports.roster(hive, seat, lines, colour=hive.colour(seat))
    lines = [stash.balance(hive, gang)]
    if gang.record.battles:
        lines.append(f"{count(gang.record.battles, 'battle')} · {count(gang.record.main_wins, 'main win')} this season")
    if hive.phase == "live":
        lines.append(slots(hive, seat))
    if gang.titles:
        lines.append(f"🏆 Champions of {count(gang.titles, 'season')}.")
    fighters = [in_full(each, flesh_wound=each.id in gang.flesh_wounds) for each in gang.living]
    if gang.unlisted:
        fighters.append(f"{gang.unlisted} of the rating is listed elsewhere. {command('gang import')} lists it here.")
    held = [hive.territories[each.name].described(note(hive, seat, each)) for each in gang.holdings]
    dead = gang.who_are("dead")
    sections = [
        Section(title="Fighters", lines=fighters),
        Section(title="Stash", lines=gear.listed(gang)),
        Section(title="Territories", lines=[f"{bold(HIDEOUT)} · D6×10 credits", *held]),
        Section(title="The fallen", lines=[f"🪦 {listing(dead)}"] if dead else []),
    ]
    return reports.roster(hive, seat, lines, sections, hive.colour(seat))


class OwnRoster(Query[Hive]):
    """With the downtime's menus, so that a gang can see what it has while it spends."""

    kind = "gang own roster"
    slash = False
    phases = ("lobby", "live")

    def apply(self, hive: Hive, ctx: Context) -> None:
        hive.gang(ctx.seat)
        ctx.tell(only(ctx.seat), card(hive, ctx.seat), ask=receipts.private_buttons(hive, ctx.seat))
