"""The squadron as cards: standings, the picture, a pilot's roster and ledger, and the status."""

from typing import Annotated

from pydantic import Field

from rules.core.actions import Option, Query, seat_names
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.names import match
from rules.core.notices import EVERYONE, Card, Picture, Section
from rules.core.ruleset import Standings
from rules.core.seats import players
from rules.core.state import ANY_PHASE
from rules.core.text import bold, command, count, listing
from rules.pilots import ledger, ranks
from rules.pilots.hangar import slot_lines
from rules.pilots.state import REBEL_COLOUR, Fallen, Pilot, Squadron
from rules.views.squadron import Flyer, Lineup

_LEDGER_PAGE = 25


def _ranked(squadron: Squadron) -> list[tuple[str, Pilot]]:
    return sorted(squadron.serving.items(), key=lambda each: (-each[1].kills, -each[1].earned))


def _record(squadron: Squadron) -> str:
    return f"{count(squadron.flown, 'mission')} flown, {squadron.completed} completed"


def standings(squadron: Squadron) -> Standings:
    ranked, lines = _ranked(squadron), [squadron.outcome] * bool(squadron.outcome) + [f"{_record(squadron)}."]
    for place, (seat, pilot) in enumerate(ranked, 1):
        rank = f" ⭐ {ranks.title(pilot.kills)}" * bool(ranks.title(pilot.kills))
        lines.append(f"{place}) {bold(seat)}: {bold(count(pilot.kills, 'kill'))}{rank}")
        lines.append(f"↳ {pilot.flies or 'No ship'} · skill {pilot.skill} · {pilot.bank} GC ({pilot.earned} earned)")
    if waiting := [seat for seat in squadron.playing if not squadron.pilots[seat].enlisted]:
        lines.append(f"Yet to enlist: {listing(waiting)}.")
    rows: list[list[str | int]] = [[seat, p.skill, p.kills, p.bank, p.flies] for seat, p in ranked]
    card = Card(title=f"Standings: {squadron.name}", lines=lines, colour=REBEL_COLOUR)
    return Standings(card, ("name", "skill", "kills", "credits", "ship"), rows)


def honours(squadron: Squadron) -> list[str]:
    """The dead and those who have left are honoured too."""
    careers: list[tuple[str, Pilot | Fallen]] = [(bold(seat), pilot) for seat, pilot in squadron.pilots.items()]
    careers += [(f"{bold(each.name)} 🪦", each) for each in squadron.fallen]
    lines = [f"{_record(squadron)}."]
    for field, unit in (("kills", ""), ("earned", " GC"), ("missions", "")):
        scores = [(name, getattr(career, field)) for name, career in careers]
        if best := max((score for _, score in scores), default=0):
            lines.append(
                f"Most {field}: {listing(name for name, score in scores if score == best)}, with {best}{unit}."
            )
    if squadron.fallen:
        lines.append(f"Killed in action: {listing(f'{each.name} ({each.mission})' for each in squadron.fallen)}.")
    if squadron.dead_aces:
        lines.append(f"Imperial aces killed: {listing(squadron.dead_aces)}.")
    return lines


def squadron_card(squadron: Squadron, title: str) -> Card:
    leader = squadron.flight.leader if squadron.flight else ""
    flyers = [
        Flyer(
            name=seat,
            ship=pilot.flies,
            skill=pilot.skill,
            kills=pilot.kills,
            credits=pilot.bank,
            rank=ranks.title(pilot.kills),
            stars=len(ranks.ranks(pilot.kills)),
            leader=seat == leader,
        )
        for seat, pilot in _ranked(squadron)
    ]
    toll = f"{count(squadron.deaths, 'pilot')} lost · {count(len(squadron.dead_aces), 'Imperial ace')} killed"
    view = Lineup(title=squadron.name, subtitle=_record(squadron), flyers=flyers, footer=toll)
    alt = "; ".join(f"{f.name}: {f.ship or 'no ship'}, skill {f.skill}, {count(f.kills, 'kill')}" for f in flyers)
    card = standings(squadron).card
    card.title, card.picture = title, Picture.of(view, f"The squadron, by kills. {alt or 'Nobody has enlisted'}.")
    return card


def _career(squadron: Squadron, seat: str, pilot: Pilot) -> list[str]:
    if squadron.seats[seat].retired:
        lines = ["Has left the squadron."]
    else:
        lines = [f"Played by {players(squadron, seat)}.", *filter(None, [squadron.hindrance(seat)])]
    if not pilot.enlisted:
        return lines
    coming = [f" ({rank.title} at {rank.kills})" for rank in ranks.RANKS if rank.kills > pilot.kills]
    lines += [
        f"Pilot Skill {bold(pilot.skill)} · {bold(count(pilot.kills, 'kill'))}{''.join(coming[:1])}",
        f"Bank: {bold(f'{pilot.bank} GC')}. Earned {pilot.earned} GC in {count(pilot.missions, 'mission')}: "
        f"see {command('pilot ledger')}.",
    ]
    if pilot.elite_slot:
        lines.append(f"Elite slot: {bold(pilot.elite) if pilot.elite else 'free'}")
    return lines


def roster(squadron: Squadron, seat: str) -> Card:
    pilot = squadron.pilots[seat]
    hangar = [
        Section(
            title=f"{'In the hangar' if index or pilot.lost else 'Flying'}: {ship.name}",
            lines=slot_lines(squadron.shop, pilot, ship),
        )
        for index, ship in enumerate(pilot.hangar)
    ]
    fallen = [f"🪦 {f.name}: skill {f.skill}, {count(f.kills, 'kill')}, lost in {f.mission}" for f in squadron.fallen]
    if earlier := squadron.deaths - len(fallen):
        fallen.insert(0, f"🪦 {earlier} before these")
    sections = [
        Section(title="Ace abilities", lines=[rank.line for rank in ranks.ranks(pilot.kills)]),
        *hangar,
        Section(title="In reserve", lines=[listing(pilot.reserve)] * bool(pilot.reserve)),
        Section(title="The squadron's dead", lines=fallen),
        Section(title="Dead Imperial aces", lines=[", ".join(squadron.dead_aces)]),
    ]
    title = ", ".join(filter(None, [f"Pilot: {seat}", ranks.title(pilot.kills)]))
    return Card(title=title, lines=_career(squadron, seat, pilot), sections=sections, colour=REBEL_COLOUR)


def status(squadron: Squadron, seat: str | None) -> list[str]:
    lines = [f"{_record(squadron)}."]
    if mission := squadron.mission:
        stage = "is being flown" if mission.stage == "flying" else "is next"
        lines.append(
            f"{bold(mission.name)} {stage}, for a bounty of {mission.bounty} GC. Flying: {listing(mission.sorties)}."
        )
        if mission.leader:
            lines.append(
                f"Squadron Leader: {mission.leader}. The re-roll is {'unspent' if mission.reroll else 'spent'}."
            )
    if pilot := squadron.serving.get(seat or ""):
        lines.append(
            f"{pilot.flies or 'No ship'} · skill {pilot.skill} · {count(pilot.kills, 'kill')} · {pilot.bank} GC"
        )
    return lines


class ShowLedger(Query[Squadron]):
    """See where every credit came from and went."""

    kind = "pilot ledger"
    by = "anyone"
    phases = ANY_PHASE

    player: Annotated[str | None, Option("Whose; your own if left out", seat_names)] = None
    page: Annotated[int, Option("1 is the newest"), Field(ge=1)] = 1

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        seat = match(self.player, squadron.seats, "player", squadron.playing) if self.player else ctx.acting
        if seat is None:
            raise Refused(f"You have no ledger of your own. Name a player: {listing(squadron.playing, 'or')}.")
        balance, rows = 0, []
        for line in ledger.lines(squadron, seat):
            balance += line.amount
            rows.append(f"{bold(ledger.signed(line.amount))} {line.text} → {balance} GC (#{line.entry})")
        pages = max(1, -(-len(rows) // _LEDGER_PAGE))
        if self.page > pages:
            raise Refused(f"That ledger has {count(pages, 'page')}.")
        lines = [f"Bank: {bold(f'{squadron.pilots[seat].bank} GC')}. Newest first:"]
        lines += rows[::-1][(self.page - 1) * _LEDGER_PAGE : self.page * _LEDGER_PAGE]
        if self.page < pages:
            lines.append(f"Older lines: {command(f'pilot ledger page:{self.page + 1}')}.")
        ctx.tell(EVERYONE, Card(title=f"Ledger: {seat}", lines=lines, colour=REBEL_COLOUR))
