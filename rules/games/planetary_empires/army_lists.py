"""Reading a force pool from a BattleScribe or New Recruit roster, a spreadsheet or pasted lines.

Nothing here knows of a campaign.
"""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from rules.core.model import Model, Refused
from rules.core.upload import Upload, check_size, unfenced
from rules.core.words.names import fold
from rules.core.words.text import clean, shorten
from rules.lists.spreadsheets import Row, has_columns, read_csv

MOST_UNITS = 100
MOST_POINTS = 9999
NAME_LENGTH = 60
ROLE_LENGTH = 40
MOST_UNPACKED = 8 * 1024 * 1024
MOST_MARKUP = 150_000  # tags and attributes, which are what takes time to parse
ROLES = ("HQ", "Troops", "Elites", "Fast Attack", "Heavy Support", "Dedicated Transport", "Flyer", "Lord of War")
_ROLES = {fold(role).removesuffix("s"): role for role in ROLES} | {"transport": "Dedicated Transport"}
_HEROIC = {"hq", "hero", "character", "epichero", "independentcharacter", "specialcharacter"}
_CREWED = {"vehicle", "dedicatedtransport", "flyer", "warmachine"}
_COLUMNS = {
    "name": ("unit", "unit name"),
    "points": ("pts", "cost", "points cost"),
    "role": ("slot", "category", "battlefield role"),
    "hero": ("character",),
    "vehicle": (),
}
_REQUIRED = ("name", "points")
_LISTS = ("forces", "selections", "categories", "costs")
_BRACKETED = re.compile(r"(.+?) ?(?:[(\[]|[-–:] )(\d[\d,]* ?(?:pts?|points)?)[)\]]?(?:,? (.*))?", re.IGNORECASE)
_EXAMPLE = "Write each unit as name, points, role: Tactical Squad, 170, Troops"


class Listed(NamedTuple):
    """A unit, as a list gives it."""

    name: str
    points: int
    role: str
    hero: bool
    vehicle: bool


class Roster(Model):
    units: list[Listed]
    stated: int | None = None  # the total that the file gives


def enlist(name: str, points: int, role: str, keywords: Iterable[str] = ()) -> Listed:
    """A unit, with the usual spelling of its role, and the flags that its role and keywords suggest."""
    role = _ROLES.get(fold(role).removesuffix("s"), role.title() if role.isupper() else role) or "Other"
    marks = {fold(word) for word in (role, *keywords)}
    return Listed(
        shorten(name, NAME_LENGTH), points, shorten(role, ROLE_LENGTH), bool(marks & _HEROIC), bool(marks & _CREWED)
    )


def _is_role(typed: str) -> bool:
    return fold(typed).removesuffix("s") in _ROLES


def read(file: Upload) -> Roster:
    check_size(file.name, len(file.data))
    if file.data.startswith(b"PK"):
        return _built(file.name, _xml(file.name, _unpack(file)))
    text = file.text().lstrip("\ufeff \t\r\n")
    if text.startswith("<"):
        return _built(file.name, _xml(file.name, text))
    if text.startswith("{") or file.name.lower().endswith(".json"):
        data = file.read_json()
        return _built(file.name, data.get("roster") if isinstance(data, dict) else None)
    return _listed(file)


def pasted(lines: str) -> Roster:
    lines = unfenced(lines).strip("\r\n")
    # A slash command's option holds one line, so there semicolons stand for line breaks.
    one_line = "\n" not in lines and not re.fullmatch(r"[^;]+; ?\d+[^;,]*(;[^;,\d]*)*", lines)
    return _listed(Upload(name="Your list", data=(lines.replace(";", "\n") if one_line else lines).encode()))


def _listed(file: Upload) -> Roster:
    if has_columns(file, _COLUMNS, _REQUIRED):
        rows = read_csv(file.name, file.text(), _COLUMNS, _REQUIRED)
    else:
        numbered = enumerate(file.text().splitlines(), 1)
        lines = ((n, line) for n, line in numbered if line.strip(",;| \t") and clean(line).strip(",;| "))
        rows = [_line(f"{file.name}, line {number}", line) for number, line in islice(lines, MOST_UNITS + 2)]
    units = [_unit(row) for row in rows if fold(row.text("name")) not in ("total", "totals", "totalpoints")]
    if not units:
        raise Refused(f"{file.name} has no units. {_EXAMPLE}.")
    return Roster(units=units)


def _line(place: str, line: str) -> Row:
    """A line with no headings. Its points are its first number, so a name may have commas."""
    line = re.sub(r"^\s*[-*•] ", "", line[:500])
    delimiter = next((each for each in "\t;|" if each in line), ",")
    cells = [clean(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    at = next((index for index, cell in enumerate(cells) if index and re.match(r"[-+−]?\d", cell)), None)
    if at is None and (found := _BRACKETED.fullmatch(clean(line))):
        cells = [found[1], found[2], *(cell.strip() for cell in (found[3] or "").split(","))]
        at = 1
    if at is None:
        raise Refused(f"{place}: “{shorten(clean(line), 60)}” has no points. {_EXAMPLE}.")
    rest = [cell for cell in cells[at + 1 :] if cell]
    flags = {fold(cell): "yes" for cell in rest if fold(cell) in ("hero", "vehicle")}
    roles = [cell for cell in rest if fold(cell) not in flags]
    if not roles and at > 1 and _is_role(cells[at - 1]):
        at -= 1
        roles = [cells.pop(at)]
    elif at == 1 and len(roles) == 1 and _is_role(cells[0]) and not _is_role(roles[0]):
        cells[0], roles[0] = roles[0], cells[0]
    if len(roles) > 1 or any(role[0].isdigit() for role in roles):
        raise Refused(f"{place}: “{shorten(clean(line), 60)}” has too many parts. {_EXAMPLE}.")
    return Row(place, {"name": ", ".join(cells[:at]), "points": cells[at], "role": "".join(roles), **flags})


def _unit(row: Row) -> Listed:
    name = row.text("name", required=True)
    role = row.text("role", most=ROLE_LENGTH)
    unit = enlist(name, row.number("points", 0, MOST_POINTS), role)
    hero = row.flag("hero") if row.text("hero") else unit.hero
    return unit._replace(hero=hero, vehicle=row.flag("vehicle") if row.text("vehicle") else unit.vehicle)


def _unpack(file: Upload) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            names = [name for name in archive.namelist() if name.lower().endswith(".ros") and "__MACOSX" not in name]
            if len(names) != 1:
                raise Refused(f"{file.name} should hold one .ros roster. Save a spreadsheet as CSV, and upload that.")
            # Other methods unpack a whole block at once, however little is asked for.
            if archive.getinfo(names[0]).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refused(f"{file.name} is not packed as a .rosz is. Export the roster again, or upload the .ros.")
            data = archive.open(names[0]).read(MOST_UNPACKED + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise Refused(f"{file.name} is a damaged or locked archive. Export the roster again.") from None
    if len(data) > MOST_UNPACKED:
        raise Refused(f"{file.name} unpacks to more than {MOST_UNPACKED // 2**20} MiB, which is the limit.")
    return data


def _xml(name: str, text: str | bytes) -> dict[str, Any] | None:
    """The roster in the shape that New Recruit's JSON has."""
    from defusedxml.ElementTree import fromstring

    def plain(element: Element) -> dict[str, Any]:
        lists = ((child.tag.rpartition("}")[2], child) for child in element)
        return {**element.attrib, **{tag: [plain(each) for each in child] for tag, child in lists if tag in _LISTS}}

    marks = text.count("<") + text.count("=") if isinstance(text, str) else text.count(b"<") + text.count(b"=")
    if marks > MOST_MARKUP:
        raise Refused(f"{name} has more than {MOST_MARKUP} tags and attributes, which is the limit.")
    try:
        root = fromstring(text, forbid_dtd=True)
        return plain(root) if root.tag.rpartition("}")[2] == "roster" else None
    except ParseError as error:
        raise Refused(f"{name} is not valid XML: {error}. Export the roster again.") from None
    except (ValueError, LookupError, RecursionError):
        raise Refused(f"{name} has XML that no roster has, such as a DOCTYPE. Export the roster again.") from None


def _own_points(node: dict[str, Any]) -> float:
    costs = node.get("costs") or ()
    return sum(float(cost["value"]) for cost in costs if fold(cost["name"]) in ("pts", "points"))


def _points(selection: dict[str, Any]) -> float:
    return _own_points(selection) + sum(map(_points, selection.get("selections") or ()))


def _selected(node: dict[str, Any]) -> Iterator[Listed]:
    for force in node.get("forces") or ():
        for each in force.get("selections") or ():
            points = round(_points(each))
            # Older catalogues list some units as upgrades. Whatever costs points is part of the pool.
            if each.get("type") in ("unit", "model") or points > 0:
                categories = each.get("categories") or ()
                role = next((c["name"] for c in categories if str(c.get("primary")).lower() == "true"), "")
                name = clean(each.get("customName") or "") or clean(each["name"]) or "Unit"
                yield enlist(name, points, clean(role), (category["name"] for category in categories))
        yield from _selected(force)


def _built(name: str, roster: Any) -> Roster:
    if not isinstance(roster, dict):
        raise Refused(f"{name} is not a BattleScribe or New Recruit roster. Export it as .ros, .rosz or JSON.")
    try:
        units = list(islice(_selected(roster), MOST_UNITS + 1))
        stated = round(_own_points(roster))
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError, RecursionError):
        raise Refused(f"{name} has a unit whose name or cost can't be read. Export the roster again.") from None
    if not any(unit.points for unit in units):
        raise Refused(f"{name} has no units with points. Export it with points, from BattleScribe 2 or New Recruit.")
    if odd := next((unit for unit in units if not 0 <= unit.points <= MOST_POINTS), None):
        raise Refused(f"{name}: {odd.name} costs {shorten(str(odd.points), 12)}. A unit costs 0 to {MOST_POINTS}.")
    return Roster(units=units, stated=stated or None)
