"""The words and photos of reports and news. Each edit is a row, so that undoing it brings back what was there."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import ConfigDict, Field

from rules.core.engine import Outcome
from rules.core.model import Model
from rules.core.story.telling import News, Telling, WriteUp
from rules.storage.database import Database, Statement

MOST_PHOTO_BYTES = 2 * 2**20
_INSERT = "INSERT INTO stories VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_SELECT = "SELECT id, entry, member, battle, at, score, scenario, words, length(photo) FROM stories WHERE campaign = ?"
_BY_MEMBER = "FROM stories WHERE campaign = ? AND member = ?"


class Story(Model):
    """A report as it now reads, or a piece of news."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    entry: str  # the first that wrote it
    member: int
    battle: str  # empty for news
    at: datetime
    score: str = ""
    scenario: str = ""
    words: str = ""
    photo: bytes = Field(default=b"", max_length=MOST_PHOTO_BYTES)  # only once `load_photos` has read it
    photo_row: int = Field(default=0, exclude=True)
    photo_size: int = Field(default=0, exclude=True)

    @property
    def empty(self) -> bool:
        return not (self.score or self.scenario or self.words or self.photo_size)


def written(id_: int, action: Telling, outcome: Outcome) -> Statement:
    """NULL keeps what an earlier row had, and an empty value clears it."""
    entry = outcome.entry
    assert entry is not None
    photo = action.photo.data if action.photo else None
    texts: Sequence[str | None]
    if isinstance(action, WriteUp):
        texts = (action.score, action.scenario, action.story)
        if action.whole:
            texts = [text or "" for text in texts]
        if action.remove_photo and photo is None:
            photo = b""
    else:
        assert isinstance(action, News)
        texts = (None, None, action.text)
    battle = outcome.notices[0].write_up
    return _INSERT, (id_, entry.label, entry.member, battle, entry.at.timestamp(), *texts, photo)


def imported(id_: int, story: Story) -> Statement:
    heading = (id_, story.entry, story.member, story.battle, story.at.timestamp())
    return _INSERT, (*heading, story.score, story.scenario, story.words, story.photo)


def erased(id_: int, member: int) -> list[Statement]:
    return [
        (f"INSERT OR REPLACE INTO meta SELECT 'scrub file', '' {_BY_MEMBER} LIMIT 1", (id_, member)),
        (f"DELETE {_BY_MEMBER}", (id_, member)),
    ]


async def every(db: Database, id_: int, struck: Collection[str]) -> list[Story]:
    """Oldest first. `struck` are the entries that have been undone."""
    return _as_they_read(await _rows(db, f"{_SELECT} ORDER BY id", id_), struck)


async def report(db: Database, id_: int, battle: str, member: int | None, struck: Collection[str]) -> Story | None:
    rows = await _rows(db, f"{_SELECT} AND battle = ? AND member = ? ORDER BY id", id_, battle, member)
    return next(iter(_as_they_read(rows, struck)), None)


async def news(db: Database, id_: int, entry: str, struck: Collection[str]) -> Story | None:
    rows = await _rows(db, f"{_SELECT} AND battle = '' AND entry = ?", id_, entry)
    return next(iter(_as_they_read(rows, struck)), None)


async def count_photos(db: Database, id_: int) -> int:
    ((found,),) = await _rows(db, "SELECT count(*) FROM stories WHERE campaign = ? AND length(photo)", id_)
    return int(found)


async def load_photos(db: Database, id_: int, stories: Sequence[Story], room: int = MOST_PHOTO_BYTES) -> int:
    """Read as many photos as fit in so many bytes, the newest first. Returns how many are left out."""
    left_out = 0
    for story in reversed(stories):
        if story.photo_size > max(room, 0):
            left_out += 1
        elif story.photo_size:
            room -= story.photo_size
            # The row may have been erased meanwhile, and its id used again.
            sql = f"SELECT photo {_BY_MEMBER} AND id = ?"
            for (photo,) in await _rows(db, sql, id_, story.member, story.photo_row):
                story.photo = photo or b""
    return left_out


async def _rows(db: Database, sql: str, *values: Any) -> list[Any]:
    async with db.lock:
        return await db.rows(sql, *values)


def _as_they_read(rows: Iterable[Any], struck: Collection[str]) -> list[Story]:
    found: dict[object, Story] = {}
    for row, entry, member, battle, at, score, scenario, words, photo_size in rows:
        if entry in struck:
            continue
        first = Story(entry=entry, member=member, battle=battle, at=datetime.fromtimestamp(at, UTC))
        story = found.setdefault((battle, member) if battle else entry, first)
        if score is not None:
            story.score = score
        if scenario is not None:
            story.scenario = scenario
        if words is not None:
            story.words = words
        if photo_size is not None:
            story.photo_row = row
            story.photo_size = photo_size
    return [story for story in found.values() if not story.empty]
