"""Situation reports: a team's own, the GM's, and the short ones that follow a move."""

from rules.core.action import Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import GM, Card, Section, only
from rules.core.state import ANY_PHASE
from rules.core.words.text import bold, command, listing
from rules.games.imperial_storm import intelligence, lines, neutrals, starmap, units
from rules.games.imperial_storm.bridge import desk, owed, reply
from rules.games.imperial_storm.rearguard import needed
from rules.games.imperial_storm.state import COLOURS, Side, War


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
    team, sections, uncalled = known.teams[seat], list[Section](), None
    for region, contact in known.contacts.items():
        if (side := contact.sides.get(seat)) and (sealed or contact.battle or not side.decision):
            own = intelligence.glimpse(known, region, seat, units.presence(team, region))
            rows = lines.described({**team.seen[region].forces, "Yours": own})
            if not contact.battle:
                rows.append(_way_out(side, own.value))
            elif not side.called:
                uncalled = len(sections)
            sections.append(Section(title=f"{'Battle' if contact.battle else 'Contact'} at {region}", lines=rows))
    if uncalled is not None:
        sections[uncalled].lines.append("To keep it secret, nobody was pinged. Tell the GM, or press Call the GM.")
    return sections


def _headline(known: War) -> list[str]:
    return [lines.headline(known), *["None of your forces is in contact."] * (known.halted and not known.contacts)]


def report(known: War, seat: str) -> Card:
    team, rows = known.teams[seat], _headline(known)
    last = known.turn if known.halted or known.phase == "ended" else known.turn - 1
    news = Section(title=f"Turn {last}" if last > 0 else "Deployment", lines=list(team.news))
    seen = Section(title="Intelligence", lines=lines.sightings(known, team))
    # In contact, nothing but the contact can be acted on.
    if sections := _contacts(known, seat):
        sections += [news, seen]
    else:
        rows += [*lines.totals(known, seat), lines.planets(known, seat)]
        sections = [
            news,
            Section(title="Your forces", lines=[*lines.forces(known, team), *lines.ashore(team)]),
            Section(title="On the way", lines=lines.under_way(known, team)),
            seen,
            Section(title="Convoys", lines=lines.convoys(known, ahead=3)),
        ]
    if known.phase == "lobby" and not team.ships:
        rows.append(f"If you buy nothing, you start with the {next(iter(known.scenario.fleets))}.")
    return Card(title=f"Situation report: {seat}", lines=rows, sections=sections, colour=COLOURS[seat])


def brief(war: War, title: str, ctx: Context, told: int = 0) -> None:
    """Tell the acting team where the halt stands for it, leaving out the `told` lines of news that it has had."""
    known = intelligence.view(war, ctx.seat, False)
    rows = [*known.teams[ctx.seat].news[told:], *_headline(known)[1:]]
    card = Card(title=title, lines=rows, sections=_contacts(known, ctx.seat, sealed=False), colour=COLOURS[ctx.seat])
    ctx.tell(only(ctx.seat), card, ask=owed(war, ctx.seat, ctx))


def debrief(war: War, seat: str, ask: list[str], ctx: Context) -> None:
    """A team's account of the turn that has ended, which its history keeps."""
    known, team = intelligence.view(war, seat, False), war.teams[seat]
    seen = Section(title="Intelligence", lines=lines.sightings(known, team, since=war.turn))
    card = Card(title=f"{seat}: turn {war.turn}", lines=list(team.news), sections=[seen], colour=COLOURS[seat])
    ctx.tell(only(seat), card, ask=[*desk(seat), *ask])


def open_contacts(war: War) -> Section:
    """For the GM."""
    rows = []
    for region, contact in war.contacts.items():
        choices = " · ".join(f"{seat}: {side.decision or 'choosing'}" for seat, side in contact.sides.items())
        rows.append(f"{bold(' v '.join(units.sides_at(war, region)))} at {region}\n↳ {choices}")
    return Section(title="Contacts", lines=rows)


def overview(known: War) -> Card:
    """Everything at a glance, for the GM."""
    sections = []
    for seat, team in known.teams.items():
        title = seat + " · ready" * (seat in known.ready and not known.halted)
        sections.append(Section(title=title, lines=[*lines.totals(known, seat), *lines.orders(known, team)]))
    guarded: dict[int, list[str]] = {}
    for name in known.scenario.regions:
        guarded.setdefault(neutrals.strength(known, name), []).append(name)
    rows = [f"{bold(f'{worth} points')}: {listing(guarded[worth])}" for worth in sorted(guarded, reverse=True) if worth]
    rows += [f"📦 {name} at {region}" for region, name in known.convoys.items()]
    sections = [open_contacts(known), *sections, Section(title="Neutral fleets", lines=rows)]
    return Card(title="The whole war", lines=[lines.headline(known)], sections=sections)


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
        card.picture = starmap.picture(known, seat)
        ctx.tell(only(seat) if seat else GM, card, ask=owed(war, seat, ctx))


class Orders(Query[War]):
    """Review your orders for this turn."""

    kind = "fleet orders"

    def apply(self, war: War, ctx: Context) -> None:
        known = intelligence.view(war, ctx.seat, False)
        if known.halted:
            raise Refused(f"Turn {known.turn}'s orders have been carried out. See {command('fleet report')}.")
        team = known.teams[ctx.seat]
        rows = [*lines.orders(known, team), f"{lines.money(team.funds)} left."]
        reply(known, ctx, f"{ctx.seat}'s orders for turn {known.turn}", rows)
