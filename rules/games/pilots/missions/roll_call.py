"""Who is flying the mission, and who is sitting it out."""

from collections.abc import Iterator
from typing import Self

from rules.core.action import Action
from rules.core.context import Context
from rules.core.decision import Implied
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Menu, Prompt, Wanted
from rules.core.time.timers import DEADLINE
from rules.games.pilots.as_played import check_loadout
from rules.games.pilots.missions.leader import name_leader
from rules.games.pilots.missions.tally import IN_FLIGHT
from rules.games.pilots.news import LAUNCHING, ROLL_CALL
from rules.games.pilots.refs import open_mission, pilot_at_base
from rules.games.pilots.state import REBEL_COLOUR, Mission, Squadron

_SITTING_OUT = "sitting out"


class RollCall(Implied[Squadron]):
    """Owed by all who are neither down for the mission nor sitting it out, latecomers included."""

    kind = ROLL_CALL
    text = "say if you are flying"
    each = True
    timer = DEADLINE
    order = 6

    @classmethod
    def arising(cls, squadron: Squadron) -> Iterator[Self]:
        if mission := squadron.mission:
            decided = [*mission.sorties, *mission.declined]
            if undecided := [seat for seat in squadron.playing if seat not in decided]:
                yield cls(about=mission.id, seats=undecided)

    def prompts(self, squadron: Squadron) -> Iterator[Prompt]:
        flying = Answer("I'm flying", SignUp, style="success")
        if squadron.flight is None:
            yield self.prompt(squadron, answers=[flying, Answer("Not this time", SitOut)])
        elif able := tuple(seat for seat in self.seats if not squadron.hindrance(seat)):
            # After the launch nobody waits for them, but the briefing's button still works.
            yield self.prompt(squadron, text="", answers=[flying], seats=able, optional=True, timer="")


class Attendance(Implied[Squadron]):
    """Owed by those who have signed up, so that they are reminded of the date."""

    kind = "pilots attendance"
    text = "be there for the launch"
    each = True
    timer = DEADLINE
    order = 7

    @classmethod
    def arising(cls, squadron: Squadron) -> Iterator[Self]:
        if (mission := squadron.briefed_mission) and mission.sorties:
            yield cls(about=mission.id, seats=list(mission.sorties))

    def buttons(self, squadron: Squadron) -> list[Answer]:
        return [Answer("Stand down", SitOut)]


def menus(squadron: Squadron) -> Iterator[Menu]:
    if (mission := squadron.briefed_mission) and mission.declined:
        answers = [Answer("Fly after all", SignUp)]
        yield Menu(_SITTING_OUT, answers=answers, seats=tuple(mission.declined), about=mission.id, order=8)


def _still_open(mission: Mission, change_of_mind: Wanted) -> list[Wanted]:
    return [*IN_FLIGHT] if mission.stage == "flying" else [RollCall, change_of_mind, *LAUNCHING]


class SignUp(Action[Squadron]):
    """Sign up to fly the mission."""

    kind = "mission join"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = open_mission(squadron, ctx)
        if ctx.seat in mission.sorties:
            raise Refused(f"{ctx.seat} is already down for {mission.name}.")
        pilot = pilot_at_base(squadron, ctx)
        mission.sign_up(ctx.seat)
        lines = [pilot.mount]
        if mission.stage == "flying":
            check_loadout(squadron, ctx.seat, ctx)
            stays = "The Squadron Leader and the enemy stay as they are."
            lines.append(stays if mission.leader else name_leader(squadron, mission, ctx))
        verb = "joins the mission" if mission.stage == "flying" else "signs up"
        card = Card(title=f"{ctx.seat} {verb}", lines=lines, colour=REBEL_COLOUR)
        ctx.tell(EVERYONE, card, ask=_still_open(mission, Attendance))


class SitOut(Action[Squadron]):
    """Sit the mission out."""

    kind = "mission leave"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = open_mission(squadron, ctx)
        if ctx.seat in mission.declined or (mission.stage == "flying" and ctx.seat not in mission.sorties):
            raise Refused(f"{ctx.seat} is already sitting {mission.name} out.")
        if mission.stage == "flying" and not ctx.is_gm:
            ctx.forbid("The mission is under way, so only the GM can take a pilot off it.")
        mission.sorties.pop(ctx.seat, None)
        mission.declined.append(ctx.seat)
        lines = [name_leader(squadron, mission, ctx)] if mission.leader == ctx.seat else []
        ctx.tell(
            EVERYONE, Card(title=f"{ctx.seat} sits this one out", lines=lines), ask=_still_open(mission, _SITTING_OUT)
        )
