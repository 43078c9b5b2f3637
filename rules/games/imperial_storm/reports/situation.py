"""Situation reports: a team's own, the GM's, and the short ones that follow a move."""

from rules.core.action import Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import GM, Card, Section, only
from rules.core.prompt import Topic
from rules.core.state import ANY_PHASE
from rules.core.words.text import bold, command, listing
from rules.games.imperial_storm import intelligence, neutrals
from rules.games.imperial_storm.contact.asking import OfBattle
from rules.games.imperial_storm.contact.rearguard import needed
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.orders.replies import (
    DESK,
    EARLIER,
    LATEST,
    MORE,
    NEW_BASE,
    SCENARIO,
    all_buttons,
    reply,
)
from rules.games.imperial_storm.reports import map as star_map
from rules.games.imperial_storm.reports import phrases
from rules.games.imperial_storm.state import COLOURS, Side, War, money


def _way_out(side: Side, worth: int) -> str:
    if "withdraw" in side.legal and not side.threat:
        return "To withdraw costs nothing."
    if "withdraw" in side.legal:
        return f"To withdraw costs a rearguard of {needed(side.threat)} points: a quarter of {side.threat}."
    if "hit and fade" in side.legal:
        return "An Interdictor bars withdrawal. Hit and fade: destroy it, then escape."
    if "surrender" in side.legal:
        return f"You can't withdraw: {worth} is less than a quarter of {side.threat}."
    return "You can't withdraw: your force has already retreated, or nothing of it could get away."


def _contacts(known: War, seat: str, *, sealed: bool = True) -> list[Section]:
    """Without `sealed`, a contact is left out while the team waits for the enemy's choice."""
    team = known.teams[seat]
    sections = []
    last_uncalled = None
    for region, contact in known.contacts.items():
        side = contact.sides[seat]
        if side.choice and not contact.battle and not sealed:
            continue
        own = intelligence.glimpse(known, region, seat, units.presence(team, region))
        rows = phrases.described({**team.seen[region].forces, "Yours": own})
        section = Section(title=f"{'Battle' if contact.battle else 'Contact'} at {region}", lines=rows)
        if not contact.battle:
            section.lines.append(_way_out(side, own.value))
        elif not side.called:
            last_uncalled = section
        sections.append(section)
    if last_uncalled:
        last_uncalled.lines.append("To keep it secret, nobody was pinged. Tell the GM, or press Call the GM.")
    return sections


def _elsewhere(known: War) -> list[str]:
    if known.halted and not known.contacts:
        return ["None of your forces is in contact. You will be pinged when play resumes."]
    return []


def report(known: War, seat: str) -> Card:
    team = known.teams[seat]
    rows = [phrases.headline(known), *_elsewhere(known)]
    last = known.turn if known.halted or known.phase == "ended" else known.turn - 1
    news = Section(title=f"Turn {last}" if last > 0 else "Deployment", lines=list(team.news))
    seen = Section(title="Intelligence", lines=phrases.sightings(known, team))
    # In contact, nothing but the contact can be acted on. It comes last, to be on the screen with its buttons.
    if contacts := _contacts(known, seat):
        sections = [seen, news, *contacts]
    else:
        rows += [*phrases.totals(known, seat), phrases.planets(known, seat)]
        sections = [
            news,
            Section(title="Your forces", lines=[*phrases.forces(known, team), *phrases.ashore(team)]),
            Section(title="On the way", lines=phrases.under_way(known, team)),
            seen,
            Section(title="Convoys", lines=phrases.convoys(known, ahead=3)),
        ]
    if known.phase == "lobby" and not team.ships:
        rows.append(f"If you buy nothing, you start with the {next(iter(known.scenario.fleets))}.")
    return Card(title=f"Situation report: {seat}", lines=rows, sections=sections, colour=COLOURS[seat])


def brief(war: War, title: str, ctx: Context, already_read: int = 0) -> None:
    """Tell the acting team where the halt stands for it. `already_read` counts the lines of news to leave out."""
    known = intelligence.view(war, ctx.seat, False)
    rows = [*known.teams[ctx.seat].news[already_read:], *_elsewhere(known)]
    card = Card(title=title, lines=rows, sections=_contacts(known, ctx.seat, sealed=False), colour=COLOURS[ctx.seat])
    ctx.tell(only(ctx.seat), card, ask=all_buttons(ctx.seat))


def debrief(war: War, seat: str, ctx: Context) -> None:
    """A team's account of the turn that has ended, which its history keeps."""
    known = intelligence.view(war, seat, False)
    team = known.teams[seat]
    seen = Section(title="Intelligence", lines=phrases.sightings(known, team, since=war.turn))
    card = Card(title=f"{seat}: turn {war.turn}", lines=list(team.news), sections=[seen], colour=COLOURS[seat])
    ctx.tell(only(seat), card, ask=[Topic(menu, seat=seat) for menu in (DESK, MORE, NEW_BASE)])


def open_contacts(war: War) -> Section:
    """For the GM."""
    rows = []
    for region, contact in war.contacts.items():
        choices = " · ".join(f"{seat}: {side.choice or 'choosing'}" for seat, side in contact.sides.items())
        rows.append(f"{bold(' v '.join(units.sides_at(war, region)))} at {region}\n↳ {choices}")
    if rows and not any(contact.battle for contact in war.contacts.values()):
        rows.append("There is no battle to play until the admirals have chosen.")
    return Section(title="Contacts", lines=rows)


def overview(known: War) -> Card:
    """Everything at a glance, for the GM."""
    sections = []
    for seat, team in known.teams.items():
        title = f"{seat} · ready" if seat in known.ready else seat
        sections.append(Section(title=title, lines=[*phrases.totals(known, seat), *phrases.orders(known, team)]))
    guarded: dict[int, list[str]] = {}
    for name in known.scenario.regions:
        guarded.setdefault(neutrals.strength(known, name), []).append(name)
    rows = [f"{bold(f'{worth} points')}: {listing(guarded[worth])}" for worth in sorted(guarded, reverse=True) if worth]
    rows += [f"📦 {name} at {region}" for region, name in known.convoys.items()]
    sections += [Section(title="Neutral fleets", lines=rows), open_contacts(known)]
    return Card(title="The whole war", lines=[phrases.headline(known)], sections=sections)


class Report(Query[War]):
    """Read your situation report and your own map. The GM's shows everything."""

    kind = "fleet report"
    by = "seat or gm"
    phases = ANY_PHASE

    def apply(self, war: War, ctx: Context) -> None:
        seat = ctx.acting
        # The GM, asking for a team, reads just what that team would.
        known = intelligence.view(war, seat, seat is None)
        card = report(known, seat) if seat else overview(known)
        card.picture = star_map.picture(known, seat)
        if seat:
            ctx.tell(only(seat), card, ask=all_buttons(seat))
        else:
            ctx.tell(GM, card, ask=[OfBattle, LATEST, EARLIER, SCENARIO])


class Orders(Query[War]):
    """Review your orders for this turn."""

    kind = "fleet orders"

    def apply(self, war: War, ctx: Context) -> None:
        known = intelligence.view(war, ctx.seat, False)
        if known.halted:
            raise Refused(f"Turn {known.turn}'s orders have been carried out. See {command('fleet report')}.")
        team = known.teams[ctx.seat]
        rows = [*phrases.orders(known, team), f"{money(team.funds.balance)} left."]
        reply(ctx, f"{ctx.seat}'s orders for turn {known.turn}", rows)
