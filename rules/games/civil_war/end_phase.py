"""The End Phase: what a battle's result does to the map, Renown and the run of wins."""

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.state import Battle
from rules.core.words.text import bold
from rules.games.civil_war import bases, major_victories, renown, turns, victory
from rules.games.civil_war.casualties import Casualties
from rules.games.civil_war.galaxy import SIDES
from rules.games.civil_war.state import COLOURS, Assault, War, enemy


def settle(war: War, battle: Battle, winner: str | None, ctx: Context) -> None:
    assault = war.assault
    assert assault is not None
    war.assault = None
    ctx.close(*Casualties.open_in(war))
    casualties = ctx.open(Casualties(about=battle.id), *SIDES)
    card = Card(title=_headline(war, assault, winner), colour=COLOURS[winner] if winner else None)
    ctx.tell(EVERYONE, card, ask=[casualties])
    _spend_chances(war, assault)
    if winner is None:
        _draw(war, assault, ctx)
    else:
        _win(war, assault, winner, ctx)
    if assault.kind == "final" or war.phase == "ended":
        return
    if assault.kind == "base":
        bases.must_move(war, enemy(war.attacker), ctx)
    major_victories.count_result(war, winner, ctx)


def _draw(war: War, assault: Assault, ctx: Context) -> None:
    if war.settings.major_victories and assault.kind != "final":
        ctx.add_lines("Nobody gains Renown or ground, and runs of wins end (house rule).")
    else:
        ctx.add_lines("Nobody gains Renown or ground (house rule).")
    if assault.kind == "final":
        turns.final_battle(war, ctx)


def _win(war: War, assault: Assault, winner: str, ctx: Context) -> None:
    ctx.add_lines(renown.gain(war, winner))
    if assault.kind == "final":
        victory.win(war, winner, "They won the final battle.", ctx)
    elif assault.kind == "base" and winner == war.attacker:
        victory.win(war, winner, f"They destroyed the {war.base_name(enemy(winner))} at {assault.system}.", ctx)
    else:
        _capture(war, assault.system, winner, ctx)
        if not victory.win_on_majority(war, winner, ctx):
            # After the capture, since a chance at a recruit is earned only while one is still waiting.
            ctx.add_lines(*renown.unlock(war, winner))


def _headline(war: War, assault: Assault, winner: str | None) -> str:
    if assault.kind == "final":
        return f"The final battle: {f'{winner} won' if winner else 'a draw'}"
    if assault.kind == "base":
        return f"The {war.base_name(enemy(war.attacker))} {'is destroyed' if winner == war.attacker else 'survives'}"
    return f"{assault.system} falls to {winner}" if winner else f"A draw at {assault.system}"


def _spend_chances(war: War, assault: Assault) -> None:
    """Chances are spent when the battle is over, so that withdrawing an attack costs nothing."""
    side = war.sides[war.attacker]
    if assault.kind == "base":
        side.found_base = False
    elif side.chances and assault.system in war.waiting(war.attacker):
        side.chances -= 1
    if not war.settings.chances_keep:
        side.found_base = False
        side.chances = 0


def _capture(war: War, system: str, winner: str, ctx: Context) -> None:
    if system in war.owners:
        return
    war.owners[system] = winner
    ctx.add_lines(f"Now {bold(f'{war.holds(winner)} systems')}, of {war.majority} to win.")
    for side in SIDES:
        for recruit in war.sides[side].recruits:
            if recruit.system != system:
                continue
            # Settled even while recruits are off, so that turning them on again strands nobody.
            recruit.status = "joined" if side == winner else "locked"
            if war.settings.recruits:
                fate = f"joins {side}" if side == winner else f"is lost to {side} for good"
                ctx.add_lines(f"⭐ {bold(recruit.name)} {fate}.")
