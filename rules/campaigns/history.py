"""A campaign's history, as one member may know it."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rules.core.fact import Change, Fact, changes
from rules.core.model import Refused
from rules.core.notice import Card, Notice, Section
from rules.core.state import State
from rules.core.undo.adjust import Adjust
from rules.core.undo.journal import Entry, standing
from rules.core.words.text import bold, command, member, moment, shorten
from rules.storage.journal import Journal

PAGE = 10
_BATCH, _MOST_READ, _MOST_CHANGES = 20, 400, 4


@dataclass(frozen=True)
class Viewer:
    journal: Journal
    seat: str | None
    sees_all: bool

    @classmethod
    def of(cls, journal: Journal, user: int) -> "Viewer":
        return cls(journal, journal.campaign.seat_of(user), journal.sees_all(user))

    def reads(self, seats: Collection[str]) -> bool:
        """Whether they may read what is private to those seats, or with none, to the GM."""
        position = self.journal.position
        rival = self.seat is not None and position.rules.keeps_secrets and position.state.phase != "ended"
        return self.seat in seats or (self.sees_all and not (seats and rival))

    def notices(self, entry: Entry) -> list[Notice]:
        return [notice for notice in entry.notices if notice.audience.everyone or self.reads(notice.audience.seats)]

    def knows_of(self, entry: Entry) -> bool:
        return entry.public or self.reads([entry.seat] if entry.seat else [])

    def knows_maker(self, entry: Entry) -> bool:
        """A secret action can have a public number, for what it set off, and still hide who made it."""
        return self.sees_all or not entry.secret or (self.seat is not None and entry.seat == self.seat)

    def title(self, entry: Entry) -> str:
        if notices := self.notices(entry):
            return next((each for each in notices if each.audience.everyone), notices[0]).card.title
        if not self.knows_maker(entry):
            return "A secret move"
        if entry.member is None:
            return "Time passed"
        return f"{entry.seat or 'GM'}: {entry.kind.replace('-', ' ')}"

    def facts(self, state: State) -> list[Fact]:
        rules = self.journal.position.rules
        return list(rules.facts(rules.view(state, self.seat, self.sees_all)))

    def changes(self, before: State, after: State) -> list[Change]:
        return changes(self.facts(before), self.facts(after))


class Page(NamedTuple):
    card: Card
    older: int  # the `below` of the next page
    titles: dict[str, str]  # by label


def find(journal: Journal, user: int, typed: str) -> int:
    """An entry that the member may not know of is refused just as one that does not exist."""
    # A seat's name, and so its entries' labels, may itself start with a hash.
    wanted = (typed.casefold(), typed.removeprefix("#").casefold())
    for index in reversed(journal.visible(user)):
        if journal.lines[index].label.casefold() in wanted:
            return index
    raise Refused(
        f"There is no entry #{shorten(typed.removeprefix('#'), 50)} that you can see. {command('history')} lists them."
    )


async def _between(viewer: Viewer, spans: list[tuple[int, int]]) -> list[list[Change]]:
    """What changed for the viewer, from just after one entry to just after another."""
    journal = viewer.journal
    needed = sorted({each for span in spans for each in span if each >= 0})
    packed = dict(zip(needed, await journal.snapshots(needed), strict=True))

    def compare() -> list[list[Change]]:
        # Neighbouring spans share a state, and holding them all would stall the collector.
        facts = lru_cache(maxsize=2)(lambda snapshot: viewer.facts(journal.state(snapshot)))
        pairs = {span: (packed.get(span[0]), packed.get(span[1])) for span in sorted(spans)}
        found = {span: changes(facts(a), facts(b)) for span, (a, b) in pairs.items() if a and b and a != b}
        return [found.get(span, []) for span in spans]

    return await asyncio.to_thread(compare)


async def _with_changes(viewer: Viewer, indexes: Sequence[int]) -> list[tuple[Entry, list[Change]]]:
    changed = await _between(viewer, [(index - 1, index) for index in indexes])
    return list(zip(await viewer.journal.entries(indexes), changed, strict=True))


async def _meanwhile(viewer: Viewer, spans: list[tuple[int, int]], player: str | None) -> dict[int, str]:
    """By the entry that it followed: what hidden entries did to the viewer's side. Their numbers would count them."""
    journal, found = viewer.journal, {}
    for (after, last), changed in zip(spans, await _between(viewer, spans), strict=True):
        if changed := _concerning(player, changed):
            adjustments = [i for i in range(after + 1, last + 1) if journal.lines[i].kind == Adjust.kind]
            told = [entry for entry in await journal.entries(adjustments) if viewer.notices(entry)]
            reasons = [f"Reason: {entry.action['reason']}" for entry in told]
            head = "Adjusted by the GM" if reasons else "Meanwhile"
            found[after] = "\n↳ ".join([bold(head), *_some(changed), *(shorten(each, 90) for each in reasons[-2:])])
    return found


def _concerning(player: str | None, changed: list[Change]) -> list[Change]:
    return [each for each in changed if player is None or player in (each.seat, each.before, each.after)]


def _some(changed: list[Change]) -> list[str]:
    """Numbers first, since the ledger must add up even where the list is cut short."""
    numbers = [each for each in changed if isinstance(each.after, int)]
    most = max(_MOST_CHANGES, len(numbers)) if len({each.seat for each in changed}) <= 2 else _MOST_CHANGES
    ordered = numbers + [each for each in changed if not isinstance(each.after, int)]
    most = min(most, 3 * _MOST_CHANGES)
    shown = [shorten(str(each), 90) for each in ordered[: most + (len(ordered) == most + 1)]]
    return shown + [f"and {len(changed) - len(shown)} more"] * (len(changed) > len(shown))


def _maker(viewer: Viewer, entry: Entry) -> str:
    if entry.member is None or not viewer.knows_maker(entry):
        return ""
    return member(entry.member) + (f" for {entry.seat}" if entry.for_seat else "")


async def page(journal: Journal, user: int, player: str | None, below: int | None) -> Page:
    """The newest entries among the first `below` that the member can see."""
    viewer, struck = Viewer.of(journal, user), standing(journal.undos).struck
    every, zone = journal.visible(user), ZoneInfo(journal.position.state.settings.timezone)
    fogged = journal.position.rules.fog_of_war and viewer.seat is not None
    visible = every[:below]
    left, lines, titles = len(visible), list[str](), dict[str, str]()
    while left and len(lines) < PAGE and len(visible) - left < _MOST_READ:
        first = max(left - (_BATCH if player else PAGE - len(lines)), 0)
        batch, ends = visible[first:left][::-1], [*every[first + 1 : left + 1], journal.length]
        hidden = [(a, b - 1) for a, b in zip(visible[first:left], ends, strict=False) if fogged and b - a > 1]
        gaps = await _meanwhile(viewer, hidden, player) if hidden else {}
        for entry, changed in await _with_changes(viewer, batch):
            if len(lines) >= PAGE:
                break
            left -= 1
            lines += filter(None, [gaps.get(visible[left])])
            changed = _concerning(player, changed)
            theirs = player is None or (entry.seat == player and viewer.knows_maker(entry))
            if not changed and not (theirs and any(not notice.reminder for notice in viewer.notices(entry))):
                continue
            titles[entry.label] = f"#{entry.label} {viewer.title(entry)}"
            day = entry.at.astimezone(zone)
            byline = " · ".join(filter(None, [f"{day.day} {day:%b}", _maker(viewer, entry)]))
            head = f"#{entry.label} {bold(shorten(viewer.title(entry), 90))} · {byline}"
            lines.append("\n↳ ".join([head + " (undone)" * (entry.label in struck), *_some(changed)]))
    title = f"History of {player or journal.position.state.name}"
    return Page(Card(title=title, lines=lines or ["Nothing here."]), left, titles)


async def whole(journal: Journal, user: int, index: int) -> Card:
    """One entry: what it announced, what it changed, and its dice."""
    viewer = Viewer.of(journal, user)
    ((entry, changed),) = await _with_changes(viewer, [index])
    lines = [" · ".join(filter(None, [moment(entry.at), _maker(viewer, entry)]))]
    if entry.label in standing(journal.undos).struck:
        lines.append("This entry has been undone.")
    sections = []
    for card in (notice.card for notice in viewer.notices(entry)):
        within = (line for section in card.sections if section.lines for line in (bold(section.title), *section.lines))
        sections.append(Section(title=card.title, lines=[*card.lines, *within] or ["·"]))
    sections.append(Section(title="What changed", lines=list(map(str, changed))))
    if viewer.sees_all or not journal.position.rules.keeps_secrets:
        by_hand = {True: " (table dice)", False: ""}
        dice = [f"{r.die} for {r.purpose}: {' '.join(r.faces)}{by_hand[r.occurrence is None]}" for r in entry.rolls]
        sections.append(Section(title="Dice", lines=dice[:40]))
    return Card(title=f"#{entry.label} {viewer.title(entry)}", lines=lines, sections=sections)
