"""A hero's wound: each player protects an attribute, and a D6 takes 1 from one of the rest."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import bold, listing, shorten
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.charts import ATTRIBUTES
from rules.games.planetary_empires.decisions import Ordeal
from rules.games.planetary_empires.orders import announce, d6
from rules.games.planetary_empires.state import Planet, Wound

SHORT_NAME = 25  # a hero's, on a button
MOST_PRINTED = 20
_PROTECTED_BY_DEFAULT = ("W", "T")


class _Wounded(Ordeal):
    """A wound that has yet to be rolled."""

    fate = "wounded"

    protected: list[str] = []

    @property
    def exposed(self) -> list[str]:
        return [each for each in ATTRIBUTES if each not in self.protected]

    def lapse(self, planet: Planet, ctx: Context) -> None:
        self.protected = list(dict.fromkeys([*self.protected, *_PROTECTED_BY_DEFAULT]))[:2]
        self._strike(planet, ctx, asked=False)

    def _lead_to(self, step: type[Ordeal], planet: Planet, ctx: Context, **fields: Any) -> None:
        following = step(about=self.about, unit=self.unit, round=self.round, enemy=self.enemy, **fields)
        self.put_ahead(following, planet, ctx)
        ctx.close(self)

    def _strike(self, planet: Planet, ctx: Context, *, asked: bool) -> None:
        name = self.unit_name(planet)
        roll = d6(f"the wound of {name}", self.seat, ctx, asked=asked)
        hit = self.exposed[roll - 1]
        wound = planet.armies[self.seat].wounds.setdefault(self.unit, {}).setdefault(hit, Wound())
        wound.lost += 1
        lines = [f"🎲 {roll} among {', '.join(self.exposed)}: {bold(hit)}."]
        if wound.printed is None:
            self._lead_to(PrintedValue, planet, ctx, attribute=hit)
        else:
            ctx.close(self)
            lines.append(_bear(planet, self, hit, wound.printed))
        announce(planet, self.seat, f"{name}: -1 {ATTRIBUTES[hit]}", lines, ctx)


class _Protection(_Wounded):
    def question(self, planet: Planet) -> str:
        return f"protect one of {self.unit_name(planet)}'s attributes"

    def buttons(self, planet: Planet) -> list[Answer]:
        return [self.button(type(self).protect, f"Protect {each}", {"attribute": each}) for each in self.exposed]

    def prompts(self, planet: Planet) -> Iterator[Prompt]:
        menu = f"Protect an attribute of {shorten(self.unit_name(planet), SHORT_NAME)}…"
        yield self.prompt(planet, menu=menu, gm=not self.asked(planet))

    @answer(closes=False)
    def protect(self, planet: Planet, ctx: Context, attribute: str) -> None:
        if attribute not in self.exposed:
            raise Refused(f"The two protected attributes must differ. Choose from {listing(self.exposed, 'or')}.")
        following = WoundRoll if self.protected else EnemyProtection
        self._lead_to(following, planet, ctx, protected=[*self.protected, attribute])
        announce(planet, self.seat, f"{self.unit_name(planet)}: {ATTRIBUTES[attribute]} protected", [], ctx)


class OwnProtection(_Protection):
    kind = "planet protection"


class EnemyProtection(_Protection):
    """Asked of the player across the table or, if there was none, of the GM."""

    kind = "planet enemy protection"
    by = "seat or gm"

    def asked(self, planet: Planet) -> list[str]:
        return [self.enemy] if self.enemy else []


class WoundRoll(_Wounded):
    kind = "planet wound"

    def question(self, planet: Planet) -> str:
        return f"roll for {self.unit_name(planet)}'s wound"

    def buttons(self, planet: Planet) -> list[Answer]:
        return [self.button(WoundRoll.roll, f"Roll the wound: {shorten(self.unit_name(planet), SHORT_NAME)}")]

    @answer(
        style="primary", kind="army roll-wound", closes=False, rolls=True, dice_help="The D6 that you threw, such as 4"
    )
    def roll(self, planet: Planet, ctx: Context) -> None:
        self._strike(planet, ctx, asked=True)


class PrintedValue(Ordeal):
    """Only the player knows an attribute's value, so this has no default, and stays owed."""

    kind = "planet printed value"
    fate = "wounded, value owed"

    attribute: str

    def question(self, planet: Planet) -> str:
        return f"give {self.unit_name(planet)}'s printed {ATTRIBUTES[self.attribute]}"

    def buttons(self, planet: Planet) -> list[Answer]:
        values = range(1, MOST_PRINTED + 1)
        return [self.button(PrintedValue.give, f"{self.attribute} {value}", {"value": value}) for value in values]

    def prompts(self, planet: Planet) -> Iterator[Prompt]:
        yield self.prompt(planet, menu=f"{shorten(self.unit_name(planet), SHORT_NAME)}'s {ATTRIBUTES[self.attribute]}…")

    @answer(kind="army attribute")
    def give(self, planet: Planet, ctx: Context, value: Annotated[int, Field(ge=1, le=MOST_PRINTED)]) -> None:
        for other in PrintedValue.open_in(planet, seat=self.seat):
            if (other.unit, other.attribute) == (self.unit, self.attribute):
                ctx.close(other)
        lines = [_bear(planet, self, self.attribute, value)]
        announce(planet, self.seat, f"{self.unit_name(planet)}'s wound", lines, ctx)


def _bear(planet: Planet, ordeal: Ordeal, attribute: str, printed: int) -> str:
    """Apply a wound to an attribute whose value is known."""
    wound = planet.armies[ordeal.seat].wounds[ordeal.unit][attribute]
    wound.printed = printed
    left = max(0, printed - wound.lost)
    working = f"{attribute} {printed} - {wound.lost} = {bold(left)}"
    if left:
        return f"{working}, for good."
    # However late the value is given, his death costs a round.
    died = max(ordeal.round, planet.round.number - 1)
    return f"{working}: he dies of his wounds. {forces.destroy(planet, ordeal.seat, ordeal.unit, died)}"
