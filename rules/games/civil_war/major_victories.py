"""Faction Major Victories: three wins running put an enemy system out of play."""

from typing import Annotated, Any

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import Decision, Reply, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.ref import Filled
from rules.core.time.timers import DEADLINE
from rules.core.words.text import bold, listing
from rules.games.civil_war.state import COLOURS, WINS, SystemRef, War, enemy
from rules.games.civil_war.victory import win_on_majority

_FATES = {"rebel": "{} rises up", "imperial": "The Death Star destroys {}", "scum": "Mercenaries overrun {}"}


def targets(war: War, side: str) -> list[str]:
    """Systems that the enemy won in battle, and that hold no base."""
    foe = enemy(side)
    safe = [war.sides[foe].base]
    if not war.sides[foe].home_defended:
        safe.append(war.home(foe))
    return [name for name in war.held_by(foe) if name not in safe]


def count_turn(war: War, attacker: str, winner: str | None, ctx: Context) -> None:
    """Bring both sides' runs up to date, and award any Major Victory."""
    for name, side in war.sides.items():
        won = name == winner and war.settings.major_victories
        side.wins_running = side.wins_running + 1 if won else 0
        if name == attacker:
            side.own_turn_wins = side.own_turn_wins + 1 if won else 0
    if winner is None:
        return
    side = war.sides[winner]
    foe = war.sides[enemy(winner)]
    if WINS not in (side.wins_running, side.own_turn_wins):
        return
    run = "running" if side.wins_running == WINS else "in their own turns"
    earned = f"💥 {bold('Major Victory')}: {WINS} wins {run}"
    side.wins_running = 0
    side.own_turn_wins = 0
    if foe.banked:
        foe.banked -= 1
        ctx.add_lines(f"{earned}, but one that {enemy(winner)} forfeited cancels it.")
    elif not targets(war, winner):
        side.banked += 1
        ctx.add_lines(f"{earned}. With no target it is forfeited, and will cancel the enemy's next.")
    else:
        side.major_victories += 1
        ctx.open(MajorVictory(about=str(side.major_victories)), winner)
        ctx.add_lines(f"{earned}.")


class Prize(SystemRef):
    @classmethod
    def on_offer(cls, war: War, seat: str | None, filled: Filled) -> dict[str, str]:
        return dict.fromkeys(targets(war, seat) if seat else (), "")


_PRIZE = Option("A system that the enemy won in battle", label="System to put out of play")


class _Choice(Reply):
    """With nothing neutral, declining opens the final battle, which must outlast a correction of the Major Victory."""

    def apply(self, war: Any, ctx: Context) -> None:
        opened_final = self.method_name == "decline" and ctx.memory.once("nothing neutral", lambda: not war.neutral)
        try:
            super().apply(war, ctx)
        except Refused:
            # Without a neutral system, the final battle has already opened by itself.
            if not (opened_final and war.neutral):
                raise
            ctx.tell(EVERYONE, Card(title=f"No Major Victory for {ctx.seat} to decline", colour=COLOURS[ctx.seat]))


class MajorVictory(Decision[War]):
    """It is known by its number among the side's own, so its answer stands if a correction has it earned sooner."""

    kind = "war major victory"
    once = True
    text = "put an enemy system out of play, or decline"
    timer = DEADLINE
    order = 1
    replies = _Choice

    def stands(self, war: War) -> bool:
        return bool(targets(war, self.seats[0]))

    @classmethod
    def not_owed(cls, war: War, seat: str | None) -> str:
        return "You have no Major Victory to use. One takes three wins running, or three in your own turns."

    @answer("Use the Major Victory", style="danger", kind="war major-victory", slash=True)
    def use(self, war: War, ctx: Context, system: Annotated[Prize, _PRIZE]) -> None:
        """Use your Major Victory to put an enemy system out of play."""
        name = system.resolve(war, ctx)
        choices = targets(war, ctx.seat)
        if name not in choices:
            rule = "The target must be a system that the enemy won in battle, with no base on it"
            raise Refused(f"{rule}: {listing(choices, 'or')}.")
        del war.owners[name]
        war.ruined.append(name)
        title = _FATES.get(war.faction(ctx.seat), "{} is laid waste").format(name)
        lines = [f"{name} is out of play for good.", f"It now takes {war.majority} systems to win."]
        ctx.tell(EVERYONE, Card(title=title, lines=lines, colour=COLOURS[ctx.seat]))
        win_on_majority(war, ctx.seat, ctx)

    @answer("Decline", kind="war decline")
    def decline(self, war: War, ctx: Context) -> None:
        ctx.tell(EVERYONE, Card(title=f"Major Victory declined by {ctx.seat}", colour=COLOURS[ctx.seat]))
