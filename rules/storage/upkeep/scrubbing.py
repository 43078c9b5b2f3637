"""Taking what has been deleted off the disk. SQLite zeroes a deleted row, but not the copies left by moving it."""

import sqlite3
from contextlib import suppress

from rules.storage.database import Database, Statement
from rules.storage.files import Unreadable
from rules.storage.schema import MEMBERS, MEMBERS_INDEX, REMEMBER

# Committed with a deletion, so that a crash can't leave it half done.
MEMBER_ERASED: Statement = (REMEMBER, ("scrub members", ""))
CAMPAIGN_ERASED: list[Statement] = [MEMBER_ERASED, (REMEMBER, ("scrub file", ""))]
# Writing a larger file afresh would hold up play, so that waits for the next start.
MOST_REWRITTEN = 32 * 2**20
# The pages of a dropped table are zeroed whole.
_NEW_MEMBERS = (
    "DROP INDEX members_by_user",
    "ALTER TABLE members RENAME TO old_members",
    MEMBERS,
    "INSERT INTO members SELECT * FROM old_members",
    "DROP TABLE old_members",
    MEMBERS_INDEX,
)
_DONE = "DELETE FROM meta WHERE key = ?"


async def scrub(db: Database, *, starting: bool = False) -> bool:
    """False if it must be tried again, as another program is using the database. The caller holds the lock."""
    try:
        # A damaged page can't be written afresh. `adjutant check` names it, and a backup leaves it out.
        with suppress(Unreadable):
            if await db.recall("scrub members") is not None:
                await db.commit([*((sql, ()) for sql in _NEW_MEMBERS), (_DONE, ("scrub members",))])
        with suppress(Unreadable):
            if await db.recall("scrub file") is not None and (starting or db.path.stat().st_size <= MOST_REWRITTEN):
                await db.rows("VACUUM")
                await db.commit([(_DONE, ("scrub file",))])
        return await db.run(_empty_log)
    except sqlite3.OperationalError:
        return False


def _empty_log(db: sqlite3.Connection) -> bool:
    """Without waiting for a reader, which may take minutes."""
    (patience,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute("PRAGMA busy_timeout=0")
    try:
        busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    finally:
        db.execute(f"PRAGMA busy_timeout={patience}")
    return not busy
