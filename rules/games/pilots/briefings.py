"""Before a mission: the briefing, and who is flying."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.time.timers import DEADLINE, clear_timer
from rules.core.words.text import bold, command
from rules.games.pilots.news import next_step
from rules.games.pilots.pins import SquadronAction
from rules.games.pilots.sorties import Mission
from rules.games.pilots.state import REBEL_COLOUR, Squadron


def _sign_up_prompts(mission: Mission) -> list[str]:
    return [mission.prompt(kind) for kind in ("sign-up", "signed-up", "sitting-out", "launch")]


class Brief(SquadronAction):
    """Post the next mission, for pilots to sign up to."""

    kind = "mission brief"
    by = "gm"

    name: Annotated[str, Option("What the mission is called", most=60)]
    bounty: Annotated[int, Option("GC for each pilot if it is completed"), Field(ge=0, le=999)]
    briefing: Annotated[str, Option("What the pilots are told", long=True)] = ""

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        earlier = squadron.mission
        if earlier and earlier.stage == "flying":
            raise Refused(f"{earlier.name} is being flown. First use {command('mission end')}.")
        # A correction stands as the briefing when the first one is undone, and keeps its id and so its sign-ups.
        mission = earlier or Mission(id=self.pins.get("mission", ctx.entry), name=self.name, bounty=self.bounty)
        self.pin(mission=mission.id)
        lines = [self.briefing] * bool(self.briefing)
        lines.append(f"Bounty: {bold(f'{self.bounty} GC')} each, if completed.")
        if earlier:
            lines.append("This replaces the earlier briefing.")
            mission.name, mission.bounty = self.name, self.bounty
        else:
            squadron.missions.append(mission)
        if (date := squadron.timers.get(DEADLINE)) and not date.lapsed:
            date.label = mission.name
        else:
            clear_timer(squadron, DEADLINE)
            lines.append(f"To set a date: {command('deadline set')}.")
        card = Card(title=f"Mission {squadron.flown + 1}: {mission.name}", lines=lines, colour=REBEL_COLOUR)
        ctx.tell(EVERYONE, card, ask=_sign_up_prompts(mission))


class SignUp(SquadronAction):
    """Sign up to fly the mission."""

    kind = "mission join"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = self.current(squadron)
        if ctx.seat in mission.sorties:
            raise Refused(f"{ctx.seat} is already down for {mission.name}.")
        pilot = self.at_base(squadron, ctx)
        mission.sign_up(ctx.seat)
        lines = [pilot.mount]
        if mission.stage == "flying":
            squadron.drop_offers(ctx.seat)
            stays = "The Squadron Leader and the enemy stay as they are."
            lines.append(stays if mission.leader else name_leader(squadron, mission, ctx))
        verb = "joins the mission" if mission.stage == "flying" else "signs up"
        card = Card(title=f"{ctx.seat} {verb}", lines=lines, colour=REBEL_COLOUR)
        ctx.tell(EVERYONE, card, ask=_sign_up_prompts(mission))


class SitOut(SquadronAction):
    """Sit the mission out."""

    kind = "mission leave"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = self.current(squadron)
        if ctx.seat in mission.declined or (mission.stage == "flying" and ctx.seat not in mission.sorties):
            raise Refused(f"{ctx.seat} is already sitting {mission.name} out.")
        if mission.stage == "flying" and not ctx.is_gm:
            raise Refused("The mission is under way, so only the GM can take a pilot off it.")
        mission.sorties.pop(ctx.seat, None)
        mission.declined.append(ctx.seat)
        lines = [name_leader(squadron, mission, ctx)] if mission.leader == ctx.seat else []
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} sits this one out", lines=lines), ask=_sign_up_prompts(mission))


class Scrub(SquadronAction):
    """Call the mission off, with no pay and no losses."""

    kind = "mission cancel"
    by = "gm"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = self.current(squadron)
        squadron.missions.remove(mission)
        squadron.since = ctx.entry
        if mission.stage == "briefed":
            clear_timer(squadron, DEADLINE)
        ctx.tell(EVERYONE, Card(title=f"Called off: {mission.name}", lines=["Nothing is earned or lost."]))


def name_leader(squadron: Squadron, mission: Mission, ctx: Context) -> str:
    """Most kills, then skill, then a roll. Returns the news."""
    merit = {seat: (squadron.pilots[seat].kills, squadron.pilots[seat].skill) for seat in mission.sorties}
    if not merit:
        mission.leader = ""
        return "There is no Squadron Leader."
    best = max(merit.values())
    level = [seat for seat in merit if merit[seat] == best]
    mission.leader = level[ctx.dice.draw("the Squadron Leader", "", len(level))] if len(level) > 1 else level[0]
    if len(level) > 1:
        why = "Tied, and won the roll"
    elif sum(kills == best[0] for kills, _ in merit.values()) > 1:
        why = "Tied on kills, with more skill"
    else:
        why = f"Most kills: {best[0]}"
    return f"Squadron Leader: {bold(mission.leader)}\n↳ {why}"


_BRIEF = [Answer("Brief a mission", Brief, ask=("name", "bounty", "briefing"), style="primary")]
_IN_OR_OUT = [Answer("I'm flying", SignUp, style="success"), Answer("Not this time", SitOut)]
_STAND_DOWN, _AFTER_ALL = [Answer("Stand down", SitOut)], [Answer("Fly after all", SignUp)]


def _undecided(squadron: Squadron, mission: Mission) -> tuple[str, ...]:
    return tuple(seat for seat in squadron.playing if seat not in mission.sorties and seat not in mission.declined)


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    mission = squadron.mission
    if mission is None:
        yield Prompt(next_step(squadron, None), "brief the next mission", _BRIEF, gm=True, timer=DEADLINE)
    elif mission.stage == "briefed":
        ask, flying, out, _ = _sign_up_prompts(mission)
        if undecided := _undecided(squadron, mission):
            yield Prompt(ask, "say if you are flying", _IN_OR_OUT, undecided, timer=DEADLINE)
        if mission.sorties:
            # Not optional, so that they are reminded of the date.
            yield Prompt(flying, "be there for the launch", _STAND_DOWN, tuple(mission.sorties), timer=DEADLINE)
        if mission.declined:
            yield Prompt(out, "", _AFTER_ALL, tuple(mission.declined), optional=True)
    elif mission.stage == "flying":
        late = tuple(seat for seat in _undecided(squadron, mission) if not squadron.hindrance(seat))
        if late:
            yield Prompt(mission.prompt("sign-up"), "", _IN_OR_OUT[:1], late, optional=True)
