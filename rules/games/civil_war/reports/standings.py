"""The two sides' scores, and how near each is to winning."""

from rules.core.words import reports
from rules.core.words.text import count, member
from rules.games.civil_war.galaxy import EMPIRE, REBELS
from rules.games.civil_war.renown import next_find
from rules.games.civil_war.state import WINS, War, enemy

_MARKS = {REBELS: "▲", EMPIRE: "■"}


def score(war: War, side: str) -> str:
    return f"{count(war.holds(side), 'system')} · Renown {war.sides[side].renown}"


def stage(war: War) -> str:
    if war.phase == "ended":
        return f"Ended on turn {war.turn}"
    turn = f"Turn {war.turn}" if war.phase == "live" else "Before the war"
    return f"{turn} · {war.majority} systems win"


def _runs(war: War, name: str) -> list[str]:
    """How near the side is to a Major Victory, or to cancelling one."""
    side = war.sides[name]
    if war.phase != "live" or not war.settings.major_victories:
        return []
    runs = {"running": side.wins_running, "own turns": side.own_turn_wins}
    lines = [f"Major Victory: {wins} of {WINS} {run}" for run, wins in runs.items() if wins]
    if side.banked:
        lines.append(f"Cancels {count(side.banked, 'enemy Major Victory', 'enemy Major Victories')}")
    return lines


def _outlook(war: War, name: str) -> list[str]:
    lines = [f"Played as {war.played_as(name)}"] if war.played_as(name) else []
    if war.phase == "ended":
        return lines
    side = war.sides[name]
    base = war.base_name(enemy(name))
    lines.append(f"{count(war.majority - war.holds(name), 'more system')} to win")
    lines.append(f"Found the {base}" if side.found_base else f"Finds the {base} at Renown {next_find(side.renown)}")
    return lines


def _players(war: War, name: str) -> list[str]:
    """Those who have flown for the side, most wins first."""
    if not war.several_tables:
        return []
    records = sorted(war.sides[name].records.items(), key=lambda item: (-item[1].won, item[1].lost))
    return [f"{member(key)}: {each.won} won, {each.drawn} drawn, {each.lost} lost" for key, each in records]


def _details(war: War, name: str, in_full: bool) -> list[str]:
    if not in_full:
        return _runs(war, name)
    return [*_outlook(war, name), *_runs(war, name), *_players(war, name)]


def places(war: War, *, in_full: bool) -> list[reports.Place]:
    return [
        reports.Place(
            seat=name,
            # Destroying a base or winning the final battle beats any number of systems.
            rank=(name in war.winners, war.holds(name), side.renown),
            headline=score(war, name),
            details=_details(war, name, in_full),
            cells=[side.renown, war.holds(name)],
            mark=_MARKS[name],
        )
        for name, side in war.sides.items()
    ]


def table(war: War) -> reports.Standings:
    return reports.standings(war, [stage(war)], ("renown", "systems"), places(war, in_full=True), score="systems")
