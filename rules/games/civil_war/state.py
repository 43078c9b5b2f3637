"""The state of the war, and what can be read off it."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rules.core import state as core
from rules.core.model import Model
from rules.core.ref import Filled, Named, Ref
from rules.core.time.periods import Period
from rules.core.words.names import fold
from rules.games.civil_war.galaxy import EMPIRE, REBELS, SIDES, System, board
from rules.lists.cards import Cards, faction_named, faction_title, read_cards

COLOURS = {REBELS: 0xFF8A3D, EMPIRE: 0x5AB4FF}
WINS = 3  # for a Major Victory
SMALL_MAP = 16
MOST_TABLES = 12
USUAL_FACTIONS = {REBELS: "rebel", EMPIRE: "imperial"}
FACTION_SETTINGS = {REBELS: "rebels_as", EMPIRE: "empire_as"}

Faction = Literal["rebel", "imperial", "scum", "resistance", "first order", "republic", "separatist"]


def _read_sizes(typed: str) -> str:
    sizes = [int(size) for size in re.findall("[0-9]+", typed)]
    if len(sizes) != 3 or sizes != sorted(sizes) or sizes[0] < 1 or sizes[2] > 9999 or re.search("[-.]", typed):
        raise ValueError("give three sizes, smallest first, such as 100, 200, 300")
    return ", ".join(map(str, sizes))


class Settings(core.Settings):
    fixed_at_start = ("first", "map", "scum", "rebels_as", "empire_as")
    period = "turn"

    first: Literal["coin", "rebels", "empire"] = Field(default="coin", description="Who has the first turn")
    map: Literal["full", "short", "own"] = Field(default="full", description="32 systems, 16, or an uploaded list")
    cards: Literal["first", "legacy", "amg", "xwa", "own"] = Field(
        default="first", description="First edition, a second-edition points list, or an uploaded table"
    )
    rebels_as: Faction = Field(default="rebel", description="The faction that Rebels are played as")
    empire_as: Faction = Field(default="imperial", description="The faction that Empire is played as")
    scum: Literal["none", "rebels", "empire", "both"] = Field(default="none", description="The side played as Scum")
    major_victories: bool = Field(default=True, description="Whether three wins running earn a Major Victory")
    recruits: bool = Field(default=True, description="Whether Special Recruits are in play")
    chances_keep: bool = Field(default=False, description="Whether a chance at a base or recruit keeps until used")
    battle_sizes: Annotated[str, AfterValidator(_read_sizes)] = Field(
        default="100, 200, 300", description="Points for 0-1, 2 and 3 symbols, up to max_points"
    )
    max_points: int = Field(default=300, ge=1, le=9999, description="The largest battle, for small collections")
    tables: int = Field(default=1, ge=1, le=MOST_TABLES, description="How many attacks a side may make in its turn")
    turn: Period = Field(default="14 days", description="How long a turn may take before a nudge")


class Recruit(Model):
    name: str
    system: str
    status: Literal["waiting", "joined", "locked"] = "waiting"


class Record(Model):
    """One player's battles."""

    won: int = 0
    drawn: int = 0
    lost: int = 0


class Side(Model):
    base: str
    renown: int = 1
    own_turn_wins: int = 0
    wins_running: int = 0
    major_victories: int = 0  # how many it has been offered
    banked: int = 0  # forfeited Major Victories, each of which cancels one of the enemy's
    found_base: bool = False
    chances: int = 0  # at a Special Recruit
    recruits: list[Recruit] = []
    fallen: list[str] = []
    home_defended: bool = False  # it has won a battle at its home
    records: dict[int, Record] = {}  # by member


class Assault(Model):
    """What a battle is about. It is kept until its turn's End Phase."""

    battle: str
    turn: int
    attacker: str
    kind: Literal["system", "base", "final"]
    system: str
    points: int
    for_recruit: bool = False  # one of the attacker's own waits there
    settled: bool = False
    winner: str | None = None


class War(core.State):
    settings: Settings
    sides: dict[str, Side] = {}
    turn: int = 0
    attacker: str = REBELS
    turn_over: bool = False  # the attacker declares nothing more
    # Oldest first. Some are of earlier turns if a correction has opened an old battle again.
    assaults: list[Assault] = []
    final_battles: int = 0  # how many have been fought
    owners: dict[str, str] = {}
    ruined: list[str] = []

    @property
    def systems(self) -> dict[str, System]:
        return board(self.table("board"))

    @property
    def cards(self) -> Cards:
        return read_cards(self.table("cards"))

    @property
    def majority(self) -> int:
        return (len(self.systems) - len(self.ruined)) // 2 + 1

    @property
    def neutral(self) -> list[str]:
        return sorted(self.systems.keys() - self.owners.keys() - set(self.ruined))

    @property
    def open_systems(self) -> list[str]:
        """Neutral systems where no base is hiding."""
        bases = [side.base for side in self.sides.values()]
        return [name for name in self.neutral if name not in bases]

    @property
    def renown_per_win(self) -> int:
        """House: at 1 a win, a war on a small map would be over before anyone found a base."""
        return 2 if len(self.systems) <= SMALL_MAP else 1

    @property
    def skill_name(self) -> str:
        return "initiative" if self.cards.second_edition else "Pilot Skill"

    def cap(self, renown: int) -> int:
        """The best pilot that Renown allows. House: initiative runs to 6, where Pilot Skill ran to 9."""
        return (2 * renown + 1) // 3 if self.cards.second_edition else renown

    @property
    def several_tables(self) -> bool:
        return self.settings.tables > 1

    @property
    def this_turn(self) -> list[Assault]:
        return [assault for assault in self.assaults if assault.turn == self.turn]

    @property
    def unsettled(self) -> list[Assault]:
        return [assault for assault in self.assaults if not assault.settled]

    @property
    def under_attack(self) -> list[str]:
        return [assault.system for assault in self.unsettled if assault.system]

    @property
    def tables_left(self) -> int:
        """How many more attacks the attacker can make in this turn."""
        if self.turn_over or any(assault.kind == "final" for assault in self.assaults):
            return 0
        choices = len(self.targets(self.attacker)) + self.may_attack_base(self.attacker)
        return max(0, min(choices, self.settings.tables - len(self.this_turn)))

    def assault(self, battle: str) -> Assault:
        return next(assault for assault in self.assaults if assault.battle == battle)

    def held_by(self, side: str) -> list[str]:
        return sorted(name for name, owner in self.owners.items() if owner == side)

    def holds(self, side: str) -> int:
        return list(self.owners.values()).count(side)

    def home(self, side: str) -> str:
        return next(name for name, system in self.systems.items() if system.home == side)

    def faction(self, side: str) -> str:
        return faction_named(getattr(self.settings, FACTION_SETTINGS[side]), second_edition=True)

    def played_as(self, side: str) -> str:
        """The title of the side's faction, if that is not its usual one."""
        faction = self.faction(side)
        return "" if faction == USUAL_FACTIONS[side] else faction_title(faction)

    def label(self, side: str) -> str:
        return f"{side} ({self.played_as(side)})" if self.played_as(side) else side

    def base_name(self, side: str) -> str:
        faction = self.faction(side)
        return "Death Star" if faction == "imperial" else f"{faction_title(faction)} base"

    def points(self, symbols: int) -> int:
        small, medium, large = map(int, self.settings.battle_sizes.split(", "))
        size = {0: small, 1: small, 2: medium}.get(symbols, large)
        return min(size, self.settings.max_points)

    def sizes(self, name: str) -> tuple[int, int]:
        """A system's battle size with its hexagon counted, and without."""
        system = self.systems[name]
        return self.points(system.symbols + system.hexagon), self.points(system.symbols)

    def recruits(self, side: str) -> list[Recruit]:
        return self.sides[side].recruits if self.settings.recruits else []

    def waiting(self, side: str) -> dict[str, Recruit]:
        """The side's recruits who can still be won, by system."""
        return {recruit.system: recruit for recruit in self.recruits(side) if recruit.status == "waiting"}

    def dead(self) -> set[str]:
        return {fold(name) for side in self.sides.values() for name in side.fallen}

    def barred(self) -> dict[str, Recruit]:
        """Recruits of either side who may not be fielded, by folded name."""
        return {fold(each.name): each for side in SIDES for each in self.recruits(side) if each.status != "joined"}

    def joined(self, side: str) -> set[str]:
        return {fold(recruit.name) for recruit in self.recruits(side) if recruit.status == "joined"}

    def targets(self, side: str) -> list[str]:
        """The systems that the side may attack."""
        systems = self.open_systems
        chances_used = sum(assault.for_recruit for assault in self.this_turn if assault.attacker == side)
        if self.sides[side].chances <= chances_used:
            # House: without a chance, a side's own recruits' systems are a last resort.
            waiting = self.waiting(side)
            systems = [name for name in systems if name not in waiting] or systems
        attacked = [assault.system for assault in self.this_turn]
        return [name for name in systems if name not in attacked]

    def may_attack_base(self, side: str) -> bool:
        return self.sides[side].found_base and not any(assault.kind == "base" for assault in self.this_turn)


class SystemRef(Ref[War, str]):
    """Any system is found, so that the rule against a wrong one can be given."""

    noun = "system"

    @classmethod
    def on_offer(cls, war: War, seat: str | None, filled: Filled) -> dict[str, str]:
        """The right ones, each with its label if the name is not enough."""
        raise NotImplementedError

    @classmethod
    def among(cls, war: War, seat: str | None, filled: Filled) -> Iterator[Named[str]]:
        labels = cls.on_offer(war, seat, filled)
        for name in dict.fromkeys([*labels, *war.systems]):
            yield Named(name, name, name, labels.get(name, ""), offered=name in labels)


def enemy(side: str) -> str:
    return EMPIRE if side == REBELS else REBELS
