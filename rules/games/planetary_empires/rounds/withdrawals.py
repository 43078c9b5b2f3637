"""Attacks that are called off before they are played."""

from rules.core.battles.fighting import BattleRef, withdraw
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.state import Battle
from rules.core.time.timers import DEADLINE
from rules.core.words.text import bold, listing
from rules.games.planetary_empires.battles import loans
from rules.games.planetary_empires.orders import Order
from rules.games.planetary_empires.rounds import targets
from rules.games.planetary_empires.state import Planet


class WithdrawAttack(Order):
    """Call off your attack before it is played. It is spent for the round."""

    kind = "army withdraw"

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        def own() -> str:
            for id_, fight in planet.fights.items():
                if fight.attacker == ctx.seat:
                    return id_
            raise Refused("You have no attack that is waiting to be played.")

        withdraw(planet, BattleRef.assume(planet, ctx, own), ctx)


def call_off(planet: Planet, battle: Battle, ctx: Context) -> None:
    """A withdrawn attack is spent. One that is voided, through no choice of the attacker's, can be declared again."""
    now = planet.round
    fight = planet.fights.pop(battle.id)
    attack = now.attack_of(fight)
    withdrawn = ctx.acting == fight.attacker
    retired = planet.seats[fight.attacker].retired
    ctx.add_lines(*loans.return_loans(planet, fight, ctx))
    if withdrawn:
        attack.outcome = "withdrawn"
        ctx.add_lines("That was their attack for this round.")
    else:
        now.attacks.remove(attack)
        if fight.attacker in now.initiative and not retired and not planet.lapsed(DEADLINE):
            now.to_declare.append(fight.attacker)
            ctx.add_lines(f"{bold(fight.attacker)} may declare again.")
    if fight.defender and (withdrawn or retired):
        _reopen(planet, fight.defender, ctx)
    if now.to_declare:
        now.stage = "declarations"


def _reopen(planet: Planet, defender: str, ctx: Context) -> None:
    """Give a slot to everyone who passed and can now reach this defender."""
    now = planet.round
    now.reopened.append(defender)
    waiting = [seat for seat in now.initiative if seat in now.passed and seat not in now.to_declare]
    if able := [seat for seat in waiting if targets.legal(planet, seat)]:
        now.to_declare += able
        ctx.add_lines(f"Having passed, {listing(able)} may now attack {defender}.")
