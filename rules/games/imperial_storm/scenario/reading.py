"""Reading a scenario from TOML. A mistake is refused with its place and its cause."""

import re
import tomllib
from collections.abc import Collection, Iterable
from functools import lru_cache
from importlib import resources
from itertools import chain
from typing import Any

from rules.core.model import Refused
from rules.core.upload import Kept, Upload
from rules.core.words.names import find, fold, match
from rules.core.words.text import clean, listing, shorten
from rules.games.imperial_storm.scenario import (
    HOME,
    NEUTRAL,
    PROBE,
    TEAMS,
    WING,
    Convoy,
    Fighter,
    PlanetType,
    Region,
    Scenario,
    ShipClass,
)
from rules.lists.spreadsheets import Row, toml_rows

AI_LEVELS = ("Novice", "Officer", "Veteran", "Ace", "Top Ace", "Super Ace")
MOST_ENTRIES = 60
MOST_CHARACTERS = 100_000
_MOST = 100_000
_HEAD = ("name", "ai", "probe")
_TABLES = {
    "planet": ("name", "resources", "points", "garrison"),
    "ship": ("name", "short", "value", "squadrons", "interdictor"),
    "fighter": ("name", "value", "bomber"),
    "region": ("name", "x", "y", "planet", "lanes"),
    "start": ("teams", "team", "home", "planets"),
    "convoy": ("name", "teams", "turn", "stays", "region", "cargo", "escort", "resources", "points"),
    "task_force": ("fleet", "craft"),
}
_OPTIONAL = ("fighter", "convoy")
_COUNTED = re.compile(r"([0-9]{1,9}) ?[x×]? (.+)")


def built_in() -> str:
    return resources.files(__package__).joinpath("scenario.toml").read_text("utf-8")


def uploaded(file: Upload) -> Kept:
    """The file's text, once it has been checked. Its comments are kept, since players can download it again."""
    text = file.text()
    if len(text) > MOST_CHARACTERS:
        raise Refused(f"{file.name} is too long: a scenario may have at most {MOST_CHARACTERS} characters.")
    _check_bombers(file.name, _read(file.name, file.read_toml()))
    return Kept.of(file, text)


def _check_bombers(file: str, scenario: Scenario) -> None:
    """Only for a new file: a campaign keeps its scenario, and buying the fleet leaves a second bomber out."""
    for name, fleet in scenario.fleets.items():
        carrier = ""
        bombers = 0
        for item in chain(*fleet):
            if item in scenario.ships:
                carrier = item
                bombers = 0
            elif item in scenario.fighters and scenario.fighters[item].bomber:
                bombers += 1
            if bombers > 1:
                raise Refused(f"{file}, {name}: A wing has one bomber squadron, and its {carrier} carries more.")


# Every move reads the scenario many times, and parsing it takes longer than the rest of a move.
@lru_cache(maxsize=32)
def stored(text: str) -> Scenario:
    return _read("The scenario", tomllib.loads(text))


def _read(file: str, data: dict[str, Any]) -> Scenario:
    head, rows = _rows(file, data)
    taken = [PROBE]
    ships = {}
    fighters = {}
    for row in rows["ship"]:
        name = _name(row, taken)
        short = _name(row, taken, "short") if fold(row.text("short")) not in ("", fold(name)) else name
        value = row.number("value", 1, _MOST)
        berths = row.number("squadrons", 0, WING, 0)
        ships[name] = ShipClass(name, short, value, berths, row.flag("interdictor"))
    for row in rows["fighter"]:
        name = _name(row, taken)
        fighters[name] = Fighter(name, row.number("value", 1, _MOST), row.flag("bomber"))
    planets: dict[str, PlanetType] = {}
    for row in rows["planet"]:
        name = find(row.text("name"), [HOME]) or row.text("name")
        _name(row, list(planets))
        resources = row.number("resources", 0, _MOST)
        points = row.number("points", 0, 1000)
        planets[name] = PlanetType(name, resources, points, _craft(row, "garrison", [*ships, *fighters]))
    if HOME not in planets:
        raise Refused(f"{file} needs a type of planet named “{HOME}”, for the teams' homes.")
    regions = _regions(rows["region"], planets)
    scenario = Scenario(
        name=head.text("name", required=True, most=60),
        ai=_one_of(head, head.text("ai") or "Veteran", AI_LEVELS, "AI level"),
        probe=head.number("probe", 0, _MOST, 25),
        ships=ships,
        fighters=fighters,
        planets=planets,
        regions=regions,
        starts=_starts(file, rows["start"], regions),
        convoys=_convoys(rows["convoy"], regions, fighters),
        fleets=_fleets(rows["task_force"], ships, fighters),
    )
    first = next(iter(regions))
    for row, name in zip(rows["region"], regions, strict=True):
        if name not in scenario.distance[first]:
            raise row.fault(f"no lanes lead there from {first}. Every region must be reachable")
    return scenario


def _rows(file: str, data: dict[str, Any]) -> tuple[Row, dict[str, list[Row]]]:
    keys = {fold(key + plural): key for key in (*_HEAD, *_TABLES) for plural in ("", "s")}
    given: dict[str, Any] = {}
    for key, value in data.items():
        if fold(key) not in keys:
            known = listing([*_HEAD, *_TABLES])
            raise Refused(f"{file}: there is no key “{shorten(clean(key), 40)}”. The keys are {known}.")
        if keys[fold(key)] in given:
            raise Refused(f"{file} has both {keys[fold(key)]} and {clean(key)}. Use one spelling throughout.")
        given[keys[fold(key)]] = value
    rows = {}
    for key, columns in _TABLES.items():
        found = toml_rows(file, key, _joined(given.get(key, [])), dict.fromkeys(columns, ()))
        if not found and key not in _OPTIONAL:
            raise Refused(f"{file} needs at least one {key}.")
        if len(found) > MOST_ENTRIES:
            raise Refused(f"{file} has {len(found)} entries under {key}, and the limit is {MOST_ENTRIES}.")
        rows[key] = [_placed(row) for row in found]
    return Row(file, {key: clean(str(given.get(key, ""))) for key in _HEAD}), rows


def _joined(tables: Any) -> Any:
    """A list may be written as an array, or as text with commas."""
    for table in tables if isinstance(tables, list) else ():
        if isinstance(table, dict):
            table.update({key: ", ".join(map(str, value)) for key, value in table.items() if isinstance(value, list)})
    return tables


def _placed(row: Row) -> Row:
    name = row.cells.get("name") or row.cells.get("fleet") or row.cells.get("team")
    return Row(f"{row.place} ({shorten(name, 30)})", row.cells) if name else row


def _name(row: Row, taken: list[str], column: str = "name") -> str:
    name = row.text(column, required=True, most=30)
    if re.search("[,;:=]", name):
        raise row.fault(f"{column} may not hold a comma, colon, semicolon or equals sign")
    if find(name, [*taken, NEUTRAL]):
        raise row.fault(f"the name {name} is already in use")
    taken.append(name)
    return name


def _one_of(row: Row, typed: str, names: Iterable[str], noun: str) -> str:
    try:
        return match(typed, names, noun)
    except Refused as refusal:
        raise Refused(f"{row.place}: {refusal}") from None


def _list(row: Row, column: str) -> list[str]:
    return [part.strip() for part in re.split("[,;]", row.text(column, most=2000)) if part.strip()]


def _craft(row: Row, column: str, kinds: Collection[str]) -> list[str]:
    items: list[str] = []
    for part in _list(row, column):
        counted = None if find(part, kinds) else _COUNTED.fullmatch(part)
        number = int(counted[1]) if counted else 1
        typed = counted[2] if counted else part
        if not 0 < number <= MOST_ENTRIES - len(items):
            raise row.fault(f"{column} may list from 1 to {MOST_ENTRIES} ships, squadrons and probes")
        kind = find(typed, kinds) or find(typed.removesuffix("s"), kinds)
        items += [kind or _one_of(row, typed, kinds, f"craft for its {column}")] * number
    return items


def _regions(rows: list[Row], planets: Collection[str]) -> dict[str, Region]:
    names: list[str] = []
    lanes: dict[str, set[str]] = {_name(row, names): set() for row in rows}
    for row, name in zip(rows, names, strict=True):
        for typed in _list(row, "lanes"):
            if (other := _one_of(row, typed, names, "region")) == name:
                raise row.fault("a lane can't lead back to its own region")
            lanes[name].add(other)
            lanes[other].add(name)
    regions: dict[str, Region] = {}
    for row, name in zip(rows, names, strict=True):
        x = row.number("x", 0, 100)
        y = row.number("y", 0, 100)
        if near := [other.name for other in regions.values() if abs(other.x - x) < 8 and abs(other.y - y) < 8]:
            raise row.fault(f"it would be drawn over {near[0]}. Keep x or y at least 8 apart")
        planet = row.text("planet") and _one_of(row, row.text("planet"), planets, "type of planet")
        regions[name] = Region(name, x, y, planet, sorted(lanes[name]))
    return regions


def _starts(file: str, rows: list[Row], regions: dict[str, Region]) -> dict[int, dict[str, list[str]]]:
    starts: dict[int, dict[str, list[str]]] = {}
    for row in rows:
        number = row.number("teams", 2, 3)
        game = starts.setdefault(number, {})
        team = _one_of(row, row.text("team", required=True), TEAMS[:number], f"team in a game of {number}")
        if team in game:
            raise row.fault(f"{team} already has a start in a game of {number}")
        game[team] = []
        for typed in (row.text("home", required=True), *_list(row, "planets")):
            planet = _one_of(row, typed, regions, "region")
            if not regions[planet].planet:
                raise row.fault(f"{planet} has no planet")
            if any(planet in planets for planets in game.values()):
                raise row.fault(f"{planet} is given out twice")
            game[team].append(planet)
    for number, game in starts.items():
        if missing := [team for team in TEAMS[:number] if team not in game]:
            raise Refused(f"{file}: a game of {number} teams has no start for {listing(missing)}.")
    return starts


def _convoys(rows: list[Row], regions: Collection[str], fighters: Collection[str]) -> list[Convoy]:
    convoys: list[Convoy] = []
    for row in rows:
        teams = row.number("teams", 2, 3, 0)
        turn = row.number("turn", 1, 200)
        rivals = [other for other in convoys if not teams or other.teams in (0, teams)]
        convoy = Convoy(
            name=_name(row, [*regions, *(other.name for other in rivals)]),
            teams=teams,
            turn=turn,
            last=turn + row.number("stays", 1, 200, 3) - 1,
            region=_one_of(row, row.text("region", required=True), regions, "region"),
            cargo=row.text("cargo", most=60) or "3 bulk freighters",
            escort=_craft(row, "escort", fighters),
            resources=row.number("resources", 0, _MOST, 0),
            points=row.number("points", 0, 1000, 0),
        )
        for other in rivals:
            if other.region == convoy.region and other.turn <= convoy.last and convoy.turn <= other.last:
                raise row.fault(f"{other.name} is in {other.region} at the same time")
        convoys.append(convoy)
    return convoys


def _fleets(rows: list[Row], ships: dict[str, ShipClass], fighters: dict[str, Fighter]) -> dict[str, list[list[str]]]:
    fleets: dict[str, list[list[str]]] = {}
    kinds = [*ships, *fighters, PROBE]
    for row in rows:
        fleet = fleets.setdefault(find(row.text("fleet"), fleets) or _name(row, [*kinds], "fleet"), [])
        items = _craft(row, "craft", kinds)
        if not items or items[0] not in ships:
            raise row.fault("craft must begin with a capital ship")
        carrier = ""
        berths = 0
        for item in items:
            if item in ships:
                carrier = item
                berths = ships[item].squadrons
            elif item in fighters:
                berths -= 1
            if berths < 0:
                raise row.fault(f"{carrier} carries at most {ships[carrier].squadrons} squadrons")
        fleet.append(items)
    return fleets
