"""The squadron as cards: the status, the standings, the picture and a pilot's roster."""

from rules.core.notice import Card, Picture, Section
from rules.core.words import reports
from rules.core.words.reports import Standings
from rules.core.words.text import bold, command, count, listing
from rules.games.pilots import ranks
from rules.games.pilots.hangar import slot_lines
from rules.games.pilots.state import REBEL_COLOUR, Fallen, Pilot, Squadron
from rules.views.squadron import Flyer, Lineup


def _merit(pilot: Pilot) -> tuple[int, int]:
    return pilot.kills, pilot.earned


def _record(squadron: Squadron) -> str:
    return f"{count(squadron.flown, 'mission')} flown · {squadron.completed} completed"


def status(squadron: Squadron, seat: str | None) -> list[str]:
    lines = [_record(squadron)]
    if mission := squadron.mission:
        leader = f"Leader: {mission.leader} · re-roll {'unspent' if mission.reroll else 'spent'}"
        lines = [
            f"Mission {squadron.flown + 1}: {bold(mission.name)}",
            leader if mission.leader else f"{mission.bounty} GC bounty",
        ]
    if pilot := squadron.serving.get(seat or ""):
        lines += [pilot.mount, f"{count(pilot.kills, 'kill')} · {pilot.bank} GC"]
    return lines


def standings(squadron: Squadron) -> Standings:
    places = [
        reports.Place(
            seat,
            _merit(pilot),
            " · ".join(filter(None, [count(pilot.kills, "kill"), ranks.title(pilot.kills)])),
            [pilot.mount, f"{pilot.bank} GC · {pilot.earned} earned"],
            [pilot.skill, pilot.kills, pilot.bank, pilot.flies],
        )
        for seat, pilot in squadron.serving.items()
    ]
    table = reports.standings(squadron, [_record(squadron)], ("skill", "kills", "credits", "ship"), places)
    if recruits := squadron.recruits:
        # In place of "Nobody has joined yet", if they are all that there is.
        table.card.lines[len(places) + 1 :] = [f"Yet to enlist: {listing(recruits)}."]
    return table


def honours(squadron: Squadron) -> list[str]:
    """The dead and those who have left are honoured too."""
    careers: list[tuple[str, Pilot | Fallen]] = [(bold(seat), pilot) for seat, pilot in squadron.pilots.items()]
    careers += [(f"{bold(each.name)} (killed)", each) for each in squadron.fallen]
    lines = [_record(squadron)]
    for field, unit in (("kills", ""), ("earned", " GC"), ("missions", "")):
        scores = [(name, getattr(career, field)) for name, career in careers]
        lines += reports.honour(f"Most {field}", scores, unit=unit)
    if squadron.fallen:
        lines.append(f"Killed in action: {listing(f'{each.name} ({each.mission})' for each in squadron.fallen)}.")
    if squadron.dead_aces:
        lines.append(f"Imperial aces killed: {listing(squadron.dead_aces)}.")
    return lines


def board(squadron: Squadron, title: str) -> Card:
    leader = flight.leader if (flight := squadron.flight) else ""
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
        for seat, pilot in sorted(squadron.serving.items(), key=lambda each: _merit(each[1]), reverse=True)
    ]
    toll = [f"{count(squadron.deaths, 'pilot')} lost"] * bool(squadron.deaths)
    toll += [f"{count(len(squadron.dead_aces), 'Imperial ace')} killed"] * bool(squadron.dead_aces)
    view = Lineup(title=squadron.name, subtitle=_record(squadron), flyers=flyers, footer=" · ".join(toll))
    alt = "; ".join(
        f"{f.name}: {f.ship or 'no ship'}, skill {f.skill}, {count(f.kills, 'kill')}{f.rank and f' ({f.rank})'}"
        for f in flyers
    )
    picture = Picture.of(view, f"The squadron, by kills. {alt or 'Nobody has enlisted'}.")
    return Card(
        title=title, lines=[f"{command('standings')} has the same as text."], colour=REBEL_COLOUR, picture=picture
    )


def _career(pilot: Pilot) -> list[str]:
    coming = [f" ({rank.title} at {rank.kills})" for rank in ranks.RANKS if rank.kills > pilot.kills]
    lines = [
        f"Skill {bold(pilot.skill)} · {bold(count(pilot.kills, 'kill'))}{''.join(coming[:1])}",
        f"{bold(f'{pilot.bank} GC')} · {pilot.earned} earned · {count(pilot.missions, 'mission')}",
    ]
    return lines + [f"Elite slot: {bold(pilot.elite) if pilot.elite else 'empty'}"] * pilot.elite_slot


def _memorial(squadron: Squadron) -> list[str]:
    lines = [f"🪦 {bold(f.name)} · {count(f.kills, 'kill')}\n↳ Skill {f.skill} · {f.mission}" for f in squadron.fallen]
    earlier = squadron.deaths - len(lines)
    return [f"🪦 {earlier} before these"] * bool(earlier) + lines


def roster(squadron: Squadron, seat: str) -> Card:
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
        Section(title="Dead Imperial aces", lines=[", ".join(squadron.dead_aces)]),
    ]
    lines = [why] * bool(why) + _career(pilot) * pilot.enlisted
    return reports.roster(squadron, seat, lines, sections, REBEL_COLOUR)
