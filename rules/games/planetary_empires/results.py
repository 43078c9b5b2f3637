"""What a battle's result does to the map, and the paperwork that it opens."""

from datetime import timedelta

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.state import Battle
from rules.core.time.timers import DEADLINE, set_timer
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import debriefs, declarations, loans, losses, territory
from rules.games.planetary_empires.charts import LOCALS
from rules.games.planetary_empires.orders import colour
from rules.games.planetary_empires.state import GRACE, Attack, Debrief, Fight, Planet


def _attack(planet: Planet, fight: Fight) -> Attack:
    return next(each for each in planet.round.attacks if each.hex == fight.hex and each.outcome == "open")


def decide(planet: Planet, battle: Battle, winner: str | None, ctx: Context) -> None:
    fight = planet.fights.pop(battle.id)
    attacker, at = fight.attacker, fight.hex
    taken = winner == attacker or (winner is None and fight.locals == "Minor Unrest")
    _attack(planet, fight).outcome = "taken" if taken else "held"
    foe = fight.defending or "the locals"
    if winner is None:
        lines = ["A draw, which is enough in Minor Unrest." if taken else "A draw, and the attacker needed a win."]
    else:
        lines = [f"{bold(attacker)} {'beat' if taken else 'lost to'} {foe}."]
    if winner in planet.armies:
        planet.armies[winner].wins += 1
    if taken:
        lines += territory.transfer(planet, fight.hex, attacker)
    if fight.defender and not fight.structure and attacker in (betrayed := planet.armies[fight.defender].betrayed_to):
        betrayed.remove(attacker)
    lines += _open_debriefs(planet, battle, fight, winner)
    due = ctx.now + timedelta(hours=planet.settings.debrief_hours)
    if DEADLINE in planet.timers and planet.timers[DEADLINE].due < due:
        set_timer(planet, GRACE, "The paperwork", due, ctx)
    keeper = attacker if taken else fight.defender
    title = f"{attacker} took {at}" if taken else f"{keeper or 'The locals'} held {at}"
    card = Card(title=title, lines=lines, colour=colour(planet, keeper) if keeper else None)
    ctx.tell(EVERYONE, card)


def _open_debriefs(planet: Planet, battle: Battle, fight: Fight, winner: str | None) -> list[str]:
    def debrief(seat: str, enemy: str | None, only: list[str] | None = None, loan: str = "") -> Debrief:
        beaten = only is None and winner not in (None, seat)
        id_ = f"{battle.id}-{loan}-{seat}"
        made = Debrief(id=id_, seat=seat, hex=fight.hex, step="defeat" if beaten else "losses", enemy=enemy, only=only)
        # A subordinate's master takes the captives, but the subordinate is the one across the table.
        across = fight.defending if enemy == fight.defender else enemy
        made.beaten, made.opponent = beaten, across or battle.sides.get(LOCALS)
        planet.debriefs.append(made)
        warlord = planet.armies[seat].warlord
        warlord.may_reroll = warlord.may_reroll and not warlord.trait
        return made

    attacker, lines = fight.attacker, []
    rival = fight.rival if fight.detachment else None
    debrief(attacker, fight.defender or rival).cedes_to = fight.defender
    if fight.defending:
        made = debrief(fight.defending, attacker)
        made.holder, made.cedes_to = fight.stand_in and fight.defender, attacker
    if rival:
        made = debrief(rival, attacker, fight.detachment)
        made.may_claim = winner == LOCALS
        if winner == attacker:
            lines.append(f"The detachment from {bold(rival)} is cut off.")
            lines += losses.destroy(planet, made, debriefs.took_part(planet, made))
            made.step, made.wiped_out = "heroes", True
    for loan in fight.loans:
        if loan.agreed:
            enemy = fight.defender or rival if loan.borrower == attacker else attacker
            debrief(loan.owner, enemy, [loan.unit], loan.id).may_advance = False
    return lines


def call_off(planet: Planet, battle: Battle, ctx: Context) -> None:
    """A withdrawn attack is spent. One that is voided, through no choice of the attacker's, can be declared again."""
    fight, now = planet.fights.pop(battle.id), planet.round
    attack, lines = _attack(planet, fight), ctx.told[-1][0].card.lines
    lines += loans.return_loans(planet, fight)
    deadline = planet.timers.get(DEADLINE)
    if ctx.acting == fight.attacker:
        attack.outcome = "withdrawn"
        lines.append("That was their attack for this round.")
    else:
        now.attacks.remove(attack)
        if not (deadline and deadline.lapsed) and not planet.seats[fight.attacker].retired:
            now.to_declare.append(fight.attacker)
            lines.append(f"{bold(fight.attacker)} may declare again.")
    freed = attack.outcome == "withdrawn" or planet.seats[fight.attacker].retired
    if fight.defender and freed and (able := declarations.reopen(planet, fight.defender)):
        lines.append(f"Having passed, {listing(able)} may now attack {fight.defender}.")
    if now.to_declare:
        now.stage = "declarations"
