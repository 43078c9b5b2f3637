"""The End Phase: what a battle's result does to the map, Renown and the run of wins."""

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.words.text import bold
from rules.games.civil_war import bases, major_victories, renown, turns
from rules.games.civil_war.board import SIDES
from rules.games.civil_war.state import COLOURS, Assault, War, enemy


def end_phase(war: War, winner: str | None, ctx: Context) -> None:
    assault, attacker = war.assault, war.attacker
    assert assault is not None
    war.assault = None
    card = Card(title=_headline(war, assault, winner), colour=COLOURS[winner] if winner else None)
    ctx.tell(EVERYONE, card, ask=[f"casualties-{ctx.entry}"])
    _spend_chances(war, assault)
    for side in war.sides.values():
        side.casualties_owed = ctx.entry
    if winner is None:
        runs = ", and runs of wins end" * (war.settings.major_victories and assault.kind != "final")
        card.lines.append(f"Nobody gains Renown or ground{runs} (house rule).")
        if assault.kind == "final":
            turns.final_battle(war, ctx)
            return
    else:
        card.lines.append(renown.gain(war, winner))
        if assault.kind == "final":
            turns.win(war, winner, "They won the final battle.", ctx)
            return
        if assault.kind == "base" and winner == attacker:
            turns.win(war, winner, f"They destroyed the {war.base_name(enemy(winner))} at {assault.system}.", ctx)
            return
        card.lines += _capture(war, assault.system, winner)
        if turns.win_on_majority(war, winner, ctx):
            return
        # After the capture, since a chance at a recruit is earned only while one is still waiting.
        card.lines += renown.unlock(war, winner)
    if assault.kind == "base":
        card.lines += bases.must_move(war, enemy(attacker), ctx)
    card.lines += major_victories.count_result(war, winner, ctx)
    turns.pass_turn_when_settled(war, ctx)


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
        side.found_base, side.chances = False, 0


def _capture(war: War, system: str, winner: str) -> list[str]:
    if system in war.owners:
        return []
    war.owners[system] = winner
    lines = [f"Now {bold(f'{war.holds(winner)} systems')}, of {war.majority} to win."]
    for side in SIDES:
        # Settled even while recruits are off, so that turning them on again strands nobody.
        for recruit in war.sides[side].recruits:
            if recruit.system == system:
                recruit.status = "joined" if side == winner else "locked"
                fate = f"joins {side}" if side == winner else f"is lost to {side} for good"
                lines += [f"⭐ {bold(recruit.name)} {fate}."] * war.settings.recruits
    return lines
