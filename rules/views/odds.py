"""The chances of rolls, as bar charts."""

from rules.core.model import Model


class Bar(Model):
    label: str
    chance: float
    marked: float = 0  # the part of that chance that meets the roll's target


class Chances(Model):
    title: str
    subtitle: str
    bars: list[Bar]
    mean: float | None  # in bars, from the middle of the first
    has_target: bool


class Charts(Model):
    charts: list[Chances]
