"""Choosing a system, or the enemy's base, to assault."""

from typing import Annotated, Literal

from rules.core.action import Action, Option
from rules.core.battles.fighting import open_battle
from rules.core.battles.results import PlayBattle
from rules.core.context import Context
from rules.core.decision import Decision
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Topic
from rules.core.ref import Filled
from rules.core.ruleset import Match
from rules.core.time.timers import DEADLINE, set_deadline
from rules.core.words.names import fold
from rules.core.words.text import bold, command, count, listing
from rules.games.civil_war import bases, renown, tables
from rules.games.civil_war.galaxy import REBELS, SIDES
from rules.games.civil_war.major_victories import MajorVictory
from rules.games.civil_war.state import COLOURS, Assault, SystemRef, War, enemy


class Attack(Decision[War]):
    """The attacker's choice. Declaring either kind of attack closes it."""

    kind = "war attack"
    timer = DEADLINE
    order = 2

    def question(self, war: War) -> str:
        return "attack again, or end your turn" if war.this_turn else "choose your attack"

    def buttons(self, war: War) -> list[Answer]:
        answers = []
        if war.targets(war.attacker):
            answers.append(Answer("Attack a system", AttackSystem, ask=("name", "count_hex"), style="primary"))
        if war.may_attack_base(war.attacker):
            answers.append(Answer(f"Attack the {war.base_name(enemy(war.attacker))}", AttackBase))
        if war.this_turn:
            answers.append(Answer("End the turn", tables.EndTurn))
        return answers


def match(war: War, seat: str, rival: str) -> Match | None:
    """The attacker's usual button, once for each table that it can fill."""
    for attack in Attack.open_in(war, seat=seat):
        return Match(attack.buttons(war)[0], times=min(war.tables_left, len(war.targets(seat)) or 1))
    return None


class Target(SystemRef):
    @classmethod
    def on_offer(cls, war: War, seat: str | None, filled: Filled) -> dict[str, str]:
        labels = {}
        waiting = [war.waiting(side) for side in SIDES]
        for name in war.targets(seat or war.attacker):
            sizes = " or ".join(map(str, dict.fromkeys(war.sizes(name))))
            recruits = "".join(f" · {each[name].name} waits" for each in waiting if name in each)
            labels[name] = f"{name}: {sizes} points{recruits}"
        return labels


class AttackSystem(Action[War]):
    """Attack a neutral system."""

    kind = "attack system"

    name: Annotated[Target, Option("A neutral system", label="System")]
    count_hex: Annotated[bool, Option("Counting it plays the larger of two sizes", label="Count the hexagon?")] = True

    def apply(self, war: War, ctx: Context) -> None:
        _take_turn(war, ctx)
        name = self.name.resolve(war, ctx)
        targets = war.targets(ctx.seat)
        if name not in targets:
            ctx.forbid(f"{_why_not(war, ctx.seat, name)} Neutral systems open to you: {listing(targets)}.")
        larger, smaller = war.sizes(name)
        _declare(war, "system", name, larger if self.count_hex else smaller, ctx)
        # Only a replayed attack can have been let through to a system that is taken, or to a hideout.
        if name not in war.neutral:
            ctx.remark(f"{name} is no longer there to be won.")
        for line in bases.leave_hideout(war, name):
            ctx.remark(f"To make way, {line}.")


class AttackBase(Action[War]):
    """Assault the enemy's base, once your spies have found it."""

    kind = "attack base"

    def apply(self, war: War, ctx: Context) -> None:
        _take_turn(war, ctx)
        side = war.sides[ctx.seat]
        base = war.base_name(enemy(ctx.seat))
        if not side.found_base:
            ctx.forbid(
                f"You have not found the {base}. Your spies find it at Renown {renown.next_find(side.renown)}, "
                f"and you have {side.renown}. Use {command('attack system')}."
            )
        elif not war.may_attack_base(ctx.seat):
            ctx.forbid(f"You have already attacked the {base} in this turn. Use {command('attack system')}.")
        system = war.sides[enemy(ctx.seat)].base
        _declare(war, "base", system, war.points(3), ctx)
        if ctx.memory.once("where the base is", lambda: system) != system:
            ctx.remark(f"It takes place at {system}, where the {base} now is.")


def hold_up(war: War) -> str | None:
    """What must be done before anyone attacks."""
    for assault in war.unsettled:
        if assault.turn == war.turn and war.tables_left:
            continue
        battle = war.battles[assault.battle]
        if battle.report is None:
            return f"First finish {battle.title}, and report it with {command('result')}."
        step = "the GM must rule on" if battle.disputed else f"{enemy(battle.report.seat)} must confirm"
        return f"First {step} {battle.title}. {command('status')} has the buttons."
    for name in SIDES:
        if bases.Relocation.open_in(war, seat=name):
            return f"First {name} must move the {war.base_name(name)}, with {command('war relocate')}."
        if MajorVictory.open_in(war, seat=name):
            return f"First {name} must use or decline a Major Victory: {command('war major-victory')}."
    return None


def pass_turn_to(war: War, side: str, ctx: Context) -> None:
    ctx.close(*Attack.open_in(war))
    war.turn += 1
    war.attacker = side
    war.turn_over = False
    set_deadline(war, f"Turn {war.turn}", ctx)


def _take_turn(war: War, ctx: Context) -> None:
    if why := hold_up(war):
        ctx.forbid(why)
    if ctx.seat != war.attacker or war.turn_over:
        ctx.forbid(f"It is not your turn: turn {war.turn} is for {war.attacker}. Yours comes next.")
        # A replay: the attack was made, so its turn had come.
        pass_turn_to(war, ctx.seat, ctx)


def _why_not(war: War, side: str, name: str) -> str:
    if name in war.ruined:
        return f"{name} is out of play after a Major Victory."
    if name == war.sides[enemy(side)].base:
        return f"The {war.base_name(enemy(side))} is at {name}, so only {command('attack base')} can reach it."
    if name in war.owners:
        return f"{name} is {'already yours' if war.owners[name] == side else 'held by ' + war.owners[name]}."
    if name == war.sides[side].base:
        return f"Your own base is hiding at {name}."
    if any(assault.system == name for assault in war.this_turn):
        return f"You have already attacked {name} in this turn, and each table takes a different system (house rule)."
    recruit = war.waiting(side)[name].name
    return f"{recruit} waits on {name}, so you need a chance at a recruit: Renown 3, 6, 9, 12 or 15 (house rule)."


def _declare(war: War, kind: Literal["system", "base"], system: str, points: int, ctx: Context) -> None:
    ctx.close(*Attack.open_in(war))
    title = f"the battle of {system}" if kind == "system" else f"the assault on the {war.base_name(enemy(ctx.seat))}"
    battle = open_battle(war, title, {side: side for side in SIDES}, ctx, withdrawable_by=ctx.seat)
    if war.several_tables:
        battle.declared_by = ctx.member
    assault = Assault(
        battle=battle.id,
        turn=war.turn,
        attacker=ctx.seat,
        kind=kind,
        system=system,
        points=ctx.memory.once("points", lambda: points),
        for_recruit=kind == "system" and system in war.waiting(ctx.seat),
    )
    war.assaults.append(assault)
    announce(war, assault, briefing(war, assault), ctx)


def announce(war: War, assault: Assault, card: Card, ctx: Context) -> None:
    battle = war.battles[assault.battle]
    ctx.tell(EVERYONE, card, ask=[Topic(PlayBattle, about=battle.id)])
    if tables.needs_defender(war, battle):
        # The battle's own card has no room for a sixth button.
        call = Card(title=f"Who flies for {enemy(assault.attacker)} in {battle.title}?")
        ctx.tell(EVERYONE, call, ask=[Topic(tables.DEFENCE, about=battle.id)])


def briefing(war: War, assault: Assault) -> Card:
    """The battle's size, and whom each side may field."""
    sides = f"{assault.attacker} v {enemy(assault.attacker)}"
    size = f"{bold(f'{assault.points} points')} a side"
    if assault.kind == "final":
        title = f"The final battle: {sides}"
        level = f"Nothing is neutral, and each side holds {count(war.holds(REBELS), 'system')}. The winner takes all."
        lines = [f"{size}, or any size that you agree on."]
        if not war.neutral:
            lines.insert(0, level)
    elif assault.kind == "base":
        title = f"{sides} at the {war.base_name(enemy(assault.attacker))}"
        lines = [f"{size}, at {assault.system}.", "If the base falls, the war is over."]
    else:
        title = f"{sides} at {assault.system}"
        lines = [f"{size} (house rule)." if assault.points > war.points(1) else f"{size}."]
    lines += tables.flown_by(war, war.battles[assault.battle])
    dead = war.dead()
    for side in SIDES:
        lines.append(f"{bold(war.label(side))}: {war.skill_name} up to {war.cap(war.sides[side].renown)}")
        stars = [each.name for each in war.recruits(side) if each.status == "joined" and fold(each.name) not in dead]
        if stars:
            lines.append(f"↳ plus {listing(stars)}")
    for side in SIDES:
        if recruit := war.waiting(side).get(assault.system):
            lines.append(f"⭐ {bold(recruit.name)} joins {side} if they win, and is lost if they lose.")
    return Card(title=title, lines=lines, colour=COLOURS[assault.attacker])
