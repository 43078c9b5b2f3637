"""Declaring attacks, one slot at a time in initiative order."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Annotated, Any

from rules.core.action import Option
from rules.core.battles.fighting import withdraw
from rules.core.battles.results import PlayBattle
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt, Topic
from rules.core.ref import Choice
from rules.core.time.timers import clear_timer, set_timer
from rules.core.words.names import fold
from rules.core.words.text import command, listing
from rules.games.planetary_empires import atlas, fights, forces, muster, targets, unclaimed
from rules.games.planetary_empires.charts import LARGEST
from rules.games.planetary_empires.defence import TYPE
from rules.games.planetary_empires.orders import MUSTER, BattleOrder, Order, announce, note
from rules.games.planetary_empires.state import CONSTRUCTION, SLOT, Attack, Fight, Planet, Queue
from rules.views.hexmap import BANNERS

PASS = "pass"
_RANKED = 3
POINTS = Option("Only for an unclaimed hex: 500 to 2500, or blank for the usual size")


def _close_slot(planet: Planet) -> str:
    clear_timer(planet, SLOT)
    seat, planet.round.slot = planet.round.to_declare.pop(0), ""
    planet.armies[seat].queue = None
    return seat


def _declare(planet: Planet, name: str, points: int | None, type_: str | None, ctx: Context, *, asked: bool) -> None:
    now, seat, defender = planet.round, _close_slot(planet), planet.owners.get(name)
    now.passed = [each for each in now.passed if each != seat]
    muster.fix_pool(planet, seat)
    attack = Attack(attacker=seat, hex=name, origin=targets.frontier(planet, seat)[name], defender=defender)
    now.attacks.append(attack)
    size = min(points or planet.settings.usual_points, forces.largest_battle(planet, (seat, defender), name))
    fight = Fight(hex=name, attacker=seat, defender=defender, points=size, type=type_ or "standard")
    if defender is None:
        unclaimed.enter(planet, attack, fight, ctx, asked=asked)
    else:
        fight.terms_owed = True
        fights.begin(planet, fight, [], ctx)


def pass_slot(planet: Planet, why: str, ctx: Context) -> None:
    seat = _close_slot(planet)
    if seat not in planet.round.passed:
        planet.round.passed.append(seat)
    announce(planet, seat, f"{seat} passed", [why] * bool(why), ctx, [] if planet.pool(seat) else [MUSTER])


def _battle_id(planet: Planet, seat: str, queue: Queue, name: str) -> str:
    """Any move may set a queue off, so its battle is numbered by the queue, the two armies and the choice of hex."""
    defender = planet.armies[planet.owners[name]].banner + 1 if name in planet.owners else 0
    pair = planet.armies[seat].banner * (len(BANNERS) + 1) + defender
    return f"{queue.id}.{pair * _RANKED + queue.targets.index(name) + 1}"


def _first_choice(queue: Queue | None, legal: list[str]) -> str | None:
    return next((name for name in queue.targets if name in legal or name == PASS), None) if queue else None


def next_slot(planet: Planet, ctx: Context) -> bool:
    """Deal with the slot that is due, if it needs no answer. Otherwise open it, and return False."""
    now = planet.round
    seat = now.to_declare[0]
    legal, queue = targets.legal(planet, seat), planet.armies[seat].queue
    wanted = _first_choice(queue, legal)
    if not legal:
        pass_slot(planet, targets.unable(planet, seat) or "No hex is a legal target.", ctx)
    elif wanted == PASS:
        pass_slot(planet, "", ctx)
    elif queue and wanted:
        terms = (None, None) if wanted in planet.owners else (queue.points, queue.type)
        _declare(planet, wanted, *terms, replace(ctx, entry=_battle_id(planet, seat, queue, wanted)), asked=False)
    else:
        if not now.slot:
            now.slot = f"{ctx.entry}-{seat}"
            due = ctx.now + timedelta(hours=planet.settings.declare_hours)
            set_timer(planet, SLOT, f"{seat}'s declaration", due, ctx)
            # A battle's card has buttons enough of its own.
            if ctx.told and Topic(PlayBattle, next(reversed(planet.battles), "")) in ctx.told[-1][1]:
                announce(planet, seat, f"{atlas.stage(planet)}: declarations", [], ctx)
        return False
    return True


def reopen(planet: Planet, defender: str) -> list[str]:
    """Give a slot to everyone who passed and can now reach this defender."""
    now = planet.round
    now.reopened.append(defender)
    waiting = [seat for seat in now.initiative if seat in now.passed and seat not in now.to_declare]
    able = [seat for seat in waiting if targets.legal(planet, seat)]
    now.to_declare += able
    return able


def _check_slot_to_come(planet: Planet, seat: str) -> None:
    if master := planet.armies[seat].master:
        raise Refused(f"You serve {master}, and a subordinate declares nothing. You may be sent to defend.")
    if seat not in planet.round.to_declare:
        raise Refused("You have had your slot: each player declares one attack a round, or passes.")


def _keep_slot(planet: Planet, seat: str) -> None:
    """A replayed declaration was made in its turn. It stands though an undo has since put someone else ahead."""
    now = planet.round
    if seat in now.initiative and not any(attack.attacker == seat for attack in now.attacks):
        now.to_declare = [seat, *(each for each in now.to_declare if each != seat)]
        now.passed = [each for each in now.passed if each != seat]
        now.stage, now.unready = "declarations", []
        clear_timer(planet, CONSTRUCTION)


def release_queues(planet: Planet, waiting: Collection[str], ctx: Context) -> None:
    """In a replay, set off the queues that had gone by now, and that an undone declaration is holding up."""
    for seat in list(planet.round.to_declare):
        queue = planet.armies[seat].queue
        if queue and seat not in waiting and _first_choice(queue, targets.legal(planet, seat)):
            _keep_slot(planet, seat)
            next_slot(planet, ctx)


class AttackHex(Order):
    """Attack a hex next to your territory."""

    kind = "attack hex"
    rolls = True
    dice_help = "For an unclaimed hex that is not a plain: the D6 for its chart"

    name: Annotated[str, Option("The hex to attack", targets.suggest, label="Hex")]
    points: Annotated[int | None, POINTS] = None
    type: Annotated[str | None, TYPE] = None
    defender: str | None = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        if self.replayed:
            _keep_slot(planet, ctx.seat)
        _check_slot_to_come(planet, ctx.seat)
        now, ahead = planet.round, f"{command('army queue')} declares for you when your slot comes."
        if now.stage == "construction":
            raise Refused(
                f"Declarations open after construction. Still to press Ready: {listing(now.unready)}. {ahead}"
            )
        if now.to_declare[0] != ctx.seat:
            before = now.to_declare[: now.to_declare.index(ctx.seat)]
            raise Refused(f"Attacks are declared in initiative order, and you come after {listing(before)}. {ahead}")
        name = targets.named(planet, ctx.seat, self.name)
        if why := targets.unable(planet, ctx.seat):
            raise Refused(why)
        if self.replayed and planet.owners.get(name) != self.defender:
            raise Refused(f"{name} would be in other hands, so that would be another battle.")
        self.defender = planet.owners.get(name)
        if name in planet.owners and (self.points is not None or self.type):
            raise Refused(f"{planet.owners[name]} holds {name}, and the defender sets points and type. Leave them out.")
        targets.check_points(self.points, forces.largest_battle(planet, [ctx.seat], name))
        _declare(planet, name, self.points, self.type, ctx, asked=True)


class Pass(Order):
    """Make no attack this round."""

    kind = "army pass"

    in_turn: bool = False

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        if self.in_turn:
            _keep_slot(planet, ctx.seat)
        _check_slot_to_come(planet, ctx.seat)
        if self.in_turn or (planet.round.slot and planet.round.to_declare[0] == ctx.seat):
            self.in_turn = True
            pass_slot(planet, "", ctx)
        else:
            planet.armies[ctx.seat].queue = Queue(id=ctx.entry, targets=[PASS])
            note("You will pass when your slot comes", ctx, f"{command('army queue')} changes that.")


def _suggest_queue(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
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
    points: Annotated[int | None, POINTS] = None
    type: Annotated[str | None, TYPE] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_slot_to_come(planet, ctx.seat)
        targets.check_points(self.points, LARGEST)
        ranked = []
        for typed in filter(None, (self.first, self.second, self.third)):
            if fold(typed) == PASS:
                ranked.append(PASS)
                break
            ranked.append(targets.named(planet, ctx.seat, typed))
        ranked = list(dict.fromkeys(ranked))
        queue = Queue(id=ctx.entry, targets=ranked, points=self.points, type=self.type)
        planet.armies[ctx.seat].queue = queue if ranked else None
        if ranked:
            fallback = ["If none is legal when your slot comes, you are asked."] * (PASS not in ranked)
            note(f"Queued: {', then '.join(ranked)}", ctx, *fallback)
        else:
            note("Your queue is empty", ctx, "You will be asked when your slot comes.")


class WithdrawAttack(BattleOrder):
    """Call off your attack before it is played. It is spent for the round."""

    kind = "army withdraw"

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        id_ = next((id_ for id_, fight in planet.fights.items() if fight.attacker == ctx.seat), None)
        if id_ is None:
            raise Refused("You have no attack that is waiting to be played.")
        self.pin(id_)
        withdraw(planet, planet.battles[id_], ctx)


_PASS = Answer("Pass", Pass)
_ATTACK_ANY = (Answer("Attack", AttackHex, ask=("name", "points", "type"), style="primary"), _PASS)
_ATTACK_ARMY = (Answer("Attack", AttackHex, ask=("name",), style="primary", rolls=False), _PASS)
_QUEUE = (Answer("Queue targets", QueueTargets, ask=("first", "second", "third", "points", "type")),)


def prompts(planet: Planet) -> Iterator[Prompt]:
    now = planet.round
    if now.slot:
        # With no unclaimed hex in reach, there are no terms to set and nothing to roll.
        seat = now.to_declare[0]
        answers = _ATTACK_ARMY if targets.hemmed_in(planet, seat) else _ATTACK_ANY
        yield Prompt(f"slot-{now.slot}", "attack, or pass", answers, (seat,), timer=SLOT)
    if waiting := now.to_declare[bool(now.slot) :]:
        yield Prompt(f"queue-{now.number}", "", _QUEUE, tuple(waiting), optional=True)
