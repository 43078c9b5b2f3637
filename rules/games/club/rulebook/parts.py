"""The headings and keys of a rule file."""

from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from rules.core.house.files import Name, Note, Part, Whole, one_of, text_of
from rules.core.house.rewards import MOST, Reward
from rules.core.house.tables import Tables
from rules.core.time.periods import Period

REPEATS = ("any", "not twice running", "once a round", "once")
OPPONENTS = ("anyone", "other teams", "own team")
Limit = Annotated[Whole, Field(ge=0, le=1000)]  # 0 is no limit
Figure = Annotated[str, text_of(60, least=1)]
Names = Annotated[list[Name], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]
Percent = Annotated[float, Field(ge=0, le=100)]


class Battles(Part):
    scores: Names = Field(default=[], max_length=5)
    win: Reward = {}
    draw: Reward = {}
    loss: Reward = {}
    bye: Reward | None = None  # by default a win's in a Swiss round, and otherwise nothing
    roll: Name | None = None
    per_round: Limit = 0
    per_campaign: Limit = 0
    challenges: Limit = 0
    repeats: Annotated[str, one_of("rule for repeats", *REPEATS)] = "any"
    opponents: Annotated[str, one_of("rule for opponents", *OPPONENTS)] = "anyone"
    guests: Limit = 0  # here 0 is none


class Round(Battles):
    name: Annotated[str, text_of(60)] = ""
    note: Note = ""
    lasts: Period | None = None
    repeat: Annotated[Whole, Field(ge=1, le=200)] | None = None
    everyone: Reward = {}
    pairing: Annotated[str, one_of("pairing", "free", "swiss", "round robin", "gm", "none")] = "free"
    stake: Annotated[str, one_of("stake", "none", "unclaimed", "held", "any")] = "none"

    @property
    def until_all_have_met(self) -> bool:
        return self.pairing == "round robin" and self.repeat is None

    @property
    def for_a_bye(self) -> Reward:
        if self.bye is not None:
            return self.bye
        return self.win if self.pairing == "swiss" else {}


class Claim(Part):
    name: Name
    gives: Reward = {}
    roll: Name | None = None
    after: Annotated[str, one_of("time for a claim", "battle", "win")] = ""
    limit: Annotated[str, one_of("limit", "round", "campaign")] = ""
    approve: bool = False


class Territory(Part):
    income: Reward = {}
    note: Note = ""
    owner: Name | None = None
    safe: bool = False
    worth: Annotated[Whole, Field(ge=0, le=1000)] = 1
    copies: Annotated[Whole, Field(ge=1, le=64)] = 1
    links: Names = []
    at: Annotated[list[Percent], Field(min_length=2, max_length=2)] | None = None

    @classmethod
    def in_full(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(at := given.get("at"), dict):
            return given | {"at": [at.get("x"), at.get("y")]}
        return given


class Map(Part):
    deal: Limit = 0
    held_by: Annotated[str, one_of("holder", "player", "team")] = "player"
    adjacent: bool | Literal["always"] = False  # true leaves unclaimed territories open to all
    declined: Annotated[str, one_of("rule for declining", "nothing", "loses stake")] = "nothing"


class Standings(Part):
    by: Annotated[list[Figure], Field(max_length=8)] = []
    ladder: Annotated[str, one_of("ladder", "leapfrog", "swap")] = ""
    reach: Limit = 0
    each_round: bool = False
    awards: Annotated[dict[Name, Figure], Field(max_length=20)] = {}
    ends_at: dict[Figure, Annotated[Whole, Field(ge=1)]] = {}

    @classmethod
    def in_full(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("by"), str):
            given = given | {"by": [given["by"]]}
        if isinstance(given, dict) and not isinstance(given.get("ends_at", {}), dict):
            given = given | {"ends_at": {FIRST: given["ends_at"]}}
        return given


FIRST = "the first figure"


class Parts(Part):
    name: Annotated[str, text_of(60, least=1)]
    game: Annotated[str, text_of(60)] = ""
    teams: Names = Field(default=[], max_length=16)
    counters: dict[Name, Annotated[Whole, Field(ge=-MOST, le=MOST)]] = Field(default={}, max_length=10)
    battles: Battles = Field(default_factory=Battles)
    rounds: list[Round] = Field(default=[], max_length=60)
    claims: list[Claim] = Field(default=[], max_length=100)
    territories: dict[Name, Territory] = {}
    map: Map = Field(default_factory=Map)
    tables: Tables = {}
    standings: Standings = Field(default_factory=Standings)

    @cached_property
    def stages(self) -> list[Round]:
        """Each of [[rounds]], with what it takes from [battles]. With none there is one endless free round."""
        usual = {key: getattr(self.battles, key) for key in Battles.model_fields}
        return [
            each.model_copy(update={key: value for key, value in usual.items() if key not in each.model_fields_set})
            for each in self.rounds or [Round()]
        ]

    @cached_property
    def scores(self) -> list[str]:
        return list(dict.fromkeys(name for stage in self.stages for name in stage.scores))

    @cached_property
    def places(self) -> dict[str, Territory]:
        """Every territory, with its copies numbered."""
        places = {}
        for name, territory in self.territories.items():
            for number in range(1, territory.copies + 1):
                places[f"{name} {number}" if territory.copies > 1 else name] = territory
        return places

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        """Empty unless there are links."""
        found: dict[str, list[str]] = {}
        for name, territory in self.territories.items():
            for other in territory.links:
                if other not in found.setdefault(name, []):
                    found[name].append(other)
                    found.setdefault(other, []).append(name)
        return found
