"""A database as a file: whether this program may use it, and what can be wrong with it."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from rules.storage.codec import FORMAT
from rules.storage.schema import APPLICATION_ID, VERSION


class Unusable(Exception):
    """The database file can't be used. The text is one line for whoever runs the bot."""


class Unreadable(Exception):
    """Something stored is damaged. `campaign` is given if that keeps a campaign from loading."""

    def __init__(self, why: str, campaign: int | None = None) -> None:
        super().__init__(why)
        self.campaign = campaign


@contextmanager
def noticing_damage() -> Iterator[None]:
    """Tell a damaged page from SQLite's other errors, such as a full disk."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise Unreadable("a row holds text that is not UTF-8") from error
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise Unreadable(str(error)) from error
        raise


def connect(path: Path, timeout: float = 5) -> sqlite3.Connection:
    """To a file that exists."""
    db = sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, isolation_level=None, timeout=timeout)
    # The default reports damaged text as an OperationalError, as if the database were locked.
    db.text_factory = bytes.decode
    return db


def table_version(db: sqlite3.Connection) -> int:
    """0 for an empty file. One that is another program's, or a newer Adjutant's, is refused."""
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise Unusable("it belongs to another program")
    if version > VERSION:
        raise Unusable(f"it has format {version}, and this Adjutant reads up to {VERSION}. Upgrade Adjutant")
    if not tables:
        return 0
    if (format_ := stored_format(db)) > FORMAT:
        raise Unusable(f"its campaigns have format {format_}, and this Adjutant reads up to {FORMAT}. Upgrade Adjutant")
    return int(version)


def stored_format(db: sqlite3.Connection) -> int:
    """That of the newest program to have opened the database."""
    found = db.execute("SELECT value FROM meta WHERE key = 'format'").fetchone()
    return int(found[0]) if found else 1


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
