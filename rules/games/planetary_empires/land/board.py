"""The planet's surface: its terrain, as it is stored and as a club uploads it."""

import json
from collections.abc import Mapping
from functools import lru_cache

from rules.core.model import Model, Refused
from rules.core.upload import Upload
from rules.core.words.names import fold
from rules.core.words.text import listing, shorten
from rules.games.planetary_empires.land import hexes
from rules.lists.spreadsheets import read_csv, toml_rows

INHABITED = ("city", "town", "outpost")
WILD = ("jungle", "forest", "mountain", "swamp")
TERRAINS = (*INHABITED, *WILD, "plain")
FEWEST = 4
MOST = 300
_COLUMNS = {"hex": ("name", "tile"), "terrain": ("type",), "start": ("player", "owner", "home")}
_SPELLINGS = {spelling: each for each in TERRAINS for spelling in (each, f"{each}s")} | {"cities": "city"}


class Board(Model):
    """A club's own board."""

    name: str  # the file's
    table: str
    starts: dict[str, str]  # each start hex, with the name of its player if it has one


@lru_cache(maxsize=256)
def terrain(table: str) -> dict[str, str]:
    """Cached, since a move looks up a hex's terrain hundreds of times."""
    return dict(json.loads(table))


def table(land: Mapping[str, str], name: str = "The map") -> str:
    if not FEWEST <= len(land) <= MOST:
        raise Refused(f"{name} would have {len(land)} hexes. A map has from {FEWEST} to {MOST}.")
    if islands := hexes.cut_off(land):
        raise Refused(f"{name} must be in one piece, and {listing(islands, most=10)} would be cut off from the rest.")
    return json.dumps({each: land[each] for each in hexes.in_order(land)})


def uploaded(file: Upload) -> Board:
    if file.name.lower().endswith(".toml"):
        data = file.read_toml()
        rows = toml_rows(file.name, "hex", data.get("hex", data.get("hexes")), _COLUMNS)
    else:
        rows = read_csv(file.name, file.text(), _COLUMNS, ("hex", "terrain"))
    land: dict[str, str] = {}
    starts: dict[str, str] = {}
    for row in rows:
        typed = row.text("hex", required=True)
        kind = row.text("terrain", required=True)
        if (name := hexes.read(typed)) is None:
            raise row.fault(f"hex should be {hexes.NAMING}, not “{shorten(typed, 30)}”")
        if name in land:
            raise row.fault(f"{name} is listed twice")
        if fold(kind) not in _SPELLINGS:
            raise row.fault(f"terrain should be {listing(TERRAINS, 'or')}, not “{shorten(kind, 30)}”")
        land[name] = _SPELLINGS[fold(kind)]
        try:
            if row.flag("start"):
                starts[name] = ""
        except Refused:
            starts[name] = row.text("start", most=40)
    return Board(name=file.name, table=table(land, file.name), starts=starts)
