"""Slain heroes: the destruction chart, and rescue missions."""

from rules.core.context import Context
from rules.core.decision import answer
from rules.core.prompt import Answer
from rules.core.words.text import bold, listing, shorten
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.decisions import CAPTURED, Listing, Ordeal
from rules.games.planetary_empires.orders import announce, d6
from rules.games.planetary_empires.paperwork.debriefs import Step
from rules.games.planetary_empires.paperwork.wounds import SHORT_NAME, OwnProtection
from rules.games.planetary_empires.state import Planet

_DICE = "A D6 for each of the fallen, in the order named, such as 3 5"


class Fallen(Step):
    kind = "planet fallen"
    task = "roll for the fallen"
    subject = "slain hero to roll for"
    order = Listing.PAPERWORK + 3

    def heroes(self, planet: Planet) -> list[str]:
        """One who has since died or been captured elsewhere does not roll again."""
        debrief = self.debrief(planet)
        units = planet.pool(self.seat)
        bearers = forces.bearers(planet.armies[self.seat], units)
        away = forces.missing(planet, self.seat, debrief.hex)
        slain = [id_ for id_ in debrief.slain if id_ not in away]
        # A banner bearer rolls first, because he goes if his hero dies.
        return [id_ for id_ in slain if id_ in bearers] + [id_ for id_ in slain if id_ in units]

    def applies(self, planet: Planet) -> bool:
        return bool(self.heroes(planet))

    def question(self, planet: Planet) -> str:
        return f"roll for {listing(planet.names_of(self.seat, self.heroes(planet)))}"

    @answer("Roll for the fallen", style="primary", kind="army roll-heroes", rolls=True, dice_help=_DICE)
    def roll(self, planet: Planet, ctx: Context) -> None:
        self._roll_chart(planet, ctx, asked=True)

    def lapse(self, planet: Planet, ctx: Context) -> None:
        self._roll_chart(planet, ctx, asked=False)

    def _roll_chart(self, planet: Planet, ctx: Context, *, asked: bool) -> None:
        debrief = self.debrief(planet)
        lines = []
        for hero in self.heroes(planet):
            name = planet.name_of(self.seat, hero)
            roll = d6(f"the fate of {name}", self.seat, ctx, asked=asked)
            lines.append(f"🎲 {name}, {roll}: {self._fate(planet, hero, roll, ctx)}")
        debrief.slain = []
        announce(planet, self.seat, f"{self.seat}: the fallen at {debrief.hex}", lines, ctx)

    def _fate(self, planet: Planet, hero: str, roll: int, ctx: Context) -> str:
        debrief = self.debrief(planet)
        about = f"{self.about} {hero}"
        now = planet.round.number
        if roll == 1:
            ctx.open(Rescue(about=about, unit=hero, round=now, enemy=debrief.enemy), self.seat)
            return f"{bold('Captured')}. He dies as the round ends, unless rescued in a Kill Team game."
        if roll == 2:
            return f"{bold('Dead')}. {forces.destroy(planet, self.seat, hero, now)}"
        if roll <= 4:
            ctx.open(OwnProtection(about=about, unit=hero, round=now, enemy=debrief.opponent), self.seat)
            return f"{bold('Wounded')}. Each player protects an attribute, and one of the rest drops by 1."
        if roll == 5:
            planet.armies[self.seat].shaken.append(hero)
            return f"{bold('Escape')}. Alive, but no advance this round."
        debrief.barred.remove(hero)
        debrief.escaped.append(hero)
        return f"{bold('Heroic Escape')}. Alive, and may advance."


class Rescue(Ordeal):
    kind = "planet rescue"
    fate = CAPTURED

    def question(self, planet: Planet) -> str:
        return f"try to rescue {self.unit_name(planet)}, and say how it went"

    def buttons(self, planet: Planet) -> list[Answer]:
        name = shorten(self.unit_name(planet), SHORT_NAME)
        return [self.button(Rescue.succeed, f"Rescued: {name}"), self.button(Rescue.fail, f"Not rescued: {name}")]

    @answer(style="success", kind="army rescue")
    def succeed(self, planet: Planet, ctx: Context) -> None:
        planet.armies[self.seat].shaken.append(self.unit)
        announce(planet, self.seat, f"{self.unit_name(planet)} was rescued", ["He takes no advance this round."], ctx)

    @answer(kind="army no-rescue")
    def fail(self, planet: Planet, ctx: Context) -> None:
        army = planet.armies[self.seat]
        lines = [forces.destroy(planet, self.seat, self.unit, self.round)]
        if self.enemy:
            army.betrayed_to = list(dict.fromkeys([*army.betrayed_to, self.enemy]))
            lines.append(f"He talked: {self.seat} can use no structure in the next defence against {self.enemy}.")
        announce(planet, self.seat, f"{self.unit_name(planet)} died in captivity", lines, ctx)

    def lapse(self, planet: Planet, ctx: Context) -> None:
        self.fail(planet, ctx)
