"""Choosing a system, or the enemy's base, to assault."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.action import Action, Choice, Option
from rules.core.battles.results import open_battle
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE
from rules.core.prompt import Answer, Prompt
from rules.core.time.timers import DEADLINE
from rules.core.words.names import match
from rules.core.words.text import command, listing
from rules.games.civil_war import cards, renown
from rules.games.civil_war.board import SIDES
from rules.games.civil_war.state import Assault, War, enemy


def _suggest_targets(war: War, seat: str | None, filled: Mapping[str, Any]) -> Iterator[Choice]:
    waiting = [war.waiting(side) for side in SIDES]
    for name in war.targets(seat or war.attacker):
        sizes = " or ".join(map(str, dict.fromkeys(war.sizes(name))))
        recruits = "".join(f" · {each[name].name} waits" for each in waiting if name in each)
        yield Choice(name, f"{name}: {sizes} points{recruits}")


def _check_turn(war: War, side: str) -> None:
    if war.assault is not None:
        (battle,) = war.battles.values()
        if battle.report is None:
            raise Refused(f"First finish {battle.title}, and report it with {command('result')}.")
        step = "the GM must rule on" if battle.disputed else f"{enemy(battle.report.seat)} must confirm"
        raise Refused(f"First {step} {battle.title}. {command('status')} has the buttons.")
    for name, each in war.sides.items():
        if each.relocation_owed:
            raise Refused(f"First {name} must move the {war.base_name(name)}, with {command('war relocate')}.")
        if each.major_victory_owed:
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
    war.assault = assault
    open_battle(war, title, {side: side for side in SIDES}, ctx, withdrawable_by=ctx.seat)
    ctx.tell(EVERYONE, cards.battle(war))


class AttackSystem(Action[War]):
    """Attack a neutral system."""

    kind = "attack system"

    name: Annotated[str, Option("A neutral system", _suggest_targets, label="System")]
    count_hex: Annotated[bool, Option("Yes plays the larger of its two sizes", label="Count the hexagon?")] = True

    def apply(self, war: War, ctx: Context) -> None:
        _check_turn(war, ctx.seat)
        targets = war.targets(ctx.seat)
        name = match(self.name, war.systems, "system", offer=targets)
        if name not in targets:
            raise Refused(f"{_why_not(war, ctx.seat, name)} Neutral systems open to you: {listing(targets)}.")
        assault = Assault(kind="system", system=name, points=war.sizes(name)[0 if self.count_hex else 1])
        _declare(war, assault, f"the battle of {name}", ctx)


class AttackBase(Action[War]):
    """Assault the enemy's base, once your spies have found it."""

    kind = "attack base"

    def apply(self, war: War, ctx: Context) -> None:
        _check_turn(war, ctx.seat)
        side, base = war.sides[ctx.seat], war.base_name(enemy(ctx.seat))
        if not side.found_base:
            raise Refused(
                f"You have not found the {base}. Your spies find it at Renown {renown.next_find(side.renown)}, "
                f"and you have {side.renown}. Use {command('attack system')}."
            )
        assault = Assault(kind="base", system=war.sides[enemy(ctx.seat)].base, points=war.points(3))
        _declare(war, assault, f"the assault on the {base}", ctx)


_ATTACK = Answer("Attack a system", AttackSystem, ask=("name", "count_hex"), style="primary")


def prompts(war: War) -> Iterator[Prompt]:
    if war.phase == "live" and war.assault is None and not war.decisions_owed:
        answers = [_ATTACK]
        if war.sides[war.attacker].found_base:
            answers.append(Answer(f"Attack the {war.base_name(enemy(war.attacker))}", AttackBase))
        yield Prompt(f"attack-{war.turn_entry}", "choose your attack", answers, (war.attacker,), timer=DEADLINE)
