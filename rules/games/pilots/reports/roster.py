"""A pilot's card: their career, their hangar and the squadron's dead."""

from rules.core.notice import Card, Section
from rules.core.words import reports
from rules.core.words.text import bold, count
from rules.games.pilots import ranks
from rules.games.pilots.fitting import slot_lines
from rules.games.pilots.state import REBEL_COLOUR, Pilot, Squadron


def _career(pilot: Pilot) -> list[str]:
    coming = [f" ({rank.title} at {rank.kills})" for rank in ranks.RANKS if rank.kills > pilot.kills]
    lines = [
        f"Skill {bold(pilot.skill)} · {bold(count(pilot.kills, 'kill'))}{''.join(coming[:1])}",
        f"{bold(f'{pilot.bank} GC')} · {pilot.earned} earned · {count(pilot.missions, 'mission')}",
    ]
    if pilot.elite_slot:
        lines.append(f"Elite slot: {bold(pilot.elite) if pilot.elite else 'empty'}")
    return lines


def _memorial(squadron: Squadron) -> list[str]:
    lines = [f"🪦 {bold(f.name)} · {count(f.kills, 'kill')}\n↳ Skill {f.skill} · {f.mission}" for f in squadron.fallen]
    earlier = squadron.deaths - len(lines)
    return [f"🪦 {earlier} before these", *lines] if earlier else lines


def card(squadron: Squadron, seat: str) -> Card:
    pilot = squadron.pilots[seat]
    why = "" if squadron.seats[seat].retired else squadron.hindrance(seat)
    if (flight := squadron.flight) and seat in flight.sorties:
        why = f"Away on {flight.name}."
    hangar = [
        Section(
            title=f"{'In the hangar' if index or pilot.lost else 'Flying'}: {ship.name}",
            lines=slot_lines(squadron.shop, pilot, ship),
        )
        for index, ship in enumerate(pilot.hangar)
    ]
    sections = [
        *hangar,
        Section(title="In reserve", lines=pilot.reserve),
        Section(title=ranks.HEADING, lines=[rank.line for rank in ranks.ranks(pilot.kills)]),
        Section(title="The squadron's dead", lines=_memorial(squadron)),
        Section(title="Dead crew", lines=[f"🪦 {name}" for name in squadron.dead_crew]),
        Section(title="Dead Imperial aces", lines=[", ".join(squadron.dead_aces)]),
    ]
    lines = [why] if why else []
    if pilot.enlisted:
        lines += _career(pilot)
    return reports.roster(squadron, seat, lines, sections, REBEL_COLOUR)
