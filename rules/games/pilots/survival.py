"""Being shot down: the survival roll, and the Squadron Leader's one re-roll."""

from collections.abc import Iterator
from typing import Literal

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.rolls import ATTACK
from rules.core.words.text import bold
from rules.games.pilots import fitting
from rules.games.pilots.homecoming import FATAL, Homecoming
from rules.games.pilots.pins import SquadronAction
from rules.games.pilots.sorties import Crash, Mission, Tally
from rules.games.pilots.state import BAD, Squadron


def _aboard(squadron: Squadron, seat: str) -> list[str]:
    return [seat, *fitting.crew(squadron.shop, squadron.pilots[seat].hangar[0])]


def _faces(squadron: Squadron, seat: str, faces: list[str]) -> list[str]:
    fates = zip(_aboard(squadron, seat), faces, strict=True)
    return [f"🎲 {who}: {bold(face)}, {'killed' if face == FATAL else 'survives'}" for who, face in fates]


def can_reroll(squadron: Squadron, mission: Mission) -> bool:
    return mission.reroll and mission.leader in squadron.playing


def rerolled(mission: Mission) -> str:
    return f"{mission.leader} spends the re-roll, and gives up the Initiative Token."


def roll(squadron: Squadron, mission: Mission, seat: str, tally: Tally, ctx: Context) -> None:
    faces = ctx.dice.faces("survival (the pilot, then the crew)", seat, ATTACK, len(_aboard(squadron, seat)))
    lines = _faces(squadron, seat, faces)
    # Dice that were thrown on the table could have been re-rolled there.
    if FATAL not in faces or ctx.dice.thrown or not can_reroll(squadron, mission):
        _settle(squadron, mission, seat, Crash(entry=ctx.entry, tally=tally, faces=faces), ctx)
        return
    mission.sorties[seat].crash = Crash(entry=ctx.entry, tally=tally, faces=faces)
    lines.append("The Squadron Leader may still re-roll, unless that was already spent at the table.")
    if len(faces) > 1:
        lines.append("That takes all the dice, good and bad.")
    ctx.tell(EVERYONE, Card(title=f"{seat} is going down", lines=lines, colour=BAD))


def _settle(squadron: Squadron, mission: Mission, seat: str, crash: Crash, ctx: Context, why: str = "") -> None:
    mission.sorties[seat].crash = None
    news = [why] * bool(why) + _faces(squadron, seat, crash.faces)
    if seat == mission.leader and crash.faces[0] == FATAL:
        mission.reroll = False
    Homecoming(squadron, mission, seat, crash.tally, ctx).crash(crash.faces, news)
    settle_the_rest(squadron, mission, ctx)


def settle_the_rest(squadron: Squadron, mission: Mission, ctx: Context) -> None:
    """With the re-roll gone, no roll need wait for it."""
    waiting = next(((seat, sortie.crash) for seat, sortie in mission.sorties.items() if sortie.crash), None)
    if waiting and not can_reroll(squadron, mission):
        _settle(squadron, mission, *waiting, ctx, "The re-roll is gone, so the roll stands.")


def check_leader(squadron: Squadron, mission: Mission | None, ctx: Context) -> Mission:
    if mission is None or not can_reroll(squadron, mission):
        raise Refused("There is no Squadron Leader's re-roll to spend.")
    if ctx.acting != mission.leader and not ctx.is_gm:
        raise Refused(f"The re-roll is for the Squadron Leader, {mission.leader}, to spend.")
    return mission


class Decide(SquadronAction):
    kind = "survival"
    slash = False
    by = "seat or gm"

    pilot: str
    verdict: Literal["reroll", "stand", "spent"]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = check_leader(squadron, squadron.mission_of(self.pilot), ctx)
        if (crash := mission.sorties[self.pilot].crash) is None:
            raise Refused("That roll has been settled.")
        self.pin(roll=crash.entry)
        mission.reroll = self.verdict == "stand"
        why = "The roll stands." if mission.reroll else "The re-roll was spent at the table, so the roll stands."
        if self.verdict == "reroll":
            crash.faces = ctx.dice.faces("the survival re-roll", self.pilot, ATTACK, len(crash.faces))
            why = rerolled(mission)
        _settle(squadron, mission, self.pilot, crash, ctx, why)


class SpendReroll(SquadronAction):
    """Mark the Squadron Leader's re-roll as spent at the table."""

    kind = "mission reroll-spent"
    by = "seat or gm"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        held = [each for each in reversed(squadron.missions) if each.sorties and can_reroll(squadron, each)]
        own = [each for each in held if each.leader == ctx.acting]
        mission = check_leader(squadron, next(iter(own or held), None), ctx)
        self.pin(mission=mission.id)
        mission.reroll = False
        lines = ["The Initiative Token goes to the Empire."]
        ctx.tell(EVERYONE, Card(title=f"{mission.leader} spends the re-roll", lines=lines))
        settle_the_rest(squadron, mission, ctx)


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    for mission in squadron.missions:
        for seat, sortie in mission.sorties.items():
            if sortie.crash:
                answers = [
                    Answer("Re-roll", Decide, {"pilot": seat, "verdict": "reroll"}, style="primary"),
                    Answer("Keep", Decide, {"pilot": seat, "verdict": "stand"}, style="danger"),
                    Answer("Already spent", Decide, {"pilot": seat, "verdict": "spent"}),
                ]
                text = f"re-roll for {seat}, or keep the dice"
                yield Prompt(
                    f"survival-{sortie.crash.entry}",
                    text,
                    answers,
                    (mission.leader,),
                    gm=True,
                    timer=mission.timer,
                    result=True,
                    owner=seat,
                )


_SPEND = [Answer("Mark re-roll spent", SpendReroll)]


def token_prompts(squadron: Squadron) -> Iterator[Prompt]:
    if (mission := squadron.flight) and can_reroll(squadron, mission):
        yield Prompt(mission.prompt("token"), "", _SPEND, (mission.leader,), gm=True, optional=True)
