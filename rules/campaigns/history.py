"""A campaign's history, as one member may know it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rules.campaigns import heavy
from rules.core.battles import amendments
from rules.core.evenings.night import Attend
from rules.core.fact import Change, Fact, Weight, changes, worth_telling
from rules.core.model import Refused
from rules.core.notice import Audience, Card, Notice, Section
from rules.core.rolls import Roll
from rules.core.state import State
from rules.core.undo.adjust import Adjust
from rules.core.undo.corrections import Undo
from rules.core.undo.journal import LOST, Entry, standing
from rules.core.words.text import bold, command, member, moment, shorten
from rules.storage.journal import Journal, Snapshot

PAGE = 10
_BATCH = 20
_MOST_READ = 400
_MOST_CHANGES = 4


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
        own = any(position.state.present_name(each) == self.seat for each in seats)
        return own or (self.sees_all and not (seats and rival))

    def hears(self, audience: Audience) -> bool:
        return audience.everyone or self.reads(audience.seats)

    def notices(self, entry: Entry) -> list[Notice]:
        return [notice for notice in entry.notices if self.hears(notice.audience)]

    def knows_of(self, entry: Entry) -> bool:
        return entry.public or self.reads([entry.seat] if entry.seat else [])

    def seat_of(self, entry: Entry) -> str | None:
        """The seat that made it, as it is called now."""
        return entry.seat and self.journal.position.state.present_name(entry.seat)

    def knows_maker(self, entry: Entry) -> bool:
        """A secret action can have a public number, for what it set off, and still hide who made it."""
        return self.sees_all or not entry.secret or (self.seat is not None and self.seat_of(entry) == self.seat)

    def title(self, entry: Entry) -> str:
        if notices := self.notices(entry):
            return next((each for each in notices if each.audience.everyone), notices[0]).card.title
        if not self.knows_maker(entry):
            return "A secret move"
        if entry.member is None:
            return "Time passed"
        return f"{entry.seat or 'GM'}: {entry.kind.replace('-', ' ')}"

    def heading(self, entry: Entry) -> str:
        """The title with its number, unless the number would count someone's secret orders."""
        return f"#{entry.label} {self.title(entry)}" if self.knows_of(entry) else "a secret move"

    def view(self, state: State) -> State:
        state = self.journal.position.state.with_present_names(state)
        view: State = self.journal.position.rules.view(state, self.seat, self.sees_all)
        return view

    def facts(self, state: State) -> list[Fact]:
        return self.journal.position.rules.all_facts(self.view(state))

    def changes(self, before: State, after: State) -> list[Change]:
        return self.journal.position.rules.changes(self.view(before), self.view(after))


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
    rules = journal.position.rules
    needed = sorted({each for span in spans for each in span if each >= 0})
    snapshots = dict(zip(needed, await journal.snapshots(needed), strict=True))

    # Neighbouring spans share a state, and a large campaign's facts take a while to list.
    @lru_cache(maxsize=2)
    def view(snapshot: Snapshot) -> State | None:
        state = journal.if_readable(snapshot)
        return viewer.view(state) if state else None

    @lru_cache(maxsize=2)
    def facts(snapshot: Snapshot) -> list[Fact]:
        return rules.all_facts(view(snapshot))

    def changed(before: Snapshot | None, after: Snapshot | None) -> list[Change]:
        if not before or not after or before == after or view(after) is None or view(before) is None:
            return []
        if rules.skips_like_facts:
            return rules.changes(view(before), view(after))
        # The newer first, while it is still kept from the span before.
        newer = facts(after)
        return changes(facts(before), newer)

    def compare() -> list[list[Change]]:
        # Backwards from the present state, which is parsed already.
        found = {span: changed(*map(snapshots.get, span)) for span in sorted(spans, reverse=True)}
        return [found[span] for span in spans]

    return await heavy.run_brief(compare)


async def with_changes(viewer: Viewer, indexes: Sequence[int]) -> list[tuple[Entry, list[Change]]]:
    changed = await _between(viewer, [(index - 1, index) for index in indexes])
    return list(zip(await viewer.journal.entries(indexes), changed, strict=True))


async def _meanwhile(viewer: Viewer, spans: list[tuple[int, int]], player: str | None) -> dict[int, str]:
    """By the entry that it followed: what hidden entries did to the viewer's side.

    The entries are not listed, as that would show how many secret orders were given.
    """
    found = {}
    for (after, last), changed in zip(spans, await _between(viewer, spans), strict=True):
        if changed := _concerning(player, changed):
            told = await _rulings(viewer, range(after + 1, last + 1))
            reasons = [f"Reason: {entry.action['reason']}" for entry in told if entry.kind == Adjust.kind]
            heads = ("Adjusted by the GM" if entry.kind == Adjust.kind else viewer.title(entry) for entry in told)
            head = shorten(" · ".join(dict.fromkeys(heads)), 180) or "Meanwhile"
            found[after] = "\n↳ ".join([bold(head), *_some(changed), *(shorten(each, 90) for each in reasons[-2:])])
    return found


async def _rulings(viewer: Viewer, hidden: range) -> list[Entry]:
    """Those of the GM's hidden entries that the viewer's side was told of. An undo's title has a hidden number."""
    journal = viewer.journal
    by_gm = [index for index in hidden if journal.lines[index].seat is None]
    entries = await journal.entries(by_gm)
    return [entry for entry in entries if entry.kind not in (Undo.kind, LOST) and viewer.notices(entry)]


def _concerning(player: str | None, changed: list[Change]) -> list[Change]:
    return [each for each in changed if player is None or player in (each.seat, each.before, each.after)]


def _some(changed: list[Change]) -> list[str]:
    ordered = worth_telling(changed)
    most = _MOST_CHANGES
    # One battle's or one player's numbers are all shown, so that the ledger adds up.
    if len({each.seat for each in ordered} - {None}) <= 2:
        essential = [each for each in ordered if each.weight == Weight.LEADING or isinstance(each.after, int)]
        most = min(max(most, len(essential)), 3 * _MOST_CHANGES)
    lines = [shorten(str(each), 90) for each in ordered]
    if len(lines) <= most + 1:
        return lines
    return [*lines[:most], f"and {len(lines) - most} more"]


def _maker(viewer: Viewer, entry: Entry) -> str:
    if entry.member is None or not viewer.knows_maker(entry):
        return ""
    return member(entry.member) + (f" for {entry.seat}" if entry.for_seat else "")


def _corrected(viewer: Viewer, entry: Entry) -> bool:
    """Only what the viewer reads counts, or the mark would tell of a change to someone's secret."""
    if entry.retold is None:
        return False
    as_told = (each for each in entry.notices_as_told if viewer.hears(each.audience) and not each.reminder)
    before = [(each.card.title, each.card.lines, each.card.sections) for each in as_told]
    return before != [(each.card.title, each.card.lines, each.card.sections) for each in viewer.notices(entry)]


def _amendments(viewer: Viewer, entry: Entry, struck: Collection[str]) -> list[amendments.Amendment]:
    """What later moves have corrected its results to, as far as the viewer may know."""
    if entry.label in struck:
        return []
    found = amendments.of(viewer.journal.position.state, entry.battles)
    return [each for each in found if viewer.hears(each.audience)]


def mark(viewer: Viewer, entry: Entry, struck: Collection[str]) -> str:
    if entry.label in struck:
        return " (undone)"
    if entry.kind == LOST:
        return " (damaged)"
    return " (corrected)" if _corrected(viewer, entry) or _amendments(viewer, entry, struck) else ""


def _listed(viewer: Viewer, entry: Entry, changed: list[Change], struck: Collection[str]) -> str:
    day = entry.at.astimezone(ZoneInfo(viewer.journal.position.state.settings.timezone))
    byline = " · ".join(filter(None, [f"{day.day} {day:%b}", _maker(viewer, entry)]))
    head = f"#{entry.label} {bold(shorten(viewer.title(entry), 90))} · {byline}{mark(viewer, entry, struck)}"
    now = [f"Now: {each.lines[0]}" for each in _amendments(viewer, entry, struck)]
    return "\n↳ ".join([head, *_some(changed), *now])


def _worth_listing(viewer: Viewer, entry: Entry, changed: list[Change], player: str | None) -> bool:
    if worth_telling(changed):
        return True
    # A roll-call would fill a page every week.
    if entry.kind == Attend.kind:
        return False
    theirs = player is None or (viewer.seat_of(entry) == player and viewer.knows_maker(entry))
    return theirs and any(not notice.reminder for notice in viewer.notices(entry))


async def page(journal: Journal, user: int, player: str | None, below: int | None) -> Page:
    """The newest entries among the first `below` that the member can see."""
    viewer = Viewer.of(journal, user)
    struck = standing(journal.undos).struck
    fogged = journal.position.rules.fog_of_war and viewer.seat is not None
    every = journal.visible(user)
    visible = every[:below]
    left = len(visible)
    lines: list[str] = []
    titles: dict[str, str] = {}
    while left and len(lines) < PAGE and len(visible) - left < _MOST_READ:
        first = max(left - (_BATCH if player else PAGE - len(lines)), 0)
        batch = visible[first:left]
        following = [*every[first + 1 : left + 1], journal.length]
        hidden = [(index, next_ - 1) for index, next_ in zip(batch, following, strict=False) if next_ - index > 1]
        gaps = await _meanwhile(viewer, hidden, player) if fogged and hidden else {}
        for entry, changed in await with_changes(viewer, batch[::-1]):
            if len(lines) >= PAGE:
                break
            left -= 1
            if gap := gaps.get(visible[left]):
                lines.append(gap)
            changed = _concerning(player, changed)
            if _worth_listing(viewer, entry, changed, player):
                titles[entry.label] = viewer.heading(entry)
                lines.append(_listed(viewer, entry, changed, struck))
    title = f"History of {player or journal.position.state.name}"
    return Page(Card(title=title, lines=lines or ["Nothing here."]), left, titles)


def _roll(roll: Roll) -> str:
    line = f"{roll.die} for {roll.purpose}: {' '.join(roll.faces)}"
    return f"{line} (table dice)" if roll.occurrence is None else line


async def whole(journal: Journal, user: int, index: int) -> Card:
    """One entry: what it announced, what it changed, and its dice."""
    viewer = Viewer.of(journal, user)
    ((entry, changed),) = await with_changes(viewer, [index])
    lines = [" · ".join(filter(None, [moment(entry.at), _maker(viewer, entry)]))]
    struck = standing(journal.undos).struck
    if entry.label in struck:
        lines.append("This entry has been undone.")
    elif entry.kind == LOST:
        lines.append("This entry's record was damaged on the disk, so its dice and any correction of it are not shown.")
    elif _corrected(viewer, entry):
        lines.append("A correction has changed this entry. It is shown as it now stands.")
    for amendment in _amendments(viewer, entry, struck):
        lines += [bold("This result was corrected later. It now reads:"), *amendment.lines]
    lines += [notice.small_print for notice in viewer.notices(entry) if notice.small_print]
    sections = []
    for card in (notice.card for notice in viewer.notices(entry)):
        within = (line for section in card.sections if section.lines for line in (bold(section.title), *section.lines))
        sections.append(Section(title=card.title, lines=[*card.lines, *within] or ["·"]))
    sections.append(Section(title="What changed", lines=list(map(str, worth_telling(changed)))))
    if viewer.sees_all or not journal.position.rules.keeps_secrets:
        rolls = standing(journal.undos).rolls.get(entry.label, entry.rolls)
        sections.append(Section(title="Dice", lines=[_roll(each) for each in rolls[:40]]))
    return Card(title=f"#{entry.label} {viewer.title(entry)}", lines=lines, sections=sections)
