"""The Weapon workshop's roll before a battle."""

from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.words.text import bold, listing
from rules.games.necromunda.battles import briefing
from rules.games.necromunda.battles.fights import BATTLE, FightRef
from rules.games.necromunda.state import MOST_CREDITS, Hive

TRAITS = {1: "Concussion", 2: "Seismic", 3: "Rending", 4: "Shock", 5: "Rad-phage", 6: "Blaze"}
NOT_WITH_TOXIN = (3, 4)
IMPROVES = (5, 6)
CHEAP = 50


class Workshop(Action[Hive]):
    """Roll your Weapon workshop's trait for one weapon, before a battle."""

    kind = "gang workshop"
    rolls = True
    dice_help = "A D6 for each trait, and one more for each re-roll"

    weapon: Annotated[str, Option("A weapon of your starting crew, without Gas or Smoke", most=60)]
    cost: Annotated[int, Option("Its cost; under 50 rolls twice"), Field(ge=0, le=MOST_CREDITS)]
    toxin: Annotated[bool, Option("Whether it has Toxin")] = False
    battle: Annotated[FightRef | None, BATTLE] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        fight = FightRef.unplayed(self.battle, hive, ctx)
        crew = fight.crews[ctx.seat]
        if crew.workshop:
            raise Refused(f"The workshop rolls once a battle. {crew.workshop}.")
        if not briefing.workshop_ready(hive, fight, ctx.seat):
            ctx.forbid("You have no Weapon workshop in this battle. One just won counts from a main battle.")
        traits = 2 if self.cost < CHEAP else 1
        kept: list[int] = []
        rerolled = []
        while len(kept) < traits:
            (die,) = ctx.dice.roll("the workshop", ctx.seat)
            if die in kept or (self.toxin and die in NOT_WITH_TOXIN):
                rerolled.append(str(die))
            else:
                kept.append(die)
        crew.workshop = f"{self.weapon} gains {listing(bold(TRAITS[die]) for die in kept)}"
        working = f"Rolled {listing(map(str, kept))}"
        if rerolled:
            working += f", re-rolling {listing(rerolled)}"
        lines = [f"{crew.workshop}.", f"{working}."]
        if improved := [TRAITS[die] for die in kept if die in IMPROVES]:
            lines.append(f"If it had {listing(improved, 'or')} already, re-roll the check for that trait on each hit.")
        card = Card(title=f"Workshop: {ctx.seat}", lines=lines, colour=hive.colour(ctx.seat))
        ctx.tell(EVERYONE, card, ask=briefing.buttons(fight))
