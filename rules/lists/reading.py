"""The one way in for an army or a gang: it tells the formats apart, and adds advice to every refusal."""

import re

from rules.core.model import Refused
from rules.core.upload import Upload, check_size, is_link, unfenced
from rules.lists import battlescribe, layouts, sheets, yaktribe
from rules.lists.roster import GANG, Kind, Roster, finished

_WEB_PAGE = re.compile(r"<!doctype html|<html|<body|<div", re.IGNORECASE)
_FENCE = re.compile(r"\A\s{0,99}`|^```[a-z]*\r?$|```\s{0,99}\Z", re.MULTILINE)


def uploaded(file: Upload, kind: Kind) -> Roster:
    try:
        return finished(file.name, _read(file, kind), kind)
    except Refused as refusal:
        raise Refused(f"{refusal} {kind.advice}") from None


def pasted(text: str, kind: Kind) -> Roster:
    return uploaded(Upload(name="Your list", data=text.encode(errors="replace")), kind)


def _read(file: Upload, kind: Kind) -> Roster:
    name = file.name
    check_size(name, len(file.data))
    if file.data.startswith(b"PK\x03\x04"):
        return battlescribe.read(name, battlescribe.from_xml(name, battlescribe.unpack(file)), kind)
    text = file.text()
    if _FENCE.search(text):
        text = unfenced(text)
    start = text.lstrip("\ufeff \t\r\n")
    if is_link(start):
        raise Refused(f"{name} is a link, and I don't open links.")
    if start.startswith("<") and _WEB_PAGE.search(start[:500]):
        raise Refused(f"{name} is a web page. Send the .rosz that it was made from, or the list as text.")
    if start.startswith("<"):
        return battlescribe.read(name, battlescribe.from_xml(name, start), kind)
    if start.startswith("{") or name.lower().endswith(".json"):
        data = Upload(name=name, data=start.encode()).read_json()
        roster = data.get("roster") if isinstance(data, dict) else None
        if kind is GANG and roster is None:
            return yaktribe.read(name, data)
        return battlescribe.read(name, roster, kind)
    return sheets.read(name, text, kind) or layouts.read(name, text, kind)
