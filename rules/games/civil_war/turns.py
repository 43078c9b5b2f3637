"""The turn sequence: passing the turn, and the battles that open by themselves."""

from rules.core.battles.fighting import open_battle
from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.time.timers import set_deadline
from rules.core.words.reports import ranked
from rules.core.words.text import bold, listing
from rules.games.civil_war.attacks import Attack, briefing
from rules.games.civil_war.bases import Relocation
from rules.games.civil_war.galaxy import SIDES
from rules.games.civil_war.major_victories import MajorVictory
from rules.games.civil_war.reports.map import picture
from rules.games.civil_war.reports.standings import places
from rules.games.civil_war.state import COLOURS, Assault, War, enemy


def pass_turn_when_settled(war: War, ctx: Context) -> None:
    if not (war.assault or Attack.open_in(war) or Relocation.open_in(war) or MajorVictory.open_in(war)):
        begin_turn(war, enemy(war.attacker), ctx)


def begin_turn(war: War, attacker: str, ctx: Context) -> None:
    war.turn += 1
    war.attacker = attacker
    set_deadline(war, f"Turn {war.turn}", ctx)
    lines = open_hideouts(war)
    if war.neutral:
        lines += _chances(war, attacker)
        lines += ranked(places(war, outlook=False))
        title = f"Turn {war.turn}: {attacker} to attack"
        ctx.tell(EVERYONE, Card(title=title, lines=lines, colour=COLOURS[attacker], picture=picture(war)))
    call_for_attack(war, ctx)


def call_for_attack(war: War, ctx: Context) -> None:
    """Ask the attacker afresh. With nothing left to attack, the final battle opens by itself."""
    ctx.close(*Attack.open_in(war))
    if war.neutral:
        ctx.open(Attack(), war.attacker)
    else:
        final_battle(war, ctx)


def _chances(war: War, attacker: str) -> list[str]:
    side = war.sides[attacker]
    lasting = "" if war.settings.chances_keep else " this turn only"
    lines = []
    if side.found_base:
        found = f"The {war.base_name(enemy(attacker))} is found"
        lines.append(f"🎯 {bold(found)} at {war.sides[enemy(attacker)].base}. It is open to attack{lasting}.")
    waiting = war.waiting(attacker) if side.chances else {}
    if recruits := [f"{each.name} on {system}" for system, each in waiting.items() if system in war.open_systems]:
        lines.append(f"⭐ {bold('A chance at a Special Recruit')}{lasting}: {listing(recruits, 'or')}.")
    return lines


def open_hideouts(war: War) -> list[str]:
    """House: when only hideouts are left neutral, the bases go home, so that the war can be finished."""
    if war.open_systems:
        return []
    lines = []
    for name, side in war.sides.items():
        hideout = side.base
        if hideout not in war.owners:
            side.base = war.home(name)
            moved = f"the {war.base_name(name)} returns to {side.base}"
            lines.append(f"Only hideouts are left, so {hideout} opens to attack and {moved} (house rule).")
    return lines


def final_battle(war: War, ctx: Context) -> None:
    set_deadline(war, "The final battle", ctx)
    war.assault = Assault(kind="final", system="", points=war.points(3))
    open_battle(war, "the final battle", {side: side for side in SIDES}, ctx)
    card = briefing(war, war.assault)
    card.picture = picture(war)
    ctx.tell(EVERYONE, card)
