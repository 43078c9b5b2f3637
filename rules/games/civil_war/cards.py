"""The war as cards: the standings, the status and the open battle."""

from rules.core import reports
from rules.core.notice import Card
from rules.core.ruleset import Standings
from rules.core.words.names import fold
from rules.core.words.text import bold, count, listing
from rules.games.civil_war.board import EMPIRE, REBELS, SIDES
from rules.games.civil_war.renown import next_find
from rules.games.civil_war.state import COLOURS, WINS, War, enemy

_MARKS = {REBELS: "▲", EMPIRE: "■"}


def score(war: War, side: str) -> str:
    return f"{count(war.holds(side), 'system')} · Renown {war.sides[side].renown}"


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
    side, base = war.sides[name], war.base_name(enemy(name))
    spies = f"Found the {base}" if side.found_base else f"Finds the {base} at Renown {next_find(side.renown)}"
    lines = [f"{count(war.majority - war.holds(name), 'more system')} to win", spies]
    return ["Played as Scum"] * (war.faction(name) == "scum") + lines * (war.phase != "ended")


def places(war: War, *, outlook: bool) -> list[reports.Place]:
    return [
        reports.Place(
            seat=name,
            # Destroying a base or winning the final battle beats any number of systems.
            rank=(war.outcome.startswith(f"{name} won"), war.holds(name), side.renown),
            headline=score(war, name),
            details=[*(_outlook(war, name) if outlook else ()), *_runs(war, name)],
            cells=[side.renown, war.holds(name)],
            mark=_MARKS[name],
        )
        for name, side in war.sides.items()
    ]


def stage(war: War) -> str:
    turn = {"lobby": "Before the war", "live": f"Turn {war.turn}", "ended": f"Ended on turn {war.turn}"}[war.phase]
    return turn if war.phase == "ended" else f"{turn} · {war.majority} systems win"


def standings(war: War) -> Standings:
    return reports.standings(war, [stage(war)], ("renown", "systems"), places(war, outlook=True))


def status(war: War, seat: str | None) -> list[str]:
    scores = [score(war, seat)] if seat else [f"{bold(side)} · {score(war, side)}" for side in SIDES]
    return [stage(war), *scores, *([f"The battle is {war.assault.points} points a side."] if war.assault else [])]


def battle(war: War) -> Card:
    assault, dead = war.assault, war.dead()
    assert assault is not None
    sides, size = f"{war.attacker} v {enemy(war.attacker)}", f"{bold(f'{assault.points} points')} a side"
    if assault.kind == "final":
        title = f"The final battle: {sides}"
        level = f"Nothing is neutral, and each side holds {count(war.holds(REBELS), 'system')}. The winner takes all."
        lines = [level, f"{size}, or any size that you agree on."]
    elif assault.kind == "base":
        title = f"{sides} at the {war.base_name(enemy(war.attacker))}"
        lines = [f"{size}, at {assault.system}.", "If the base falls, the war is over."]
    else:
        title, lines = f"{sides} at {assault.system}", [f"{size}{' (house rule)' * (assault.points > war.points(1))}."]
    for side in SIDES:
        stars = [each.name for each in war.recruits(side) if each.status == "joined" and fold(each.name) not in dead]
        lines.append(f"{bold(war.label(side))}: Pilot Skill up to {war.sides[side].renown}")
        lines += [f"↳ plus {listing(stars)}"] * bool(stars)
    for side in SIDES:
        if recruit := war.waiting(side).get(assault.system):
            lines.append(f"⭐ {bold(recruit.name)} joins {side} if they win, and is lost if they lose.")
    return Card(title=title, lines=lines, colour=COLOURS[war.attacker])
