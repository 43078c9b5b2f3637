"""Posting a mission, and calling one off."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Menu
from rules.core.time.deadlines import SetDeadline
from rules.core.time.timers import DEADLINE, clear_timer
from rules.core.words.text import bold, command
from rules.games.pilots.news import EMPORIUM, LAUNCHING, NEXT_MISSION, ROLL_CALL
from rules.games.pilots.refs import open_mission
from rules.games.pilots.state import REBEL_COLOUR, Mission, Squadron

_PLANS = "plans"  # the GM's menu until the launch
_FORM = ("name", "bounty", "briefing")


class NextMission(Decision[Squadron]):
    """A briefing closes it."""

    kind = NEXT_MISSION
    text = "brief the next mission"
    by = "gm"
    timer = DEADLINE
    order = 6

    def buttons(self, squadron: Squadron) -> list[Answer]:
        return [Answer("Brief a mission", Brief, ask=_FORM, style="primary")]


class Brief(Action[Squadron]):
    """Post the next mission, for pilots to sign up to."""

    kind = "mission brief"
    by = "gm"

    name: Annotated[str, Option("What the mission is called", most=60)]
    bounty: Annotated[int, Option("GC for each pilot if it is completed"), Field(ge=0, le=999)]
    briefing: Annotated[str, Option("What the pilots are told", long=True)] = ""

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        earlier = squadron.mission
        # If a briefing is undone, one that replaced it posts the same mission, so that the sign-ups still stand.
        id_ = ctx.memory.once("briefed", lambda: earlier.id if earlier else ctx.entry)
        mission = earlier or Mission(id=id_, name=self.name, bounty=self.bounty)
        if mission.id != id_:
            advice = f"to change only how a mission ended, use {command('mission correct')}"
            raise Refused(f"{mission.name} would still be open; {advice}.")
        if mission.stage == "flying":
            raise Refused(f"{mission.name} is being flown. First use {command('mission end')}.")
        ctx.close(*NextMission.open_in(squadron))
        lines = [self.briefing] if self.briefing else []
        lines.append(f"Bounty: {bold(f'{self.bounty} GC')} each, if completed.")
        if earlier:
            lines.append("This replaces the earlier briefing.")
            mission.name = self.name
            mission.bounty = self.bounty
        else:
            squadron.missions.append(mission)
        if (date := squadron.timers.get(DEADLINE)) and not date.lapsed:
            date.label = mission.name
        else:
            clear_timer(squadron, DEADLINE)
        card = Card(title=f"Mission {squadron.flown + 1}: {mission.name}", lines=lines, colour=REBEL_COLOUR)
        ctx.tell(EVERYONE, card, ask=[ROLL_CALL, EMPORIUM, *LAUNCHING, _PLANS])


class Scrub(Action[Squadron]):
    """Call the mission off, with no pay and no losses."""

    kind = "mission cancel"
    by = "gm"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = open_mission(squadron, ctx)
        squadron.missions.remove(mission)
        ctx.open(NextMission())
        if mission.stage == "briefed":
            clear_timer(squadron, DEADLINE)
        ctx.tell(EVERYONE, Card(title=f"Called off: {mission.name}", lines=["Nothing is earned or lost."]))


def menus(squadron: Squadron) -> Iterator[Menu]:
    if mission := squadron.briefed_mission:
        answers = [
            Answer("Set a date", SetDeadline, ask=("when",)),
            Answer("Change the briefing", Brief, {"name": mission.name, "bounty": mission.bounty}, _FORM),
            Answer("Call it off", Scrub),
        ]
        yield Menu(_PLANS, answers=answers, gm=True, menu="GM: set a date, change it…", about=mission.id, order=17)
