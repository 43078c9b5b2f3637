"""Faction Major Victories: three wins running put an enemy system out of play."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.time.timers import DEADLINE
from rules.core.words.names import match
from rules.core.words.text import bold, listing
from rules.games.civil_war import turns
from rules.games.civil_war.state import COLOURS, WINS, War, enemy

_FATES = {"rebel": "{} rises up", "imperial": "The Death Star destroys {}", "scum": "Mercenaries overrun {}"}


def targets(war: War, side: str) -> list[str]:
    """Systems that the enemy won in battle, and that hold no base."""
    foe = enemy(side)
    return [name for name in war.held_by(foe) if name not in (war.home(foe), war.sides[foe].base)]


def count_result(war: War, winner: str | None, ctx: Context) -> list[str]:
    """Bring both sides' runs up to date, and award any Major Victory."""
    for name, side in war.sides.items():
        won = name == winner and war.settings.major_victories
        side.wins_running = side.wins_running + 1 if won else 0
        if name == war.attacker:
            side.own_turn_wins = side.own_turn_wins + 1 if won else 0
    if winner is None:
        return []
    side, foe = war.sides[winner], war.sides[enemy(winner)]
    if WINS not in (side.wins_running, side.own_turn_wins):
        return []
    run = "running" if side.wins_running == WINS else "in their own turns"
    earned = f"💥 {bold('Major Victory')}: {WINS} wins {run}"
    side.wins_running = side.own_turn_wins = 0
    if foe.banked:
        foe.banked -= 1
        return [f"{earned}, but one that {enemy(winner)} forfeited cancels it."]
    if not targets(war, winner):
        side.banked += 1
        return [f"{earned}. With no target it is forfeited, and will cancel the enemy's next."]
    side.major_victory_owed = ctx.entry
    return [f"{earned}."]


def _claim(war: War, side: str) -> None:
    if not war.sides[side].major_victory_owed:
        raise Refused("You have no Major Victory to use. One takes three wins running, or three in your own turns.")
    war.sides[side].major_victory_owed = ""


def _suggest_targets(war: War, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [name for side, each in war.sides.items() if each.major_victory_owed for name in targets(war, side)]


class MajorVictory(Action[War]):
    """Use your Major Victory to put an enemy system out of play."""

    kind = "war major-victory"

    system: Annotated[
        str, Option("A system that the enemy won in battle", _suggest_targets, "System to put out of play")
    ]

    def apply(self, war: War, ctx: Context) -> None:
        _claim(war, ctx.seat)
        choices = targets(war, ctx.seat)
        name = match(self.system, war.systems, "system", offer=choices)
        if name not in choices:
            rule = "The target must be a system that the enemy won in battle, with no base on it"
            raise Refused(f"{rule}: {listing(choices, 'or')}.")
        del war.owners[name]
        war.ruined.append(name)
        lines = [f"{name} is out of play for good.", f"It now takes {war.majority} systems to win."]
        title = _FATES[war.faction(ctx.seat)].format(name)
        ctx.tell(EVERYONE, Card(title=title, lines=lines, colour=COLOURS[ctx.seat]))
        if not turns.win_on_majority(war, ctx.seat, ctx):
            turns.pass_turn_when_settled(war, ctx)


class Decline(Action[War]):
    kind = "war decline"
    slash = False

    def apply(self, war: War, ctx: Context) -> None:
        _claim(war, ctx.seat)
        ctx.tell(EVERYONE, Card(title=f"Major Victory declined by {ctx.seat}", colour=COLOURS[ctx.seat]))
        turns.pass_turn_when_settled(war, ctx)


def prompts(war: War) -> Iterator[Prompt]:
    for name, side in war.sides.items():
        if side.major_victory_owed:
            answers = [
                Answer("Use the Major Victory", MajorVictory, ask=("system",), style="danger"),
                Answer("Decline", Decline),
            ]
            text = "put an enemy system out of play, or decline"
            yield Prompt(f"major-{side.major_victory_owed}", text, answers, (name,), timer=DEADLINE)
