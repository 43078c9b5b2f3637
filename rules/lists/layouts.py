"""A list as text, typed or exported. Layouts differ in detail, so this reads their common shape.

A unit is a line with a name and a price. Wargear follows it, bulleted or indented. Headings give roles. Titles, battle
sizes and subtotals have prices too, and are not units. The stated total is the check on all of that.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, islice

from rules.core.model import Refused
from rules.core.words.names import fold
from rules.core.words.text import listing, shorten
from rules.lists import lines, sheets, vocabulary
from rules.lists.lines import Line
from rules.lists.roster import ARMY, GANG, TEXT_LENGTH, Kind, Listed, Roster, Stashed, check_length

MOST_LINES = 5000
MOST_CHARACTERS = 200_000
_SMALLEST_BATTLE = 500
_FILLED = re.compile(r"[^\s,;|\ufeff\u200b]")
_SIGNATURE = re.compile(
    r"(exported|exporté|exportiert|exportado|esportato|created|generated) (with|from|avec|mit|con|by) |end of roster"
    r"|https?://",
    re.I,
)
_ERRORS = re.compile(r"(errors|erreurs|fehler|errores|errori) ?:?", re.I)
_WARLORD = re.compile(rf"(?:^|[,:] )(?:{vocabulary.WARLORD})(?=,|$)", re.I)
_NAMED_WARLORD = re.compile(rf"[+ ]*(?:{vocabulary.WARLORD}) ?: (?:\w+\d ?: )?(.+)", re.I)
_ATTACHED = re.compile(r"(?:attach|angeschlossen|adjunt|aggregat)[^:]*:[^(]*(?:\((.*)\))?", re.I)
_FIELD = re.compile(r"(skills?|advances|notes?|injuries|xp) ?: ?(.*)", re.I)


def read(source: str, text: str, kind: Kind) -> Roster:
    parsed = _parsed(source, text)
    likeliest = _Reader(source, parsed, kind).read()
    if likeliest.adds_up:
        return likeliest
    for reader in (_Reader(source, parsed, kind, bare=False), _Reader(source, parsed, kind, nested=True)):
        other = reader.read()
        if other.rows and other.stated == other.points:
            return other
    return likeliest


def _parsed(source: str, text: str) -> list[Line]:
    filled = ((number, raw) for number, raw in enumerate(text.splitlines(), 1) if raw and _FILLED.search(raw))
    numbered = list(islice(filled, MOST_LINES + 1))
    if len(numbered) > MOST_LINES:
        raise Refused(f"{source} has more than {MOST_LINES} lines. A list has at most 100 living members.")
    if sum(len(raw.rstrip(",; \t")) for _, raw in numbered) > MOST_CHARACTERS:
        raise Refused(f"{source} has more than {MOST_CHARACTERS} characters, which is the limit for a list as text.")
    if len(numbered) == 1:
        numbered = list(enumerate(lines.unjoined(source, numbered[0][1].strip(), alone=True), 1))
    else:
        numbered = [(number, part) for number, raw in numbered for part in lines.unjoined(source, raw, alone=False)]
    if len(numbered) > MOST_LINES:
        raise Refused(f"{source} has more than {MOST_LINES} entries. A list has at most 100 living members.")
    return list(_without_footers(lines.parse(source, number, raw) for number, raw in numbered))


def _without_footers(parsed: Iterable[Line]) -> Iterator[Line]:
    """The app's version and its complaints about the list have numbers in them, which are not prices."""
    complaining = False
    for line in parsed:
        complaining = bool(_ERRORS.fullmatch(line.text) or (complaining and line.depth))
        if line.text and not complaining and not _SIGNATURE.match(line.text):
            yield line


@dataclass
class _Reader:
    source: str
    lines: list[Line]
    kind: Kind
    bare: bool = True  # whether a number without the word "points" can be a price
    nested: bool = False  # whether a priced line under a unit is another unit

    roster: Roster = field(default_factory=Roster)
    totals: list[int] = field(default_factory=list)
    banners: list[int] = field(default_factory=list)  # the prices of headings that are not roles
    unsure: list[str] = field(default_factory=list)  # doubts that a matching total settles
    preamble: list[str] = field(default_factory=list)
    worded: bool = False  # whether any unit's price says "points", as in every export
    section: str = ""
    warlord: str = ""
    unit: Line | None = None
    details: list[list[str]] = field(default_factory=list)  # for each row

    def read(self) -> Roster:
        roster = self.roster
        self.worded = any(line.shape == "worded" and not _summary(line) for line in self.lines)
        title, size = self._opening()
        for at, line in enumerate(self.lines):
            if line is not title and line is not size:
                self._take(at, line)
        for row, details in zip(roster.rows, self.details, strict=True):
            _describe(row, details, self.kind)
        if not any(row.warlord for row in roster.rows):
            for row in [row for row in roster.rows if fold(row.name) == fold(self.warlord)][:1]:
                row.give(warlord=True, hero=True)
        roster.stated = sheets.grand_total(self.totals or ([title.points] if title else self.banners), roster.points)
        if roster.stated != roster.points:
            roster.doubts += self.unsure
            if title and not self.totals:
                roster.doubts.insert(0, title.remark("was taken for the list's title and total"))
            if self.preamble and roster.rows:
                roster.notes.append(f"Taken for the list's title, having no price: {listing(self.preamble, most=4)}.")
        return roster

    def _opening(self) -> tuple[Line | None, Line | None]:
        """The priced title, and a battle size in a language that is not known here."""
        priced = [at for at, line in enumerate(self.lines) if _may_be_unit(line)]
        if len(priced) < 2 or not self._stands_alone(priced[0]):
            return None, None
        title = self.lines[priced[0]]
        size = None
        second = self.lines[priced[1]]
        if len(priced) > 2 and second.points in (500, 1000, 2000, 3000) and self._stands_alone(priced[1]):
            size = second if second.shape == "worded" and title.points <= second.points * 1.1 else None
        body = priced[2:] if size else priced[1:]
        depth = min(self.lines[at].depth for at in body)
        prices = [self.lines[at].points for at in body if self.lines[at].depth == depth]
        between = self.lines[priced[0] + 1 : body[0]]
        totals = [line.points for line in self.lines if _summary(line) == "total"]
        if title.points + sum(prices) + (size.points if size else 0) in totals:
            return None, None
        closed = any(_summary(line) in ("total", "subtotal") and not line.decorated for line in between)
        if closed and title.points != sum(prices):
            return None, None
        if title.points in totals or any(_summary(line) == "setting" for line in between):
            return title, size
        if size:
            self.unsure.append(size.remark("was taken for the battle size"))
            return title, size
        return (title if self._looks_like_title(title, prices, between, depth) else None), None

    def _looks_like_title(self, title: Line, prices: list[int], between: list[Line], depth: int) -> bool:
        large = title.points >= _SMALLEST_BATTLE
        equal = title.points == sum(prices)
        if title.shape != "worded" and not large:
            return False
        if between and title.shape != "cells" and (equal or (large and title.points > max(prices))):
            return True
        if len(prices) < 2:
            return False
        if equal and title.shape == "worded" and (large or len(prices) > 2 or depth > title.depth):
            self.roster.notes.append(title.remark("was taken for the list's title, since the rest add up to it"))
            return True
        if equal:
            self.roster.doubts.append(title.remark(f"was counted as a {self.kind.member}, but may be the total"))
            return False
        near = abs(title.points - sum(prices)) <= title.points / 5
        return large and title.shape == "worded" and (near or title.points % 250 == 0)

    def _stands_alone(self, at: int) -> bool:
        """Whether a priced line has none of the marks of a unit: a heading above it, a role, a count or wargear."""
        line = self.lines[at]
        if line.after or line.before or line.bulleted or re.match(r"\w+\d ?:|\d+x ", line.name):
            return False
        if any(vocabulary.heading(above.name or above.text, self.kind) for above in self.lines[: at + 1]):
            return False
        return not any(below.bulleted and below.shape == "unpriced" for below in self.lines[at + 1 : at + 2])

    def _take(self, at: int, line: Line) -> None:
        under = self.unit is not None and line.depth > self.unit.depth
        meaning = None if under and line.shape == "unpriced" else _summary(line)
        if meaning:
            self._take_summary(line, meaning)
        elif line.decorated:
            self._take_heading(line)
        elif line.shape == "unpriced" or (line.shape == "bare" and not self.bare):
            self._take_unpriced(line, under)
        elif self.unit and (_FIELD.match(line.text) or line.text.lower().startswith("enhancement")):
            self.details[-1].append(line.text)
        elif self._is_subtotal(at):
            self._take_heading(line)
        elif under and line.shape != "cells" and not self.nested:
            self.details[-1].append(line.text)
            self.unsure.append(
                line.remark(f"was taken for wargear, already in the price of {self.roster.rows[-1].name}")
            )
        else:
            self._take_unit(line)

    def _take_summary(self, line: Line, meaning: vocabulary.Summary) -> None:
        priced = line.shape != "unpriced"
        if meaning == "total" and priced:
            self.totals.append(line.points)
        elif meaning in ("stash", "item") and (not priced or line.after or ":" in line.name):
            self.roster.stow(Stashed(name=item) for item in sheets.items(line.text.partition(":")[2]))
        elif meaning in ("stash", "credits") and priced:
            if line.points > GANG.most_points or line.amount.startswith(("-", "−")):
                raise line.fault(f"should have from 0 to {GANG.most_points} credits")
            self.roster.credits = line.points
        self.unit = None
        if meaning == "stash" and not priced and not line.text.partition(":")[2]:
            self.section = "Stash"

    def _take_heading(self, line: Line) -> None:
        if named := _NAMED_WARLORD.fullmatch(line.text):
            self.warlord = named[1]
        if line.text.startswith("&") or (":" in line.text.rstrip(":") and not line.text.endswith("+")):
            return
        words = re.sub(r"\[.*", "", line.name or line.text).strip("#+=-─_: ")
        role = vocabulary.heading(words, self.kind)
        if role is None and line.shape != "unpriced" and not self.roster.rows:
            self.banners.append(line.points)
        elif role is None and line.shape != "unpriced":
            self.unsure.append(line.remark("was taken for a heading"))
        if words:
            self.section = role or (words if re.match(r"## |\+ ", line.text) else "")
            self.unit = None

    def _is_subtotal(self, at: int) -> bool:
        line = self.lines[at]
        if line.after or line.before or not vocabulary.heading(line.name, self.kind):
            return False
        below = [each.points for each in self.lines[at + 1 : at + 400] if _may_be_unit(each)]
        if self.kind is GANG or line.shape == "cells":
            # Fighters are often named for their rank, and cost alike.
            return line.name.lower().endswith("s") and line.points in list(accumulate(below))[1:]
        return line.points in accumulate(below) or (line.name.isupper() and bool(below))

    def _take_unpriced(self, line: Line, under: bool) -> None:
        text = line.text
        if under:
            self.details[-1].append(text)
        elif role := vocabulary.heading(text, self.kind):
            self.section = role
            self.unit = None
        elif named := _NAMED_WARLORD.fullmatch(text):
            self.warlord = named[1]
        elif self.section == "Stash" and line.depth:
            self.roster.stow(Stashed(name=item) for item in sheets.items(text))
        elif self.unit and (
            _WARLORD.fullmatch(text) or re.match(r"[^:,]{1,30}: \D|\d+x |leading |attached ", text, re.I)
        ):
            self.details[-1].append(text)
            if re.match(r"\d+x ", text):
                self.unsure.append(line.remark("has no price, so it was taken for wargear"))
        elif not self.worded and re.search(r"[,;|]", text.strip(",;| ")) and (self.unit or len(self.lines) == 1):
            raise line.fault(f"has no price: {self.kind.price} should be a whole number")
        elif not self.roster.rows and not line.bulleted and (self.worded or "," not in text.strip(", ")):
            self.preamble.append(f"“{shorten(text, 40)}”")
        else:
            if self.worded and (text.isupper() or text.endswith(":")):
                self.section = text.rstrip(": ")
                self.unit = None
            self.unsure.append(line.remark("has no price, so it was left out"))

    def _take_unit(self, line: Line) -> None:
        if self.section == "Stash" and line.depth:
            self.roster.stow([Stashed(name=shorten(line.name, 60), cost=min(line.points, GANG.most_points))])
            return
        if self.section == "Stash":
            self.section = ""
        row = lines.member(line, self.kind, shorten(self.section, self.kind.role_length))
        self.roster.rows.append(row)
        check_length(self.source, len(self.roster.rows), self.kind)
        self.details.append([row.gear] if row.gear else [])
        self.unit = line
        if line.shape == "bare" and self.worded:
            self.unsure.append(line.remark(f"was read as {row.points} {self.kind.currency}, but that may be a count"))
        elif lines.has_second_price(line):
            self.unsure.append(line.remark(f"has two prices, and was read as {row.points}"))
        elif (self.kind is GANG and row.count > 1) or re.match(r"\d+x\d", row.name):
            self.roster.doubts.append(line.remark(f"was read as one {self.kind.member}"))


def _summary(line: Line) -> vocabulary.Summary | None:
    if line.shape == "cells" and any(not part[0].isdigit() for part in (*filter(None, line.before), *line.after)):
        return None
    if line.shape == "unpriced":
        label = line.text.partition(":")[0]
        return vocabulary.summary(label) if len(label) < 30 else None
    return vocabulary.summary(line.name.partition(":")[0], line.points)


def _may_be_unit(line: Line) -> bool:
    return line.shape != "unpriced" and not line.decorated and not _summary(line)


def _describe(row: Listed, details: list[str], kind: Kind) -> None:
    """Take from the lines under a unit what they say of it. The rest is its gear."""
    gear = []
    for detail in details:
        if attached := _ATTACHED.match(detail):
            vocabulary.cast(row, vocabulary.heading(attached[1] or "", kind) or "", kind)
        elif labelled := _FIELD.match(detail):
            _give_field(row, labelled[1].lower(), labelled[2])
        else:
            text, warlords = _WARLORD.subn("", detail)
            if warlords:
                row.give(warlord=True)
            gear.append(text.strip(", "))
    joined = ", ".join(filter(None, gear))
    if details:
        row.give(gear=shorten(joined, TEXT_LENGTH))
    if row.warlord:
        row.give(hero=True)
    if kind is ARMY and details and vocabulary.looks_like_a_vehicle(row.name, joined):
        row.give(vehicle=True)


def _give_field(row: Listed, label: str, text: str) -> None:
    if label == "injuries":
        row.give(injuries=sheets.items(text)[-sheets.MOST_INJURIES :])
    elif label == "xp" and re.fullmatch("[0-9]{1,4}", text):
        row.give(xp=int(text))
    else:
        name = {"skill": "skills", "note": "notes", "xp": "notes"}.get(label, label)
        row.give(**{name: shorten(", ".join(filter(None, (getattr(row, name), text))), TEXT_LENGTH)})
