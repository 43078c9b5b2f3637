"""What the GM can adjust, and what history and undo report."""

from collections.abc import Iterator
from functools import partial

from rules.core.context import Context
from rules.core.fact import Adjustment, Fact, flag, number, one_of
from rules.core.model import Refused
from rules.core.words.text import command
from rules.games.civil_war import bases
from rules.games.civil_war.attacks import Attack
from rules.games.civil_war.galaxy import SIDES
from rules.games.civil_war.state import WINS, Recruit, War
from rules.games.civil_war.victory import win_on_majority

NEUTRAL = "neutral"
RUINED = "out of play"


def facts(war: War) -> Iterator[Fact]:
    for name, side in war.sides.items():
        yield number(name, "renown", side, "renown", 1, 99).leading()
        yield Fact(name, "systems", war.holds(name))
        yield _between_battles(war, one_of(name, "base", side.base, list(war.systems), partial(_move_base, war, name)))
        yield flag(name, "enemy base found", side, "found_base")
        yield number(name, "wins running", side, "wins_running", most=WINS - 1).internal()
        yield number(name, "wins in own turns", side, "own_turn_wins", most=WINS - 1).internal()
        yield number(name, "Major Victories banked", side, "banked", most=20)
        yield number(name, "recruit chances", side, "chances", most=5)
        for recruit in side.recruits:
            choices = ("waiting", "joined", "locked")
            yield one_of(name, f"recruit {recruit.name}", recruit.status, choices, partial(_set_recruit, war, recruit))
        for dead in side.fallen:
            yield Fact(name, dead, "dead", absent="alive")
    for system in war.systems:
        owner = RUINED if system in war.ruined else war.owners.get(system, NEUTRAL)
        held = one_of(None, system, owner, (*SIDES, NEUTRAL, RUINED), partial(_set_owner, war, system))
        yield _between_battles(war, held).leading()
    if war.phase == "live":
        # In lower case, since a value that is a seat's name would make that seat a party to every undo of a turn.
        sides = [side.lower() for side in SIDES]
        attacker = one_of(None, "side to attack", war.attacker.lower(), sides, partial(_set_attacker, war))
        yield _between_battles(war, attacker).internal()


def _between_battles(war: War, fact: Fact) -> Fact:
    """The same fact, which the GM may set only while no battle is open."""

    def take(adjustment: Adjustment) -> None:
        if war.phase == "lobby":
            raise Refused("The map can be adjusted once the campaign has started.")
        if war.unsettled:
            adjustment.ctx.forbid(f"First settle the open battle, or void it with {command('gm cancel')}.")
        assert fact.set is not None
        fact.set(adjustment.typed)

    fact.take = take
    return fact


def _set_owner(war: War, system: str, owner: str) -> None:
    for name, side in war.sides.items():
        if system == war.home(name) and owner not in (name, RUINED):
            raise Refused(f"{system} is the home of {name}, and stays theirs while it is in play.")
        if system == side.base and owner not in (name, NEUTRAL):
            raise Refused(f"The {war.base_name(name)} is at {system}. Adjust that side's base first.")
    war.owners.pop(system, None)
    war.ruined = [name for name in war.ruined if name != system]
    if owner == RUINED:
        war.ruined.append(system)
    elif owner in SIDES:
        war.owners[system] = owner
    for name, side in war.sides.items():
        for recruit in side.recruits:
            if recruit.system == system:
                recruit.status = "waiting" if owner == NEUTRAL else "joined" if owner == name else "locked"


def _move_base(war: War, side: str, system: str) -> None:
    if system != war.sides[side].base and not bases.can_shelter(war, side, system):
        raise Refused(f"A base must be on a free neutral system or one of its own side's, and {system} is neither.")
    war.sides[side].base = system


def _set_recruit(war: War, recruit: Recruit, status: str) -> None:
    if (status == "waiting") != (recruit.system in war.neutral):
        raise Refused(f"A recruit waits for as long as their system is neutral. Adjust {recruit.system} instead.")
    recruit.status = "waiting" if status == "waiting" else "joined" if status == "joined" else "locked"


def _set_attacker(war: War, side: str) -> None:
    if war.this_turn:
        raise Refused(f"{war.attacker} have already attacked in this turn. Adjust that once the turn has passed.")
    war.attacker = side.title()


def adjusted(war: War, ctx: Context) -> None:
    """An adjustment can win the war, or change what may be attacked, so the attacker is asked afresh."""
    if war.phase == "live" and not any(win_on_majority(war, side, ctx) for side in SIDES):
        ctx.close(*Attack.open_in(war))
