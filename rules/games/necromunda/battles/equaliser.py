"""The Equaliser: boons for the cheaper crew, bought with the gap between the two."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section, only
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import bold, count
from rules.games.necromunda.battles import briefing, fights
from rules.games.necromunda.battles.boons import BOONS, MOST_FOR_FIGHTERS, affordable, bar, chosen, left, on_offer
from rules.games.necromunda.battles.fights import BATTLE, FightRef
from rules.games.necromunda.order import BeforePlay
from rules.games.necromunda.state import MOST_CREDITS, Equaliser, Hive

_COST = Option("What the extra fighters cost, together")


class Equalise(Action[Hive]):
    """Compare crew costs, so that the cheaper crew can pick boons."""

    kind = "gang equaliser"

    crew: Annotated[
        int, Option("Your crew's cost, with reinforcements", label="Your crew"), Field(ge=1, le=MOST_CREDITS)
    ]
    enemy_crew: Annotated[
        int, Option("Their crew's cost, with reinforcements", label="Their crew"), Field(ge=1, le=MOST_CREDITS)
    ]
    battle: Annotated[FightRef | None, BATTLE] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        fight = FightRef.unplayed(self.battle, hive, ctx)
        seat = ctx.seat if self.crew < self.enemy_crew else fight.enemy(ctx.seat)
        cheaper, dearer = sorted((self.crew, self.enemy_crew))
        gap = dearer - cheaper
        earlier = fight.equaliser
        ctx.close(*PickBoons.open_in(hive, about=fight.id))
        card = Card(title=f"Equaliser: {fight.title}", colour=hive.colour(seat))
        if gap:
            fight.equaliser = Equaliser(seat=seat, gap=gap)
            ctx.open(PickBoons(about=fight.id), seat)
            card.lines = [f"{bold(seat)} have the cheaper crew.", f"{bold(gap)} credits = {dearer} − {cheaper}"]
            card.sections = [_on_offer(fight.equaliser)]
        else:
            fight.equaliser = None
            card.lines = ["The crews cost the same, so neither has any boons."]
        if earlier and earlier.boons:
            card.lines.append(f"This replaces the {count(len(earlier.boons), 'boon')} picked before.")
        ctx.tell(EVERYONE, card)


class PickBoons(Decision[Hive]):
    kind = "gang boons"

    def equaliser(self, hive: Hive) -> Equaliser:
        equaliser = hive.fights[self.about].equaliser
        assert equaliser is not None
        return equaliser

    def stands(self, hive: Hive) -> bool:
        return fights.is_unplayed(hive, self.about)

    def question(self, hive: Hive) -> str:
        return f"spend {left(self.equaliser(hive))} credits on Equaliser boons"

    @classmethod
    def not_owed(cls, hive: Hive, seat: str | None) -> str:
        return "You have no Equaliser to spend."

    def buttons(self, hive: Hive) -> list[Answer]:
        equaliser = self.equaliser(hive)
        answers = []
        for key in affordable(equaliser):
            boon = BOONS[key]
            if key == "fighters":
                most = min(MOST_FOR_FIGHTERS, left(equaliser))
                answers.append(self.button(PickBoons.add_fighters, f"{boon.name} · up to {most} credits"))
            elif key == "cards":
                for number in range(1, 1 + left(equaliser) // boon.cost):
                    label = f"{count(number, 'tactics card')} · {number * boon.cost} credits"
                    answers.append(self.button(PickBoons.pick, label, {"boon": key, "number": number}))
            else:
                answers.append(self.button(PickBoons.pick, f"{boon.name} · {boon.cost} credits", {"boon": key}))
        return [*answers, self.button(PickBoons.finish)]

    def prompts(self, hive: Hive) -> Iterator[Prompt]:
        enemy = hive.fights[self.about].enemy(self.seats[0])
        prompt = self.prompt(hive, menu="Pick a boon…", owner=enemy, order=BeforePlay.EQUALISER.of(hive, self.about))
        # After each pick it is a new prompt, so that a double tap can't buy Extra XP twice.
        yield replace(prompt, name=f"{self.kind} {left(self.equaliser(hive))}")

    @answer(closes=False)
    def pick(self, hive: Hive, ctx: Context, boon: str, number: int = 1) -> None:
        self._buy(hive, boon, number * BOONS[boon].cost, ctx)

    @answer(closes=False)
    def add_fighters(self, hive: Hive, ctx: Context, cost: Annotated[int, _COST, Field(ge=1)]) -> None:
        self._buy(hive, "fighters", cost, ctx)

    @answer("Finish, and lose the rest")
    def finish(self, hive: Hive, ctx: Context) -> None:
        equaliser = self.equaliser(hive)
        card = _picked(hive, equaliser)
        if left(equaliser):
            card.lines.append(f"{left(equaliser)} of {equaliser.gap} is left over, and lost.")
        else:
            card.lines.append("All spent.")
        ctx.tell(EVERYONE, card, ask=briefing.buttons(hive.fights[self.about]))

    def _buy(self, hive: Hive, boon: str, credits: int, ctx: Context) -> None:
        equaliser = self.equaliser(hive)
        if why := bar(equaliser, boon, credits):
            raise Refused(why)
        equaliser.boons[boon] = equaliser.boons.get(boon, 0) + credits
        if affordable(equaliser):
            card = _picked(hive, equaliser)
            card.sections = [_on_offer(equaliser)]
            ctx.tell(only(ctx.seat), card, ask=[self])
        else:
            self.close(hive)
            self.finish(hive, ctx)


def _picked(hive: Hive, equaliser: Equaliser) -> Card:
    return Card(title=f"Equaliser: {equaliser.seat}", lines=chosen(equaliser), colour=hive.colour(equaliser.seat))


def _on_offer(equaliser: Equaliser) -> Section:
    return Section(title="On offer", lines=on_offer(equaliser))
