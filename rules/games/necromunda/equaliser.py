"""The Equaliser: boons for the cheaper crew, bought with the gap between the two."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section, only
from rules.core.pins import Pinned
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import bold, count
from rules.games.necromunda import books, challenges
from rules.games.necromunda.boons import BOONS, MOST_FOR_FIGHTERS, affordable, bar, chosen, left, on_offer
from rules.games.necromunda.state import MOST_CREDITS, Equaliser, Fight, Hive


def _offers(fight: Fight, equaliser: Equaliser) -> Iterator[Answer]:
    for key in affordable(equaliser):
        boon, values = BOONS[key], {"battle": fight.id, "boon": key}
        if key == "fighters":
            most = min(MOST_FOR_FIGHTERS, left(equaliser))
            yield Answer(f"{boon.name} · up to {most} credits", PickBoon, values, ask=("cost",))
        elif key == "cards":
            for number in range(1, 1 + left(equaliser) // boon.cost):
                label = f"{count(number, 'tactics card')} · {number * boon.cost} credits"
                yield Answer(label, PickBoon, values | {"number": number})
        else:
            yield Answer(f"{boon.name} · {boon.cost} credits", PickBoon, values | {"number": 1})


def prompt(fight: Fight, equaliser: Equaliser) -> Prompt:
    answers = [*_offers(fight, equaliser), Answer("Finish, and lose the rest", PickBoon, {"battle": fight.id})]
    id_, owed = f"equaliser-{equaliser.id}-{left(equaliser)}", f"spend {left(equaliser)} credits on Equaliser boons"
    return Prompt(id_, owed, answers, (equaliser.seat,), menu="Pick a boon…", owner=fight.enemy(equaliser.seat))


def _on_offer(equaliser: Equaliser | None) -> list[Section]:
    return [Section(title="On offer", lines=on_offer(equaliser))] if equaliser else []


class Equalise(Pinned[Hive]):
    """Compare crew costs, so that the cheaper crew can pick boons."""

    kind = "gang equaliser"

    crew: Annotated[
        int, Option("Your crew's cost, with reinforcements", label="Your crew"), Field(ge=1, le=MOST_CREDITS)
    ]
    enemy_crew: Annotated[
        int, Option("Their crew's cost, with reinforcements", label="Their crew"), Field(ge=1, le=MOST_CREDITS)
    ]
    battle: Annotated[str | None, challenges.BATTLE] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        fight = challenges.unplayed(hive, ctx.seat, self.battle)
        self.pin(battle=fight.id)
        seat = ctx.seat if self.crew < self.enemy_crew else fight.enemy(ctx.seat)
        cheaper, dearer = sorted((self.crew, self.enemy_crew))
        gap, earlier = dearer - cheaper, fight.equaliser
        fight.equaliser = Equaliser(id=ctx.entry, seat=seat, gap=gap) if gap else None
        lines = [f"{bold(seat)} have the cheaper crew.", f"{bold(gap)} credits = {dearer} − {cheaper}"]
        lines = lines if gap else ["The crews cost the same, so neither has any boons."]
        if earlier and earlier.boons:
            lines.append(f"This replaces the {count(len(earlier.boons), 'boon')} picked before.")
        card = Card(title=f"Equaliser: {fight.title}", lines=lines, colour=books.colour(hive, seat))
        card.sections = _on_offer(fight.equaliser)
        ctx.tell(EVERYONE, card)


class PickBoon(Action[Hive]):
    kind = "gang boon"
    slash = False

    battle: str
    boon: str | None = None  # none finishes
    number: int = 1
    cost: Annotated[int | None, Option("What the extra fighters cost, together"), Field(ge=1)] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        fight = challenges.unplayed(hive, ctx.seat, self.battle)
        equaliser = fight.equaliser
        if equaliser is None or equaliser.seat != ctx.seat or equaliser.done:
            raise Refused("You have no Equaliser to spend.")
        if self.boon:
            credits = self.cost if self.boon == "fighters" else self.number * BOONS[self.boon].cost
            if credits is None:
                raise Refused("Say what the extra fighters cost.")
            if why := bar(equaliser, self.boon, credits):
                raise Refused(why)
            equaliser.boons[self.boon] = equaliser.boons.get(self.boon, 0) + credits
        card = Card(title=f"Equaliser: {ctx.seat}", lines=chosen(equaliser), colour=books.colour(hive, ctx.seat))
        if self.boon and affordable(equaliser):
            card.sections = _on_offer(equaliser)
            ctx.tell(only(ctx.seat), card)
            return
        equaliser.done = True
        card.lines.append(
            f"{left(equaliser)} of {equaliser.gap} is left over, and lost." if left(equaliser) else "All spent."
        )
        ctx.tell(EVERYONE, card, ask=challenges.asks(fight))
