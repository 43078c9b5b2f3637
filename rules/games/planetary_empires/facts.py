"""What the GM can adjust, and what history and undo report: the map, the round and the armies."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import get_args

from rules.core.fact import Fact, number, one_of
from rules.core.model import Refused
from rules.core.words.names import fold, match
from rules.core.words.text import BOLD, command, listing, shorten
from rules.games.planetary_empires import board, construction, debriefs, fights, forces, targets, unit_facts
from rules.games.planetary_empires.atlas import UNCLAIMED
from rules.games.planetary_empires.charts import CEASEFIRES, LOCALS, SMALLEST, Structure
from rules.games.planetary_empires.state import Fight, Hire, Planet
from rules.games.planetary_empires.unit_facts import NONE, names

_STRUCTURES: dict[str, Structure | None] = {NONE: None, **{each: each for each in get_args(Structure)}}
_KINDS = tuple(_STRUCTURES)
_TO_DECLARE, _PASSED = "to declare", "passed"


def facts(planet: Planet) -> Iterator[Fact]:
    """Most telling first, since history shows only an entry's first few changes."""
    live = planet.round.number > 0
    for seat, army in planet.armies.items():
        yield Fact(seat, "hexes", planet.score(seat)[0], absent=0)
        yield number(seat, "gp", army, "gp")
        yield number(seat, "wins", army, "wins", most=1000)
        yield number(seat, "ceasefires", army, "ceasefires", most=CEASEFIRES)
    if live:
        yield Fact(None, "round", planet.round.number)
        owners = (UNCLAIMED, *planet.armies)
        for name in planet.land:
            setter = partial(_set_owner, planet, name, owners)
            yield Fact(None, name, planet.owners.get(name, UNCLAIMED), setter, owners, UNCLAIMED)
    for seat in planet.armies:
        yield from _campaigning(planet, seat) if live else ()
        yield from unit_facts.facts(planet, seat)
    for id_, fight in planet.fights.items():
        yield from _battle(planet, id_, fight)
    for debrief in planet.debriefs:
        unit = f" ({listing(debrief.only)})" if debrief.only else ""
        yield Fact(debrief.seat, f"owed for {debrief.hex}{unit}", debriefs.STEPS[debrief.step], absent="nothing")
    for cession in planet.cessions:
        yield Fact(cession.seat, f"hex to give up by {cession.near}", "owed")
    yield from _map(planet) if live else ()
    # In the lobby every arrival redraws the map, which is nobody's loss; /planet changes it there.
    yield Fact(None, "map", f"{len(planet.land)} hexes" + f", number {planet.seed}" * (planet.seed is not None))


def _campaigning(planet: Planet, seat: str) -> Iterator[Fact]:
    army, now = planet.armies[seat], planet.round
    masters = (NONE, *(each for each in planet.sovereigns if each != seat))
    yield one_of(seat, "master", army.master or NONE, masters, partial(_set_master, planet, seat))
    for index, hire in enumerate(army.hires):
        earlier = sum(fold(each.name) == fold(hire.name) for each in army.hires[:index])
        what = f"hired {hire.name}" + f" ({earlier + 1})" * bool(earlier)
        yield one_of(seat, what, f"{hire.points} points", [NONE], partial(_dismiss, planet, seat, hire))
    for name in planet.held_by(seat):
        kind = planet.structures.get(name, NONE)
        yield Fact(seat, f"structure at {name}", kind, partial(_set_structure, planet, name), _KINDS)
    for name, project in now.projects.items():
        if project.seat == seat and not project.razed:
            yield one_of(seat, f"building at {name}", project.structure, _KINDS, partial(_set_project, planet, name))
    attack = next((each for each in now.attacks if each.attacker == seat), None)
    slot = _TO_DECLARE if seat in now.to_declare else _PASSED if seat in now.passed else NONE
    if attack:
        yield Fact(seat, "attack", f"on {attack.hex}" + ", withdrawn" * (attack.outcome == "withdrawn"))
    elif seat in now.initiative:
        yield one_of(seat, "attack", slot, (_TO_DECLARE, _PASSED), partial(_set_slot, planet, seat))
    if army.queue:
        yield Fact(seat, "queue", ", then ".join(army.queue.targets))
    yield names(seat, "Full Rebellions", army.hated_in, planet.land, "hex")
    yield names(seat, "secrets known to", army.betrayed_to, [each for each in planet.armies if each != seat], "enemy")


def _battle(planet: Planet, id_: str, fight: Fight) -> Iterator[Fact]:
    seat, at = fight.defending or fight.attacker, fight.hex
    # Until the defender has answered, an attack has cost them nothing.
    if not fight.terms_owed:
        yield number(seat, f"points at {at}", fight, "points", SMALLEST, fights.largest(planet, fight))
        yield Fact(seat, f"battle type at {at}", fight.type, partial(_set_type, fight), targets.TYPES)
    if fight.stand_in:
        yield Fact(fight.defender, f"stand-in at {at}", fight.stand_in)
    if fight.structure:
        yield Fact(fight.defender, f"structure used at {at}", fight.structure.partition(". ")[0].replace(BOLD, ""))
    if player := planet.battles[id_].sides.get(LOCALS):
        yield Fact(player, f"leading the locals at {at}", listing(fight.detachment) if fight.detachment else "yes")
    for loan in fight.loans:
        if loan.agreed:
            yield Fact(loan.owner, f"{loan.unit} lent for {at}", loan.borrower)


def _map(planet: Planet) -> Iterator[Fact]:
    now = planet.round
    yield names(None, "hexes in resistance", now.sabotaged, planet.land, "hex")
    yield Fact(None, "initiative", " → ".join(now.initiative), partial(_set_initiative, planet))
    for name, kind in planet.land.items():
        yield Fact(None, f"terrain of {name}", kind, partial(_set_terrain, planet, name), board.TERRAINS, kind)


def _check_no_battle(open_: list[Fight]) -> None:
    if open_:
        raise Refused(f"First settle the battle for {open_[0].hex}, or void it with {command('gm cancel')}.")


def _set_owner(planet: Planet, name: str, owners: Collection[str], typed: str) -> None:
    """Unlike a conquest, this razes no finished structure, and the hex counts as held since the round began."""
    owner = match(typed, owners, "owner")
    to, loser = None if owner == UNCLAIMED else owner, planet.owners.get(name)
    if to == loser:
        return
    _check_no_battle([fight for fight in planet.fights.values() if fight.hex == name])
    planet.round.former.pop(name, None)
    planet.round.projects.pop(name, None)
    if loser:
        planet.armies[loser].lost_to = to
    if to is None:
        del planet.owners[name]
        planet.structures.pop(name, None)
        return
    if planet.armies[to].master:
        _set_master(planet, to, NONE)
    planet.owners[name] = to


def _set_master(planet: Planet, seat: str, master: str) -> None:
    army = planet.armies[seat]
    _check_no_battle(
        [fight for fight in planet.fights.values() if seat in (fight.attacker, fight.defending, fight.rival)]
    )
    if master == NONE:
        army.master = None
        return
    if held := planet.held_by(seat):
        raise Refused(f"A subordinate holds no hex. First give away {listing(held)}.")
    gaining = [each.to for each in planet.cessions] + [
        each.cedes_to for each in planet.debriefs if each.step == "defeat"
    ]
    if seat in (*gaining, *(each.seat for each in planet.debriefs if each.may_claim)):
        raise Refused(f"{seat} may yet gain a hex from a battle. First settle its paperwork.")
    for each in (seat, *planet.subordinates(seat)):
        planet.armies[each].master = master
    for other in planet.armies.values():
        other.lost_to = master if other.lost_to == seat else other.lost_to
    army.queue = army.plan = None
    planet.round.drop(seat)


def _dismiss(planet: Planet, seat: str, hire: Hire, _: str) -> None:
    planet.armies[seat].hires.remove(hire)
    planet.armies[seat].gp += hire.cost


def _check_site(planet: Planet, name: str, kind: Structure) -> None:
    if why := construction.why_not(planet, planet.owners[name], name, kind):
        raise Refused(why)


def _set_structure(planet: Planet, name: str, typed: str) -> None:
    planet.structures.pop(name, None)
    if kind := _STRUCTURES[match(typed, _KINDS, "structure")]:
        _check_site(planet, name, kind)
        planet.structures[name] = kind


def _set_project(planet: Planet, name: str, choice: str) -> None:
    project = planet.round.projects.pop(name)
    if kind := _STRUCTURES[choice]:
        _check_site(planet, name, kind)
        project.structure, planet.round.projects[name] = kind, project


def _set_slot(planet: Planet, seat: str, slot: str) -> None:
    now = planet.round
    now.passed = [each for each in now.passed if each != seat] + [seat] * (slot == _PASSED)
    if slot == _PASSED:
        now.slot = "" if now.to_declare[:1] == [seat] else now.slot
        now.to_declare = [each for each in now.to_declare if each != seat]
    elif seat not in now.to_declare:
        now.to_declare.append(seat)
        now.stage = "declarations" if now.stage == "battles" else now.stage


def _set_initiative(planet: Planet, typed: str) -> None:
    now = planet.round
    order = forces.named(typed.replace("→", ","), now.initiative, "army in this round")
    now.initiative = order + [seat for seat in now.initiative if seat not in order]
    waiting = sorted(now.to_declare, key=now.initiative.index)
    now.slot, now.to_declare = now.slot if waiting[:1] == now.to_declare[:1] else "", waiting


def _set_type(fight: Fight, typed: str) -> None:
    fight.type = shorten(typed, 40)


def _set_terrain(planet: Planet, name: str, typed: str) -> None:
    planet.put_table("board", board.table(planet.land | {name: match(typed, board.TERRAINS, "terrain")}))
