"""The turn sequence: passing the turn, and the battles that open by themselves."""

from rules.core.battles.fighting import open_battle, void
from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.state import Battle
from rules.core.time.timers import set_deadline
from rules.core.words.reports import ranked
from rules.core.words.text import bold, count, listing
from rules.games.civil_war import bases, end_phase
from rules.games.civil_war.attacks import Attack, announce, briefing, hold_up, pass_turn_to
from rules.games.civil_war.galaxy import SIDES
from rules.games.civil_war.reports.map import picture
from rules.games.civil_war.reports.standings import places
from rules.games.civil_war.state import COLOURS, Assault, War, enemy


def move_on(war: War, ctx: Context) -> None:
    _call_off_needless_final(war, ctx)
    end_phase.close_turns(war, ctx)
    if not war.assaults and not hold_up(war):
        if war.turn_over:
            begin_turn(war, enemy(war.attacker), ctx)
        elif lines := _open_hideouts(war):
            ctx.add_lines(*lines)
    if _final_is_due(war, ctx):
        _final_battle(war, ctx)
    _call_for_attack(war, ctx)


def battle_cancelled(war: War, battle: Battle, ctx: Context) -> None:
    assault = war.assault(battle.id)
    war.assaults.remove(assault)
    if assault.turn == war.turn and assault.kind != "final":
        war.turn_over = False


def begin_turn(war: War, attacker: str, ctx: Context) -> None:
    pass_turn_to(war, attacker, ctx)
    lines = _open_hideouts(war)
    if war.neutral:
        if war.tables_left > 1:
            lines.append(f"Up to {war.tables_left} attacks, each on a different system (house rule).")
        lines += _chances(war, attacker)
        lines += ranked(places(war, in_full=False))
        title = f"Turn {war.turn}: {attacker} to attack"
        ctx.tell(EVERYONE, Card(title=title, lines=lines, colour=COLOURS[attacker], picture=picture(war)))


def _call_for_attack(war: War, ctx: Context) -> None:
    """The attacker is asked exactly while an attack would be allowed."""
    if hold_up(war) or not war.tables_left:
        ctx.close(*Attack.open_in(war))
    elif not Attack.open_in(war):
        ctx.open(Attack(), war.attacker)
        if war.this_turn:
            title = f"Turn {war.turn}: {count(war.tables_left, 'table')} left for {war.attacker}"
            ctx.tell(EVERYONE, Card(title=title, colour=COLOURS[war.attacker]))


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


def _open_hideouts(war: War) -> list[str]:
    """House: when only hideouts are left neutral, the bases go home, so that the war can be finished."""
    if war.open_systems:
        return []
    return [
        f"Only hideouts are left, so {hideout} opens to attack and {moved} (house rule)."
        for hideout in war.neutral
        for moved in bases.leave_hideout(war, hideout)
    ]


def _in_real_play(what: str, ctx: Context) -> bool:
    """Note that this move does `what`. In a replay, whether it did so when it was first played."""
    return ctx.memory.once(what, lambda: not ctx.memory.replaying)


def _final_is_due(war: War, ctx: Context) -> bool:
    if any(assault.kind == "final" for assault in war.assaults):
        return False
    due = not (war.neutral or war.assaults or hold_up(war))
    if not due and not ctx.memory.replaying:
        return False
    # A replay also opens it where real play did, so that a result which follows has its battle.
    return _in_real_play("open the final battle", ctx) or due


def _call_off_needless_final(war: War, ctx: Context) -> None:
    """A correction has left a system neutral, and nobody has played the final battle yet."""
    for assault in war.unsettled:
        battle = war.battles[assault.battle]
        needless = assault.kind == "final" and war.neutral and battle.report is None
        if needless and _in_real_play("call off the final battle", ctx):
            void(war, battle, "There are still neutral systems to fight for.", ctx)


def _final_battle(war: War, ctx: Context) -> None:
    if not war.neutral:
        set_deadline(war, "The final battle", ctx)
    sides = {side: side for side in SIDES}
    battle = open_battle(war, "the final battle", sides, ctx, id_=f"0.{war.final_battles + 1}")
    # Whoever made the last move has not thereby chosen to fly it.
    battle.players = {}
    points = war.points(3)
    assault = Assault(battle=battle.id, turn=war.turn, attacker=war.attacker, kind="final", system="", points=points)
    war.assaults.append(assault)
    card = briefing(war, assault)
    card.picture = picture(war)
    announce(war, assault, card, ctx)
