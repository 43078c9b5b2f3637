"""Galactic Civil War, as the core sees it."""

from collections.abc import Iterator

from rules.core import settings
from rules.core.context import Context
from rules.core.prompt import Menu
from rules.core.ruleset import Ruleset, Seating
from rules.games.civil_war import attacks, end_phase, facts, setup, tables, turns
from rules.games.civil_war.galaxy import SIDES
from rules.games.civil_war.reports import WarReports
from rules.games.civil_war.squadrons import casualties, forces, recruits, squads
from rules.games.civil_war.state import War
from rules.games.civil_war.upgrades import UPGRADES


class CivilWar(Ruleset[War]):
    key = "civil-war"
    title = "Galactic Civil War (X-Wing)"
    state = War
    reports = WarReports()
    seating = Seating("side", sides=SIDES, holds="systems")
    groups = {"war": "Galactic Civil War"}
    upgrades = UPGRADES
    list_action = squads.CheckSquad
    actions = (
        attacks.AttackSystem,
        attacks.AttackBase,
        tables.EndTurn,
        tables.Fly,
        casualties.Casualty,
        casualties.Revive,
        recruits.AssignRecruit,
        recruits.DismissRecruit,
        recruits.DealRecruits,
        squads.CheckSquad,
        setup.UploadTable,
    )

    set_up = staticmethod(setup.set_up)
    start = staticmethod(setup.start)
    setting_changed = staticmethod(setup.setting_changed)
    battle_decided = staticmethod(end_phase.settle)
    battle_cancelled = staticmethod(turns.battle_cancelled)
    match = staticmethod(attacks.match)
    move_on = staticmethod(turns.move_on)
    adjusted = staticmethod(facts.adjusted)
    facts = staticmethod(facts.facts)

    def menus(self, war: War) -> Iterator[Menu]:
        if war.phase == "lobby":
            yield settings.menu(war)
        yield from forces.menus(war)
        yield from squads.menus(war)
        yield from recruits.menus(war)
        yield from tables.menus(war)

    def chapter(self, war: War) -> str:
        final = any(assault.kind == "final" for assault in war.unsettled)
        return "The final battle" if final else f"Turn {war.turn}"

    def ended(self, war: War, ctx: Context) -> None:
        war.assaults = []
