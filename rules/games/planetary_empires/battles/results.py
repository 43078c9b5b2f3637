"""What a battle's result does to the map, and the paperwork that it opens."""

from datetime import timedelta

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.state import Battle
from rules.core.time.timers import DEADLINE, set_timer
from rules.core.words.text import bold
from rules.games.planetary_empires import territory
from rules.games.planetary_empires.charts import LOCALS
from rules.games.planetary_empires.orders import colour
from rules.games.planetary_empires.paperwork import debriefs, losses
from rules.games.planetary_empires.paperwork.advances import Advance
from rules.games.planetary_empires.paperwork.claims import Claim
from rules.games.planetary_empires.paperwork.defeats import Defeat
from rules.games.planetary_empires.paperwork.heroes import Fallen
from rules.games.planetary_empires.paperwork.losses import Losses
from rules.games.planetary_empires.state import GRACE, Debrief, Fight, Planet


def decide(planet: Planet, battle: Battle, winner: str | None, ctx: Context) -> None:
    fight = planet.fights.pop(battle.id)
    attacker = fight.attacker
    won = winner == attacker or (winner is None and fight.locals == "Minor Unrest")
    no_prize = territory.out_of_play(planet, fight)
    taken = won and not no_prize
    planet.round.attack_of(fight).outcome = "taken" if taken else "held"
    if winner is None:
        lines = ["A draw, which is enough in Minor Unrest." if won else "A draw, and the attacker needed a win."]
    else:
        lines = [f"{bold(attacker)} {'beat' if won else 'lost to'} {fight.defending or 'the locals'}."]
    if winner in planet.armies:
        planet.armies[winner].wins += 1
    if taken:
        lines += territory.transfer(planet, fight.hex, attacker)
    if fight.defender and not fight.defence and attacker in (betrayed := planet.armies[fight.defender].betrayed_to):
        betrayed.remove(attacker)
    keeper = attacker if taken else fight.defender
    title = f"{attacker} took {fight.hex}" if taken else f"{keeper or 'The locals'} held {fight.hex}"
    if no_prize:
        title = f"{battle.title} at {fight.hex}: no hex changed hands"
    ctx.tell(EVERYONE, Card(title=title, lines=lines, colour=colour(planet, keeper) if keeper else None))
    if no_prize and ctx.memory.replaying:
        ctx.remark(no_prize)
    elif no_prize:
        ctx.add_lines(no_prize)
    _debrief_armies(planet, battle, fight, winner, ctx)
    _debrief_rival(planet, battle, fight, winner, ctx)
    _debrief_lenders(planet, battle, fight, ctx)
    due = ctx.now + timedelta(hours=planet.settings.debrief_hours)
    if DEADLINE in planet.timers and planet.timers[DEADLINE].due < due:
        set_timer(planet, GRACE, "The paperwork", due, ctx)


def _debrief(battle: Battle, fight: Fight, seat: str, enemy: str | None) -> Debrief:
    # A subordinate's master takes the captives, but the subordinate is the one across the table.
    across = fight.defending if enemy == fight.defender else enemy
    return Debrief(seat=seat, hex=fight.hex, enemy=enemy, opponent=across or battle.sides.get(LOCALS))


def _debrief_armies(planet: Planet, battle: Battle, fight: Fight, winner: str | None, ctx: Context) -> None:
    attack = _debrief(battle, fight, fight.attacker, fight.defender or fight.rival)
    attack.cedes_to = fight.defender
    sides = [attack]
    if fight.defending:
        defence = _debrief(battle, fight, fight.defending, fight.attacker)
        defence.cedes_to = fight.attacker
        defence.holder = fight.defender if fight.stand_in else None
        sides.append(defence)
    for debrief in sides:
        debrief.beaten = winner not in (None, debrief.seat)
        steps = (Defeat, Losses, Fallen, Advance) if debrief.beaten else (Losses, Fallen, Advance)
        debriefs.begin(planet, battle.id, debrief, steps, ctx)


def _debrief_rival(planet: Planet, battle: Battle, fight: Fight, winner: str | None, ctx: Context) -> None:
    if fight.rival is None:
        return
    debrief = _debrief(battle, fight, fight.rival, fight.attacker)
    debrief.only = fight.detachment
    if winner == fight.attacker:
        debrief.wiped_out = True
        debriefs.begin(planet, battle.id, debrief, (Fallen, Advance), ctx)
        ctx.add_lines(f"The detachment from {bold(fight.rival)} is cut off.")
        ctx.add_lines(*losses.destroy(planet, debrief, debriefs.unaccounted(planet, debrief)))
    elif winner == LOCALS:
        debriefs.begin(planet, battle.id, debrief, (Losses, Fallen, Claim, Advance), ctx)
    else:
        debriefs.begin(planet, battle.id, debrief, (Losses, Fallen, Advance), ctx)


def _debrief_lenders(planet: Planet, battle: Battle, fight: Fight, ctx: Context) -> None:
    for loan in fight.loans:
        enemy = (fight.defender or fight.rival) if loan.borrower == fight.attacker else fight.attacker
        debrief = _debrief(battle, fight, loan.owner, enemy)
        debrief.only = [loan.unit]
        debriefs.begin(planet, f"{battle.id} {loan.unit}", debrief, (Losses, Fallen), ctx)
