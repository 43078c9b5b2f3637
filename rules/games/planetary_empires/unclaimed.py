"""Unclaimed hexes: the two charts, who plays the locals, and the rival who may lead a Full Rebellion."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt, Topic
from rules.core.time.timers import DEADLINE
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import fights, forces, hexes, muster, pool, territory
from rules.games.planetary_empires.board import INHABITED, WILD
from rules.games.planetary_empires.charts import LOCALS
from rules.games.planetary_empires.orders import BattleOrder, Order, announce, d6
from rules.games.planetary_empires.state import Absence, Attack, Fight, Planet


def enter(planet: Planet, attack: Attack, fight: Fight, ctx: Context, *, asked: bool) -> None:
    """Find out who lives in the hex, and either take it or open the battle."""
    seat, kind = attack.attacker, planet.land[attack.hex]
    if attack.hex in planet.armies[seat].hated_in:
        lines = [f"The {kind} is still in {bold('Full Rebellion')}.", *_rebel(planet, fight, ctx)]
    elif kind in INHABITED:
        lines = _inhabited(planet, fight, d6("the inhabited zone", seat, ctx, asked=asked), ctx)
    elif kind in WILD:
        lines = _zone_of_risk(planet, fight, d6("the zone of risk", seat, ctx, asked=asked), ctx)
    else:
        lines = ["A plain is taken free (house rule)."]
    if fight.locals:
        fights.begin(planet, fight, lines, ctx)
        return
    attack.outcome = "taken"
    lines += territory.transfer(planet, attack.hex, seat)
    announce(planet, seat, f"{seat} took {attack.hex}", lines, ctx)


def _inhabited(planet: Planet, fight: Fight, roll: int, ctx: Context) -> list[str]:
    rolled = f"🎲 {planet.land[fight.hex].title()} {roll}:"
    if roll == 1:
        planet.armies[fight.attacker].hated_in.append(fight.hex)
        return [f"{rolled} {bold('Full Rebellion')}, for good.", *_rebel(planet, fight, ctx)]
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
    seat, coming = fight.attacker, planet.round.number + 1
    planet.round.sabotaged.append(fight.hex)
    away = [name for name, absence in planet.armies[seat].absences.items() if absence.back > coming]
    troops = [name for name, unit in planet.pool(seat).items() if unit.troops and name not in away]
    if not troops:
        return ["It pays nothing this round.", "There are no Troops to hunt the rebels."]
    unit = troops[ctx.dice.draw("the rebel hunt", seat, len(troops))]
    forces.stand_down(planet, seat, unit, Absence(why="hunting rebels", since=coming, back=coming + 1))
    return ["It pays nothing this round.", f"{bold(unit)} will miss round {coming}, hunting the rebels."]


def _rebel(planet: Planet, fight: Fight, ctx: Context) -> list[str]:
    fight.locals = "Full Rebellion"
    reach = [(hexes.distance(fight.hex, name), seat) for name, seat in planet.owners.items() if seat != fight.attacker]
    if not reach:
        return []
    least = min(reach)[0]
    nearest = sorted({seat for distance, seat in reach if distance == least})
    rival = nearest[ctx.dice.draw("the nearest rival", fight.attacker, len(nearest))]
    line = f"Nearest rival: {bold(rival)}" + ", by a roll" * (len(nearest) > 1)
    if all(unit.points > fight.points for unit in forces.available(planet, rival).values()):
        return [f"{line}, with no unit to send."]
    fight.rival = rival
    return [f"{line}."]


def _vacant(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [fight.hex for id_, fight in planet.fights.items() if fight.attacker != seat and fights.vacant(planet, id_)]


class PlayLocals(BattleOrder):
    """Offer to play the locals in another player's battle."""

    kind = "army locals"

    hex: Annotated[str, Option("The hex that is being fought for", _vacant)]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        name, vacant = hexes.read(self.hex), _vacant(planet, ctx.seat, {})
        if name not in vacant:
            raise Refused(
                "You can play the locals only in another army's battle, if nobody else does and no rival is still "
                f"to answer. Open to you: {listing(vacant)}."
            )
        id_ = next(id_ for id_, fight in planet.fights.items() if fight.hex == name)
        self.pin(id_)
        planet.battles[id_].sides[LOCALS] = ctx.seat
        lines = ["Their own army risks nothing."]
        announce(planet, ctx.seat, f"{ctx.seat} will play the locals at {name}", lines, ctx)


def _offered(planet: Planet, id_: str, seat: str) -> Fight:
    fight = planet.fights.get(id_)
    if fight is None or fight.rival != seat or not fights.rival_to_answer(planet, id_):
        raise Refused("That rebellion is not yours to lead.")
    return fight


class LeadRebels(Order):
    kind = "army lead-rebels"
    slash = False

    battle: str
    units: Annotated[
        str,
        Option(
            "Destroyed if the locals lose. If they win, you may claim the hex",
            forces.suggest_available,
            label="Detachment",
            many=True,
        ),
    ]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        fight, units = _offered(planet, self.battle, ctx.seat), forces.fielded(planet, ctx.seat, self.units)
        if not units or pool.total(units) > fight.points:
            raise Refused(f"Send from one unit up to the battle's {fight.points} points. That is {pool.total(units)}.")
        fight.detachment = [unit.name for unit in units]
        planet.battles[self.battle].sides[LOCALS] = ctx.seat
        muster.fix_pool(planet, ctx.seat)
        lines = [f"If the locals lose, the detachment is destroyed. If they win, {ctx.seat} may claim {fight.hex}."]
        fights.show(planet, self.battle, lines, ctx)


class DeclineRebels(Order):
    kind = "army decline-rebels"
    slash = False

    battle: str

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        fight = _offered(planet, self.battle, ctx.seat)
        fight.rival = None
        announce(
            planet,
            ctx.seat,
            f"{ctx.seat} stayed out of {fight.hex}",
            ["The PDF fights alone."],
            ctx,
            [Topic("battle", self.battle), f"locals-{planet.round.number}"],
        )


def prompts(planet: Planet) -> Iterator[Prompt]:
    for id_, fight in planet.fights.items():
        if fight.rival and fights.rival_to_answer(planet, id_):
            answers = [
                Answer("Lead the rebels", LeadRebels, {"battle": id_}, ("units",), "primary"),
                Answer("Stay out", DeclineRebels, {"battle": id_}),
            ]
            text = f"lead the rebels at {fight.hex}, or stay out"
            yield Prompt(f"rival-{id_}", text, answers, (fight.rival,), timer=DEADLINE)
    # One prompt for them all, or an early round would give every player a button for every battle.
    if vacant := [fight for id_, fight in planet.fights.items() if fights.vacant(planet, id_)]:
        answers = [Answer(f"Play the locals at {fight.hex}", PlayLocals, {"hex": fight.hex}) for fight in vacant]
        seats = tuple(seat for seat in planet.armies if any(fight.attacker != seat for fight in vacant))
        menu = "Play the locals…" * (len(vacant) > 1)
        if seats:
            yield Prompt(f"locals-{planet.round.number}", "", answers, seats, optional=True, menu=menu)
