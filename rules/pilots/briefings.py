"""Before a mission: the briefing, and who is flying."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rules.core.actions import Option
from rules.core.calendar import DEADLINE, clear_timer
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notices import EVERYONE, Card
from rules.core.prompts import Answer, Prompt
from rules.core.text import bold, command, listing
from rules.pilots.pins import Pinned
from rules.pilots.state import REBEL_COLOUR, Mission, Sortie, Squadron


def sign_up_prompts(mission: Mission) -> list[str]:
    return [f"{kind}-{mission.id}" for kind in ("sign-up", "signed-up", "sitting-out", "launch")]


class Brief(Pinned):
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
        lines.append(f"Bounty: {bold(f'{self.bounty} GC')} for each pilot who lives, if it is completed.")
        if earlier:
            lines.append(f"This replaces the briefing for {earlier.name}. Still flying: {listing(earlier.sorties)}.")
            mission.name, mission.bounty = self.name, self.bounty
        else:
            squadron.missions.append(mission)
        if (date := squadron.timers.get(DEADLINE)) and not date.lapsed:
            date.label = mission.name
        else:
            clear_timer(squadron, DEADLINE)
            lines.append(f"The GM gives it a date, with reminders, by {command('deadline set')}.")
        card = Card(title=f"Mission {squadron.flown + 1}: {mission.name}", lines=lines, colour=REBEL_COLOUR)
        ctx.tell(EVERYONE, card, ask=sign_up_prompts(mission))


class SignUp(Pinned):
    """Sign up to fly the mission."""

    kind = "mission join"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = self.current(squadron)
        if ctx.seat in mission.sorties:
            raise Refused(f"{ctx.seat} is already down for {mission.name}.")
        pilot = self.at_base(squadron, ctx)
        mission.sorties[ctx.seat] = Sortie()
        mission.declined = [seat for seat in mission.declined if seat != ctx.seat]
        lines = [
            f"In the {pilot.hangar[0].name}, at Pilot Skill {pilot.skill}.",
            f"Flying: {listing(mission.sorties)}.",
        ]
        if mission.stage == "flying":
            squadron.drop_offers(ctx.seat)
            stays = "The mission is under way, so the Squadron Leader and the enemy stay as they are."
            lines.append(stays if mission.leader else name_leader(squadron, mission, ctx))
        card = Card(title=f"{ctx.seat} is flying {mission.name}", lines=lines, colour=REBEL_COLOUR)
        ctx.tell(EVERYONE, card, ask=sign_up_prompts(mission))


class SitOut(Pinned):
    """Say that you are not flying the mission."""

    kind = "mission leave"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = self.current(squadron)
        if ctx.seat in mission.declined or (mission.stage == "flying" and ctx.seat not in mission.sorties):
            raise Refused(f"{ctx.seat} is already sitting {mission.name} out.")
        if mission.stage == "flying" and not ctx.is_gm:
            raise Refused("The mission is under way, so only the GM can take a pilot off it.")
        mission.sorties.pop(ctx.seat, None)
        mission.declined.append(ctx.seat)
        lines = [f"Flying: {listing(mission.sorties)}."]
        if mission.leader == ctx.seat:
            lines.append(name_leader(squadron, mission, ctx))
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} sits out {mission.name}", lines=lines), ask=sign_up_prompts(mission))


class Scrub(Pinned):
    """Call the mission off, with no pay and no losses."""

    kind = "mission cancel"
    by = "gm"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = self.current(squadron)
        squadron.missions.remove(mission)
        squadron.since = ctx.entry
        if mission.stage == "briefed":
            clear_timer(squadron, DEADLINE)
        ctx.tell(EVERYONE, Card(title=f"Called off: {mission.name}", lines=["Nothing is earned, and nothing is lost."]))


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
        why = "level on kills and skill, and won the roll"
    elif sum(kills == best[0] for kills, _ in merit.values()) > 1:
        why = "level on kills, with the higher skill"
    else:
        why = f"most kills: {best[0]}"
    return f"Squadron Leader: {bold(mission.leader)} ({why})."


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    mission = squadron.mission
    if mission is None:
        brief = Answer("Brief a mission", Brief, ask=("name", "bounty", "briefing"), style="primary")
        yield Prompt(f"brief-{squadron.since}", "brief the next mission", [brief], gm=True, timer=DEADLINE)
    elif mission.stage == "briefed":
        ask, flying, out, _ = sign_up_prompts(mission)
        if undecided := tuple(s for s in squadron.playing if s not in mission.sorties and s not in mission.declined):
            answers = [Answer("I'm flying", SignUp, style="success"), Answer("Not this time", SitOut)]
            yield Prompt(ask, f"say whether you are flying {mission.name}", answers, undecided, timer=DEADLINE)
        if mission.sorties:
            answers = [Answer("Stand down", SitOut)]
            yield Prompt(flying, f"fly {mission.name}", answers, tuple(mission.sorties), timer=DEADLINE)
        if mission.declined:
            yield Prompt(out, "", [Answer("Fly after all", SignUp)], tuple(mission.declined), optional=True)
