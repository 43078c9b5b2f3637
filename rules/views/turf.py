"""Gangs, and the territories that each holds."""

from typing import Literal

from rules.core.model import Model

Kind = Literal["battle", "work", "downtime", "rare"]


class Plot(Model):
    name: str
    income: str
    kind: Kind
    note: str = ""
    coming: bool = False
    contested: bool = False


class Street(Model):
    """One gang's territories."""

    name: str
    score: str
    colour: int
    emblem: int
    plots: list[Plot]


class Turf(Model):
    title: str
    subtitle: str
    streets: list[Street]
