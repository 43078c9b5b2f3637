"""Choosing a system, or the enemy's base, to assault."""

from typing import Annotated

from rules.core.action import Action, Option
from rules.core.battles.fighting import open_battle
from rules.core.context import Context
from rules.core.decision import Decision
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer
from rules.core.ref import Filled
from rules.core.time.timers import DEADLINE
from rules.core.words.names import fold
from rules.core.words.text import bold, command, count, listing
from rules.games.civil_war import renown
from rules.games.civil_war.bases import Relocation
from rules.games.civil_war.galaxy import REBELS, SIDES
from rules.games.civil_war.major_victories import MajorVictory
from rules.games.civil_war.state import COLOURS, Assault, SystemRef, War, enemy


class Attack(Decision[War]):
    """The attacker's choice. Declaring either kind of attack closes it."""

    kind = "war attack"
    text = "choose your attack"
    timer = DEADLINE
    order = 2

    def buttons(self, war: War) -> list[Answer]:
        answers = [Answer("Attack a system", AttackSystem, ask=("name", "count_hex"), style="primary")]
        if war.sides[war.attacker].found_base:
            answers.append(Answer(f"Attack the {war.base_name(enemy(war.attacker))}", AttackBase))
        return answers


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
    count_hex: Annotated[bool, Option("Yes plays the larger of its two sizes", label="Count the hexagon?")] = True

    def apply(self, war: War, ctx: Context) -> None:
        _check_turn(war, ctx.seat)
        name = self.name.resolve(war, ctx)
        targets = war.targets(ctx.seat)
        if name not in targets:
            raise Refused(f"{_why_not(war, ctx.seat, name)} Neutral systems open to you: {listing(targets)}.")
        larger, smaller = war.sizes(name)
        assault = Assault(kind="system", system=name, points=larger if self.count_hex else smaller)
        _declare(war, assault, f"the battle of {name}", ctx)


class AttackBase(Action[War]):
    """Assault the enemy's base, once your spies have found it."""

    kind = "attack base"

    def apply(self, war: War, ctx: Context) -> None:
        _check_turn(war, ctx.seat)
        side = war.sides[ctx.seat]
        base = war.base_name(enemy(ctx.seat))
        if not side.found_base:
            raise Refused(
                f"You have not found the {base}. Your spies find it at Renown {renown.next_find(side.renown)}, "
                f"and you have {side.renown}. Use {command('attack system')}."
            )
        assault = Assault(kind="base", system=war.sides[enemy(ctx.seat)].base, points=war.points(3))
        _declare(war, assault, f"the assault on the {base}", ctx)


def _check_turn(war: War, side: str) -> None:
    for battle in war.battles.values():
        if battle.report is None:
            raise Refused(f"First finish {battle.title}, and report it with {command('result')}.")
        step = "the GM must rule on" if battle.disputed else f"{enemy(battle.report.seat)} must confirm"
        raise Refused(f"First {step} {battle.title}. {command('status')} has the buttons.")
    for name in SIDES:
        if Relocation.open_in(war, seat=name):
            raise Refused(f"First {name} must move the {war.base_name(name)}, with {command('war relocate')}.")
        if MajorVictory.open_in(war, seat=name):
            raise Refused(f"First {name} must use or decline a Major Victory: {command('war major-victory')}.")
    if side != war.attacker:
        raise Refused(f"It is not your turn: turn {war.turn} is for {war.attacker}. Yours comes after that battle.")


def _why_not(war: War, side: str, name: str) -> str:
    if name in war.ruined:
        return f"{name} is out of play after a Major Victory."
    if name == war.sides[enemy(side)].base:
        return f"The {war.base_name(enemy(side))} is at {name}, so only {command('attack base')} can reach it."
    if name in war.owners:
        return f"{name} is {'already yours' if war.owners[name] == side else 'held by ' + war.owners[name]}."
    if name == war.sides[side].base:
        return f"Your own base is hiding at {name}."
    recruit = war.waiting(side)[name].name
    return f"{recruit} waits on {name}, so you need a chance at a recruit: Renown 3, 6, 9, 12 or 15 (house rule)."


def _declare(war: War, assault: Assault, title: str, ctx: Context) -> None:
    ctx.close(*Attack.open_in(war))
    war.assault = assault
    open_battle(war, title, {side: side for side in SIDES}, ctx, withdrawable_by=ctx.seat)
    ctx.tell(EVERYONE, briefing(war, assault))


def briefing(war: War, assault: Assault) -> Card:
    """The battle's size, and whom each side may field."""
    sides = f"{war.attacker} v {enemy(war.attacker)}"
    size = f"{bold(f'{assault.points} points')} a side"
    if assault.kind == "final":
        title = f"The final battle: {sides}"
        level = f"Nothing is neutral, and each side holds {count(war.holds(REBELS), 'system')}. The winner takes all."
        lines = [level, f"{size}, or any size that you agree on."]
    elif assault.kind == "base":
        title = f"{sides} at the {war.base_name(enemy(war.attacker))}"
        lines = [f"{size}, at {assault.system}.", "If the base falls, the war is over."]
    else:
        title = f"{sides} at {assault.system}"
        lines = [f"{size} (house rule)." if assault.points > war.points(1) else f"{size}."]
    dead = war.dead()
    for side in SIDES:
        lines.append(f"{bold(war.label(side))}: Pilot Skill up to {war.sides[side].renown}")
        stars = [each.name for each in war.recruits(side) if each.status == "joined" and fold(each.name) not in dead]
        if stars:
            lines.append(f"↳ plus {listing(stars)}")
    for side in SIDES:
        if recruit := war.waiting(side).get(assault.system):
            lines.append(f"⭐ {bold(recruit.name)} joins {side} if they win, and is lost if they lose.")
    return Card(title=title, lines=lines, colour=COLOURS[war.attacker])
