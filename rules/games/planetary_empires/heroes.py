"""Slain heroes: the destruction chart, rescue missions and wounds."""

from collections.abc import Iterator

from pydantic import Field

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import bold, listing, shorten
from rules.games.planetary_empires import debriefs, forces
from rules.games.planetary_empires.charts import ATTRIBUTES
from rules.games.planetary_empires.orders import Order, announce, d6
from rules.games.planetary_empires.state import Debrief, Ordeal, Planet, Wound

_PROTECTED_BY_DEFAULT = ("W", "T")


def roll_chart(planet: Planet, debrief: Debrief, ctx: Context, *, asked: bool) -> None:
    seat, army, lines = debrief.seat, planet.armies[debrief.seat], []
    # A banner bearer rolls first, because his hero's death would end his story.
    for hero in sorted(debrief.slain, key=lambda name: name in planet.pool(seat)):
        roll = d6(f"the fate of {hero}", seat, ctx, asked=asked)
        ordeal = Ordeal(id=f"{debrief.id}-{hero}", seat=seat, hero=hero, round=planet.round.number, step="rescue")
        if roll == 1:
            ordeal.enemy = debrief.enemy
            planet.ordeals.append(ordeal)
            fate = f"{bold('Captured')}. He dies as the round ends, unless rescued in a Kill Team game."
        elif roll == 2:
            fate = f"{bold('Dead')}. {forces.destroy(planet, seat, hero, planet.round.number)}"
        elif roll <= 4:
            ordeal.step, ordeal.enemy = "protect", debrief.opponent
            planet.ordeals.append(ordeal)
            fate = f"{bold('Wounded')}. Each player protects an attribute, and one of the rest drops by 1."
        elif roll == 5:
            army.shaken.append(hero)
            fate = f"{bold('Escape')}. Alive, but no advance this round."
        else:
            debrief.barred.remove(hero)
            debrief.escaped.append(hero)
            fate = f"{bold('Heroic Escape')}. Alive, and may advance."
        lines.append(f"🎲 {hero}, {roll}: {fate}")
    debrief.slain = []
    announce(planet, seat, f"{seat}: the fallen at {debrief.hex}", lines, ctx)


def _rescue(planet: Planet, ordeal: Ordeal, freed: bool, ctx: Context) -> None:
    seat, hero, army = ordeal.seat, ordeal.hero, planet.armies[ordeal.seat]
    planet.ordeals.remove(ordeal)
    if freed:
        army.shaken.append(hero)
        announce(planet, seat, f"{hero} was rescued", ["He takes no advance this round."], ctx)
        return
    lines = [forces.destroy(planet, seat, hero, ordeal.round)]
    if ordeal.enemy:
        army.betrayed_to = list(dict.fromkeys([*army.betrayed_to, ordeal.enemy]))
        lines.append(f"He talked: {seat} can use no structure in the next defence against {ordeal.enemy}.")
    announce(planet, seat, f"{hero} died in captivity", lines, ctx)


def _wound(planet: Planet, ordeal: Ordeal, ctx: Context, *, asked: bool) -> None:
    exposed = [each for each in ATTRIBUTES if each not in ordeal.protected]
    roll = d6(f"the wound of {ordeal.hero}", ordeal.seat, ctx, asked=asked)
    ordeal.hit, ordeal.step = exposed[roll - 1], "value"
    wound = planet.armies[ordeal.seat].wounds.setdefault(ordeal.hero, {}).setdefault(ordeal.hit, Wound())
    wound.lost += 1
    lines = [f"🎲 {roll} among {', '.join(exposed)}: {bold(ordeal.hit)}."]
    if wound.printed is not None:
        lines.append(_bear(planet, ordeal, wound.printed))
    announce(planet, ordeal.seat, f"{ordeal.hero}: -1 {ATTRIBUTES[ordeal.hit]}", lines, ctx)


def _bear(planet: Planet, ordeal: Ordeal, printed: int) -> str:
    """Apply a wound to an attribute whose value is known."""
    wound = planet.armies[ordeal.seat].wounds[ordeal.hero][ordeal.hit]
    wound.printed, this = printed, (ordeal.seat, ordeal.hero, ordeal.hit)
    planet.ordeals = [each for each in planet.ordeals if (each.seat, each.hero, each.hit) != this]
    left = max(0, printed - wound.lost)
    working = f"{ordeal.hit} {printed} - {wound.lost} = {bold(left)}"
    if left:
        return f"{working}, for good."
    # However late the value is given, his death costs a round.
    died = max(ordeal.round, planet.round.number - 1)
    return f"{working}: he dies of his wounds. {forces.destroy(planet, ordeal.seat, ordeal.hero, died)}"


def lapse(planet: Planet, ctx: Context) -> None:
    """No rescue was made, and wounds are rolled. Only the player knows an attribute's value, so that stays owed."""
    for ordeal in list(planet.ordeals):
        if ordeal not in planet.ordeals or ordeal.step == "value":
            continue
        if ordeal.step == "rescue":
            _rescue(planet, ordeal, False, ctx)
        else:
            ordeal.protected = list(dict.fromkeys([*ordeal.protected, *_PROTECTED_BY_DEFAULT]))[:2]
            _wound(planet, ordeal, ctx, asked=False)


class RollHeroes(debriefs.Debriefing):
    kind = "army roll-heroes"
    slash = False
    rolls = True
    dice_help = "A D6 for each of the fallen, in the order named, such as 3 5"

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        roll_chart(planet, self.owed(planet, ctx.seat, "heroes", "slain hero to roll for"), ctx, asked=True)


class _Tending(Order):
    slash = False

    ordeal: str

    def at(self, planet: Planet, ctx: Context, *steps: str) -> Ordeal:
        for each in planet.ordeals:
            whose = each.enemy if each.step == "enemy protects" else each.seat
            if each.id == self.ordeal and each.step in steps and (whose == ctx.acting if whose else ctx.is_gm):
                return each
        raise Refused("That is already settled, or is not yours to answer.")


class Rescue(_Tending):
    kind = "army rescue"

    freed: bool

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _rescue(planet, self.at(planet, ctx, "rescue"), self.freed, ctx)


class Protect(_Tending):
    kind = "army protect"
    by = "seat or gm"

    attribute: str

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        ordeal = self.at(planet, ctx, "protect", "enemy protects")
        if self.attribute not in (free := [each for each in ATTRIBUTES if each not in ordeal.protected]):
            raise Refused(f"The two protected attributes must differ. Choose from {listing(free, 'or')}.")
        ordeal.protected.append(self.attribute)
        ordeal.step = "enemy protects" if ordeal.step == "protect" else "roll"
        announce(planet, ordeal.seat, f"{ordeal.hero}: {ATTRIBUTES[self.attribute]} protected", [], ctx)


class RollWound(_Tending):
    kind = "army roll-wound"
    rolls = True
    dice_help = "The D6 that you threw, such as 4"

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _wound(planet, self.at(planet, ctx, "roll"), ctx, asked=True)


class GiveValue(_Tending):
    kind = "army attribute"

    value: int = Field(ge=1, le=20)

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        ordeal = self.at(planet, ctx, "value")
        announce(planet, ctx.seat, f"{ordeal.hero}'s wound", [_bear(planet, ordeal, self.value)], ctx)


def _prompt(ordeal: Ordeal, timer: str) -> Prompt:
    this, hero, short = {"ordeal": ordeal.id}, ordeal.hero, shorten(ordeal.hero, 25)
    id_, seats, menu = f"ordeal-{ordeal.id}-{ordeal.step}", tuple[str, ...]((ordeal.seat,)), ""
    if ordeal.step == "rescue":
        text = f"rescue {hero}"
        answers = [
            Answer(f"Rescued: {short}", Rescue, {**this, "freed": True}, style="success"),
            Answer(f"Not rescued: {short}", Rescue, {**this, "freed": False}),
        ]
    elif ordeal.step == "roll":
        text, answers = (
            f"roll for {hero}'s wound",
            [Answer(f"Roll the wound: {short}", RollWound, this, style="primary")],
        )
    elif ordeal.step == "value":
        text, menu = f"give {hero}'s printed {ATTRIBUTES[ordeal.hit]}", f"{short}'s {ATTRIBUTES[ordeal.hit]}…"
        answers = [Answer(f"{ordeal.hit} {value}", GiveValue, {**this, "value": value}) for value in range(1, 21)]
    else:
        text, menu = f"protect one of {hero}'s attributes", f"Protect an attribute of {short}…"
        free = (each for each in ATTRIBUTES if each not in ordeal.protected)
        answers = [Answer(f"Protect {each}", Protect, {**this, "attribute": each}) for each in free]
        if ordeal.step == "enemy protects":
            seats = (ordeal.enemy,) if ordeal.enemy else ()
    return Prompt(id_, text, answers, seats, gm=not seats, timer=timer, menu=menu)


def prompts(planet: Planet, timer: str) -> Iterator[Prompt]:
    for seat, debrief in debriefs.current(planet).items():
        if debrief.step == "heroes":
            slain = sorted(debrief.slain, key=lambda name: name in planet.pool(seat))
            answers = [Answer("Roll for the fallen", RollHeroes, style="primary")]
            yield Prompt(debriefs.prompt_id(debrief), f"roll for {listing(slain)}", answers, (seat,), timer=timer)
    for ordeal in planet.ordeals:
        yield _prompt(ordeal, timer)
