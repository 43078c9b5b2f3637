"""Pilot careers, as the core sees them."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.fact import Fact
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Prompt
from rules.core.ruleset import Ruleset, Seating
from rules.core.upload import Upload
from rules.core.words.reports import Reports, Standings, line_up
from rules.core.words.text import command
from rules.games.pilots import (
    aces,
    briefings,
    collection,
    debriefs,
    editing,
    emperor,
    emporium,
    enlisting,
    facts,
    hangar,
    jumps,
    ledger,
    missions,
    news,
    reports,
    setup,
    survival,
    swaps,
    tally,
    training,
    window,
)
from rules.games.pilots.state import REBEL_COLOUR, Pilot, Squadron
from rules.games.pilots.topics import TOPICS
from rules.games.pilots.upgrades import UPGRADES

_PROMPTS = (
    survival.prompts,
    enlisting.prompts,
    debriefs.prompts,
    debriefs.overdue_prompts,
    aces.prompts,
    briefings.prompts,
    tally.prompts,
    jumps.prompts,
    survival.token_prompts,
    missions.prompts,
    jumps.countdown_prompts,
    swaps.prompts,
    editing.prompts,
    window.prompts,
)


class Pilots(Ruleset[Squadron], Reports[Squadron]):
    key = "pilots"
    title = "Pilot careers (X-Wing)"
    credit = (
        "Rules: Jemima Fawr's X-Wing Campaign Rules v1.18, after Yarkshiregamer's campaign. Card facts: xwing-data."
    )
    state = Squadron
    groups = {"pilot": "Your pilot's career", "mission": "The squadron's missions", "emperor": "The Imperial side"}
    topics = TOPICS
    score = "kills"
    seating = Seating("pilot")
    upgrades = UPGRADES
    actions = (
        enlisting.Enlist,
        enlisting.Replace,
        window.Browse,
        emporium.Buy,
        emporium.Sell,
        hangar.Fit,
        hangar.Fly,
        training.Train,
        training.BuyEliteSlot,
        swaps.Swap,
        swaps.AnswerSwap,
        ledger.ShowLedger,
        debriefs.Report,
        briefings.Brief,
        briefings.SignUp,
        briefings.SitOut,
        briefings.Scrub,
        missions.Launch,
        missions.EndMission,
        survival.SpendReroll,
        survival.Decide,
        tally.Tap,
        jumps.Jump,
        jumps.RerollJump,
        emperor.Show,
        emperor.Reroll,
        editing.Edit,
        editing.FieldList,
        emperor.Reveal,
        aces.AcesKilled,
        collection.Count,
        setup.SetSpeciality,
        setup.UploadTable,
        setup.Tables,
    )

    def __init__(self) -> None:
        self.reports = self

    def set_up(self, squadron: Squadron, file: Upload | None, ctx: Context) -> None:
        setup.set_up(squadron, file)

    def start(self, squadron: Squadron, ctx: Context) -> None:
        squadron.since = ctx.entry
        lines = [*line_up(squadron), f"Latecomers: {command('campaign join')}."]
        ctx.tell(EVERYONE, Card(title=f"{squadron.name} begins", lines=lines, colour=REBEL_COLOUR))

    def seat_founded(self, squadron: Squadron, seat: str, ctx: Context) -> None:
        squadron.pilots[seat] = Pilot()
        # The prompt is shared by all recruits, so it may not be new.
        ctx.add_buttons(news.ENLIST)

    def seat_left(self, squadron: Squadron, seat: str, ctx: Context) -> None:
        squadron.drop_offers(seat)
        for mission in list(squadron.missions):
            mission.drop(seat)
            if mission.leader == seat and not mission.over:
                ctx.told[-1][0].card.lines.append(briefings.name_leader(squadron, mission, ctx))
            survival.settle_the_rest(squadron, mission, ctx)
        squadron.file_missions()

    def setting_changed(self, squadron: Squadron, setting: str, ctx: Context) -> None:
        collection.setting_changed(squadron, setting)

    def menus(self, squadron: Squadron) -> Iterator[Prompt]:
        for source in _PROMPTS if squadron.phase == "live" else (enlisting.prompts, swaps.prompts, window.prompts):
            yield from source(squadron)

    def view(self, squadron: Squadron, seat: str | None, gm: bool) -> Squadron:
        hidden = {each.id for each in squadron.missions if (each.enemy or each.aces) and not each.revealed}
        if gm or not hidden:
            return squadron
        blank = {"enemy": [], "aces": [], "deal": 0}
        missions = [each.model_copy(update=blank) if each.id in hidden else each for each in squadron.missions]
        return squadron.model_copy(update={"missions": missions})

    def facts(self, squadron: Squadron) -> Iterator[Fact]:
        return facts.facts(squadron)

    def adjusted(self, squadron: Squadron, ctx: Context) -> None:
        facts.adjusted(squadron, ctx)

    def era(self, squadron: Squadron) -> int:
        return squadron.reveals

    def honours(self, squadron: Squadron) -> list[str]:
        return reports.honours(squadron)

    def no_battle(self, squadron: Squadron, seat: str | None) -> str:
        return (
            f"Missions have no winner to name. The GM uses {command('mission end')}, and then each pilot uses "
            f"{command('result')} with no options, or {command('pilot report')}."
        )

    def status(self, squadron: Squadron, seat: str | None) -> list[str]:
        return reports.status(squadron, seat)

    def roster(self, squadron: Squadron, seat: str) -> Card:
        return reports.roster(squadron, seat)

    def standings(self, squadron: Squadron) -> Standings:
        return reports.standings(squadron)

    def map(self, squadron: Squadron, seat: str | None) -> Card:
        return reports.board(squadron, f"Map: {squadron.name}")
