"""The end of a mission, and putting it away once its paperwork is done."""

from collections.abc import Iterator
from typing import Annotated, Self

from rules.core.action import Option
from rules.core.battles import record
from rules.core.context import Context
from rules.core.decision import Implied, answer
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.state import Settled
from rules.core.time.periods import shift
from rules.core.time.timers import clear_timer, set_timer
from rules.core.words.text import bold, command
from rules.games.pilots.emperor.aces import AceFates, kill, suggest_aces
from rules.games.pilots.missions import logbook
from rules.games.pilots.missions.briefing import NextMission
from rules.games.pilots.news import OUTCOME
from rules.games.pilots.refs import NO_MISSION, MissionRef
from rules.games.pilots.state import BAD, GOOD, Squadron


class Outcome(Implied[Squadron]):
    """The GM says how the mission that is being flown has ended."""

    kind = OUTCOME
    text = "after the game, say how it ended"
    by = "gm"
    result = True
    order = 12

    @classmethod
    def arising(cls, squadron: Squadron) -> Iterator[Self]:
        if mission := squadron.flight:
            yield cls(about=mission.id)

    def buttons(self, squadron: Squadron) -> list[Answer]:
        outcomes = ("completed", "failed")
        return [self.button(Outcome.end, f"Mission {each}", {"outcome": each}, ask=()) for each in outcomes]

    def prompts(self, squadron: Squadron) -> Iterator[Prompt]:
        # A menu can share a card with the pilots' buttons, and is not answered by a slip of the thumb.
        yield self.prompt(squadron, menu="GM: end the mission")

    @classmethod
    def not_owed(cls, squadron: Squadron, seat: str | None) -> str:
        if (mission := squadron.mission) is None:
            return NO_MISSION
        if mission.stage == "flying":
            return MissionRef.gone(mission.id)
        return f"{mission.name} has not begun. Use {command('mission launch')} or {command('mission cancel')}."

    @answer(kind="mission end", slash=True)
    def end(
        self,
        squadron: Squadron,
        ctx: Context,
        outcome: Annotated[logbook.Ending, Option("Whether the squadron earned the bounty")],
        aces: Annotated[
            str | None, Option("Imperial aces killed, with commas, or none", suggest_aces, many=True)
        ] = None,
    ) -> None:
        """End the mission, and ask each pilot for a debrief."""
        mission = squadron.mission_with(self.about)
        won = outcome == "completed"
        lines = [f"Each debrief pays the {bold(f'{mission.bounty} GC')} bounty." if won else "There is no bounty."]
        mission.aces = [enemy.pilot for enemy in mission.enemy if enemy.pilot in squadron.shop.aces]
        if aces:
            lines.append(kill(squadron, aces, ctx))
        elif mission.aces:
            ctx.open(AceFates(about=mission.id))
        mission.stage = outcome
        mission.enemy = []
        for sortie in mission.sorties.values():
            sortie.jump = None
        # The pilots are all on one side, so none of them is the winner.
        flyers: dict[str, str | None] = {seat: seat for seat in mission.sorties}
        ctx.battles.append(mission.id)
        result = Settled(battle=mission.id, title=mission.name, sides=flyers, winner=None)
        record.add(squadron, result, ctx, logbook.headline(mission))
        squadron.flown += 1
        if won:
            squadron.completed += 1
        due = shift(ctx.now, squadron.settings.debrief, squadron.settings.timezone)
        set_timer(squadron, mission.timer, f"Debriefs for {mission.name}", due, ctx)
        ctx.open(NextMission())
        ctx.tell(EVERYONE, Card(title=logbook.headline(mission), lines=lines, colour=GOOD if won else BAD))
        ctx.offer_write_up(mission.id)


def file_missions(squadron: Squadron) -> None:
    """Move missions whose paperwork is done to the logbook, except the last, which may yet gain a pilot."""
    for mission in [each for each in squadron.missions if each.over and not each.sorties]:
        clear_timer(squadron, mission.timer)
        if mission is not squadron.last_mission and not AceFates.open_in(squadron, about=mission.id):
            squadron.missions.remove(mission)
            logbook.enter(squadron, mission)
