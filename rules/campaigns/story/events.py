"""What a chronicle tells of: battles, news, and the few other moves that are part of the story."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from rules.campaigns.history import Viewer
from rules.core.battles import record, scores
from rules.core.battles.fighting import DRAW, claim
from rules.core.battles.record import Played
from rules.core.state import Settled
from rules.core.undo.journal import Entry, Standing
from rules.core.words.text import bold, listing, member
from rules.storage.journal import Journal
from rules.storage.stories import Story

CORRECTED = "The result was corrected later."
# Format 1 kept no record of results, so only its cards' words tell a result from a step towards one.
_NO_RESULT_1 = ("Result reported", "Disputed", "Reminder", "Preview")
_LEFT_TO_STAND_1 = "Nobody disputed the report in time, so it stands."


@dataclass
class Event:
    entry: int  # its place among the public entries
    at: datetime
    headline: str
    sentence: str = ""
    stories: list[Story] = field(default_factory=list)
    chapter: int | None = None  # its number, where that does not follow from the entry


def played(journal: Journal) -> list[Played]:
    """The battles that everyone may know of, oldest first."""
    state = journal.position.state
    if journal.position.rules.fog_of_war and state.phase != "ended":
        return []
    return list(record.newest_first(state))[::-1]


def of_battles(
    journal: Journal, battles: Sequence[Played], stories: Sequence[Story], stands: Standing
) -> Iterator[Event]:
    reports = defaultdict(list)
    for story in stories:
        reports[story.battle].append(story)
    corrected = {battle for winners in stands.winners.values() for battle in winners}
    known = named(journal)
    no_winner = journal.position.rules.reports.no_winner
    for each in battles:
        id_ = each.result.battle
        said = [
            sentence(each.result, known, no_winner),
            *scores.lines(each.result.scores),
        ]
        if each.corrected or id_ in corrected:
            said.append(CORRECTED)
        yield Event(each.entry, each.at, each.headline, " ".join(said), reports[id_], each.chapter)


def of_news(stories: Sequence[Story]) -> Iterator[Event]:
    for story in stories:
        if not story.battle:
            yield Event(int(story.entry), story.at, "News", stories=[story])


def named(journal: Journal) -> set[int]:
    """The members whose names are still known."""
    return {key for key, each in journal.campaign.members.items() if each.user}


def sentence(result: Settled, known: Collection[int], no_winner: str) -> str:
    def player(name: str, seat: str | None) -> str:
        key = result.players.get(seat or "")
        return f"{bold(name)} ({member(key)})" if key is not None and key in known else bold(name)

    def side(name: str) -> str:
        allies = (player(seat, seat) for seat, with_ in result.allies.items() if with_ == name)
        return listing([player(name, result.sides[name]), *allies])

    others = [side(name) for name in result.sides if name != result.winner]
    if result.winner is None:
        return f"{listing(others)} {no_winner}." if others else ""
    return f"{side(result.winner)} beat {listing(others)}."


def worth_reading(journal: Journal, recorded_from: int | None, struck: Collection[str]) -> list[int]:
    """The entries that `of_entries` may tell of. Battles before the entry `recorded_from` are not in the record."""
    reports = journal.position.rules.reports
    unveiled = journal.position.state.phase == "ended"
    found = []
    number = 0
    for index, line in enumerate(journal.lines[: journal.length]):
        public = line.label.isdigit()
        number += public
        unrecorded = recorded_from is None or number < recorded_from
        wanted = line.kind in reports.notable or (unrecorded and line.kind in reports.settling)
        if wanted and (public or unveiled) and line.label not in struck:
            found.append(index)
    return found


def of_entries(journal: Journal, entries: Sequence[Entry], stands: Standing) -> Iterator[Event]:
    """Told in the words of their cards."""
    rules = journal.position.rules
    viewer = Viewer(journal, None, rules.fog_of_war and journal.position.state.phase == "ended")
    for entry in entries:
        notices = [each for each in viewer.notices(entry) if not each.reminder]
        if entry.kind in rules.reports.notable:
            yield Event(int(entry.ids[0]), entry.at, notices[0].card.title, " ".join(notices[0].card.lines[:1]))
            continue
        if entry.member is None:
            notices = [each for each in notices if _LEFT_TO_STAND_1 in each.card.lines]
        elif rules.fog_of_war:
            notices = [each for each in notices if not each.audience.everyone and not each.audience.seats][-1:]
        else:
            notices = notices[:1]
        # A secret battle's title does not say who won.
        said = notices[0].card.lines[:1] if notices and rules.fog_of_war else []
        for winner in stands.winners.get(entry.label, {}).values():
            said.append(f"The result was later corrected to {claim(None if winner == DRAW else winner)}.")
        for notice in notices:
            if not notice.card.title.startswith(_NO_RESULT_1):
                yield Event(int(entry.ids[0]), entry.at, notice.card.title, " ".join(said))
