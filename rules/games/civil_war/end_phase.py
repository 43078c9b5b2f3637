"""The End Phase: what a battle's result does to the map and Renown, and what a whole turn then earns."""

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.state import Battle
from rules.core.words.text import bold
from rules.games.civil_war import bases, major_victories, renown, tables, victory
from rules.games.civil_war.galaxy import EMPIRE, REBELS, SIDES
from rules.games.civil_war.squadrons.casualties import Casualties
from rules.games.civil_war.state import COLOURS, Assault, War, enemy


def settle(war: War, battle: Battle, winner: str | None, ctx: Context) -> None:
    assault = war.assault(battle.id)
    assault.settled = True
    assault.winner = winner
    tables.credit_players(war, battle, winner)
    card = Card(title=_headline(war, assault), colour=COLOURS[winner] if winner else None)
    ctx.tell(EVERYONE, card, ask=[_ask_for_casualties(war, battle, ctx)])
    ctx.add_lines(*tables.flown_by(war, battle))
    if assault.kind == "final":
        # It belongs to no turn, and counts towards no run of wins.
        war.assaults.remove(assault)
        war.final_battles += 1
    if winner is None:
        _draw(war, assault, ctx)
    else:
        _win(war, assault, winner, ctx)
    if war.phase == "ended":
        return
    if assault.kind == "base":
        bases.must_move(war, enemy(assault.attacker), ctx)
    close_turns(war, ctx)


def _headline(war: War, assault: Assault) -> str:
    winner = assault.winner
    if assault.kind == "final":
        return f"The final battle: {f'{winner} won' if winner else 'a draw'}"
    if assault.kind == "base":
        fate = "is destroyed" if winner == assault.attacker else "survives"
        return f"The {war.base_name(enemy(assault.attacker))} {fate}"
    if winner is None:
        return f"A draw at {assault.system}"
    if assault.system not in war.neutral:
        return f"A win for {winner} at {assault.system}"
    return f"{assault.system} falls to {winner}"


def _ask_for_casualties(war: War, battle: Battle, ctx: Context) -> Casualties:
    turn = war.assault(battle.id).turn
    same_turn = [assault.battle for assault in war.assaults if assault.turn == turn]
    ctx.close(*(each for each in Casualties.open_in(war) if each.about not in same_turn))
    return ctx.open(Casualties(about=battle.id, title=battle.title, players=list(battle.players.values())), *SIDES)


def _draw(war: War, assault: Assault, ctx: Context) -> None:
    if war.settings.major_victories and assault.kind != "final" and not war.several_tables:
        ctx.add_lines("Nobody gains Renown or ground, and runs of wins end (house rule).")
    else:
        ctx.add_lines("Nobody gains Renown or ground (house rule).")


def _win(war: War, assault: Assault, winner: str, ctx: Context) -> None:
    ctx.add_lines(renown.gain(war, winner))
    if assault.kind == "final" and war.neutral:
        _no_prize("There are still neutral systems, so this battle does not decide the war.", ctx)
    elif assault.kind == "final":
        victory.win(war, winner, "They won the final battle.", ctx)
    elif assault.kind == "base" and winner == assault.attacker:
        victory.win(war, winner, f"They destroyed the {war.base_name(enemy(winner))} at {assault.system}.", ctx)
    elif assault.system in war.neutral:
        _capture(war, assault.system, winner, ctx)
        victory.win_on_majority(war, winner, ctx)
    elif assault.kind == "system":
        _no_prize(f"{assault.system} is no longer neutral, so the win brings Renown and no ground.", ctx)
    elif assault.system == war.home(winner):
        war.sides[winner].home_defended = True


def _no_prize(why: str, ctx: Context) -> None:
    """Only a correction leads here: in its replay, or when a battle that it left open is settled."""
    if ctx.memory.replaying:
        ctx.remark(why)
    else:
        ctx.add_lines(why)


def _capture(war: War, system: str, winner: str, ctx: Context) -> None:
    war.owners[system] = winner
    ctx.add_lines(f"Now {bold(f'{war.holds(winner)} systems')}, of {war.majority} to win.")
    for side in SIDES:
        for recruit in war.sides[side].recruits:
            if recruit.system != system:
                continue
            # Settled even while recruits are off, so that turning them on again strands nobody.
            recruit.status = "joined" if side == winner else "locked"
            if war.settings.recruits:
                fate = "joins" if side == winner else "will now never join"
                ctx.add_lines(f"⭐ {bold(recruit.name)} {fate} {side}.")


def close_turns(war: War, ctx: Context) -> None:
    """End each turn whose battles are all settled. They end in order, since runs of wins and chances depend on it."""
    while war.assaults:
        turn = war.assaults[0].turn
        fought = [assault for assault in war.assaults if assault.turn == turn]
        if not all(assault.settled for assault in fought) or (turn == war.turn and war.tables_left):
            return
        war.assaults = [assault for assault in war.assaults if assault.turn != turn]
        if turn == war.turn:
            war.turn_over = True
        _end_turn(war, fought, ctx)


def _end_turn(war: War, fought: list[Assault], ctx: Context) -> None:
    wins = {side: _wins(fought, side) for side in SIDES}
    # With one table, the lines below follow the only result, which says whose they are.
    summed_up = war.several_tables or len(fought) > 1 or fought[0].turn != war.turn or not ctx.results
    if summed_up:
        score = f"{REBELS} won {wins[REBELS]}, and {EMPIRE} {wins[EMPIRE]}"
        ctx.add_lines(f"{bold(f'Turn {fought[0].turn} is over')}: {score}.")
    _spend_chances(war, fought)
    for name, side in war.sides.items():
        after = side.renown - _wins(war.assaults, name) * war.renown_per_win
        lines = renown.unlock(war, name, after - wins[name] * war.renown_per_win, after)
        ctx.add_lines(*(f"{name}: {line}" if summed_up else line for line in lines))
    winner = None if wins[REBELS] == wins[EMPIRE] else max(SIDES, key=lambda side: wins[side])
    major_victories.count_turn(war, fought[0].attacker, winner, ctx)


def _wins(assaults: list[Assault], side: str) -> int:
    return sum(assault.winner == side for assault in assaults)


def _spend_chances(war: War, fought: list[Assault]) -> None:
    """Chances are spent when the turn is over, so that withdrawing an attack costs nothing."""
    side = war.sides[fought[0].attacker]
    for assault in fought:
        if assault.kind == "base":
            side.found_base = False
        elif assault.for_recruit and side.chances:
            side.chances -= 1
    if not war.settings.chances_keep:
        side.found_base = False
        side.chances = 0
