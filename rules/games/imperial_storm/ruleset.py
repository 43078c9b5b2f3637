"""Imperial Storm II, as the core sees it."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.fact import Fact
from rules.core.notice import Card
from rules.core.prompt import Prompt
from rules.core.ruleset import Ruleset, Seating
from rules.core.time.timers import DEADLINE
from rules.core.upload import Upload
from rules.core.words.reports import Reports, Standings
from rules.games.imperial_storm import (
    bridge,
    buying,
    cards,
    choices,
    facts,
    forces,
    intelligence,
    orders,
    prompts,
    results,
    setup,
    situation,
    starmap,
    tactics,
    turns,
    wings,
)
from rules.games.imperial_storm.state import War
from rules.games.imperial_storm.topics import TOPICS
from rules.games.imperial_storm.upgrades import UPGRADES


class ImperialStorm(Ruleset[War], Reports[War]):
    key = "imperial-storm"
    title = "Imperial Storm II (X-Wing Alliance)"
    credit = "Rules: Imperial Storm II, from Exercise Imperial Storm by FA Kessler of the Emperor's Hammer."
    state = War
    groups = {"fleet": "Imperial Storm II"}
    topics = TOPICS
    score = "victory_points"
    seating = Seating("team", sides=("Red", "Blue"))
    upgrades = UPGRADES
    fog_of_war = True
    # Battles stay out of `state.battles`, whose prompts and announcements are public.
    actions = (
        situation.Report,
        buying.Buy,
        buying.Cancel,
        forces.Organise,
        orders.Move,
        orders.Strike,
        orders.Launch,
        orders.Hold,
        situation.Orders,
        turns.Submit,
        wings.Rebase,
        choices.Choose,
        choices.Rearguard,
        choices.Call,
        tactics.SendTactics,
        bridge.Role,
        results.Sheet,
        results.Result,
        results.Losses,
        results.Publish,
        results.Void,
        setup.Download,
        setup.UploadScenario,
    )

    def __init__(self) -> None:
        self.reports = self

    def set_up(self, war: War, file: Upload | None, ctx: Context) -> None:
        setup.set_up(war, file)

    def start(self, war: War, ctx: Context) -> None:
        setup.start(war, ctx)

    def setting_changed(self, war: War, setting: str, ctx: Context) -> None:
        setup.setting_changed(war, setting, ctx)

    def timer_due(self, war: War, timer: str, ctx: Context) -> None:
        if timer == DEADLINE and war.phase == "live":
            turns.deadline(war, ctx)

    def menus(self, war: War) -> Iterator[Prompt]:
        return prompts.prompts(war)

    def view(self, war: War, seat: str | None, gm: bool) -> War:
        return intelligence.view(war, seat, gm)

    def facts(self, known: War) -> Iterator[Fact]:
        return facts.facts(known)

    def adjusted(self, war: War, ctx: Context) -> None:
        facts.adjusted(war, ctx)

    def honours(self, known: War) -> list[str]:
        return facts.honours(known)

    def era(self, war: War) -> object:
        """Secrets come out when a turn locks, when a contact is made, when its choices are opened, and at the end."""
        sealed = [region for region, contact in war.contacts.items() if not contact.battle]
        return war.phase, war.turn, war.halted, war.opposed, sealed

    def status(self, known: War, seat: str | None) -> list[str]:
        return cards.status(known, seat)

    def roster(self, known: War, seat: str) -> Card:
        return cards.roster(known, seat)

    def standings(self, known: War) -> Standings:
        return cards.standings(known)

    def map(self, known: War, seat: str | None) -> Card:
        return starmap.card(known, seat)
