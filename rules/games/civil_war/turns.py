"""The turn sequence: passing the turn, and the battles that open by themselves."""

from rules.core import reports
from rules.core.battles.results import open_battle
from rules.core.context import Context
from rules.core.lifecycle import finish
from rules.core.notice import EVERYONE, Card
from rules.core.time.timers import set_deadline
from rules.core.words.text import bold, listing
from rules.games.civil_war import cards, galaxy
from rules.games.civil_war.board import SIDES
from rules.games.civil_war.state import COLOURS, Assault, War, enemy


def begin_turn(war: War, attacker: str, ctx: Context) -> None:
    war.turn += 1
    war.attacker, war.turn_entry = attacker, ctx.entry
    set_deadline(war, f"Turn {war.turn}", ctx)
    lines = open_hideouts(war)
    if not war.neutral:
        final_battle(war, ctx)
        return
    lines += [*_chances(war, attacker), *reports.ranked(cards.places(war, outlook=False))]
    title = f"Turn {war.turn}: {attacker} to attack"
    ctx.tell(EVERYONE, Card(title=title, lines=lines, colour=COLOURS[attacker], picture=galaxy.picture(war)))


def _chances(war: War, attacker: str) -> list[str]:
    side, lines = war.sides[attacker], []
    lasting = "" if war.settings.chances_keep else " this turn only"
    if side.found_base:
        found = f"The {war.base_name(enemy(attacker))} is found"
        lines.append(f"🎯 {bold(found)} at {war.sides[enemy(attacker)].base}. It is open to attack{lasting}.")
    waiting = war.waiting(attacker) if side.chances else {}
    if recruits := [f"{each.name} on {system}" for system, each in waiting.items() if system in war.open_systems]:
        lines.append(f"⭐ {bold('A chance at a Special Recruit')}{lasting}: {listing(recruits, 'or')}.")
    return lines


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
    card = cards.battle(war)
    card.picture = galaxy.picture(war)
    ctx.tell(EVERYONE, card)


def win(war: War, side: str, how: str, ctx: Context) -> None:
    war.assault = None
    for each in war.sides.values():
        each.casualties_owed = each.relocation_owed = each.major_victory_owed = ""
    ctx.tell(EVERYONE, Card(title=f"🏆 Victory for {side}", lines=[how], colour=COLOURS[side]))
    finish(war, f"{side} won. {how}", ctx)


def win_on_majority(war: War, side: str, ctx: Context) -> bool:
    held = war.holds(side)
    if held >= war.majority:
        win(war, side, f"They hold {held} of the {len(war.systems) - len(war.ruined)} systems in play.", ctx)
    return held >= war.majority
