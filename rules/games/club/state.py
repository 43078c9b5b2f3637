"""What a club's campaign keeps. The rules themselves are a text, which `book` reads."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rules.core import state as core
from rules.core.model import Model
from rules.core.purse import Purse
from rules.core.seats.naming import Names, SeatName, Wording
from rules.core.time.periods import read_period
from rules.core.time.timers import OFF
from rules.games.club.rulebook import checks
from rules.games.club.rulebook.checks import Rulebook
from rules.games.club.rulebook.parts import Round

RULES = "rules"  # among the campaign's tables
REPORT = "report"  # the menus that cards ask for
PLAY = "play"
Preset = Literal["league", "escalation", "round-robin", "swiss", "ladder", "territories", "team-map", "own"]
# A player may have the same name as a team.
Holder = Annotated[str, Names(when=lambda club: club.book.map.held_by == "player")]


class Settings(core.Settings):
    """From `win` on, these mirror the rule file."""

    fixed_at_start = ("preset",)
    period = "round_length"

    preset: Preset = Field(default="league", description="The ready-made rules to start from")
    round_length: Annotated[str, AfterValidator(lambda typed: OFF if typed.lower() == OFF else read_period(typed))] = (
        Field(default=OFF, description="How long the next rounds last, or off for the GM to end each")
    )
    win: str = Field(default="", description="What a win gives, such as 3 points")
    draw: str = Field(default="", description="What a draw gives")
    loss: str = Field(default="", description="What a loss gives")
    bye: str = Field(default="", description="What a bye gives")
    per_round: int = Field(default=0, description="How many games a round earn a player anything; 0 for all")
    per_campaign: int = Field(default=0, description="How many games in all earn a player anything; 0 for all")
    challenges: int = Field(default=0, description="How many challenges a player may make in a round; 0 for any")
    repeats: Literal["any", "not twice running", "once a round", "once"] = Field(
        default="any", description="How often two players may meet"
    )
    opponents: Literal["anyone", "other teams", "own team"] = Field(default="anyone", description="Whom one may play")
    guests: int = Field(default=0, description="How many games a round a player may have against outsiders")
    reach: int = Field(default=0, description="How many places apart on a ladder two players may be; 0 for any")


class Counter(Purse):
    name: str

    @property
    def unit(self) -> str:  # type: ignore[override]  # each file names its own
        return self.name


class Record(Model):
    """What a player has done, in one round or in the whole campaign."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    counted: int = 0  # the games that count towards per_round and per_campaign
    byes: int = 0
    guests: int = 0
    challenges: int = 0
    scored: dict[str, int] = {}
    conceded: dict[str, int] = {}
    gained: dict[str, int] = {}  # by counter
    claims: dict[str, int] = {}
    met: dict[SeatName, int] = {}  # games, by opponent
    beat: dict[SeatName, int] = {}

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


def tally(figures: dict[str, int], name: str, amount: int = 1) -> None:
    figures[name] = figures.get(name, 0) + amount


class Player(Model):
    team: str = ""
    counters: dict[str, Counter] = {}
    season: Record = Field(default_factory=Record)
    rounds: dict[int, Record] = {}  # of this round, and of any that still has a battle open
    last: list[SeatName] = []  # the opponents in the latest game
    recent: list[Wording] = []  # the latest games, in words
    drawn: list[SeatName] = []  # whom this round robin has paired them with
    sits_out: bool = False  # of the next pairings

    def in_round(self, number: int) -> Record:
        return self.rounds.get(number) or Record()

    def records(self, number: int) -> tuple[Record, Record]:
        """The two to write in."""
        return self.season, self.rounds.setdefault(number, Record())


class Fixture(Model):
    """What the club knows of an open battle."""

    round: int
    stage: int
    territory: str = ""
    past_limits: bool = False  # the GM paired it, so it earns whatever the limits say
    carried: bool = False  # its round does not wait for it


class Club(core.State):
    settings: Settings
    players: dict[SeatName, Player] = {}
    rungs: list[SeatName] = []
    owners: dict[str, Holder] = {}  # by territory, a player or a team
    fixtures: dict[str, Fixture] = {}  # by battle
    round: int = 0
    stage: int = 0  # which of the file's [[rounds]] this is
    lap: int = 1  # and which repeat of it
    closing: bool = False  # the round is over, but for its open battles
    circle: list[SeatName] = []  # a round robin's seating, which turns each round. An empty name is the bye
    round_winners: list[Wording] = []

    @property
    def book(self) -> Rulebook:
        return checks.read(self.table(RULES))

    def rules_of(self, stage: int) -> Round:
        return self.book.stages[min(stage, len(self.book.stages) - 1)]

    @property
    def now(self) -> Round:
        """The rules of this round."""
        return self.rules_of(self.stage)

    @property
    def round_title(self) -> str:
        if not self.book.rounds:
            return "Open play"
        return f"Round {self.round}: {self.now.name}" if self.now.name else f"Round {self.round}"

    def members(self, team: str) -> list[str]:
        return [seat for seat in self.playing if self.players[seat].team == team]

    def holder(self, seat: str) -> str:
        """In whose name the player holds territories."""
        return self.players[seat].team if self.book.map.held_by == "team" else seat

    def held_by(self, holder: str) -> list[str]:
        return [name for name, owner in self.owners.items() if owner == holder]
