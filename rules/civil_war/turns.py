"""The turn sequence: passing the turn, and the battles that open by themselves."""

from rules.civil_war import cards, galaxy
from rules.civil_war.board import SIDES
from rules.civil_war.state import COLOURS, Assault, War, enemy
from rules.core.battles import open_battle
from rules.core.calendar import set_deadline
from rules.core.context import Context
from rules.core.lifecycle import finish
from rules.core.notices import EVERYONE, Card
from rules.core.text import bold, count, listing


def begin_turn(war: War, attacker: str, ctx: Context) -> None:
    war.turn += 1
    war.attacker, war.turn_entry = attacker, ctx.entry
    set_deadline(war, f"Turn {war.turn}", ctx)
    lines = open_hideouts(war)
    if not war.neutral:
        final_battle(war, ctx)
        return
    side = war.sides[attacker]
    lasting = "" if war.settings.chances_keep else ", this turn only"
    if side.found_base:
        base = war.sides[enemy(attacker)].base
        lines.append(
            f"🎯 {bold(f'The {war.base_name(enemy(attacker))} is found')} at {base}. It can be attacked{lasting}."
        )
    if side.chances and (waiting := {s: each for s, each in war.waiting(attacker).items() if s in war.open_systems}):
        recruits = listing((f"{recruit.name} on {system}" for system, recruit in waiting.items()), "or")
        lines.append(f"⭐ {bold('A chance at a Special Recruit')}{lasting}: {recruits}.")
    card = cards.standings(war).card
    card.title, card.colour = f"Turn {war.turn}: {attacker} to attack", COLOURS[attacker]
    card.lines, card.picture = lines + card.lines, galaxy.picture(war)
    ctx.tell(EVERYONE, card)


def pass_turn_when_settled(war: War, ctx: Context) -> None:
    if not war.decisions_owed:
        begin_turn(war, enemy(war.attacker), ctx)


def open_hideouts(war: War) -> list[str]:
    """House: when only hideouts are left neutral, the bases go home, so that the war can be finished."""
    if war.open_systems:
        return []
    lines = []
    for name, side in war.sides.items():
        if side.base not in war.owners:
            hideout, side.base = side.base, war.home(name)
            moved = f"the {war.base_name(name)} returns to {side.base}"
            lines.append(f"Only hideouts are left, so {hideout} opens to attack and {moved} (house rule).")
    return lines


def final_battle(war: War, ctx: Context) -> None:
    set_deadline(war, "The final battle", ctx)
    war.assault = Assault(kind="final", system="", points=war.points(3))
    open_battle(war, "the final battle", {side: side for side in SIDES}, ctx)
    level = count(len(war.held_by(war.attacker)), "system")
    card = cards.battle(war, "The final battle")
    card.lines.insert(0, f"Nothing is neutral, and each side holds {level}. The winner takes all; replay a draw.")
    card.lines.append("If you both agree, play it at any size.")
    card.picture = galaxy.picture(war)
    ctx.tell(EVERYONE, card)


def win(war: War, side: str, how: str, ctx: Context) -> None:
    war.assault = None
    for each in war.sides.values():
        each.casualties_owed = each.relocation_owed = each.major_victory_owed = ""
    ctx.tell(EVERYONE, Card(title=f"🏆 Victory for {side}", lines=[how], colour=COLOURS[side]))
    finish(war, f"{side} won. {how}", ctx)


def win_on_majority(war: War, side: str, ctx: Context) -> bool:
    held = len(war.held_by(side))
    if held >= war.majority:
        win(war, side, f"They hold {held} of the {len(war.systems) - len(war.ruined)} systems in play.", ctx)
    return held >= war.majority
