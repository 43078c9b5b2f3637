"""The state of the planet. Terrain and force pools are tables. A unit appears here, by id, once it has a history."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from rules.core import state as core
from rules.core.model import Model
from rules.core.purse import Purse
from rules.core.seats.naming import SeatName
from rules.games.planetary_empires import pool
from rules.games.planetary_empires.charts import CEASEFIRES, Structure, per_cent
from rules.games.planetary_empires.land import board, hexes
from rules.games.planetary_empires.pool import BEARER, Unit
from rules.games.planetary_empires.roll_tables import Tables, in_use
from rules.games.planetary_empires.settings import Settings

# Timers.
CONSTRUCTION = "construction"
GRACE = "debrief"


class GlobalPoints(Purse):
    unit = "GP"


class Absence(Model):
    why: Literal["destroyed", "dead", "withdrew", "hunting rebels"]
    since: int  # the first round that it misses
    back: int


class Wound(Model):
    lost: int = 0
    printed: int | None = None  # the attribute's value in the codex, asked for when it is first hit


class Warlord(Model):
    unit: str = ""
    trait: str = ""
    may_reroll: bool = True


class Hire(Model):
    id: str
    name: str
    points: int
    source: str
    cost: int
    heroes: list[str] = []  # who earned its discount, and must be in the battle


class Queue(Model):
    """What to declare when the army's slot comes."""

    id: str
    targets: list[str]
    points: int | None = None
    type: str | None = None


class Army(Model):
    banner: int  # its colour and emblem on the map
    mustering: bool = True  # its pool can still change
    gp: GlobalPoints = GlobalPoints()
    wins: int = 0
    ceasefires: int = CEASEFIRES
    master: SeatName | None = None
    lost_to: SeatName | None = None  # who last took a hex from it, this round
    warlord: Warlord = Warlord()
    # By unit, then by advance: the codex or asset chosen, for the two that take one.
    advances: dict[str, dict[str, str]] = {}
    absences: dict[str, Absence] = {}
    wounds: dict[str, dict[str, Wound]] = {}
    revered: Literal["never", "taken", "bearer lost"] = "never"
    hated_in: list[str] = []  # hexes in Full Rebellion against it
    betrayed_to: list[SeatName] = []  # enemies who have learned of its structures
    # For this round only.
    hires: list[Hire] = []
    shaken: list[str] = []  # heroes who may not advance
    queue: Queue | None = None


class Project(Model):
    seat: SeatName
    structure: Structure
    builders: list[str]
    razed: bool = False


class Loan(Model):
    borrower: SeatName
    owner: SeatName
    unit: str
    hero: str
    fee: int


class Attack(Model):
    attacker: SeatName
    hex: str
    origin: str
    defender: SeatName | None = None
    outcome: Literal["open", "taken", "held", "withdrawn"] = "open"


class Defence(Model):
    """The structure that a defender uses."""

    structure: Structure
    at: str
    strength: int  # 1 from the next hex, and a D3 on its own


class Fight(Model):
    """What an open battle is about."""

    hex: str
    attacker: SeatName
    defender: SeatName | None = None
    stand_in: SeatName | None = None  # the subordinate who defends instead
    points: int
    type: str = "standard"
    special: str = ""
    defence: Defence | None = None
    locals: Literal["", "Full Rebellion", "Major Unrest", "Minor Unrest", "Tyranids", "Orks"] = ""
    rival: SeatName | None = None  # who leads a Full Rebellion, with the detachment
    detachment: list[str] = []
    loans: list[Loan] = []

    @property
    def defending(self) -> str | None:
        return self.stand_in or self.defender


class Debrief(Model):
    """One army's part in one battle, kept for as long as it owes paperwork for it."""

    seat: SeatName
    hex: str
    enemy: SeatName | None = None  # the army that would hold its captives
    opponent: SeatName | None = None  # the player across the table, who may only have played the locals
    cedes_to: SeatName | None = None  # who takes its extra hex
    holder: SeatName | None = None  # whose land it fought for, where that is not its own
    only: list[str] | None = None  # the units that took part, if not the whole pool
    beaten: bool = False
    wiped_out: bool = False
    slain: list[str] = []  # heroes who have yet to roll
    barred: list[str] = []  # units that may not take the advance
    escaped: list[str] = []  # heroes who may, even after a wipe-out


class Round(Model):
    number: int = 0
    began: datetime | None = None
    stage: Literal["construction", "declarations", "battles"] = "construction"
    initiative: list[SeatName] = []
    to_declare: list[SeatName] = []
    passed: list[SeatName] = []
    reopened: list[SeatName] = []  # defenders whose attacker withdrew
    attacks: list[Attack] = []
    projects: dict[str, Project] = {}
    sabotaged: list[str] = []
    former: dict[str, SeatName | None] = {}  # the owner at the start of the round, of each hex that has changed hands

    def attack_of(self, fight: Fight) -> Attack:
        unplayed = (each for each in self.attacks if each.outcome == "open")
        return next(each for each in unplayed if (each.attacker, each.hex) == (fight.attacker, fight.hex))

    def drop(self, seat: str) -> None:
        """Wait no more for an army that has left, or that now serves another."""
        for seats in (self.initiative, self.to_declare, self.passed):
            seats[:] = [each for each in seats if each != seat]


class Planet(core.State):
    settings: Settings
    # How the map is made while players join. With no seed, it is the GM's own and is left alone.
    seed: int | None = None
    size: int | None = None
    starts: dict[str, SeatName] = {}  # start hexes, each with the name of its player if that is settled
    armies: dict[SeatName, Army] = {}
    owners: dict[str, SeatName] = {}
    structures: dict[str, Structure] = {}
    round: Round = Round()
    fights: dict[str, Fight] = {}  # by battle
    debriefs: dict[str, Debrief] = {}

    @property
    def land(self) -> dict[str, str]:
        """Each hex's terrain."""
        return board.terrain(self.table("board"))

    @property
    def roll_tables(self) -> Tables:
        return in_use(self.table("roll tables") if "roll tables" in self.tables else None)

    @property
    def to_win(self) -> int:
        return max(2, per_cent(len(self.land), self.settings.victory_share))

    @property
    def most_held(self) -> int:
        return max(Counter(self.owners.values()).values(), default=0)

    @property
    def share_in_reach(self) -> bool:
        """Whether a hex a round would come to the winning share, from the start or from where the leader now is."""
        rounds_left = self.settings.rounds + 1 - max(1, self.round.number)
        return self.to_win <= max(1 + self.settings.rounds, self.most_held + rounds_left)

    @property
    def sovereigns(self) -> list[str]:
        return [seat for seat, army in self.armies.items() if army.master is None]

    def pool_table(self, seat: str) -> str:
        return f"pool {self.seats[seat].id}"

    def pool(self, seat: str) -> dict[str, Unit]:
        """The army's units, by id."""
        digest = self.tables.get(self.pool_table(seat))
        return pool.units(self.texts[digest]) if digest else {}

    def pool_points(self, seat: str) -> int:
        return pool.total(self.pool(seat).values())

    def name_of(self, seat: str, unit: str) -> str:
        """The name of a unit or a banner bearer. One that has since left the pool has only its id."""
        id_ = unit.removesuffix(BEARER)
        units = self.pool(seat)
        if id_ not in units:
            return unit
        return units[id_].name if id_ == unit else units[id_].name + BEARER

    def names_of(self, seat: str, units: Iterable[str]) -> list[str]:
        return [self.name_of(seat, unit) for unit in units]

    def held_by(self, seat: str) -> list[str]:
        return hexes.in_order([name for name, owner in self.owners.items() if owner == seat])

    def subordinates(self, seat: str) -> list[str]:
        return [name for name, army in self.armies.items() if army.master == seat]

    def lapsed(self, timer: str) -> bool:
        return timer in self.timers and self.timers[timer].lapsed

    def under_attack(self, name: str) -> bool:
        return any(fight.hex == name for fight in self.fights.values())

    def score(self, seat: str) -> tuple[int, int]:
        return list(self.owners.values()).count(seat), self.armies[seat].wins

    def place(self, name: str) -> str:
        """`the town at C4`."""
        return f"the {self.land[name]} at {name}"
