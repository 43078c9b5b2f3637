"""The house rules that a GM can change."""

from typing import Literal

from pydantic import Field

from rules.core import state as core
from rules.core.time.periods import Period
from rules.games.planetary_empires.charts import LARGEST, SMALLEST
from rules.games.planetary_empires.land.terraform import LEAST_EACH

MOST_EACH = 25


class Settings(core.Settings):
    period = "round"
    fixed_at_start = ("pool", "hexes_each")

    rounds: int = Field(default=8, ge=1, le=100, description="How many rounds the campaign lasts")
    round: Period = Field(default="2 weeks", description="How long a round may take")
    victory_share: int = Field(default=60, ge=20, le=100, description="The per cent of all hexes that wins at once")
    pool: int = Field(default=3500, ge=SMALLEST, le=20000, description="The most points in a force pool")
    hexes_each: int = Field(
        default=4, ge=LEAST_EACH, le=MOST_EACH, description="Hexes for each army on a generated map"
    )
    build_hours: int = Field(default=24, ge=1, le=720, description="Hours for construction, as a round opens")
    declare_hours: int = Field(default=24, ge=1, le=720, description="The most hours for a slot to declare")
    declare_total_hours: int = Field(
        default=48, ge=0, le=720, description="Hours that a round's slots share between them, or 0 for no limit"
    )
    debrief_hours: int = Field(
        default=24, ge=1, le=720, description="The least time for a battle's paperwork, even past the deadline"
    )
    usual_points: int = Field(default=1500, ge=SMALLEST, le=LARGEST, description="A battle's size if nobody sets it")
    xenos: Literal["both", "tyranids", "orks"] = Field(default="both", description="The xenos that your club can field")
    gp_city: int = Field(default=30, ge=0, le=9999, description="GP that a city pays each round")
    gp_town: int = Field(default=20, ge=0, le=9999, description="GP that a town pays each round")
    gp_other: int = Field(default=10, ge=0, le=9999, description="GP that any other hex pays each round")
    gp_per_point: int = Field(default=1, ge=1, le=100, description="GP to hire one point of units for a round")
