"""The SQLite connection: opening it safely, and transactions."""

import asyncio
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import aiosqlite

from rules.storage.schema import APPLICATION_ID, MIGRATIONS, TABLES, VERSION

Statement = tuple[str, Sequence[Any]]


class Unusable(Exception):
    """The database file can't be used. The text is one line for whoever runs the bot."""


@contextmanager
def sole_user(path: Path) -> Iterator[None]:
    """Keep a second bot off the database. SQLite's lock on a file beside it ends with the process, on any system."""
    real = path.resolve()
    with ExitStack() as held:
        try:
            real.parent.mkdir(parents=True, exist_ok=True)
            lock = held.enter_context(closing(sqlite3.connect(f"{real}-lock", timeout=0, isolation_level=None)))
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
            raise Unusable(
                f"Cannot use the database {path}: {'another Adjutant is running on it' if busy else error}"
            ) from None
        yield


def back_up(source: Path, target: Path) -> None:
    """Copy the database as it stands at one moment, even while a bot is writing to it."""
    draft = target.with_name(f"{target.name}.partial")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=rw", uri=True)) as db:
            db.execute("VACUUM INTO ?", (str(draft),))
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


class Database:
    """One connection. Hold `lock` around every use, or one campaign's commit would save another's half-done work."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = asyncio.Lock()
        self._connection: aiosqlite.Connection | None = None
        self._later: list[Statement] = []

    async def open(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                # It holds dice secrets and secret orders.
                self.path.touch(mode=0o600)
            # The wait for another program's lock is short, so that its refusal beats Discord's three seconds.
            self._connection = await aiosqlite.connect(self.path, isolation_level=None, timeout=1.5)
            await self._prepare()
        except (OSError, sqlite3.Error, Unusable) as error:
            await self.close()
            raise Unusable(f"Cannot use the database {self.path}: {error}") from None

    async def _prepare(self) -> None:
        ((application, version, tables),) = await self.rows(
            "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
        )
        if tables and application != APPLICATION_ID:
            raise Unusable("it belongs to another program")
        if version > VERSION:
            raise Unusable(f"it has format {version}, and this Adjutant reads up to {VERSION}. Upgrade Adjutant")
        await self._db.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON"
        )
        if not tables:
            await self._db.executescript(
                f"BEGIN; {TABLES} PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={VERSION}; COMMIT"
            )
        elif version < VERSION:
            await asyncio.to_thread(back_up, self.path, self.path.with_name(f"{self.path.name}.format-{version}"))
            scripts = ";".join(MIGRATIONS[older] for older in range(version, VERSION))
            await self._db.executescript(f"BEGIN; {scripts}; PRAGMA user_version={VERSION}; COMMIT")

    @property
    def _db(self) -> aiosqlite.Connection:
        if self._connection is None:
            raise sqlite3.OperationalError("the database is closed")
        return self._connection

    async def close(self) -> None:
        if self._connection is not None:
            async with self.lock:
                try:
                    await self.flush()
                finally:
                    connection, self._connection = self._db, None
                    await connection.close()

    async def rows(self, sql: str, *values: Any) -> list[Any]:
        return list(await self._db.execute_fetchall(sql, values))

    async def commit(self, statements: Sequence[Statement]) -> None:
        """Save all of the statements, or none."""
        await self._transact(statements, sync=True)

    async def scrub(self) -> None:
        """After an erasure: until the log is truncated, it still holds the deleted rows."""
        await self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def later(self, sql: str, *values: Any) -> None:
        """Bookkeeping that can ride on the next commit. Losing it would only repeat a post."""
        self._later.append((sql, values))

    async def flush(self) -> None:
        """Save that bookkeeping now. Without a sync it survives the process, though perhaps not a power cut."""
        if self._later:
            await self._transact((), sync=False)

    async def settle(self) -> None:
        """Take the lock and flush, unless a commit has carried the bookkeeping meanwhile."""
        if self._later:
            last = self._later[-1]
            async with self.lock:
                if any(each is last for each in self._later):
                    await self.flush()

    async def _transact(self, statements: Sequence[Statement], *, sync: bool) -> None:
        later, db = self._later[:], self._db
        saved = False

        def save() -> None:
            nonlocal saved
            _transaction(db._conn, [*later, *statements], sync)
            saved = True

        try:
            # One hop to the connection's thread, where aiosqlite's public calls would take one for each statement.
            await db._execute(save)  # type: ignore[no-untyped-call]
        except asyncio.CancelledError:
            # The thread commits regardless. Wait behind it, so that the caller notes what was saved before it stops.
            await self.rows("SELECT 1")
            if not saved or (task := asyncio.current_task()) is None:
                raise
            task.cancel()
        del self._later[: len(later)]


def _transaction(connection: sqlite3.Connection, statements: Sequence[Statement], sync: bool) -> None:
    if not sync:
        connection.execute("PRAGMA synchronous=NORMAL")
    try:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for sql, values in statements:
                connection.execute(sql, values)
    finally:
        if not sync:
            connection.execute("PRAGMA synchronous=FULL")
