"""House: several attacks in a turn, so that a club can play at once, and who flies each."""

from collections.abc import Iterator
from typing import Annotated

from rules.core.action import Action, Option
from rules.core.battles.fighting import BattleRef
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Menu
from rules.core.settings import Set
from rules.core.state import Battle
from rules.core.words.text import command, listing, member
from rules.games.civil_war.galaxy import SIDES
from rules.games.civil_war.state import COLOURS, MOST_TABLES, Record, War, enemy

DEFENCE = "defence"  # the menu


class EndTurn(Action[War]):
    """Make no more attacks in this turn, though you have tables left."""

    kind = "war end-turn"

    def apply(self, war: War, ctx: Context) -> None:
        if ctx.seat != war.attacker:
            raise Refused(f"It is not your turn: turn {war.turn} is for {war.attacker}.")
        if not war.tables_left:
            raise Refused(f"You have no attacks left to give up. {command('status')} shows what the turn waits for.")
        if not war.this_turn:
            raise Refused(f"A turn takes at least one attack. Use {command('attack system')}.")
        war.turn_over = True
        lines = ["The turn passes when its battles are settled."] if war.unsettled else []
        ctx.tell(EVERYONE, Card(title=f"No more attacks in turn {war.turn}", lines=lines, colour=COLOURS[ctx.seat]))


class Fly(Action[War]):
    """Say that you are flying for your side in a battle."""

    kind = "war fly"

    battle: Annotated[BattleRef | None, Option("Which battle, if several are open")] = None

    def apply(self, war: War, ctx: Context) -> None:
        if ctx.member is None or war.seat_of(ctx.member) != ctx.seat:
            raise Refused(f"Only a player of {ctx.seat} can fly for them, and they say so themselves.")
        battle = BattleRef.meant(self.battle, war, ctx)
        before = battle.players.get(ctx.seat)
        if before == ctx.member:
            raise Refused(f"You are already flying in {battle.title}. Name another with the option “battle”.")
        battle.players[ctx.seat] = ctx.member
        lines = flown_by(war, battle)
        if before is not None:
            lines.append(f"They take the place of {member(before)}.")
        title = f"{member(ctx.member)} flies for {ctx.seat} in {battle.title}"
        ctx.tell(EVERYONE, Card(title=title, lines=lines, colour=COLOURS[ctx.seat]))


def flown_by(war: War, battle: Battle) -> list[str]:
    players = [f"{member(battle.players[side])} for {side}" for side in SIDES if side in battle.players]
    return [f"Flown by {listing(players)}."] if players and war.several_tables else []


def credit_players(war: War, battle: Battle, winner: str | None) -> None:
    for side, key in battle.players.items():
        record = war.sides[side].records.setdefault(key, Record())
        if winner is None:
            record.drawn += 1
        elif winner == side:
            record.won += 1
        else:
            record.lost += 1


def needs_defender(war: War, battle: Battle) -> bool:
    defender = enemy(war.assault(battle.id).attacker)
    return war.several_tables and len(war.seats[defender].members) > 1 and defender not in battle.players


def menus(war: War) -> Iterator[Menu]:
    pairs = min(MOST_TABLES, *(len(war.seats[side].members) for side in SIDES))
    if war.phase == "lobby" and pairs > war.settings.tables:
        text = f"if you like, let a side attack {pairs} systems in its turn, so that more can play at once (house rule)"
        more = Answer(f"Play on {pairs} tables", Set, {"setting": "tables", "value": str(pairs)})
        yield Menu("tables", text, [more], gm=True, about=str(pairs))
    for battle in war.battles.values():
        if battle.report is None and needs_defender(war, battle):
            fly = Answer("Fly the defence", Fly, {"battle": BattleRef.to(battle.id)}, style="primary")
            yield Menu(DEFENCE, answers=[fly], seats=(enemy(war.assault(battle.id).attacker),), about=battle.id)
