"""Declaring attacks, one slot at a time in initiative order."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import Allowance
from rules.core.model import Refused
from rules.core.prompt import Answer, Menu
from rules.core.ref import Choice, Filled
from rules.core.words.names import fold
from rules.core.words.text import command, listing
from rules.games.planetary_empires.armies import forces, muster
from rules.games.planetary_empires.battles import fights, unclaimed
from rules.games.planetary_empires.battles.fights import TYPE, Terms
from rules.games.planetary_empires.charts import LARGEST
from rules.games.planetary_empires.decisions import Listing, Owing
from rules.games.planetary_empires.orders import Order, announce, note
from rules.games.planetary_empires.reports.standings import stage
from rules.games.planetary_empires.rounds import construction, targets
from rules.games.planetary_empires.state import Attack, Fight, Planet, Queue
from rules.views.hexmap import BANNERS

PASS = "pass"
_RANKED = 3
_POINTS = Option("Only for an unclaimed hex: 500 to 2500, or blank for the usual size")


class Slot(Owing):
    """An army's turn to declare. An attack or a pass closes it."""

    kind = "planet slot"
    text = "attack, or pass"
    once = True
    order = Listing.DECLARATIONS

    def buttons(self, planet: Planet) -> list[Answer]:
        if targets.hemmed_in(planet, self.seat):
            # With no unclaimed hex in reach, there are no terms to set and nothing to roll.
            attack = Answer("Attack", AttackHex, ask=("name",), style="primary", rolls=False)
        else:
            attack = Answer("Attack", AttackHex, ask=("name", "points", "type"), style="primary")
        return [attack, Answer("Pass", Pass)]

    def allowance(self, planet: Planet) -> Allowance:
        return Allowance(f"{self.seat}'s declaration", f"{planet.settings.declare_hours} hours")

    def stands(self, planet: Planet) -> bool:
        return planet.round.to_declare[:1] == self.seats

    def lapse(self, planet: Planet, ctx: Context) -> None:
        _pass(planet, ctx, "Their slot lapsed.")


def _use_slot(planet: Planet, ctx: Context) -> str:
    """Take the next army off the list of those to declare."""
    ctx.close(*Slot.open_in(planet))
    seat = planet.round.to_declare.pop(0)
    planet.armies[seat].queue = None
    return seat


def _declare(planet: Planet, name: str, points: int | None, type_: str | None, ctx: Context, *, asked: bool) -> None:
    now = planet.round
    seat = _use_slot(planet, ctx)
    defender = planet.owners.get(name)
    now.passed = [each for each in now.passed if each != seat]
    muster.fix_pool(planet, seat)
    attack = Attack(attacker=seat, hex=name, origin=targets.frontier(planet, seat)[name], defender=defender)
    now.attacks.append(attack)
    size = min(points or planet.settings.usual_points, forces.largest_battle(planet, (seat, defender), name))
    fight = Fight(hex=name, attacker=seat, defender=defender, points=size, type=type_ or "standard")
    if defender is None:
        unclaimed.enter(planet, attack, fight, ctx, asked=asked)
    else:
        id_ = fights.begin(planet, fight, ctx)
        ctx.open(Terms(about=id_), defender)
        fights.brief(planet, id_, [], ctx)
    if attack.outcome == "open" and now.to_declare and _choice_made(planet, now.to_declare[0]) is None:
        # A battle's card has buttons enough of its own, so the next slot gets another.
        announce(planet, now.to_declare[0], f"{stage(planet)}: declarations", [], ctx, [Slot])


def _pass(planet: Planet, ctx: Context, *lines: str) -> None:
    seat = _use_slot(planet, ctx)
    if seat not in planet.round.passed:
        planet.round.passed.append(seat)
    announce(planet, seat, f"{seat} passed", lines, ctx, [] if planet.pool(seat) else [muster.Muster])


def _battle_id(planet: Planet, seat: str, queue: Queue, name: str) -> str:
    """Any move may set a queue off, so its battle is numbered by the queue, the two armies and the choice of hex."""
    defender = planet.armies[planet.owners[name]].banner + 1 if name in planet.owners else 0
    pair = planet.armies[seat].banner * (len(BANNERS) + 1) + defender
    return f"{queue.id}.{pair * _RANKED + queue.targets.index(name) + 1}"


def _first_choice(queue: Queue | None, legal: list[str]) -> str | None:
    return next((name for name in queue.targets if name in legal or name == PASS), None) if queue else None


def _choice_made(planet: Planet, seat: str) -> str | None:
    """The hex that the army's slot goes to, or a pass; or None, if the army must be asked."""
    legal = targets.legal(planet, seat)
    return _first_choice(planet.armies[seat].queue, legal) if legal else PASS


def next_slot(planet: Planet, ctx: Context) -> bool:
    """Deal with the slot that is due, if it needs no answer. Otherwise open it, and return False."""
    seat = planet.round.to_declare[0]
    queue = planet.armies[seat].queue
    wanted = _choice_made(planet, seat)
    if wanted is None:
        if not Slot.open_in(planet):
            ctx.open(Slot(about=str(planet.round.number)), seat)
        return False
    if queue and wanted != PASS:
        as_queued = replace(ctx, entry=_battle_id(planet, seat, queue, wanted))
        if wanted in planet.owners:
            _declare(planet, wanted, None, None, as_queued, asked=False)
        else:
            _declare(planet, wanted, queue.points, queue.type, as_queued, asked=False)
    elif targets.legal(planet, seat):
        _pass(planet, ctx)
    else:
        _pass(planet, ctx, targets.unable(planet, seat) or "No hex is a legal target.")
    return True


def _check_slot_to_come(planet: Planet, seat: str) -> None:
    if master := planet.armies[seat].master:
        raise Refused(f"You serve {master}, and a subordinate declares nothing. You may be sent to defend.")
    if seat not in planet.round.to_declare:
        raise Refused("You have had your slot: each player declares one attack a round, or passes.")


def _check_turn(planet: Planet, seat: str) -> None:
    _check_slot_to_come(planet, seat)
    now = planet.round
    ahead = f"{command('army queue')} declares for you when your slot comes."
    if now.stage == "construction":
        unready = listing(construction.unready(planet))
        raise Refused(f"Declarations open after construction. Still to press Ready: {unready}. {ahead}")
    if before := now.to_declare[: now.to_declare.index(seat)]:
        raise Refused(f"Attacks are declared in initiative order, and you come after {listing(before)}. {ahead}")


def _keep_slot(planet: Planet, seat: str, ctx: Context) -> None:
    """A replayed declaration was made in its turn. It stands though an undo has since put someone else ahead."""
    now = planet.round
    if seat in now.initiative and not any(attack.attacker == seat for attack in now.attacks):
        now.to_declare = [seat, *(each for each in now.to_declare if each != seat)]
        now.passed = [each for each in now.passed if each != seat]
        construction.close(planet, ctx)


def release_queues(planet: Planet, waiting: Collection[str], ctx: Context) -> None:
    """In a replay, set off the queues that had gone by now, and that an undone declaration is holding up."""
    for seat in list(planet.round.to_declare):
        queue = planet.armies[seat].queue
        if queue and seat not in waiting and _first_choice(queue, targets.legal(planet, seat)):
            _keep_slot(planet, seat, ctx)
            next_slot(planet, ctx)


class AttackHex(Order):
    """Attack a hex next to your territory."""

    kind = "attack hex"
    rolls = True
    dice_help = "For an unclaimed hex that is not a plain: the D6 for its chart"

    name: Annotated[str, Option("The hex to attack", targets.suggest, label="Hex")]
    points: Annotated[int | None, _POINTS] = None
    type: Annotated[str | None, TYPE] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        if ctx.memory.replaying:
            _keep_slot(planet, ctx.seat, ctx)
        _check_turn(planet, ctx.seat)
        name = targets.named(planet, ctx.seat, self.name)
        if why := targets.unable(planet, ctx.seat):
            raise Refused(why)
        defender = planet.owners.get(name)
        if ctx.memory.once("defender", lambda: defender) != defender:
            raise Refused(f"{name} would be in other hands, so that would be another battle.")
        if defender and (self.points is not None or self.type):
            raise Refused(f"{defender} holds {name}, and the defender sets points and type. Leave them out.")
        fights.check_points(self.points, forces.largest_battle(planet, [ctx.seat], name))
        _declare(planet, name, self.points, self.type, ctx, asked=True)


class Pass(Order):
    """Make no attack this round."""

    kind = "army pass"

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        has_slot = bool(Slot.open_in(planet, seat=ctx.seat))
        in_turn = ctx.memory.once("in turn", lambda: has_slot) or has_slot
        if in_turn and ctx.memory.replaying:
            _keep_slot(planet, ctx.seat, ctx)
        _check_slot_to_come(planet, ctx.seat)
        if in_turn:
            _pass(planet, ctx)
        else:
            planet.armies[ctx.seat].queue = Queue(id=ctx.entry, targets=[PASS])
            note("You will pass when your slot comes", ctx, f"{command('army queue')} changes that.")


def _suggest_queue(planet: Planet, seat: str | None, filled: Filled) -> list[Choice]:
    return [*targets.suggest(planet, seat, filled), Choice(PASS, "Pass")]


class QueueTargets(Order):
    """Rank targets in secret, to be declared for you when your slot comes."""

    kind = "army queue"
    secret = True

    first: Annotated[
        str | None, Option("Declared when your slot comes. Leave all blank to clear the queue", _suggest_queue)
    ] = None
    second: Annotated[str | None, Option("If the first can't be attacked", _suggest_queue)] = None
    third: Annotated[str | None, Option("If neither can", _suggest_queue)] = None
    points: Annotated[int | None, _POINTS] = None
    type: Annotated[str | None, TYPE] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_slot_to_come(planet, ctx.seat)
        fights.check_points(self.points, LARGEST)
        army = planet.armies[ctx.seat]
        ranked = list(dict.fromkeys(self._ranked(planet, ctx.seat)))
        if not ranked:
            army.queue = None
            note("Your queue is empty", ctx, "You will be asked when your slot comes.")
            return
        army.queue = Queue(id=ctx.entry, targets=ranked, points=self.points, type=self.type)
        note(f"Queued: {', then '.join(ranked)}", ctx)
        if PASS not in ranked:
            ctx.add_lines("If none is legal when your slot comes, you are asked.")

    def _ranked(self, planet: Planet, seat: str) -> Iterator[str]:
        for typed in filter(None, (self.first, self.second, self.third)):
            if fold(typed) == PASS:
                yield PASS
                return
            yield targets.named(planet, seat, typed)


_QUEUE = (Answer("Queue targets", QueueTargets, ask=("first", "second", "third", "points", "type")),)


def menus(planet: Planet) -> Iterator[Menu]:
    now = planet.round
    waiting = now.to_declare[1:] if Slot.open_in(planet) else now.to_declare
    if waiting:
        yield Menu(construction.QUEUE, "", _QUEUE, tuple(waiting), about=str(now.number), order=Slot.order)
