"""Pilot careers, as the core sees them."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.prompt import Menu
from rules.core.ruleset import Ruleset, Seating
from rules.games.pilots import editions, enlisting, facts, ledger, setup
from rules.games.pilots.debriefs import debrief, survival
from rules.games.pilots.emperor import aces, collection, editing, reveal
from rules.games.pilots.emporium import buying, hangar, shop, swaps, training
from rules.games.pilots.facts.missions import adjusted
from rules.games.pilots.hyperspace import jumps
from rules.games.pilots.missions import appeals, briefing, ending, launch, leader, logbook, roll_call, tally
from rules.games.pilots.reports import SquadronReports
from rules.games.pilots.state import Pilot, Squadron
from rules.games.pilots.upgrades import UPGRADES


class Pilots(Ruleset[Squadron]):
    key = "pilots"
    title = "Pilot careers (X-Wing)"
    state = Squadron
    reports = SquadronReports()
    seating = Seating("pilot")
    groups = {"pilot": "Your pilot's career", "mission": "The squadron's missions", "emperor": "The Imperial side"}
    upgrades = UPGRADES
    list_action = editing.FieldList
    actions = (
        enlisting.Replace,
        shop.Browse,
        buying.Buy,
        buying.Sell,
        hangar.Fit,
        hangar.Fly,
        training.Train,
        training.BuyEliteSlot,
        swaps.Swap,
        ledger.ShowLedger,
        briefing.Brief,
        roll_call.SignUp,
        roll_call.SitOut,
        briefing.Scrub,
        launch.Launch,
        leader.SpendReroll,
        logbook.Correct,
        appeals.AskToCorrect,
        tally.Tap,
        jumps.Jump,
        jumps.RerollJump,
        reveal.Show,
        reveal.Reroll,
        editing.Edit,
        editing.FieldList,
        reveal.Reveal,
        aces.AcesKilled,
        collection.Count,
        setup.SetSpeciality,
        setup.UploadTable,
        setup.Tables,
    )

    set_up = staticmethod(setup.set_up)
    start = staticmethod(setup.start)
    setting_changed = staticmethod(setup.setting_changed)
    no_battle = staticmethod(debrief.no_battle)
    adjusted = staticmethod(adjusted)
    move_in = staticmethod(enlisting.move_in)
    facts = staticmethod(facts.facts)

    def seat_founded(self, squadron: Squadron, seat: str, ctx: Context) -> None:
        squadron.pilots[seat] = Pilot()
        # All recruits share the decision, so it may not be new.
        ctx.add_buttons(enlisting.Enlistment)

    def seat_left(self, squadron: Squadron, seat: str, ctx: Context) -> None:
        for mission in squadron.missions:
            mission.drop(seat)
            if mission.leader == seat and not mission.over:
                ctx.add_lines(leader.name_leader(squadron, mission, ctx))

    def move_on(self, squadron: Squadron, ctx: Context) -> None:
        survival.settle_without_reroll(squadron, ctx)
        ending.file_missions(squadron)

    def chapter(self, squadron: Squadron) -> str:
        """A mission's lasts until its debriefs are in, or the next is briefed."""
        last = squadron.last_mission
        debriefing = last and last.sorties and not squadron.mission
        return f"Mission {squadron.flown if debriefing else squadron.flown + 1}"

    def ended(self, squadron: Squadron, ctx: Context) -> None:
        squadron.missions = [mission for mission in squadron.missions if mission.stage != "flying"]

    def menus(self, squadron: Squadron) -> Iterator[Menu]:
        for chapter in (editions, briefing, roll_call, tally, jumps, leader, editing, appeals, shop):
            yield from chapter.menus(squadron)

    def corrections(self, squadron: Squadron) -> Iterator[Menu]:
        return appeals.corrections(squadron)

    def view(self, squadron: Squadron, seat: str | None, gm: bool) -> Squadron:
        hidden = {each.id for each in squadron.missions if (each.enemy or each.aces) and not each.revealed}
        if gm or not hidden:
            return squadron
        blank = {"enemy": [], "aces": [], "deal": 0}
        missions = [each.model_copy(update=blank) if each.id in hidden else each for each in squadron.missions]
        return squadron.model_copy(update={"missions": missions})
