"""One line of a pasted list: its name, its price, and what follows them."""

import csv
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from rules.core.model import Refused
from rules.core.words.names import fold
from rules.core.words.text import clean, shorten
from rules.lists import vocabulary
from rules.lists.roster import ARMY, GANG, TEXT_LENGTH, Kind, Listed
from rules.lists.spreadsheets import CURRENCY, Row

_LONGEST = 2000
_AMOUNT = r"(?P<amount>\d{1,3}(?:[,.'’ ]\d{3})+(?!\d)|\d{1,9}(?:[.,]\d{1,2}(?!\d))?)"
_REST = r"(?P<rest>.*)"
# BattleScribe puts other costs in the same brackets: [5 PL, 85pts].
_MARKED = re.compile(rf"[(\[](?:[^()\[\]]{{0,40}}?[a-z], ?)? ?{_AMOUNT} ?{CURRENCY}\.? ?(?:,[^()\[\]]*)?[)\]]", re.I)
_BARE = re.compile(rf"[(\[]{_AMOUNT}[)\]]")
_WORDED = re.compile(rf"(?<![+\d])\d+ ?{CURRENCY}\b", re.I)
# Tried in this order, so that the count in `Boyz (20) - 170 pts` is not taken for the price.
_SHAPES = (
    re.compile(rf"(?P<name>.+?)(?: [-–—=]|[:–—]) ?{_AMOUNT} ?{CURRENCY}\b{_REST}", re.I),
    re.compile(rf"(?P<name>.+?) (?P<amount>\d{{1,3}}[,.]\d{{3}}|\d{{1,9}}) ?{CURRENCY}\b(?! de | limit){_REST}", re.I),
    re.compile(rf"(?P<name>.+?) ?(?:[-–—:=] | [-–—]){_AMOUNT}(?! ?(?:models?|x)\b)(?P<rest>[, ].*|)", re.I),
    re.compile(rf"(?P<name>.+?) ?{_BARE.pattern}{_REST}"),
)
_NUMERIC = re.compile(rf"[-+−]?\d[\d.,'’ ]*(?:{CURRENCY}|gc)?", re.I)
_BULLET = re.compile(r"(?:[•◦▪‣·●○] ?|(?:[-–*>]|\.+|\d{1,3}[.)]) |\+ (?=[^:+]*\d[^:+]*$))+")
_DECORATION = re.compile(r"#+ |[+&] |\+\+|\+$|[-=─_]{2}")
_LABEL = re.compile(r"([^\W\d]{2,12}) ?\d{1,2} ?: ?(?=.*[^\W\d])")
_COUNT = re.compile(
    r"^(\d{1,3}) ?[x×] | [x×] ?(\d{1,3})$| ?[(\[]x?(\d{1,3})(?: models?)?[)\]]$|[-–, ]+(\d{1,3}) models?$", re.I
)
_ASIDE = re.compile(r"(.+?)(?: [-–—] (.+)| \((.+)\))")
# A command's option is one line, so Discord turns pasted line breaks into spaces.
_RUN_ON_CELLS = re.compile(r"(?<=[0-9]) +(?=[^,]{1,200},(?:[^,]{1,200},)? *[0-9])")
_RUN_ON_DASHES = re.compile(r" [-–—] \d+(?= )| [-–—] \d+$")


@dataclass
class Line:
    source: str
    number: int
    text: str  # without its bullet
    depth: int  # grows with its indent and its bullet
    bulleted: bool
    decorated: bool  # as a heading is: `## Battleline`, `+ HQ +`
    # Worded prices say "points"; bare ones, as in `Boyz (20)`, might be something else.
    shape: Literal["unpriced", "worded", "bare", "cells"] = "unpriced"
    name: str = ""
    amount: str = ""
    before: list[str] = field(default_factory=list)  # the cells between the name and the price
    rest: str = ""
    after: list[str] = field(default_factory=list)

    @property
    def place(self) -> str:
        return f"{self.source}, line {self.number}"

    @property
    def points(self) -> int:
        """The price as far as it can be made out. `member` is the strict reading."""
        return int(re.sub(r"\D", "", re.sub(r"[.,]\d{1,2}$", "", self.amount))[:12] or 0)

    def remark(self, what: str) -> str:
        return f"Line {self.number}, “{shorten(self.text, 60)}”, {what}."

    def fault(self, why: str) -> Refused:
        return Refused(f"{self.place}: “{shorten(self.text, 60)}” {why}.")


def parse(source: str, number: int, raw: str) -> Line:
    raw = raw[:_LONGEST].replace("**", "")
    stripped = raw.lstrip()
    indent = len(raw[: len(raw) - len(stripped)].expandtabs(4))
    text = clean(stripped)
    bullet = _BULLET.match(text)
    if bullet:
        text = text[bullet.end() :]
    decorated = bool(not bullet and _DECORATION.match(text))
    line = Line(source, number, text, indent // 2 + bool(bullet), bool(bullet), decorated)
    # Most lines of an export are wargear, whose only digits are a count at the start.
    if re.search(r"\D\d", text):
        _price(line, stripped)
    return line


def _price(line: Line, raw: str) -> None:
    text = line.text.strip("#+=─_ ") if line.decorated else line.text
    text = text.rstrip(",;| ")
    if (marked := _MARKED.search(text)) and marked.start():
        _set(line, "worded", text[: marked.start()], marked["amount"], text[marked.end() :])
        return
    found = next(filter(None, (shape.fullmatch(text) for shape in _SHAPES)), None)
    # In `Squad (2), 100` and `Boyz, 20, 170 pts`, the cells say more than the shape does.
    in_cells = (
        not found or "\t" in raw.strip() or re.search("[,;|]", found["name"]) or re.match(r"[,;|] ?\d", found["rest"])
    )
    if in_cells and _cells(line, raw):
        return
    if found:
        shape: Literal["worded", "bare"] = "worded" if found.re in _SHAPES[:2] else "bare"
        _set(line, shape, found["name"], found["amount"], found["rest"])


def _set(line: Line, shape: Literal["worded", "bare"], name: str, amount: str, rest: str) -> None:
    line.shape = shape
    line.name = name.strip(' \t,;|:-–—"').removesuffix(" ++")
    if name.count('"') % 2 == 0 and line.name.count('"') % 2:
        line.name = name.strip(" \t,;|:-–—")
    line.amount = amount
    line.rest = rest.strip()
    line.after = [part for part in (each.strip(' -–—.()"*') for each in re.split("[,;|]", rest)) if part]


def _cells(line: Line, raw: str) -> bool:
    delimiter = next((each for each in "\t;|" if each in raw.strip()), ",")
    if bullet := _BULLET.match(raw):
        raw = raw[bullet.end() :]
    cells = [clean(cell) for cell in next(csv.reader([raw], delimiter=delimiter, skipinitialspace=True), [])]
    while cells and not cells[0]:
        cells.pop(0)
    at = next((index for index, cell in enumerate(cells) if index and _NUMERIC.fullmatch(cell)), None)
    if at is None:
        return False
    line.shape = "cells"
    line.name = cells[0]
    line.before = cells[1:at]
    line.amount = cells[at]
    line.after = [cell for cell in cells[at + 1 :] if cell]
    return True


def member(line: Line, kind: Kind, section: str) -> Listed:
    """The unit or fighter on a priced line."""
    name = line.name
    amount = line.amount
    before = list(line.before)
    after = [] if line.rest.startswith(":") else list(line.after)
    row = Listed(name="", points=0)
    if after and _NUMERIC.fullmatch(after[0]):
        if re.search(rf"(?<!\d)\d{{1,3}},{re.escape(after[0])}", line.text) and re.match(r"\d{3}(?!\d)", after[0]):
            raise line.fault(f"has too many parts. Write the {kind.price} without a comma, and space the parts out")
        if _WORDED.fullmatch(after[0]) and amount.isdecimal():
            row.give(count=int(amount))
            amount = after.pop(0)
        elif kind is GANG and before:
            row.give(xp=Row(line.place, {"xp": after.pop(0)}).number("xp", 0, 9999))
        else:
            order = "The role comes before the cost" if kind is GANG else "Put pts after the price"
            raise line.fault(f"has too many parts: I can't tell which number is the price. {order}")
    for flag in ("hero", "vehicle", "warlord"):
        if flag in map(fold, after):
            row.give(**{flag: True})
            after = [part for part in after if fold(part) != flag]
    name, role = _name_and_role(line, name, before, after, kind)
    if label := _LABEL.match(name):
        name = name[label.end() :]
        section = vocabulary.heading(label[1], kind) or section
    if (counted := _COUNT.search(name)) and counted.end() - counted.start() < len(name):
        row.give(count=int(next(filter(None, counted.groups()))))
        name = (name[: counted.start()] + name[counted.end() :]).strip()
    cells = Row(line.place, {"name": name, "role": role, kind.price: amount})
    row.name = cells.text("name", required=True)
    row.points = cells.number(kind.price, 0, kind.most_points)
    vocabulary.cast(row, cells.text("role", most=kind.role_length) or section, kind)
    gear = line.rest.strip(": ") if line.rest.startswith(":") else ", ".join(after)
    if gear:
        row.give(gear=shorten(gear, TEXT_LENGTH))
    return row


def _name_and_role(line: Line, name: str, before: list[str], after: list[str], kind: Kind) -> tuple[str, str]:
    """Takes the role out of `before` or `after`. What is left in `after` is wargear."""
    if line.shape == "cells" and (len(after) > 1 or any(part[0].isdigit() for part in after)):
        raise line.fault("has too many parts")
    role = ""
    if kind is GANG and before:
        role = before.pop()
    elif after and (vocabulary.heading(after[0], kind) or _may_be_role(line, after, kind)):
        role = after.pop(0)
    elif before and vocabulary.heading(before[-1], kind):
        role = before.pop()
    elif (aside := _ASIDE.fullmatch(name)) and vocabulary.heading(aside[2] or aside[3], kind):
        return aside[1], aside[2] or aside[3]
    if kind is ARMY and role and not before and vocabulary.is_slot(name) and not vocabulary.heading(role, kind):
        return role, name
    return ", ".join(filter(None, (name, *before))), role


def _may_be_role(line: Line, after: list[str], kind: Kind) -> bool:
    if line.shape == "cells":
        return True
    return len(after) == 1 and len(after[0]) <= kind.role_length and not re.match(r"w/|with |.*\d", after[0])


def unjoined(source: str, raw: str, *, alone: bool) -> list[str]:
    """A line that holds several units, as its parts. `alone` is for a list that is all on one line."""
    if len(raw) > 10_000 or (not alone and raw[:1] in " \t•◦."):
        return [raw]
    if alone and ";" in raw and not re.fullmatch(r"[^;]+(;[^;,\d]*)?; ?\d+[^;,]*(; ?\d*[^;,\d]*)*", raw):
        return [piece for part in raw.split(";") for piece in unjoined(source, part.strip(), alone=True)]
    for pattern in (_MARKED, _WORDED, _RUN_ON_DASHES, _BARE):
        prices = list(pattern.finditer(raw))
        if prices:
            break
    gaps = [raw[one.end() : other.start()] for one, other in pairwise(prices)]
    if alone and gaps and any(mark in raw for mark in ("•", "◦", "+++", "##", "]:", "):")):
        raise Refused(
            f"{source} has lost its line breaks, so I can't tell names from wargear. Paste it into the form, or post "
            "it in the channel and pick Use as my list."
        )
    names = [gap.strip(" ,;|/") for gap in gaps]
    if names and all(
        re.match(r"(?:\d+[.)x]? ?|[-*] )?[^\W\d]", name) and not name.startswith("with ") for name in names
    ):
        ends = [0, *(price.end() for price in prices[:-1]), len(raw)]
        if not raw[prices[-1].end() :].strip(" ,;|/."):
            return [raw[start:end].strip(" ,;|/") for start, end in pairwise(ends)]
        if alone:
            raise Refused(f"{source} has several prices on one line. Put a semicolon after each entry.")
    if alone and not prices and "," in raw:
        parts = _RUN_ON_CELLS.split(raw)
        if all(re.search(r", *\d", part) for part in parts):
            return parts
    return [raw]


def has_second_price(line: Line) -> bool:
    return not line.rest.startswith(":") and bool(_WORDED.search(line.rest))
