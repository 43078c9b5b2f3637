"""Imperial Storm II, as the core sees it."""

from collections.abc import Iterable

from rules.core.context import Context
from rules.core.prompt import Prompt
from rules.core.ruleset import Ruleset, Seating
from rules.core.story.telling import SealedWriteUp
from rules.games.imperial_storm import facts, intelligence, setup, turns
from rules.games.imperial_storm.battles import corrections, results, tactics
from rules.games.imperial_storm.contact import choices  # noqa: F401 (importing it defines its decisions)
from rules.games.imperial_storm.orders import buying, desk, moves, officers, organising, rebasing
from rules.games.imperial_storm.reports import StormReports, situation
from rules.games.imperial_storm.state import War
from rules.games.imperial_storm.upgrades import UPGRADES


class ImperialStorm(Ruleset[War]):
    key = "imperial-storm"
    title = "Imperial Storm II (X-Wing Alliance)"
    state = War
    reports = StormReports()
    seating = Seating("team", sides=("Red", "Blue"), holds="planets")
    groups = {"fleet": "Imperial Storm II"}
    upgrades = UPGRADES
    fog_of_war = True
    actions = (
        situation.Report,
        buying.Buy,
        buying.Cancel,
        organising.Organise,
        moves.Move,
        moves.Strike,
        moves.Launch,
        moves.Hold,
        situation.Orders,
        turns.Submit,
        rebasing.Rebase,
        tactics.SendTactics,
        officers.Role,
        results.Sheet,
        results.Result,
        results.Void,
        corrections.Correct,
        SealedWriteUp,
        setup.Download,
        setup.UploadScenario,
    )

    set_up = staticmethod(setup.set_up)
    start = staticmethod(setup.start)
    setting_changed = staticmethod(setup.setting_changed)
    move_on = staticmethod(turns.lock_when_ready)
    adjusted = staticmethod(facts.adjusted)
    facts_unlike = staticmethod(facts.facts)
    facts = staticmethod(facts.facts)

    def menus(self, war: War) -> list[Prompt]:
        return [*desk.menus(war), *setup.menus(war), *corrections.menus(war)]

    def corrections(self, war: War) -> Iterable[Prompt]:
        return corrections.in_history(war)

    def view(self, war: War, seat: str | None, gm: bool) -> War:
        return intelligence.view(war, seat, gm)

    def era(self, war: War) -> object:
        """Secrets come out when a turn locks, when a contact is made, when its choices are opened, and at the end."""
        sealed = [region for region, contact in war.contacts.items() if not contact.battle]
        return war.phase, war.turn, war.halted, war.opposed, sealed

    def chapter(self, war: War) -> str:
        return f"Turn {war.turn}"

    def ended(self, war: War, ctx: Context) -> None:
        war.contacts = {}
