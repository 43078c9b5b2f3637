"""Planetary Empires, as the core sees it."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.prompt import Menu
from rules.core.ruleset import Match, Ruleset, Seating
from rules.games.planetary_empires import economy, facts, setup
from rules.games.planetary_empires.armies import lists, muster, warlords
from rules.games.planetary_empires.battles import defence, fights, loans, results, unclaimed
from rules.games.planetary_empires.reports import PlanetReports
from rules.games.planetary_empires.rounds import construction, declarations, sequence, withdrawals
from rules.games.planetary_empires.state import Planet
from rules.games.planetary_empires.territory import UNCLAIMED
from rules.games.planetary_empires.upgrades import UPGRADES
from rules.views.hexmap import BANNERS


class PlanetaryEmpires(Ruleset[Planet]):
    key = "planetary-empires"
    title = "Planetary Empires (40K)"
    state = Planet
    reports = PlanetReports()
    seating = Seating("army", most=len(BANNERS), reserved=(UNCLAIMED,), holds="hexes")
    groups = {"army": "Planetary Empires: your army", "planet": "Planetary Empires: the map and the round"}
    upgrades = UPGRADES
    list_action = lists.Import
    actions = (
        *(lists.Import, muster.Add, muster.Remove, muster.Edit, warlords.RollWarlord, warlords.KeepTrait),
        *(construction.Build, construction.Unbuild, construction.NotReady),
        *(declarations.AttackHex, declarations.Pass, declarations.QueueTargets, withdrawals.WithdrawAttack),
        *(declarations.PassSlot, declarations.SeeMap, fights.OpenBattles),
        *(unclaimed.PlayLocals, fights.SetTerms, defence.UseStructure, defence.HandOver),
        *(economy.HireUnit, loans.Borrow),
        *(setup.Reroll, setup.UploadMap, setup.EditHex, setup.ReplaceTables, setup.Export),
        *(sequence.Extend, sequence.EndRound),
    )

    set_up = staticmethod(setup.set_up)
    seat_founded = staticmethod(setup.found)
    seat_left = staticmethod(setup.retire)
    start = staticmethod(sequence.start)
    move_on = staticmethod(sequence.move_on)
    timer_due = staticmethod(sequence.timer_due)
    battle_decided = staticmethod(results.decide)
    battle_cancelled = staticmethod(withdrawals.call_off)
    facts_unlike = staticmethod(facts.facts)
    facts = staticmethod(facts.facts)

    def start_rolls(self, planet: Planet) -> bool:
        return True

    def setting_changed(self, planet: Planet, setting: str, ctx: Context) -> None:
        if setting == "pool":
            muster.check_limit(planet)
        elif setting == "hexes_each":
            planet.size = None
            setup.lay_out(planet)

    def menus(self, planet: Planet) -> Iterator[Menu]:
        yield from setup.menus(planet)
        yield from lists.menus(planet)
        yield from warlords.menus(planet)
        if planet.phase == "live":
            for subject in (construction, declarations, fights, defence, unclaimed, loans, economy):
                yield from subject.menus(planet)

    def match(self, planet: Planet, seat: str, rival: str) -> Match | None:
        answer = declarations.attack_on(planet, seat, rival) or unclaimed.locals_against(planet, seat, rival)
        return Match(answer) if answer else None

    def view(self, planet: Planet, seat: str | None, gm: bool) -> Planet:
        """Only queued targets are secret, and from a GM too if they play."""
        hidden = {
            name: army.model_copy(update={"queue": None})
            for name, army in planet.armies.items()
            if army.queue and name != seat and not (gm and seat is None)
        }
        return planet.model_copy(update={"armies": planet.armies | hidden}) if hidden else planet

    def chapter(self, planet: Planet) -> str:
        return f"Round {planet.round.number}"

    def ended(self, planet: Planet, ctx: Context) -> None:
        planet.fights = {}
        planet.debriefs = {}
        planet.round.projects = {}
