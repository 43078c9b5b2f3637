"""The defender's choices: one structure, and a subordinate to fight instead."""

from collections.abc import Iterator
from typing import Annotated

from rules.core.action import Option
from rules.core.battles.fighting import close_battle
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Menu, Topic
from rules.core.ref import Filled, Named, Ref
from rules.core.words.text import listing
from rules.games.planetary_empires.battles import fights, loans
from rules.games.planetary_empires.battles.fights import STAND_IN, STRUCTURE, Terms
from rules.games.planetary_empires.charts import Structure
from rules.games.planetary_empires.orders import Order, announce
from rules.games.planetary_empires.state import Defence, Planet


class UseStructure(Order):
    """Choose the one structure that helps your defence."""

    kind = "army structure"
    rolls = True
    dice_help = "For a structure on the hex itself: the D3, from 1 to 3"

    structure: Annotated[Structure, Option("One of yours, on the hex or next to it")]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        id_ = fights.defended(planet, ctx)
        fight = planet.fights[id_]
        choices = fights.usable(planet, fight)
        if fight.defence:
            chosen = fights.structure_used(fight, effect=True)
            raise Refused(f"A defender uses one structure, and yours is chosen. {chosen}")
        at = ctx.memory.once("where it stands", lambda: choices.get(self.structure))
        if at is None:
            raise Refused(
                "A defender may use a finished structure on the hex or next to it, unless a captured hero has "
                f"given it away. You may use: {listing(choices)}."
            )
        strength = ctx.dice.roll("the structure", fight.defender or "", sides=3)[0] if at == fight.hex else 1
        fight.defence = Defence(structure=self.structure, at=at, strength=strength)
        lines = [fights.structure_used(fight, effect=True)]
        announce(planet, ctx.seat, f"The defence of {fight.hex}", lines, ctx, [Topic(Terms, id_)])


class Champion(Ref[Planet, str]):
    """Another army that could fight the seat's defence. A subordinate can only hand it back."""

    noun = "subordinate to fight it"

    @classmethod
    def among(cls, planet: Planet, seat: str | None, filled: Filled) -> list[Named[str]]:
        for fight in planet.fights.values():
            if fight.defender and seat in (fight.defender, fight.stand_in):
                able = [fight.defender, *(planet.subordinates(seat) if seat == fight.defender else ())]
                others = (each for each in planet.armies if each not in (fight.attacker, fight.defending))
                return [Named(planet.seats[each].id, each, each, offered=each in able) for each in others]
        return []


class HandOver(Order):
    """Send a subordinate to defend in your place."""

    kind = "army delegate"

    player: Annotated[Champion, Option("Who fights the battle")]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        old = fights.defended(planet, ctx)
        fight = planet.fights[old]
        champion = self.player.resolve(planet, ctx)
        if champion != fight.defender and planet.armies[champion].master != ctx.seat:
            ctx.forbid(f"{champion} does not serve you. Only a subordinate can be sent to defend.")
        refunds = loans.return_loans(planet, fight, ctx, fight.defending)
        fight.stand_in = None if champion == fight.defender else champion
        # A new battle, so that no button can report a result for an army that no longer fights.
        close_battle(planet, planet.battles[old])
        del planet.fights[old]
        new = fights.begin(planet, fight, ctx)
        most = fights.largest(planet, fight)
        too_large = ctx.memory.once("too large", lambda: fight.points > most)
        if Terms.open_in(planet, about=old) or too_large:
            fight.points = min(fight.points, most)
            ctx.open(Terms(about=new), champion)
        lines = [f"The hex is still {fight.defender}'s to lose."] if fight.stand_in else []
        fights.brief(planet, new, lines + refunds, ctx)


def menus(planet: Planet) -> Iterator[Menu]:
    for id_, fight in planet.fights.items():
        if fight.defender is None or planet.battles[id_].report:
            continue
        order = fights.defence_order(planet, id_)
        structures = [
            Answer(f"Use the {kind}", UseStructure, {"structure": kind}, rolls=at == fight.hex)
            for kind, at in fights.usable(planet, fight).items()
        ]
        if structures:
            menu = "Use a structure…" if len(structures) > 1 else ""
            yield Menu(
                STRUCTURE, "", structures, (fight.stand_in or fight.defender,), menu=menu, about=id_, order=order
            )
        if fight.stand_in:
            back = Answer(f"Hand back to {fight.defender}", HandOver, {"player": fight.defender})
            yield Menu(STAND_IN, "", [back], (fight.defender, fight.stand_in), about=id_, order=order)
        elif subordinates := planet.subordinates(fight.defender):
            answers = [Answer(f"Send {each}", HandOver, {"player": each}) for each in subordinates]
            menu = "Send a subordinate…" if len(answers) > 1 else ""
            yield Menu(STAND_IN, "", answers, (fight.defender,), menu=menu, about=id_, order=order)
