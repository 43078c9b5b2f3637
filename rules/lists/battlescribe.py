"""BattleScribe and New Recruit rosters: `.ros`, `.rosz` and JSON, for armies and for gangs."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from rules.core.model import Refused
from rules.core.upload import Upload
from rules.core.words.names import fold
from rules.core.words.text import clean, shorten
from rules.lists import sheets, vocabulary
from rules.lists.roster import ARMY, GANG, NAME_LENGTH, TEXT_LENGTH, Kind, Listed, Roster, Stashed

MOST_UNPACKED = 8 * 1024 * 1024
MOST_MARKUP = 150_000  # tags and attributes, which are what takes time to parse
_LISTS = ("forces", "selections", "categories", "costs")
_SETTINGS = {"configuration", "reference", "armycomposition", "stratagems", "gangattributes"}
_POINTS = ("pts", "points")
_CREDITS = ("credits", "credit", "creds", "cr")
# A fighter's selections are gear, unless their group or name has one of these words.
_GROUPS = {"skill": "skills", "advance": "advances", "injur": "injuries"}
Node = dict[str, Any]


def unpack(file: Upload) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            names = [name for name in archive.namelist() if name.lower().endswith(".ros") and "__MACOSX" not in name]
            if len(names) != 1:
                raise Refused(f"{file.name} should hold one .ros roster. Save a spreadsheet as CSV, and upload that.")
            # Other methods unpack a whole block at once, however little is asked for.
            if archive.getinfo(names[0]).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refused(f"{file.name} is not packed as a .rosz is.")
            data = archive.open(names[0]).read(MOST_UNPACKED + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise Refused(f"{file.name} is a damaged or locked archive.") from None
    if len(data) > MOST_UNPACKED:
        raise Refused(f"{file.name} unpacks to more than {MOST_UNPACKED // 2**20} MiB, which is the limit.")
    return data


def from_xml(name: str, text: str | bytes) -> dict[str, Any] | None:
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
        raise Refused(f"{name} is not valid XML: {error}.") from None
    except (ValueError, LookupError, RecursionError):
        raise Refused(f"{name} has XML that no roster has, such as a DOCTYPE.") from None


def read(name: str, node: object, kind: Kind) -> Roster:
    if not isinstance(node, dict):
        raise Refused(f"{name} is not a BattleScribe or New Recruit roster.")
    try:
        roster = _roster(node, kind)
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError, RecursionError):
        raise Refused(f"{name} has a {kind.member} whose name or cost can't be read.") from None
    if not any(row.points for row in roster.rows):
        raise Refused(f"{name} has no {kind.member}s with {kind.currency}. Is it for another game?")
    return roster


def _roster(node: Node, kind: Kind) -> Roster:
    currency: tuple[str, ...] = _POINTS if kind is ARMY else _CREDITS
    if kind is GANG and "necromunda" in fold(node.get("gameSystemName") or ""):
        currency += _POINTS
    roster = Roster()
    stated = round(_own_cost(node, currency))
    for selection in _selections(node):
        points = round(_cost(selection, currency))
        category = _category(selection)
        if kind is GANG and "stash" in (fold(category), fold(selection["name"])):
            _take_stash(selection, roster, currency)
            stated -= points if stated else 0
        # Older catalogues list some units as upgrades. Whatever costs points is part of the list.
        elif points > 0 or (selection.get("type") in ("unit", "model") and fold(category) not in _SETTINGS):
            roster.rows.append(_member(selection, points, kind))
        if len(roster.rows) > kind.most_listed:
            break
    roster.stated = stated or None
    return roster


def _selections(node: Node) -> Iterator[Node]:
    for force in node.get("forces") or ():
        yield from force.get("selections") or ()
        yield from _selections(force)


def _within(selection: Node) -> Iterator[Node]:
    for child in selection.get("selections") or ():
        yield child
        yield from _within(child)


def _own_cost(node: Node, currency: tuple[str, ...]) -> float:
    costs = node.get("costs") or ()
    return sum(float(cost["value"]) for cost in costs if cost["name"].strip(" .").lower() in currency)


def _cost(selection: Node, currency: tuple[str, ...]) -> float:
    return sum(_own_cost(each, currency) for each in (selection, *_within(selection)))


def _category(selection: Node) -> str:
    categories = selection.get("categories") or ()
    return clean(next((each["name"] for each in categories if str(each.get("primary")).lower() == "true"), ""))


def _keywords(selection: Node) -> list[str]:
    return [category["name"] for category in selection.get("categories") or ()]


def _number(selection: Node) -> int:
    return int(selection.get("number") or 1)


def _member(selection: Node, points: int, kind: Kind) -> Listed:
    listed_as = clean(selection["name"])
    custom = clean(selection.get("customName") or "")
    row = Listed(name=custom or listed_as or kind.member.title(), points=points)
    parts = list(_within(selection))
    models = [part for part in parts if part.get("type") in ("model", "unit")]
    keywords = _keywords(selection)
    # A squadron's catalogue entry often leaves the keyword to its models.
    keywords += [word for model in models for word in _keywords(model) if word.lower() == "vehicle"]
    role = _category(selection)
    if kind is GANG and not role:
        role = listed_as
    vocabulary.cast(row, role, kind, keywords)
    if selection.get("type") == "unit" and models:
        row.give(count=sum(_number(model) for model in models if model["type"] == "model") or 1)
    if "Warlord" in keywords or any(part.get("name") == "Warlord" for part in parts):
        row.give(warlord=True)
    if notes := clean(selection.get("customNotes") or ""):
        row.give(notes=shorten(notes, TEXT_LENGTH))
    if kind is GANG:
        _equip(row, selection)
    return row


def _equip(row: Listed, fighter: Node) -> None:
    found: dict[str, list[str]] = {}
    for part in fighter.get("selections") or ():
        name = clean(part["name"])
        if fold(name) in ("xp", "experience", "experiencepoints"):
            row.give(xp=max(0, min(_number(part), sheets.MOST_XP)))
            continue
        about = fold(" ".join([part.get("group") or "", name, *_keywords(part)]))
        field = next((field for word, field in _GROUPS.items() if word in about), "gear")
        # Some catalogues nest the choices under an entry named for their group.
        is_group = fold(name) in ("skills", "advances", "advancements", "injuries", "weapons", "wargear", "equipment")
        chosen = (part.get("selections") or ()) if is_group else [part]
        found.setdefault(field, []).extend(map(_counted, chosen))
    for field, names in found.items():
        text = shorten(", ".join(names), TEXT_LENGTH)
        row.give(**{field: sheets.items(text)[-sheets.MOST_INJURIES :] if field == "injuries" else text})


def _counted(selection: Node) -> str:
    name = clean(selection["name"])
    return f"{_number(selection)}x {name}" if _number(selection) > 1 else name


def _take_stash(selection: Node, roster: Roster, currency: tuple[str, ...]) -> None:
    roster.stow([])
    for item in (selection.get("selections") or ()) if fold(selection["name"]) == "stash" else [selection]:
        cost = max(0, min(round(_cost(item, currency)), GANG.most_points))
        if fold(item["name"]) in _CREDITS:
            roster.credits = cost or max(0, min(_number(item), GANG.most_points))
        else:
            roster.stow([Stashed(name=shorten(_counted(item), NAME_LENGTH), cost=cost)])
