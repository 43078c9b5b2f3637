"""The galaxy's systems: built in, or read from a group's own list."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from importlib import resources
from json import dumps, loads
from math import ceil, sqrt

from rules.core.model import Refused
from rules.core.upload import Upload
from rules.core.words.names import find, fold
from rules.lists.spreadsheets import Row, has_columns, read_csv, toml_rows

REBELS = "Rebels"
EMPIRE = "Empire"
SIDES = (REBELS, EMPIRE)
FEWEST = 5
MOST = 60
_HOMES = {REBELS: "Mon Calamari", EMPIRE: "Coruscant"}
_COLUMNS = {
    "name": ("system", "planet"),
    "region": (),
    "symbols": (),
    "hexagon": ("hex",),
    "x": (),
    "y": (),
    "home": ("base",),
}
_REQUIRED = ("name", "symbols")


@dataclass(frozen=True)
class System:
    name: str
    region: str
    symbols: int
    hexagon: bool
    x: int
    y: int
    home: str


@lru_cache(maxsize=256)
def board(table: str) -> dict[str, System]:
    """The systems of a table that `built_in` or `uploaded` made."""
    return {each["name"]: System(**each) for each in loads(table)}


def built_in(size: str) -> str:
    text = resources.files(__package__).joinpath(f"{size}.csv").read_text("utf-8")
    return _table(size, read_csv(size, text, _COLUMNS, _REQUIRED))


def is_map(file: Upload) -> bool:
    return file.name.lower().endswith(".toml") or has_columns(file, _COLUMNS, _REQUIRED)


def uploaded(file: Upload) -> str:
    if file.name.lower().endswith(".toml"):
        data = file.read_toml()
        return _table(file.name, toml_rows(file.name, "system", data.get("system", data.get("systems")), _COLUMNS))
    return _table(file.name, read_csv(file.name, file.text(), _COLUMNS, _REQUIRED))


def _table(name: str, rows: list[Row]) -> str:
    if not FEWEST <= len(rows) <= MOST:
        raise Refused(f"{name} lists {len(rows)} systems. A map has from {FEWEST} to {MOST}.")
    homes = _homes(name, rows)
    placed = any(row.text("x") or row.text("y") for row in rows)
    # Without positions, regions are laid out together, in rows that snake down the map.
    order = sorted(rows, key=lambda row: fold(row.text("region")))
    across = ceil(sqrt(len(rows)))
    systems: dict[str, System] = {}
    regions: dict[str, str] = {}
    for row in rows:
        system = row.text("name", required=True, most=40)
        region = row.text("region", most=40)
        if fold(system) in systems:
            raise row.fault(f"{system} is listed twice")
        down, along = divmod(order.index(row), across)
        if down % 2:
            along = across - 1 - along
        systems[fold(system)] = System(
            name=system,
            region=regions.setdefault(fold(region), region),
            symbols=row.number("symbols", 0, 3),
            hexagon=row.flag("hexagon"),
            x=row.number("x", 0, 100) if placed else along * 100 // (across - 1),
            y=row.number("y", 0, 100) if placed else down * 100 // ((len(rows) - 1) // across),
            home=homes.get(system, ""),
        )
    return dumps([asdict(system) for system in systems.values()])


def _homes(name: str, rows: list[Row]) -> dict[str, str]:
    spellings = {"rebel": REBELS, "rebels": REBELS, "empire": EMPIRE, "imperial": EMPIRE}
    homes: dict[str, str] = {}
    for row in rows:
        if (typed := fold(row.text("home"))) in ("", "no", "-"):
            continue
        if typed not in spellings:
            raise row.fault(f"home should be Rebels, Empire or empty, not “{row.text('home')}”")
        if spellings[typed] in homes.values():
            raise row.fault(f"there is already a home system for {spellings[typed]}")
        homes[row.text("name")] = spellings[typed]
    for side, usual in _HOMES.items():
        if side not in homes.values():
            home = find(usual, (row.text("name") for row in rows))
            if home is None or home in homes:
                raise Refused(f"{name} has no home for {side}. Put {side} in one system's home column.")
            homes[home] = side
    return homes
