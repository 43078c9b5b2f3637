"""Declaring attacks, one slot at a time in initiative order."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Annotated, NamedTuple

from rules.core.action import Option, Query
from rules.core.context import Context
from rules.core.decision import Allowance
from rules.core.model import Refused
from rules.core.notice import EVERYONE
from rules.core.prompt import Answer, Menu, Topic, Wanted
from rules.core.ref import Choice, Filled
from rules.core.words.names import fold
from rules.core.words.text import command, listing
from rules.games.planetary_empires.armies import forces, lists, muster
from rules.games.planetary_empires.battles import fights, unclaimed
from rules.games.planetary_empires.battles.fights import TYPE, Terms
from rules.games.planetary_empires.charts import LARGEST, SMALLEST
from rules.games.planetary_empires.decisions import Listing, Owing
from rules.games.planetary_empires.orders import SET_UP, Order, announce, note, really
from rules.games.planetary_empires.reports import map as maps
from rules.games.planetary_empires.reports.standings import stage
from rules.games.planetary_empires.rounds import construction, targets
from rules.games.planetary_empires.state import Attack, Fight, Planet, Queue
from rules.views.hexmap import BANNERS

PASS = "pass"
_RANKED = 3
_POINTS = Option(
    "Only for an unclaimed hex: 500 to 2500, or blank for the usual size",
    label="Points, if unclaimed",
    span=(SMALLEST, LARGEST),
)
_TYPE = replace(TYPE, label="Type, if unclaimed")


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
        return [attack, Answer("Pass", PassSlot), Answer("See the map", SeeMap)]

    def allowance(self, planet: Planet) -> Allowance:
        return Allowance(f"{self.seat}'s declaration", f"{_slot_hours(planet)} hours")

    def stands(self, planet: Planet) -> bool:
        return planet.round.to_declare[:1] == self.seats

    def lapse(self, planet: Planet, ctx: Context) -> None:
        _pass(planet, ctx, "Their slot lapsed.")


class SeeMap(Query[Planet]):
    """The map in private, above the buttons that it helps to choose between."""

    kind = "planet look"
    slash = False
    by = "anyone"
    phases = ("lobby", "live")

    def apply(self, planet: Planet, ctx: Context) -> None:
        ask = to_do(ctx.acting) if ctx.acting else []
        ctx.tell(EVERYONE, maps.card(planet), [*ask, SET_UP])


def to_do(seat: str) -> list[Wanted]:
    """What the army still owes before the round's battles, for a card that would otherwise leave it behind."""
    return [Topic(construction.Construction, seat=seat), Topic(Slot, seat=seat)]


def _slot_hours(planet: Planet) -> int:
    """House: the slots share a limit, so that a large and silent club still has most of the round to play in."""
    settings = planet.settings
    if not settings.declare_total_hours:
        return settings.declare_hours
    share = settings.declare_total_hours // max(1, len(planet.round.initiative))
    return max(1, min(settings.declare_hours, share))


class _Target(NamedTuple):
    hex: str  # or a pass
    defender: str | None = None


def _use_slot(planet: Planet, ctx: Context) -> str:
    """Take the next army off the list of those to declare."""
    ctx.close(*Slot.open_in(planet))
    seat = planet.round.to_declare.pop(0)
    planet.armies[seat].queue = None
    return seat


def _declare(
    planet: Planet, target: _Target, points: int | None, type_: str | None, ctx: Context, battle_id: str = ""
) -> None:
    """Only a queued attack has a `battle_id`, and it takes no table dice."""
    now = planet.round
    name, defender = target
    seat = _use_slot(planet, ctx)
    now.passed = [each for each in now.passed if each != seat]
    muster.fix_pool(planet, seat)
    origin = ctx.memory.once(f"origin for {name}", lambda: targets.frontier(planet, seat).get(name, name))
    attack = Attack(attacker=seat, hex=name, origin=origin, defender=defender)
    now.attacks.append(attack)
    most = forces.largest_battle(planet, defender or seat, name)
    size = ctx.memory.once(f"points at {name}", lambda: min(points or planet.settings.usual_points, most))
    fight = Fight(hex=name, attacker=seat, defender=defender, points=size, type=type_ or "standard")
    if defender is None:
        unclaimed.enter(planet, attack, fight, ctx, battle_id)
    else:
        id_ = fights.begin(planet, fight, ctx, battle_id)
        ctx.open(Terms(about=id_), defender)
        fights.brief(planet, id_, [], ctx)
    if attack.outcome == "open" and _asks_next(planet, ctx) and now.to_declare:
        # A battle's card has buttons enough of its own, so the next slot gets another.
        announce(planet, now.to_declare[0], f"{stage(planet)}: declarations", [], ctx, [Slot, construction.QUEUE])


def will_ask(planet: Planet, ctx: Context) -> bool:
    """Whether the next army will be asked. A replay may not look, since that would give its queue away."""
    waiting = planet.round.to_declare
    return not ctx.memory.replaying and bool(waiting) and _must_ask(planet, waiting[0])


def _asks_next(planet: Planet, ctx: Context) -> bool:
    """A replay goes by what real play did."""
    return ctx.memory.once("asks the next army", lambda: will_ask(planet, ctx))


def _pass(planet: Planet, ctx: Context, *lines: str) -> None:
    seat = _use_slot(planet, ctx)
    if seat not in planet.round.passed:
        planet.round.passed.append(seat)
    announce(planet, seat, f"{seat} passed", lines, ctx, [] if planet.pool(seat) else [lists.Muster])


def _battle_id(planet: Planet, seat: str, queue: Queue, target: _Target) -> str:
    """Any move may set a queue off, so its battle is numbered by the queue, the two armies and the choice of hex."""
    defender = planet.armies[target.defender].banner + 1 if target.defender else 0
    pair = planet.armies[seat].banner * (len(BANNERS) + 1) + defender
    return f"{queue.id}.{pair * _RANKED + queue.targets.index(target.hex) + 1}"


def _must_ask(planet: Planet, seat: str) -> bool:
    queue = planet.armies[seat].queue
    legal = targets.legal(planet, seat)
    return bool(legal) and not (queue and {*legal, PASS}.intersection(queue.targets))


def _queued_target(planet: Planet, seat: str, queue: Queue, ctx: Context) -> _Target | None:
    """The first that is legal. A replay has only the one that real play declared, against the same defender."""
    if ctx.memory.replaying:
        ranked = [_Target(name, defender) for name in queue.targets for defender in (None, *planet.armies)]
    else:
        legal = targets.legal(planet, seat)
        ranked = [_Target(name, planet.owners.get(name)) for name in queue.targets if name in (*legal, PASS)]
    for target in ranked:
        against = planet.seats[target.defender].id if target.defender else ""
        if ctx.sets_off(f"{planet.seats[seat].id} {queue.id} {target.hex} {against}"):
            return target
    return None


def _follow_queue(planet: Planet, seat: str, ctx: Context) -> bool:
    """Use the army's slot as its queue says, if it says anything that can be done."""
    queue = planet.armies[seat].queue
    target = _queued_target(planet, seat, queue, ctx) if queue else None
    if queue is None or target is None:
        return False
    _take_slot(planet, seat, ctx)
    if target.hex == PASS:
        _pass(planet, ctx)
    elif target.defender:
        _declare(planet, target, None, None, ctx, _battle_id(planet, seat, queue, target))
    else:
        _declare(planet, target, queue.points, queue.type, ctx, _battle_id(planet, seat, queue, target))
    return True


def next_slot(planet: Planet, ctx: Context) -> bool:
    """Deal with the slot that is due, if it needs no answer. Otherwise open it, and return False."""
    seat = planet.round.to_declare[0]
    seat_id = planet.seats[seat].id
    if not targets.legal(planet, seat) and really(f"no target for {seat_id}", ctx):
        _pass(planet, ctx, targets.unable(planet, seat) or "No hex is a legal target.")
        return True
    may_follow = ctx.memory.replaying or not _must_ask(planet, seat)
    if may_follow and really(f"queue of {seat_id}", ctx) and _follow_queue(planet, seat, ctx):
        return True
    if not Slot.open_in(planet, seat=seat):
        ctx.open(Slot(about=str(planet.round.number)), seat)
    return False


def release_queues(planet: Planet, waiting: Collection[str], ctx: Context) -> None:
    """In a replay, set off the queues that had gone by now, and that a correction is holding up."""
    for seat in dict.fromkeys([*planet.round.to_declare, *planet.armies]):
        if seat not in waiting:
            _follow_queue(planet, seat, ctx)


def _check_slot_to_come(planet: Planet, ctx: Context) -> None:
    if master := planet.armies[ctx.seat].master:
        ctx.forbid(f"You serve {master}, and a subordinate declares nothing. You may be sent to defend.")
    if ctx.seat not in planet.round.to_declare:
        ctx.forbid("You have had your slot: each player declares one attack a round, or passes.")


def _check_turn(planet: Planet, ctx: Context) -> None:
    _check_slot_to_come(planet, ctx)
    now = planet.round
    ahead = f"{command('army queue')} declares for you when your slot comes."
    if now.stage == "construction":
        unready = listing(construction.unready(planet))
        ctx.forbid(f"Declarations open after construction. Still to press Ready: {unready}. {ahead}")
    if before := list(takewhile(lambda seat: seat != ctx.seat, now.to_declare)):
        ctx.forbid(f"Attacks are declared in initiative order, and you come after {listing(before)}. {ahead}")


def _take_slot(planet: Planet, seat: str, ctx: Context) -> None:
    """A declaration was made in its turn. It stands though a correction has since put someone else ahead."""
    now = planet.round
    now.to_declare = [seat, *(each for each in now.to_declare if each != seat)]
    construction.close(planet, ctx)


class AttackHex(Order):
    """Attack a hex next to your territory."""

    kind = "attack hex"
    rolls = True
    dice_help = "For an unclaimed hex that is not a plain: the D6 for its chart"

    name: Annotated[str, Option("The hex to attack", targets.suggest, label="Hex")]
    points: Annotated[int | None, _POINTS] = None
    type: Annotated[str | None, _TYPE] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_turn(planet, ctx)
        name = targets.named(planet, ctx, self.name)
        if why := targets.unable(planet, ctx.seat):
            ctx.forbid(why)
        defender = ctx.memory.once("defender", lambda: planet.owners.get(name))
        if defender and defender not in planet.armies:
            raise Refused(f"{defender} would not be there to defend {name}.")
        if defender and (self.points is not None or self.type):
            raise Refused(f"{defender} holds {name}, and the defender sets points and type. Leave them out.")
        fights.check_points(self.points, forces.largest_battle(planet, ctx.seat, name), ctx)
        _take_slot(planet, ctx.seat, ctx)
        _declare(planet, _Target(name, defender), self.points, self.type, ctx)


def attack_on(planet: Planet, seat: str, rival: str) -> Answer | None:
    """The button that attacks that rival, if it is the army's slot and one of their hexes is a legal target."""
    if not Slot.open_in(planet, seat=seat):
        return None
    theirs = [name for name in targets.legal(planet, seat) if planet.owners.get(name) == rival]
    if not theirs:
        return None
    if len(theirs) == 1:
        return Answer(f"Attack {theirs[0]}", AttackHex, {"name": theirs[0]}, style="primary", rolls=False)
    return Answer("Attack", AttackHex, {"name": theirs[0]}, ("name",), "primary", rolls=False)


class Pass(Order):
    """Make no attack this round."""

    kind = "army pass"
    secret = True  # ahead of the army's slot, it is a queued order

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_slot_to_come(planet, ctx)
        if ctx.memory.once("in turn", lambda: bool(Slot.open_in(planet, seat=ctx.seat))):
            _take_slot(planet, ctx.seat, ctx)
            _pass(planet, ctx)
        else:
            planet.armies[ctx.seat].queue = Queue(id=ctx.entry, targets=[PASS])
            note("You will pass when your slot comes", ctx, f"{command('army queue')} changes that.")


class PassSlot(Pass):
    """The button of a slot that has come, which has nothing to hide."""

    kind = "army pass-slot"
    slash = False
    secret = False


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
    type: Annotated[str | None, _TYPE] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_slot_to_come(planet, ctx)
        fights.check_points(self.points, LARGEST, ctx)
        army = planet.armies[ctx.seat]
        if ranked := list(dict.fromkeys(self._ranked(planet, ctx))):
            army.queue = Queue(id=ctx.entry, targets=ranked, points=self.points, type=self.type)
            note(f"Queued: {', then '.join(ranked)}", ctx)
            if PASS not in ranked:
                ctx.add_lines("If none is legal when your slot comes, you are asked.")
        else:
            army.queue = None
            note("Your queue is empty", ctx, "You will be asked when your slot comes.")
        ctx.add_buttons(*to_do(ctx.seat), Topic(construction.QUEUE, seat=ctx.seat))

    def _ranked(self, planet: Planet, ctx: Context) -> Iterator[str]:
        for typed in filter(None, (self.first, self.second, self.third)):
            if fold(typed) == PASS:
                yield PASS
                return
            yield targets.named(planet, ctx, typed)


_QUEUE = (Answer("Queue targets", QueueTargets, ask=("first", "second", "third", "points", "type")),)


def menus(planet: Planet) -> Iterator[Menu]:
    now = planet.round
    waiting = now.to_declare[1:] if Slot.open_in(planet) else now.to_declare
    if waiting:
        yield Menu(construction.QUEUE, "", _QUEUE, tuple(waiting), about=str(now.number), order=Slot.order)
