"""What the GM can adjust, and what history and undo report: the map, the round and the armies."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import get_args

from rules.core.context import Context
from rules.core.fact import Fact, number, one_of
from rules.core.model import Refused
from rules.core.words.names import fold, match
from rules.core.words.text import command, listing, shorten
from rules.games.planetary_empires import unit_facts
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.battles import fights
from rules.games.planetary_empires.battles.unclaimed import Rebellion
from rules.games.planetary_empires.charts import CEASEFIRES, LOCALS, SMALLEST, Structure
from rules.games.planetary_empires.land import board
from rules.games.planetary_empires.paperwork.claims import Claim
from rules.games.planetary_empires.paperwork.debriefs import Step
from rules.games.planetary_empires.paperwork.defeats import Cession, Defeat
from rules.games.planetary_empires.rounds import construction
from rules.games.planetary_empires.state import Army, Fight, Hire, Planet
from rules.games.planetary_empires.territory import UNCLAIMED
from rules.games.planetary_empires.unit_facts import NONE, names

_STRUCTURES: dict[str, Structure | None] = {NONE: None, **{each: each for each in get_args(Structure)}}
_KINDS = tuple(_STRUCTURES)
_TO_DECLARE = "to declare"
_PASSED = "passed"


def facts(planet: Planet, other: Planet | None = None) -> Iterator[Fact]:
    """Most telling first, since history shows only an entry's first few changes.

    The long lists, of hexes and of units, are left out where `other` has the same.
    """
    live = planet.round.number > 0
    if other and ((other.round.number > 0) != live or other.tables["board"] != planet.tables["board"]):
        other = None
    same_owners = other is not None and other.owners == planet.owners
    same_structures = other is not None and same_owners and other.structures == planet.structures
    for seat, army in planet.armies.items():
        yield Fact(seat, "hexes", planet.score(seat)[0], absent=0).leading()
        yield army.gp.fact(seat, "gp")
        yield number(seat, "wins", army, "wins", most=1000)
        yield number(seat, "ceasefires", army, "ceasefires", most=CEASEFIRES)
    if live:
        yield Fact(None, "round", planet.round.number)
    if live and not same_owners:
        owners = (UNCLAIMED, *planet.armies)
        for name in planet.land:
            setter = partial(_set_owner, planet, name, owners)
            yield Fact(None, name, planet.owners.get(name, UNCLAIMED), setter, owners, UNCLAIMED).leading()
    for seat in planet.armies:
        if live:
            yield from _campaigning(planet, seat, structures=not same_structures)
        yield from unit_facts.facts(planet, seat, other)
    for id_, fight in planet.fights.items():
        yield from _battle(planet, id_, fight)
    yield from _paperwork(planet)
    if live:
        yield from _map(planet)
    if live and other is None:
        yield from _terrain(planet)
    # In the lobby every arrival redraws the map, which is nobody's loss; /planet changes it there.
    size = f"{len(planet.land)} hexes"
    yield Fact(None, "map", size if planet.seed is None else f"{size}, number {planet.seed}")


def _paperwork(planet: Planet) -> Iterator[Fact]:
    next_steps: dict[str, Step] = {}
    for step in Step.open_in(planet):
        next_steps.setdefault(step.about, step)
    for id_, step in next_steps.items():
        debrief = step.debrief(planet)
        units = f" ({listing(planet.names_of(step.seat, debrief.only))})" if debrief.only else ""
        yield Fact(step.seat, f"owed for {debrief.hex}{units}", step.task, absent="nothing").of(id_, "owed")
    for cession in Cession.open_in(planet):
        yield Fact(cession.seat, f"hex to give up by {cession.near}", cession.promised or "owed")


@dataclass(kw_only=True)
class _Hired(Fact):
    """The GM can only dismiss a hired unit, which refunds it."""

    army: Army
    hire: Hire

    @property
    def adjustable(self) -> bool:
        return True

    def adjust(self, typed: str, reason: str, ctx: Context) -> None:
        match(typed, self.choices, f"value for {self.what}")
        self.army.hires.remove(self.hire)
        self.army.gp.add(self.hire.cost, f"Refund for {self.hire.name}. Reason: {reason}", ctx)


def _campaigning(planet: Planet, seat: str, *, structures: bool) -> Iterator[Fact]:
    army = planet.armies[seat]
    now = planet.round
    masters = (NONE, *(each for each in planet.sovereigns if each != seat))
    yield one_of(seat, "master", army.master or NONE, masters, partial(_set_master, planet, seat))
    for index, hire in enumerate(army.hires):
        earlier = sum(fold(each.name) == fold(hire.name) for each in army.hires[:index])
        what = f"hired {hire.name} ({earlier + 1})" if earlier else f"hired {hire.name}"
        yield _Hired(seat, what, f"{hire.points} points", choices=[NONE], army=army, hire=hire).of(hire.id, "hired")
    for name in planet.held_by(seat) if structures else ():
        kind = planet.structures.get(name, NONE)
        yield Fact(seat, f"structure at {name}", kind, partial(_set_structure, planet, name), _KINDS)
    for name, project in now.projects.items():
        if project.seat == seat and not project.razed:
            yield one_of(seat, f"building at {name}", project.structure, _KINDS, partial(_set_project, planet, name))
    attack = next((each for each in now.attacks if each.attacker == seat), None)
    if attack:
        yield Fact(
            seat, "attack", f"on {attack.hex}, withdrawn" if attack.outcome == "withdrawn" else f"on {attack.hex}"
        )
    elif seat in now.initiative:
        slot = _TO_DECLARE if seat in now.to_declare else _PASSED if seat in now.passed else NONE
        yield one_of(seat, "attack", slot, (_TO_DECLARE, _PASSED), partial(_set_slot, planet, seat))
    if army.queue:
        yield Fact(seat, "queue", ", then ".join(army.queue.targets))
    yield names(seat, "Full Rebellions", army.hated_in, planet.land, "hex")
    yield names(seat, "secrets known to", army.betrayed_to, [each for each in planet.armies if each != seat], "enemy")


def _battle(planet: Planet, id_: str, fight: Fight) -> Iterator[Fact]:
    seat = fight.defending or fight.attacker
    at = fight.hex
    # Until the defender has answered, an attack has cost them nothing.
    if not fights.Terms.open_in(planet, about=id_):
        yield number(seat, f"points at {at}", fight, "points", SMALLEST, fights.largest(planet, fight))
        yield Fact(seat, f"battle type at {at}", fight.type, partial(_set_type, fight), fights.TYPES)
    if fight.stand_in:
        yield Fact(fight.defender, f"stand-in at {at}", fight.stand_in)
    if fight.defence:
        yield Fact(fight.defender, f"structure used at {at}", fights.structure_used(fight, effect=False))
    if player := planet.battles[id_].sides.get(LOCALS):
        sent = listing(planet.names_of(player, fight.detachment)) if fight.detachment else "yes"
        yield Fact(player, f"leading the locals at {at}", sent)
    for loan in fight.loans:
        what = f"{planet.name_of(loan.owner, loan.unit)} lent for {at}"
        yield Fact(loan.owner, what, loan.borrower).of(loan.unit, f"lent for {at}")


def _map(planet: Planet) -> Iterator[Fact]:
    now = planet.round
    yield names(None, "hexes in resistance", now.sabotaged, planet.land, "hex")
    yield Fact(None, "initiative", " → ".join(now.initiative), partial(_set_initiative, planet))


def _terrain(planet: Planet) -> Iterator[Fact]:
    for name, kind in planet.land.items():
        yield Fact(None, f"terrain of {name}", kind, partial(_set_terrain, planet, name), board.TERRAINS, kind)


def _check_no_battle(open_: Iterable[Fight]) -> None:
    if fight := next(iter(open_), None):
        raise Refused(f"First settle the battle for {fight.hex}, or void it with {command('gm cancel')}.")


def _set_owner(planet: Planet, name: str, owners: Collection[str], typed: str) -> None:
    """Unlike a conquest, this razes no finished structure, and the hex counts as held since the round began."""
    owner = match(typed, owners, "owner")
    to = None if owner == UNCLAIMED else owner
    loser = planet.owners.get(name)
    if to == loser:
        return
    _check_no_battle(fight for fight in planet.fights.values() if fight.hex == name)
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
    _check_no_battle(each for each in planet.fights.values() if seat in (each.attacker, each.defending, each.rival))
    _check_no_battle(each.fight(planet) for each in Rebellion.open_in(planet, seat=seat))
    if master == NONE:
        army.master = None
        return
    if held := planet.held_by(seat):
        raise Refused(f"A subordinate holds no hex. First give away {listing(held)}.")
    gaining = [each.to for each in Cession.open_in(planet)]
    gaining += [each.debrief(planet).cedes_to for each in Defeat.open_in(planet)]
    if seat in gaining or Claim.open_in(planet, seat=seat):
        raise Refused(f"{seat} may yet gain a hex from a battle. First settle its paperwork.")
    for each in (seat, *planet.subordinates(seat)):
        planet.armies[each].master = master
    for other in planet.armies.values():
        if other.lost_to == seat:
            other.lost_to = master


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
        project.structure = kind
        planet.round.projects[name] = project


def _set_slot(planet: Planet, seat: str, slot: str) -> None:
    now = planet.round
    now.passed = [each for each in now.passed if each != seat]
    if slot == _PASSED:
        now.passed.append(seat)
        now.to_declare = [each for each in now.to_declare if each != seat]
    elif seat not in now.to_declare:
        now.to_declare.append(seat)
        if now.stage == "battles":
            now.stage = "declarations"


def _set_initiative(planet: Planet, typed: str) -> None:
    now = planet.round
    order = forces.named(typed.replace("→", ","), now.initiative, "army in this round")
    now.initiative = order + [seat for seat in now.initiative if seat not in order]
    now.to_declare.sort(key=now.initiative.index)


def _set_type(fight: Fight, typed: str) -> None:
    fight.type = shorten(typed, 40)


def _set_terrain(planet: Planet, name: str, typed: str) -> None:
    planet.put_table("board", board.table(planet.land | {name: match(typed, board.TERRAINS, "terrain")}))
