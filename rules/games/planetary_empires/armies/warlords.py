"""An army's one warlord, whose trait is rolled once, with one re-roll, and lasts until he dies."""

from collections.abc import Iterator
from typing import Annotated, Self

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Implied
from rules.core.lifecycle import START
from rules.core.model import Refused
from rules.core.prompt import Answer, Menu, Prompt, Topic
from rules.core.ref import Filled
from rules.core.seats.seating import JOIN
from rules.core.words.names import match
from rules.core.words.text import bold, command, listing
from rules.games.planetary_empires.armies import forces, muster
from rules.games.planetary_empires.decisions import Listing
from rules.games.planetary_empires.orders import SET_UP, announce
from rules.games.planetary_empires.pool import Unit
from rules.games.planetary_empires.state import Planet

_REROLL = "re-roll"  # the menu
# The trait is an army's last step in the lobby, whose own card has scrolled away by then.
_LOBBY = (JOIN, START, SET_UP)


def _heroes(planet: Planet, seat: str) -> list[Unit]:
    return [unit for unit in planet.pool(seat).values() if unit.hero]


def _candidates(planet: Planet, seat: str) -> list[Unit]:
    """A list need not mark its heroes, and then any unit may lead."""
    return _heroes(planet, seat) or list(planet.pool(seat).values())


def _order(planet: Planet, seat: str) -> int:
    return Listing.WARLORDS + list(planet.armies).index(seat)


class HeroRef(forces.UnitRef):
    noun = "hero of yours"

    @classmethod
    def on_offer(cls, planet: Planet, seat: str) -> dict[str, str]:
        return forces.priced(_candidates(planet, seat))


class ChooseWarlord(Implied[Planet]):
    """Owed by an army that has a pool, but no warlord with a trait."""

    kind = muster.CHOOSE_WARLORD
    text = "choose a warlord"
    phases = ("lobby", "live")

    @classmethod
    def arising(cls, planet: Planet) -> Iterator[Self]:
        for seat, army in planet.armies.items():
            if not (army.warlord.trait and army.warlord.unit) and planet.pool(seat):
                yield cls(seats=[seat])

    def buttons(self, planet: Planet) -> list[Answer]:
        (seat,) = self.seats
        warlord = planet.armies[seat].warlord
        usual = {"unit": planet.name_of(seat, warlord.unit or _candidates(planet, seat)[0].id)}
        if not warlord.trait:
            usual["table"] = next(iter(planet.roll_tables.traits))
        ask = ("unit",) if warlord.trait else ("unit", "table")
        return [Answer("Choose a warlord", RollWarlord, usual, ask, "primary", rolls=not warlord.trait)]

    def prompts(self, planet: Planet) -> Iterator[Prompt]:
        yield self.prompt(planet, order=_order(planet, self.seats[0]))


def _suggest_tables(planet: Planet, seat: str | None, filled: Filled) -> list[str]:
    return list(planet.roll_tables.traits)


class RollWarlord(Action[Planet]):
    """Name your warlord and roll his trait, or use your one re-roll."""

    kind = "army warlord"
    phases = ("lobby", "live")
    rolls = True
    dice_help = "The D6 that you threw, such as 4"

    unit: Annotated[HeroRef | None, Option("The hero who leads your army", label="Warlord")] = None
    table: Annotated[str | None, Option("The table to roll the trait on", _suggest_tables)] = None

    def apply(self, planet: Planet, ctx: Context) -> None:
        warlord = planet.armies[ctx.seat].warlord
        hero = self._hero(planet, ctx)
        tables = planet.roll_tables.traits
        if warlord.trait and warlord.unit != hero.id:
            # The trait goes with the title, so that naming another hero is no way to roll again.
            lines = [f"The trait already rolled stays: {bold(warlord.trait)}."]
        elif warlord.trait and not warlord.may_reroll:
            raise Refused(f"{hero.name} keeps {warlord.trait} for life: there is one re-roll, before any battle.")
        elif self.table is None:
            doing = f"To re-roll {warlord.trait}, choose" if warlord.trait else "Choose"
            raise Refused(f"{doing} a table: {listing(tables, 'or')}.")
        else:
            table = match(self.table, tables, "table of warlord traits")
            (roll,) = ctx.dice.roll("the warlord trait", ctx.seat)
            old = warlord.trait
            warlord.trait = tables[table].results[roll - 1]
            warlord.may_reroll = not old
            rolled = f"🎲 {table} {roll}: {bold(warlord.trait)}" + (f", in place of {old}." if old else ".")
            lines = [rolled, *tables[table].effect(warlord.trait)]
        if not hero.hero:
            muster.keep(planet, ctx.seat, (planet.pool(ctx.seat) | {hero.id: hero._replace(hero=True)}).values())
            lines.append(f"{hero.name} now counts as a hero.")
        warlord.unit = hero.id
        ask = (Topic(_REROLL, seat=ctx.seat), JOIN) if warlord.may_reroll else _LOBBY
        announce(planet, ctx.seat, f"{hero.name} leads {ctx.seat}", lines, ctx, ask)

    def _hero(self, planet: Planet, ctx: Context) -> Unit:
        army = planet.armies[ctx.seat]
        leader = army.warlord.unit
        heroes = _candidates(planet, ctx.seat)
        choices = listing((hero.name for hero in heroes), "or")
        if not heroes:
            raise Refused(
                f"A warlord comes from your pool, and you have none yet. Begin with {command('army import')}."
            )

        def usual() -> str:
            if not leader and len(heroes) > 1:
                raise Refused(f"Say which hero is your warlord: {choices}.")
            return leader or heroes[0].id

        id_ = self.unit.resolve(planet, ctx) if self.unit else HeroRef.assume(planet, ctx, usual)
        unit = planet.pool(ctx.seat)[id_]
        if unit not in heroes:
            raise Refused(f"{unit.name} is not a hero. Choose from {choices}.")
        if army.warlord.trait and leader not in ("", id_) and not army.mustering:
            name = planet.name_of(ctx.seat, leader)
            raise Refused(f"You have one warlord at a time, and {name} leads until he dies.")
        return unit


class KeepTrait(Action[Planet]):
    kind = "army keep-trait"
    slash = False
    phases = ("lobby", "live")

    def apply(self, planet: Planet, ctx: Context) -> None:
        warlord = planet.armies[ctx.seat].warlord
        if not warlord.trait:
            raise Refused("There is no trait to keep.")
        warlord.may_reroll = False
        announce(planet, ctx.seat, f"{planet.name_of(ctx.seat, warlord.unit)} kept {warlord.trait}", [], ctx, _LOBBY)


def _reroll(planet: Planet, trait: str) -> Answer:
    """On the same table, unless the GM has since replaced it."""
    tables = planet.roll_tables.traits
    for name, table in tables.items():
        if trait in table.results:
            return Answer("Re-roll", RollWarlord, {"table": name})
    return Answer("Re-roll", RollWarlord, {"table": next(iter(tables))}, ask=("table",))


def menus(planet: Planet) -> Iterator[Menu]:
    for seat, army in planet.armies.items():
        trait = army.warlord.trait
        if trait and army.warlord.unit and army.warlord.may_reroll:
            answers = [Answer("Keep", KeepTrait, style="success"), _reroll(planet, trait)]
            text = f"keep {trait}, or re-roll it once"
            yield Menu(
                _REROLL, text, answers, (seat,), about=f"{planet.seats[seat].id} {trait}", order=_order(planet, seat)
            )
