"""A planet of hexes, divided among up to twelve armies."""

from typing import NamedTuple

from rules.core.model import Model


class Banner(NamedTuple):
    colour: int
    shape: str
    glyph: str  # the shape, for text


BANNERS = (
    Banner(0xFF4D4D, "triangle", "▲"),
    Banner(0x45A8FF, "square", "■"),
    Banner(0xFFD92E, "circle", "●"),
    Banner(0xE873FF, "diamond", "◆"),
    Banner(0xF5F5F5, "cross", "✚"),
    Banner(0xFF9024, "star", "★"),
    Banner(0x2EF0DC, "wedge", "▼"),
    Banner(0xA6F53C, "saltire", "✕"),
    Banner(0xFF9EC0, "ring", "◎"),
    Banner(0x9C8CFF, "hourglass", "⧗"),
    Banner(0x27C46B, "crescent", "☾"),
    Banner(0xD9B382, "bars", "="),
)


class Force(Model):
    name: str
    banner: int
    hexes: list[str]
    serves: int | None = None  # its master's banner


class Thrust(Model):
    banner: int
    origin: str
    target: str
    open: bool


class HexMap(Model):
    """Hexes are named like C4: columns are straight, and B, D, F and so on sit half a hex lower."""

    title: str
    subtitle: str
    land: dict[str, str]  # each hex's terrain
    forces: list[Force]
    structures: dict[str, str] = {}
    building: dict[str, str] = {}
    thrusts: list[Thrust] = []
