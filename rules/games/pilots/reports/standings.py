"""The pilots by their kills, and the honours of the chronicle."""

from rules.core.words import reports
from rules.core.words.reports import Standings
from rules.core.words.text import bold, count, listing
from rules.games.pilots import ranks
from rules.games.pilots.state import Fallen, Pilot, Squadron


def merit(pilot: Pilot) -> tuple[int, int]:
    return pilot.kills, pilot.earned


def record(squadron: Squadron) -> str:
    return f"{count(squadron.flown, 'mission')} flown · {squadron.completed} completed"


def table(squadron: Squadron) -> Standings:
    places = [
        reports.Place(
            seat,
            merit(pilot),
            " · ".join(filter(None, [count(pilot.kills, "kill"), ranks.title(pilot.kills)])),
            [pilot.mount, f"{pilot.bank} GC · {pilot.earned} earned"],
            [pilot.skill, pilot.kills, pilot.bank, pilot.flies],
        )
        for seat, pilot in squadron.serving.items()
    ]
    found = reports.standings(
        squadron, [record(squadron)], ("skill", "kills", "credits", "ship"), places, score="kills"
    )
    if recruits := squadron.recruits:
        # In place of "Nobody has joined yet", if they are all that there is.
        found.card.lines[len(places) + 1 :] = [f"Yet to enlist: {listing(recruits)}."]
    return found


def honours(squadron: Squadron) -> list[str]:
    """The dead and those who have left are honoured too."""
    careers: list[tuple[str, Pilot | Fallen]] = [(bold(seat), pilot) for seat, pilot in squadron.pilots.items()]
    careers += [(f"{bold(each.name)} (killed)", each) for each in squadron.fallen]
    lines = [record(squadron)]
    for field, unit in (("kills", ""), ("earned", " GC"), ("missions", "")):
        scores = [(name, getattr(career, field)) for name, career in careers]
        lines += reports.honour(f"Most {field}", scores, unit=unit)
    return lines


def fallen(squadron: Squadron) -> list[str]:
    lines = [f"{bold(each.name)} · {count(each.kills, 'kill')} · fell in {each.mission}" for each in squadron.fallen]
    if squadron.dead_aces:
        lines.append(f"Imperial aces killed: {listing(squadron.dead_aces)}.")
    return lines
