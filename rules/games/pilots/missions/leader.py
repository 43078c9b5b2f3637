"""The Squadron Leader, and their one re-roll."""

from collections.abc import Iterator

from rules.core.action import Action
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Menu
from rules.core.words.text import bold
from rules.games.pilots.missions.tally import IN_FLIGHT
from rules.games.pilots.refs import MissionRef
from rules.games.pilots.state import Mission, Squadron

TOKEN = "token"  # the Leader's menu


def _foremost(squadron: Squadron, mission: Mission) -> list[str]:
    """Those with the most kills, and then the most skill."""
    merit = {seat: (squadron.pilots[seat].kills, squadron.pilots[seat].skill) for seat in mission.sorties}
    best = max(merit.values(), default=None)
    return [seat for seat in merit if merit[seat] == best]


def _drawn(level: list[str], ctx: Context) -> str:
    if len(level) > 1:
        return level[ctx.dice.draw("the Squadron Leader", "", len(level))]
    return level[0] if level else ""


def name_leader(squadron: Squadron, mission: Mission, ctx: Context) -> str:
    """Most kills, then skill, then a roll. Returns the news."""
    foremost = _foremost(squadron, mission)
    # Whoever led on the table still did, whatever a correction does to anyone's kills.
    level = ctx.memory.once("foremost", lambda: foremost)
    mission.leader = _drawn(level, ctx)
    if mission.leader not in mission.sorties:
        level = foremost
        mission.leader = _drawn(level, ctx)
    if not mission.leader:
        return "There is no Squadron Leader."
    kills = squadron.pilots[mission.leader].kills
    if len(level) > 1:
        why = "Tied, and won the roll"
    elif level != foremost:
        why = "As it was flown"
    elif sum(squadron.pilots[seat].kills == kills for seat in mission.sorties) > 1:
        why = "Tied on kills, with more skill"
    else:
        why = f"Most kills: {kills}"
    return f"Squadron Leader: {bold(mission.leader)}\n↳ {why}"


def can_reroll(squadron: Squadron, mission: Mission) -> bool:
    return mission.reroll and mission.leader in squadron.playing


def rerolled(mission: Mission) -> str:
    return f"{mission.leader} spends the re-roll, and gives up the Initiative Token."


def leaders_alone(mission: Mission) -> str:
    return f"The re-roll is for the Squadron Leader, {mission.leader}, to spend."


def check_leader(squadron: Squadron, mission: Mission | None, ctx: Context) -> Mission:
    if mission is None or not can_reroll(squadron, mission):
        raise Refused("There is no Squadron Leader's re-roll to spend.")
    if ctx.acting != mission.leader and not ctx.is_gm:
        raise Refused(leaders_alone(mission))
    return mission


class SpendReroll(Action[Squadron]):
    """Mark the Squadron Leader's re-roll as spent at the table."""

    kind = "mission reroll-spent"
    by = "seat or gm"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        held = [each for each in reversed(squadron.missions) if each.sorties and can_reroll(squadron, each)]
        own = [each for each in held if each.leader == ctx.acting]
        mission = check_leader(squadron, next(iter(own or held), None), ctx)
        MissionRef.still(mission, squadron, ctx)
        mission.reroll = False
        lines = ["The Initiative Token goes to the Empire."]
        ctx.tell(EVERYONE, Card(title=f"{mission.leader} spends the re-roll", lines=lines), ask=IN_FLIGHT)


def menus(squadron: Squadron) -> Iterator[Menu]:
    if (mission := squadron.flight) and can_reroll(squadron, mission):
        answers = [Answer("Mark re-roll spent", SpendReroll)]
        yield Menu(TOKEN, answers=answers, seats=(mission.leader,), gm=True, about=mission.id, order=11)
