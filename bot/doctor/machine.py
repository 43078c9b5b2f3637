"""Checks of the host's machine. The database is only read, so the bot can keep running."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from bot.config import Config
from bot.doctor.findings import Finding, advice, failed, passed
from rules.storage.files import Unreadable, Unusable, connect, noticing_damage
from rules.storage.store import GAMES_IN
from rules.storage.upkeep.backups import Backups
from rules.storage.upkeep.check import check

OLDEST_SQLITE = (3, 37)  # the first with STRICT tables


class Home(NamedTuple):
    """Where a campaign is being played."""

    guild: int
    channel: int


def sqlite() -> Finding:
    if sqlite3.sqlite_version_info >= OLDEST_SQLITE:
        return passed(f"SQLite is version {sqlite3.sqlite_version}.")
    return failed(
        f"SQLite is version {sqlite3.sqlite_version}, and Adjutant needs 3.37 or later.",
        "Upgrade the system, or install Adjutant with a Python that has a newer SQLite.",
    )


def database(path: Path) -> Iterator[Finding]:
    files = [path.parent, path, *(Path(f"{path}-{suffix}") for suffix in ("wal", "shm", "lock"))]
    if closed := next(filter(None, map(_closed, files)), None):
        yield failed(
            f"The bot can't write to {closed}.",
            "Run the doctor as the bot's user. If you did, give that user the database's folder and all that is in "
            "it (chown -R), or change the database setting.",
        )
        return
    if not path.exists():
        yield advice(
            f"There is no database at {path} yet.",
            "adjutant run makes one. If the bot has run before, give the doctor the same settings.",
        )
        return
    # Root may write to anything, so a doctor that is run with sudo would miss this.
    if path.stat().st_uid == 0 and path.parent.stat().st_uid != 0:
        yield advice(
            f"{path} belongs to root, but its folder does not.",
            f"Unless the bot runs as root, run: chown --reference={path.parent} {path}",
        )
    try:
        faults = check(path)
    except Unusable as error:
        yield failed(f"{error}.", "Check the database setting, or put a backup in its place with adjutant restore.")
        return
    if faults:
        yield failed(
            "\n".join([f"The database {path} is damaged:", *faults]),
            "Stop the bot and run adjutant restore, which lists the backups.",
        )
    else:
        yield passed(f"The database {path} is sound.")


def backups(config: Config) -> Finding:
    daily = Backups(config.database, config.backups, config.backup_folder)
    if not daily.days:
        return advice("Daily backups are turned off.", "Set backups to the number of days to keep each one.")
    if closed := _closed(daily.folder):
        return failed(
            f"The bot can't write its backups to {closed}.",
            "Give that folder to the bot's user (chown), or change the backup_folder setting.",
        )
    return passed(f"Daily backups go to {daily.folder}.")


def contact(config: Config) -> Finding:
    if config.contact:
        return passed(f"/privacy tells members to contact {config.contact}.")
    return advice(
        "/privacy does not say how to reach you, which Discord's terms ask for.",
        "Set contact to your Discord name, an email address or a web page.",
    )


def homes(path: Path) -> list[Home]:
    return [Home(*row) for row in _rows(path, "SELECT guild, channel FROM campaigns WHERE live ORDER BY id")]


def games(path: Path, guild: int) -> set[str]:
    """The rulesets whose commands the server should list."""
    return {ruleset for (ruleset,) in _rows(path, GAMES_IN, guild)}


def _rows(path: Path, sql: str, *values: object) -> list[Any]:
    """There are none in a database that can't be read, which `database` reports."""
    try:
        with closing(connect(path)) as db, noticing_damage():
            return db.execute(sql, values).fetchall()
    except (OSError, sqlite3.Error, Unreadable):
        return []


def _closed(path: Path) -> Path | None:
    """What keeps this user from writing to `path`, or from making it."""
    whole = path.absolute()
    nearest = next(each for each in (whole, *whole.parents) if os.access(each, os.F_OK))
    if not os.access(nearest, os.R_OK | os.W_OK | (os.X_OK if nearest.is_dir() else 0)):
        return nearest
    return None if nearest == whole or nearest.is_dir() else nearest
