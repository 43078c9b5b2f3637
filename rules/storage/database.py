"""The SQLite connection, on a thread of its own: opening it safely, and transactions."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from rules.storage.codec import FORMAT
from rules.storage.files import Unreadable, Unusable, connect, noticing_damage, stored_format, table_version
from rules.storage.schema import APPLICATION_ID, BACKUP_MARK, MIGRATIONS, REMEMBER, TABLES, VERSION
from rules.storage.upkeep.copying import back_up

Statement = tuple[str, Sequence[Any]]
T = TypeVar("T")
# Seconds to wait for another program's lock. It is short, so that the refusal beats Discord's three seconds.
PATIENCE = 1


class Database:
    """One connection. Hold `lock` from reading a campaign to committing its move, so that no other comes between."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = asyncio.Lock()
        self._thread = ThreadPoolExecutor(1, "database")
        self._connection: sqlite3.Connection | None = None
        self._later: list[Statement] = []

    async def open(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                # It holds dice secrets and secret orders.
                self.path.touch(mode=0o600)
            loop = asyncio.get_running_loop()
            self._connection = await loop.run_in_executor(self._thread, connect, self.path, PATIENCE)
            await self.run(lambda db: _prepare(db, self.path))
        except (OSError, sqlite3.Error, Unusable, Unreadable) as error:
            await self.close()
            raise Unusable(f"Cannot use the database {self.path}: {error}") from None

    async def close(self) -> None:
        async with self.lock:
            if self._connection is not None:
                try:
                    with suppress(sqlite3.OperationalError):
                        await self.flush()
                finally:
                    closing = self.run(sqlite3.Connection.close)
                    self._connection = None
                    await closing

    def run(self, work: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """Do something with the connection, on its thread."""
        db = self._connection
        if db is None:
            raise sqlite3.OperationalError("the database is closed")

        def watched() -> T:
            with noticing_damage():
                return work(db)

        return asyncio.get_running_loop().run_in_executor(self._thread, watched)

    async def rows(self, sql: str, *values: Any) -> list[Any]:
        return await self.run(lambda db: db.execute(sql, values).fetchall())

    async def recall(self, key: str) -> str | None:
        """A value from the table `meta`."""
        found = await self.rows("SELECT value FROM meta WHERE key = ?", key)
        return found[0][0] if found else None

    async def commit(self, statements: Sequence[Statement]) -> None:
        """Save all of the statements, or none."""
        await self._transact(statements, sync=True)

    def later(self, sql: str, *values: Any) -> None:
        """Bookkeeping that can ride on the next commit. Losing it would only repeat a post or lengthen an outage."""
        self._later.append((sql, values))

    async def flush(self) -> None:
        """Save that bookkeeping now. Without a sync it survives the process, though perhaps not a power cut."""
        if self._later:
            await self._transact((), sync=False)

    async def settle(self) -> None:
        """Take the lock and flush."""
        if self._later:
            async with self.lock:
                await self.flush()

    async def _transact(self, statements: Sequence[Statement], *, sync: bool) -> None:
        later = self._later[:]
        saving = self.run(lambda db: _transaction(db, later, statements, sync))
        try:
            await asyncio.shield(saving)
        except asyncio.CancelledError:
            # The thread commits regardless. Wait for it, so that the caller notes what was saved before it stops.
            while not saving.done():
                with suppress(asyncio.CancelledError):
                    await asyncio.wait([saving])
            task = asyncio.current_task()
            if task is None or saving.cancelled() or saving.exception():
                raise
            task.cancel()
        del self._later[: len(later)]


def _transaction(
    db: sqlite3.Connection, bookkeeping: Sequence[Statement], statements: Sequence[Statement], sync: bool
) -> None:
    try:
        with noticing_damage():
            _execute(db, [*bookkeeping, *statements], sync)
    except Unreadable:
        # Bookkeeping that falls on a damaged page would otherwise fail every campaign's commits.
        _execute(db, statements, sync)


def _execute(db: sqlite3.Connection, statements: Sequence[Statement], sync: bool) -> None:
    if not sync:
        db.execute("PRAGMA synchronous=NORMAL")
    try:
        with db:
            db.execute("BEGIN IMMEDIATE")
            for sql, values in statements:
                db.execute(sql, values)
    finally:
        if not sync:
            db.execute("PRAGMA synchronous=FULL")


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    version = table_version(db)
    if version == 1 and db.execute("PRAGMA journal_mode").fetchone() != ("wal",):
        # Version 1 did not mark its backups, but they are its only files that are not in WAL mode.
        db.execute(REMEMBER, (BACKUP_MARK, ""))
    db.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON"
    )
    if version == 0:
        db.executescript(
            f"BEGIN; {TABLES} PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={VERSION}; COMMIT"
        )
    elif version < VERSION or stored_format(db) < FORMAT:
        back_up(path, path.with_name(f"{path.name}.format-{max(version, stored_format(db))}"))
        scripts = "".join(MIGRATIONS[older] for older in range(version, VERSION))
        db.executescript(f"BEGIN; {scripts}; PRAGMA user_version={VERSION}; COMMIT")
    if stored_format(db) < FORMAT:
        db.execute(REMEMBER, ("format", str(FORMAT)))
