"""A mission's launch and its end."""

from collections.abc import Iterator
from typing import Annotated, Literal

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section
from rules.core.prompt import Answer, Prompt
from rules.core.time.periods import shift
from rules.core.time.timers import DEADLINE, clear_timer, set_timer
from rules.core.words.text import bold, command
from rules.games.pilots import emperor, ranks
from rules.games.pilots.aces import kill, suggest_aces
from rules.games.pilots.briefings import Scrub, name_leader
from rules.games.pilots.imperials import Dealer
from rules.games.pilots.pins import Deal, SquadronAction
from rules.games.pilots.state import BAD, GOOD, REBEL_COLOUR, Pilot, Squadron


def _line_up(seat: str, pilot: Pilot) -> str:
    who = " · ".join(filter(None, [bold(seat), ranks.title(pilot.kills)]))
    cards = ", ".join(filter(None, [pilot.elite, *pilot.hangar[0].cards]))
    return "\n↳ ".join(filter(None, [who, pilot.mount, cards]))


class Launch(Deal):
    """Begin the mission: name the Squadron Leader, and deal the Imperial squadron."""

    kind = "mission launch"
    by = "gm"
    rolls = True
    dice_help = emperor.Reroll.dice_help

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = self.current(squadron)
        if mission.stage == "flying":
            raise Refused(f"{mission.name} is under way. When it is over, use {command('mission end')}.")
        if not mission.sorties:
            raise Refused(f"Nobody is flying yet. Pilots sign up with {command('mission join')}.")
        if owed := next((each for each in squadron.missions if each.aces), None):
            raise Refused(f"First say which Imperial aces died in {owed.name}, with {command('emperor aces')}.")
        mission.stage, mission.reroll, mission.shortage = "flying", True, squadron.settings.weapons_shortage
        clear_timer(squadron, DEADLINE)
        notes = Dealer(squadron, mission, ctx).deal()
        self.keep(squadron, mission)
        # The GM's notice goes first, because the first one shows any table dice.
        emperor.show_the_gm(squadron, mission, ctx, notes)
        lines = [name_leader(squadron, mission, ctx), "They have the initiative, and one re-roll."]
        if mission.shortage:
            lines.append("Weapons shortage: ordnance that you fire is gone for good.")
        pilots = {seat: squadron.pilots[seat] for seat in mission.sorties}
        for seat in pilots:
            squadron.drop_offers(seat)
        abilities = [rank.line for rank in ranks.ranks(max(pilot.kills for pilot in pilots.values()))]
        sections = [
            Section(title="Flying", lines=[_line_up(seat, pilot) for seat, pilot in pilots.items()]),
            Section(
                title=ranks.HEADING, lines=abilities + ["Each rank has those below it too."] * (len(abilities) > 1)
            ),
            Section(title="Your tally (optional)", lines=["Tap as you play to fill in your debrief."]),
        ]
        ctx.tell(EVERYONE, Card(title=f"Launch: {mission.name}", lines=lines, sections=sections, colour=REBEL_COLOUR))


class EndMission(SquadronAction):
    """End the mission, and ask each pilot for a debrief."""

    kind = "mission end"
    by = "gm"

    outcome: Annotated[Literal["completed", "failed"], Option("Whether the squadron earned the bounty")]
    aces: Annotated[str | None, Option("Imperial aces killed, with commas, or none", suggest_aces, many=True)] = None

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission, won = self.current(squadron), self.outcome == "completed"
        if mission.stage != "flying":
            raise Refused(
                f"{mission.name} has not begun. Use {command('mission launch')} or {command('mission cancel')}."
            )
        lines = [f"Each debrief pays the {bold(f'{mission.bounty} GC')} bounty." if won else "There is no bounty."]
        if self.aces:
            lines.append(kill(squadron, self.aces))
        else:
            named = (enemy.pilot for enemy in mission.enemy if enemy.pilot in squadron.shop.aces)
            mission.aces = [name for name in named if name not in squadron.dead_aces]
        mission.stage, mission.enemy = self.outcome, []
        for sortie in mission.sorties.values():
            sortie.jump = None
        squadron.flown, squadron.completed, squadron.since = squadron.flown + 1, squadron.completed + won, ctx.entry
        due = shift(ctx.now, squadron.settings.debrief, squadron.settings.timezone)
        set_timer(squadron, mission.timer, f"Debriefs for {mission.name}", due, ctx)
        squadron.file_missions()
        ctx.tell(
            EVERYONE, Card(title=f"Mission {self.outcome}: {mission.name}", lines=lines, colour=GOOD if won else BAD)
        )


_ENDINGS = [Answer(f"Mission {each}", EndMission, {"outcome": each}) for each in ("completed", "failed")]


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    if (mission := squadron.mission) is None:
        return
    if mission.stage == "flying":
        yield Prompt(mission.prompt("end"), "say how it ended", _ENDINGS, gm=True, result=True)
    else:
        # A lone pilot meets no speciality ship, so there is nothing to throw.
        launch = Answer("Launch", Launch, style="primary", rolls=len(mission.sorties) > 1)
        answers = [launch if mission.sorties else Answer("Call it off", Scrub)]
        yield Prompt(mission.prompt("launch"), "launch when all is set", answers, gm=True, timer=DEADLINE)
