"""Galactic Civil War, as the core sees it."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.fact import Fact
from rules.core.notice import Card
from rules.core.prompt import Prompt
from rules.core.ruleset import Ruleset, Standings
from rules.core.state import Battle
from rules.core.upload import Upload
from rules.games.civil_war import (
    attacks,
    bases,
    cards,
    casualties,
    facts,
    galaxy,
    major_victories,
    recruits,
    results,
    roster,
    setup,
    squads,
    turns,
)
from rules.games.civil_war.state import War
from rules.games.civil_war.topics import TOPICS


class CivilWar(Ruleset[War]):
    key = "civil-war"
    title = "Galactic Civil War (X-Wing)"
    credit = "Rules: the Galactic Civil War campaign, from thebissler.blogspot.com. Card facts: xwing-data."
    state = War
    groups = {"war": "Galactic Civil War"}
    score = "systems"
    topics = TOPICS
    actions = (
        attacks.AttackSystem,
        attacks.AttackBase,
        casualties.Casualty,
        casualties.NobodyDied,
        casualties.Revive,
        recruits.AssignRecruit,
        recruits.DismissRecruit,
        recruits.DealRecruits,
        major_victories.MajorVictory,
        major_victories.Decline,
        bases.Relocate,
        squads.CheckSquad,
        setup.UploadTable,
    )

    def create(self, name: str, gm: int, file: Upload | None, ctx: Context) -> War:
        return setup.new_war(name, gm, file)

    def start(self, war: War, ctx: Context) -> None:
        setup.start(war, ctx)

    def start_rolls(self, war: War) -> bool:
        return war.settings.first == "coin"

    def setting_changed(self, war: War, setting: str, ctx: Context) -> None:
        setup.setting_changed(war, setting, ctx)

    def prompts(self, war: War) -> Iterator[Prompt]:
        for subject in (bases, major_victories, attacks, casualties, squads, recruits):
            yield from subject.prompts(war)

    def battle_decided(self, war: War, battle: Battle, winner: str | None, ctx: Context) -> None:
        results.end_phase(war, winner, ctx)

    def battle_cancelled(self, war: War, battle: Battle, ctx: Context) -> None:
        if war.assault and war.assault.kind == "final":
            turns.final_battle(war, ctx)
        else:
            war.assault, war.turn_entry = None, ctx.entry

    def facts(self, war: War) -> Iterator[Fact]:
        return facts.facts(war)

    def adjusted(self, war: War, ctx: Context) -> None:
        facts.adjusted(war, ctx)

    def status(self, war: War, seat: str | None) -> list[str]:
        return cards.status(war, seat)

    def roster(self, war: War, seat: str) -> Card:
        return roster.card(war, seat)

    def standings(self, war: War) -> Standings:
        return cards.standings(war)

    def map(self, war: War, seat: str | None) -> Card:
        return galaxy.card(war)
