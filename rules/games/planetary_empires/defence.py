"""The defender's choices: the terms of battle, one structure, and a subordinate to fight instead."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.action import Option
from rules.core.battles.fighting import close_battle
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.time.timers import DEADLINE
from rules.core.words.names import match
from rules.core.words.text import bold, count, listing
from rules.games.planetary_empires import fights, loans, targets
from rules.games.planetary_empires.charts import STRUCTURES, Structure
from rules.games.planetary_empires.orders import BattleOrder, announce
from rules.games.planetary_empires.state import Fight, Planet

TYPE = Option("Standard, planetstrike, cityfight or other", lambda *_: targets.TYPES, free=True, most=40)


class _Defending(BattleOrder):
    def defence(self, planet: Planet, seat: str) -> tuple[str, Fight]:
        """The seat's defence. It has one at most, since a player is attacked once a round."""
        for id_, fight in planet.fights.items():
            if seat in (fight.defender, fight.stand_in):
                if planet.battles[id_].report:
                    raise Refused(f"The battle for {fight.hex} has been played, and its result is waiting.")
                self.pin(id_)
                return id_, fight
        raise Refused("Only a defender chooses that, and you are not under attack.")


class SetTerms(_Defending):
    """Set the size and type of a battle that you defend."""

    kind = "army defend"

    points: Annotated[int, Option("The size of the battle, from 500 to 2500")]
    type: Annotated[str, TYPE] = "standard"
    special: Annotated[str, Option("A mission special rule or warzone trait", label="Special rules")] = ""

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        id_, fight = self.defence(planet, ctx.seat)
        targets.check_points(self.points, fights.largest(planet, fight))
        fight.points, fight.type, fight.special, fight.terms_owed = self.points, self.type, self.special, False
        fights.show(planet, id_, [], ctx)


class UseStructure(_Defending):
    """Choose the one structure that helps your defence."""

    kind = "army structure"
    rolls = True
    dice_help = "For a structure on the hex itself: the D3, from 1 to 3"

    structure: Annotated[Structure, Option("One of yours, on the hex or next to it")]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _, fight = self.defence(planet, ctx.seat)
        choices = fights.usable(planet, fight)
        if fight.structure:
            raise Refused(f"A defender uses one structure, and yours is chosen. {fight.structure}")
        if self.structure not in choices:
            raise Refused(
                "A defender may use a finished structure on the hex or next to it, unless a captured hero has "
                f"given it away. You may use: {listing(choices)}."
            )
        at = choices[self.structure]
        number = ctx.dice.roll("the structure", fight.defender or "", sides=3)[0] if at == fight.hex else 1
        noun, effect = STRUCTURES[self.structure]
        rolled = f", D3 = {number}" * (at == fight.hex)
        fight.structure = f"{bold(f'{self.structure} at {at}')}{rolled}. {effect.format(count(number, noun))}"
        announce(planet, ctx.seat, f"The defence of {fight.hex}", [fight.structure], ctx)


def _champions(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    """Who else could fight the seat's defence. A subordinate can only hand it back."""
    for fight in planet.fights.values():
        if fight.defender and seat in (fight.defender, fight.stand_in):
            others = [fight.defender, *(planet.subordinates(fight.defender) if seat == fight.defender else ())]
            return [each for each in others if each != fight.defending]
    return []


class HandOver(_Defending):
    """Send a subordinate to defend in your place."""

    kind = "army delegate"

    player: Annotated[str, Option("Who fights the battle", _champions)]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        id_, fight = self.defence(planet, ctx.seat)
        champion = match(self.player, _champions(planet, ctx.seat, {}), "subordinate to fight it")
        refunds = loans.return_loans(planet, fight, fight.defending)
        fight.stand_in = None if champion == fight.defender else champion
        if fight.points > (most := fights.largest(planet, fight)):
            fight.points, fight.terms_owed = most, True
        # A new battle, so that no button can report a result for an army that no longer fights.
        close_battle(planet, planet.battles[id_])
        del planet.fights[id_]
        lines = [f"The hex is still {fight.defender}'s to lose."] * bool(fight.stand_in)
        fights.begin(planet, fight, lines + refunds, ctx)


def prompts(planet: Planet) -> Iterator[Prompt]:
    for id_, fight in planet.fights.items():
        if fight.defender is None or planet.battles[id_].report:
            continue
        seats = (fight.defending or fight.defender,)
        if fight.terms_owed:
            usual = {"points": min(fight.points, fights.largest(planet, fight))}
            answers = [
                Answer(f"{usual['points']} points, standard", SetTerms, usual, style="primary"),
                Answer("Set other terms", SetTerms, usual, ("points", "type", "special")),
            ]
            yield Prompt(f"terms-{id_}", f"set the terms for {fight.hex}", answers, seats, timer=DEADLINE)
        if choices := fights.usable(planet, fight):
            answers = [
                Answer(f"Use the {kind}", UseStructure, {"structure": kind}, rolls=at == fight.hex)
                for kind, at in choices.items()
            ]
            menu = "Use a structure…" * (len(answers) > 1)
            yield Prompt(f"structure-{id_}", "", answers, seats, optional=True, menu=menu)
        if fight.stand_in:
            answers = [Answer(f"Hand back to {fight.defender}", HandOver, {"player": fight.defender})]
        else:
            answers = [Answer(f"Send {sub}", HandOver, {"player": sub}) for sub in planet.subordinates(fight.defender)]
        if answers:
            both, menu = tuple(dict.fromkeys((fight.defender, *seats))), "Send a subordinate…" * (len(answers) > 1)
            yield Prompt(f"stand-in-{id_}", "", answers, both, optional=True, menu=menu)
