"""Planetary Empires, as the core sees it."""

from collections.abc import Iterator

from rules.core.battles.fighting import void
from rules.core.context import Context
from rules.core.fact import Fact
from rules.core.notice import Card
from rules.core.prompt import Prompt
from rules.core.ruleset import Ruleset, Seating
from rules.core.state import Battle
from rules.core.upload import Upload
from rules.core.words.reports import Reports, Standings
from rules.games.planetary_empires import (
    advances,
    atlas,
    cards,
    construction,
    debriefs,
    declarations,
    defence,
    economy,
    facts,
    heroes,
    loans,
    losses,
    muster,
    paperwork,
    results,
    rounds,
    setup,
    territory,
    unclaimed,
    warlords,
)
from rules.games.planetary_empires.orders import Moment
from rules.games.planetary_empires.state import Planet
from rules.games.planetary_empires.topics import TOPICS
from rules.games.planetary_empires.upgrades import UPGRADES
from rules.views.hexmap import BANNERS


class PlanetaryEmpires(Ruleset[Planet], Reports[Planet]):
    key = "planetary-empires"
    title = "Planetary Empires (40K)"
    credit = "Rules: the Aero Warhammer 40K campaign, a forum post for Games Workshop's Planetary Empires tiles."
    state = Planet
    groups = {"army": "Planetary Empires: your army", "planet": "Planetary Empires: the map and the round"}
    topics = TOPICS
    score = "hexes"
    seating = Seating("army", most=len(BANNERS))
    upgrades = UPGRADES
    actions = (
        *(muster.Import, muster.Add, muster.Remove, muster.Edit, warlords.RollWarlord, warlords.KeepTrait),
        *(construction.Build, construction.Unbuild, construction.Ready),
        *(declarations.AttackHex, declarations.Pass, declarations.QueueTargets, declarations.WithdrawAttack),
        *(unclaimed.PlayLocals, unclaimed.LeadRebels, unclaimed.DeclineRebels),
        *(defence.SetTerms, defence.UseStructure, defence.HandOver),
        *(debriefs.Defeat, losses.Losses, debriefs.Claim, territory.Cede),
        *(heroes.RollHeroes, heroes.Rescue, heroes.Protect, heroes.RollWound, heroes.GiveValue),
        *(advances.Advance, advances.Pick, advances.NoAdvance, advances.Specify),
        *(economy.HireUnit, loans.Borrow, loans.Lend),
        *(setup.Reroll, setup.UploadMap, setup.EditHex, setup.ExportMap, rounds.Extend, rounds.EndRound),
    )

    def __init__(self) -> None:
        self.reports = self

    def set_up(self, planet: Planet, file: Upload | None, ctx: Context) -> None:
        setup.set_up(planet, file, ctx)

    def start(self, planet: Planet, ctx: Context) -> None:
        rounds.start(planet, ctx)

    def start_rolls(self, planet: Planet) -> bool:
        return True

    def advance(self, planet: Planet, ctx: Context) -> None:
        rounds.move_on(planet, ctx)

    def catch_up(self, planet: Planet, moment: Moment, ctx: Context) -> None:
        rounds.catch_up(planet, moment, ctx)

    def seat_founded(self, planet: Planet, seat: str, ctx: Context) -> None:
        setup.found(planet, seat, ctx)

    def seat_left(self, planet: Planet, seat: str, ctx: Context) -> None:
        # The core has voided the battles that the army fights, but not one that a subordinate fights for it.
        for id_, fight in list(planet.fights.items()):
            if fight.defender == seat:
                void(planet, planet.battles[id_], f"{seat} left the campaign.", ctx)
        setup.retire(planet, seat, ctx)
        self.advance(planet, ctx)

    def setting_changed(self, planet: Planet, setting: str, ctx: Context) -> None:
        if setting == "pool":
            muster.check_limit(planet)
        self.advance(planet, ctx)

    def menus(self, planet: Planet) -> Iterator[Prompt]:
        live = planet.phase == "live"
        for subject in (rounds, construction, declarations, defence, unclaimed, loans, paperwork) * live:
            yield from subject.prompts(planet)
        yield from muster.prompts(planet)
        yield from warlords.prompts(planet)
        if live:
            yield from construction.second_thoughts(planet)
            yield from economy.prompts(planet)

    def battle_decided(self, planet: Planet, battle: Battle, winner: str | None, ctx: Context) -> None:
        results.decide(planet, battle, winner, ctx)
        self.advance(planet, ctx)

    def battle_cancelled(self, planet: Planet, battle: Battle, ctx: Context) -> None:
        results.call_off(planet, battle, ctx)
        # While an army is leaving, the round waits until it has gone.
        if not any(planet.seats[seat].retired for seat in planet.armies):
            self.advance(planet, ctx)

    def timer_due(self, planet: Planet, timer: str, ctx: Context) -> None:
        rounds.timer_due(planet, timer, ctx)

    def view(self, planet: Planet, seat: str | None, gm: bool) -> Planet:
        """Only queued targets are secret, and from a GM too if they play."""
        if planet.phase == "ended" and planet.fights:
            # The GM ended the campaign, and its open battles with it.
            planet = planet.model_copy(update={"fights": {}})
        hidden = {
            name: army.model_copy(update={"queue": None})
            for name, army in planet.armies.items()
            if army.queue and name != seat and not (gm and seat is None)
        }
        return planet.model_copy(update={"armies": planet.armies | hidden}) if hidden else planet

    def facts(self, planet: Planet) -> Iterator[Fact]:
        return facts.facts(planet)

    def adjusted(self, planet: Planet, ctx: Context) -> None:
        self.advance(planet, ctx)

    def honours(self, planet: Planet) -> list[str]:
        return cards.honours(planet)

    def status(self, planet: Planet, seat: str | None) -> list[str]:
        return cards.status(planet, seat)

    def roster(self, planet: Planet, seat: str) -> Card:
        return cards.roster(planet, seat)

    def standings(self, planet: Planet) -> Standings:
        return cards.standings(planet)

    def map(self, planet: Planet, seat: str | None) -> Card:
        return atlas.card(planet)
