"""Copying a database, whole or, if some of its pages are damaged, as far as it can be read."""

import json
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from rules.core.undo.journal import LOST
from rules.storage.files import Unreadable, connect, noticing_damage
from rules.storage.schema import BACKUP_MARK, NOWHERE, REMEMBER

_HEADING = "id, campaign, entry, at, member, seat, kind, action, rolls, move, format"
_STATELESS = f"journal ({_HEADING}, notices)"
_STORY = "id, campaign, entry, member, battle, at, score, scenario, words"


def back_up(source: Path, target: Path) -> list[str]:
    """Copy the database as it stands at one moment, even while a bot is writing to it. Returns what was left out."""
    draft = target.with_name(f"{target.name}.partial")
    losses = []
    try:
        with closing(connect(source)) as db:
            try:
                with noticing_damage():
                    db.execute("VACUUM INTO ?", (str(_empty(draft)),))
            # A photo's damaged page can point past the end of any file, which SQLite reports as a full disk.
            except (Unreadable, sqlite3.OperationalError):
                with closing(connect(_empty(draft))) as copy, noticing_damage():
                    losses = _salvage(db, copy)
        with closing(connect(draft)) as copy:
            # However the file is put back, the bot that opens it will know that it has been restored.
            copy.execute(REMEMBER, (BACKUP_MARK, ""))
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return losses


def _empty(path: Path) -> Path:
    path.unlink(missing_ok=True)
    path.touch(mode=0o600)
    return path


def read(db: sqlite3.Connection, sql: str, *values: Any) -> list[Any]:
    with noticing_damage():
        return db.execute(sql, values).fetchall()


def _insert(copy: sqlite3.Connection, table: str, rows: list[Any]) -> None:
    for row in rows:
        copy.execute(f"INSERT INTO {table} VALUES ({', '.join('?' for _ in row)})", row)


def _salvage(db: sqlite3.Connection, copy: sqlite3.Connection) -> list[str]:
    db.execute("BEGIN")
    copy.execute("BEGIN")
    for (sql,) in read(db, "SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY type DESC"):
        copy.execute(sql)
    for pragma in ("application_id", "user_version"):
        copy.execute(f"PRAGMA {pragma}={read(db, f'PRAGMA {pragma}')[0][0]}")
    with suppress(Unreadable):
        _insert(copy, "meta", read(db, "SELECT * FROM meta"))
    ((last,),) = read(db, "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'campaigns'")
    _insert(copy, "sqlite_sequence", [("campaigns", last)])
    losses = []
    for id_ in range(1, last + 1):
        copy.execute("SAVEPOINT campaign")
        try:
            losses += [f"Campaign {id_}: {loss}" for loss in _salvage_campaign(db, copy, id_)]
        except Unreadable:
            copy.execute("ROLLBACK TO campaign")
            losses.append(f"Campaign {id_}: all of it")
        copy.execute("RELEASE campaign")
    copy.execute("COMMIT")
    return losses


def rows_of(db: sqlite3.Connection, columns: str, table: str, campaign: int) -> list[Any]:
    """By the table's index or, if that is what is damaged, without it."""
    try:
        return read(db, f"SELECT {columns} FROM {table} WHERE campaign = ?", campaign)
    except Unreadable:
        return read(db, f"SELECT {columns} FROM {table} NOT INDEXED WHERE campaign = ?", campaign)


def _salvage_campaign(db: sqlite3.Connection, copy: sqlite3.Connection, id_: int) -> list[str]:
    campaign = read(db, "SELECT * FROM campaigns WHERE id = ? AND guild != ?", id_, NOWHERE)
    if not campaign:
        return []
    _insert(copy, "campaigns", campaign)
    _insert(copy, "members", rows_of(db, "*", "members", id_))
    losses = []
    # A database of an older version is backed up before it gets the newer tables.
    tables = {name for (name,) in read(copy, "SELECT name FROM sqlite_schema")}
    if "stories" in tables:
        losses += _salvage_stories(db, copy, id_)
    for table, what in (("texts", "its maps and tables"), ("outbox", "its unsent posts"), ("slots", "its board")):
        if table not in tables:
            continue
        try:
            _insert(copy, table, rows_of(db, "*", table, id_))
        except Unreadable:
            losses.append(what)
    # A long row runs on over pages of its own, so its start may be sound when its end is not.
    tries = (
        ("*", "journal", ""),
        (f"{_HEADING}, notices", _STATELESS, "saved game"),
        (f"{_HEADING}, x''", _STATELESS, "announcement"),
    )
    lost = []
    for (row,) in rows_of(db, "id", "journal", id_):
        for columns, into, what in tries:
            with suppress(Unreadable):
                found = read(db, f"SELECT {columns} FROM journal WHERE id = ?", row)
                _insert(copy, into, found)
                if what and found:
                    losses.append(f"the {what} of entry #{found[0][2]}")
                break
        else:
            lost.append(row)
    return losses + _fill_gaps(copy, id_, lost)


def _salvage_stories(db: sqlite3.Connection, copy: sqlite3.Connection, id_: int) -> list[str]:
    try:
        rows = rows_of(db, "id", "stories", id_)
    except Unreadable:
        return ["its reports and news"]
    losses = []
    for (row,) in rows:
        for photo in ("photo", "x''"):
            with suppress(Unreadable):
                found = read(db, f"SELECT {_STORY}, {photo} FROM stories WHERE id = ?", row)
                _insert(copy, "stories", found)
                if photo != "photo" and found:
                    losses.append(f"the photo of entry #{found[0][2]}")
                break
        else:
            losses.append("a report or some news")
    return losses


def _fill_gaps(copy: sqlite3.Connection, id_: int, rows: list[int]) -> list[str]:
    """Put blank entries in the place of lost ones. They are of format 1, so that no undo replays across them."""
    ((numbers,),) = read(copy, "SELECT numbers FROM campaigns WHERE id = ?", id_)
    kept = {label for (label,) in rows_of(copy, "entry", "journal", id_)}
    issued = (
        f"{own}-{number}" if own else str(number)
        for own, last in json.loads(numbers).items()
        for number in range(1, last + 1)
    )
    labels = [label for label in issued if label not in kept]
    for row, label in zip(rows, labels, strict=False):
        ((at,),) = read(copy, "SELECT coalesce(max(at), 0) FROM journal WHERE campaign = ? AND id < ?", id_, row)
        move = json.dumps({"ids": [label, label]})
        _insert(copy, _STATELESS, [(row, id_, label, at, None, None, LOST, "{}", "[]", move, 1, b"")])
    return [f"entry #{label}" for label in labels]
