"""Unclaimed hexes: the two charts, who plays the locals, and the rival who may lead a Full Rebellion."""

from collections.abc import Iterator
from typing import Annotated

from rules.core.action import Option
from rules.core.battles.fighting import BattleRef
from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Refused
from rules.core.prompt import Answer, Menu, Topic
from rules.core.ref import Filled
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import pool, territory
from rules.games.planetary_empires.armies import forces, muster
from rules.games.planetary_empires.battles import fights
from rules.games.planetary_empires.battles.fights import PLAY_LOCALS, BeforeBattle
from rules.games.planetary_empires.charts import LOCALS
from rules.games.planetary_empires.decisions import Listing
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.land.board import INHABITED, WILD
from rules.games.planetary_empires.orders import Order, announce, d6
from rules.games.planetary_empires.state import Absence, Attack, Fight, Planet


def enter(planet: Planet, attack: Attack, fight: Fight, ctx: Context, battle_id: str) -> None:
    """Find out who lives in the hex, and either take it or open the battle. A queued attack has a `battle_id`."""
    seat = attack.attacker
    asked = not battle_id
    kind = ctx.memory.once(f"terrain of {attack.hex}", lambda: planet.land[attack.hex])
    if ctx.memory.once(f"hated in {attack.hex}", lambda: attack.hex in planet.armies[seat].hated_in):
        fight.locals = "Full Rebellion"
        lines = [f"The {kind} is still in {bold(fight.locals)}."]
    elif kind in INHABITED:
        lines = _inhabited(planet, fight, d6("the inhabited zone", seat, ctx, asked=asked), ctx)
    elif kind in WILD:
        lines = _zone_of_risk(planet, fight, d6("the zone of risk", seat, ctx, asked=asked), ctx)
    else:
        lines = ["A plain is taken free (house rule)."]
    if fight.locals:
        id_ = fights.begin(planet, fight, ctx, battle_id)
        if fight.locals == "Full Rebellion":
            lines += _call_on_rival(planet, id_, ctx)
        fights.brief(planet, id_, lines, ctx)
    elif no_prize := territory.out_of_play(planet, fight):
        attack.outcome = "held"
        announce(planet, seat, f"{seat} gained nothing at {attack.hex}", [], ctx)
        ctx.remark(no_prize)
    else:
        attack.outcome = "taken"
        lines += territory.transfer(planet, attack.hex, seat)
        announce(planet, seat, f"{seat} took {attack.hex}", lines, ctx)


def _inhabited(planet: Planet, fight: Fight, roll: int, ctx: Context) -> list[str]:
    rolled = f"🎲 {planet.land[fight.hex].title()} {roll}:"
    if roll == 1:
        planet.armies[fight.attacker].hated_in.append(fight.hex)
        fight.locals = "Full Rebellion"
        return [f"{rolled} {bold(fight.locals)}, for good."]
    if roll <= 3:
        fight.locals = "Major Unrest" if roll == 2 else "Minor Unrest"
        return [f"{rolled} {bold(fight.locals)}."]
    if roll == 4:
        return [f"{rolled} {bold('Underground Resistance')}.", *_resist(planet, fight, ctx)]
    return [f"{rolled} {bold('No Opposition')}."]


def _zone_of_risk(planet: Planet, fight: Fight, roll: int, ctx: Context) -> list[str]:
    rolled = f"🎲 {planet.land[fight.hex].title()} {roll}: "
    if roll > 2:
        return [f"{rolled}{bold('Clean')}."]
    xenos = planet.settings.xenos
    orks = ctx.dice.draw("the xenos", fight.attacker, 2) if xenos == "both" else xenos == "orks"
    fight.locals = "Orks" if orks else "Tyranids"
    return [rolled + bold("They're Here!")]


def _resist(planet: Planet, fight: Fight, ctx: Context) -> list[str]:
    seat = fight.attacker
    coming = planet.round.number + 1
    if not territory.out_of_play(planet, fight):
        planet.round.sabotaged.append(fight.hex)
    away = [id_ for id_, absence in planet.armies[seat].absences.items() if absence.back > coming]
    units = planet.pool(seat)
    free = [id_ for id_, unit in units.items() if unit.troops and id_ not in away]
    troops = [units[id_] for id_ in ctx.memory.once(f"troops at {fight.hex}", lambda: free) if id_ in units]
    if not troops:
        return ["It pays nothing this round.", "There are no Troops to hunt the rebels."]
    unit = troops[ctx.dice.draw("the rebel hunt", seat, len(troops))]
    forces.stand_down(planet, seat, unit.id, Absence(why="hunting rebels", since=coming, back=coming + 1))
    return ["It pays nothing this round.", f"{bold(unit.name)} will miss round {coming}, hunting the rebels."]


def _nearest(planet: Planet, fight: Fight) -> list[str]:
    reach = [(hexes.distance(fight.hex, name), seat) for name, seat in planet.owners.items() if seat != fight.attacker]
    least = min((distance for distance, _ in reach), default=0)
    return sorted({seat for distance, seat in reach if distance == least})


def _call_on_rival(planet: Planet, id_: str, ctx: Context) -> list[str]:
    fight = planet.fights[id_]
    nearest = ctx.memory.once(f"rivals at {fight.hex}", lambda: _nearest(planet, fight))
    nearest = [seat for seat in nearest if seat in planet.armies]
    if not nearest:
        return []
    rival = nearest[ctx.dice.draw("the nearest rival", fight.attacker, len(nearest))]
    line = f"Nearest rival: {bold(rival)}"
    if len(nearest) > 1:
        line += ", by a roll"
    has_unit = any(unit.points <= fight.points for unit in forces.available(planet, rival).values())
    if not ctx.memory.once(f"can send to {fight.hex}", lambda: has_unit):
        return [f"{line}, with no unit to send."]
    ctx.open(Rebellion(about=id_), rival)
    return [f"{line}."]


_DETACHMENT = Option("Destroyed if the locals lose. If they win, you may claim the hex", label="Detachment", many=True)


class Rebellion(BeforeBattle):
    """The nearest rival has first refusal of the locals."""

    kind = "planet rebellion"
    order = Listing.LOCALS

    def question(self, planet: Planet) -> str:
        return f"lead the rebels at {self.fight(planet).hex}, or stay out"

    def stands(self, planet: Planet) -> bool:
        return super().stands(planet) and not planet.battles[self.about].report

    @classmethod
    def not_owed(cls, planet: Planet, seat: str | None) -> str:
        return "That rebellion is not yours to lead."

    @answer("Lead the rebels", style="primary", kind="army lead-rebels")
    def lead(self, planet: Planet, ctx: Context, units: Annotated[forces.FreeUnit, _DETACHMENT]) -> None:
        fight = self.fight(planet)
        sent = units.resolve_each(planet, ctx)
        points = pool.total(forces.fielded(planet, ctx.seat, sent, ctx))
        if not sent or points > fight.points:
            ctx.forbid(f"Send from one unit up to the battle's {fight.points} points. That is {points}.")
        fight.rival = ctx.seat
        fight.detachment = sent
        planet.battles[self.about].sides[LOCALS] = ctx.seat
        muster.fix_pool(planet, ctx.seat)
        lines = [f"If the locals lose, the detachment is destroyed. If they win, {ctx.seat} may claim {fight.hex}."]
        fights.show(planet, self.about, lines, ctx)

    @answer("Stay out", kind="army decline-rebels")
    def stay_out(self, planet: Planet, ctx: Context) -> None:
        title = f"{ctx.seat} stayed out of {self.fight(planet).hex}"
        announce(planet, ctx.seat, title, ["The PDF fights alone."], ctx, [Topic(PLAY_LOCALS, self.about)])


def _open_to(planet: Planet, seat: str | None) -> dict[str, str]:
    """The ids of the battles where the seat could play the locals, by hex."""
    return {
        each.hex: id_ for id_, each in planet.fights.items() if each.attacker != seat and fights.vacant(planet, id_)
    }


def _suggest_battles(planet: Planet, seat: str | None, filled: Filled) -> list[str]:
    return list(_open_to(planet, seat))


class PlayLocals(Order):
    """Offer to play the locals in another player's battle."""

    kind = "army locals"

    hex: Annotated[str, Option("The hex that is being fought for", _suggest_battles)]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        name = hexes.read(self.hex) or ""
        battles = _open_to(planet, ctx.seat)
        if name not in battles:
            raise Refused(
                "You can play the locals only in another army's battle, if nobody else does and no rival is still "
                f"to answer. Open to you: {listing(battles)}."
            )
        BattleRef.assume(planet, ctx, lambda: battles[name]).sides[LOCALS] = ctx.seat
        lines = ["Their own army risks nothing."]
        announce(planet, ctx.seat, f"{ctx.seat} will play the locals at {name}", lines, ctx)


def _play_locals(name: str) -> Answer:
    return Answer(f"Play the locals at {name}", PlayLocals, {"hex": name})


def locals_against(planet: Planet, seat: str, rival: str) -> Answer | None:
    """The button that takes the locals in that rival's battle, if nobody has them."""
    for name, id_ in _open_to(planet, seat).items():
        if planet.fights[id_].attacker == rival and not planet.battles[id_].report:
            return _play_locals(name)
    return None


def menus(planet: Planet) -> Iterator[Menu]:
    for id_, fight in planet.fights.items():
        others = tuple(seat for seat in planet.armies if seat != fight.attacker)
        if others and fights.vacant(planet, id_):
            yield Menu(PLAY_LOCALS, "", [_play_locals(fight.hex)], others, about=id_, order=Listing.LOCALS)
