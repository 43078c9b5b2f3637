"""Reading every row of a database, to name what is damaged."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from rules.core.ruleset import Ruleset
from rules.core.state import Texts
from rules.core.undo.journal import LOST, check_told
from rules.games.registry import RULESETS
from rules.storage import codec, store
from rules.storage.files import Unreadable, Unusable, connect, noticing_damage, table_version
from rules.storage.schema import NOWHERE
from rules.storage.store import DAMAGE
from rules.storage.upkeep.copying import read, rows_of


def check(path: Path) -> list[str]:
    """One line for each fault. Nothing is changed, and the bot can keep running."""
    try:
        with closing(connect(path)) as db, noticing_damage():
            db.execute("BEGIN")
            version = table_version(db)
            if version == 0:
                raise Unusable("it is empty")
            return [*_pages(db), *_campaigns(db, version)]
    except (sqlite3.Error, Unusable, Unreadable) as error:
        raise Unusable(f"Cannot use the database {path}: {error}") from None


def _pages(db: sqlite3.Connection) -> Iterator[str]:
    try:
        found = read(db, "PRAGMA integrity_check(1)")[0][0]
    except Unreadable as error:
        found = str(error)
    if found != "ok":
        yield f"The file has damaged pages. SQLite says: {found.splitlines()[-1]}"


def _campaigns(db: sqlite3.Connection, version: int) -> Iterator[str]:
    try:
        campaigns = read(db, "SELECT id, guild, channel, ruleset FROM campaigns WHERE guild != ?", NOWHERE)
    except Unreadable:
        yield "The list of campaigns is damaged"
        return
    for id_, guild, channel, ruleset in campaigns:
        name = f"Campaign {id_} (server {guild}, channel {channel})"
        try:
            for fault in _campaign(db, id_, RULESETS[ruleset], version):
                yield f"{name}: {fault} is damaged"
        except DAMAGE:
            yield f"{name}: its rows can't be read"


def _campaign(db: sqlite3.Connection, id_: int, rules: Ruleset[Any], version: int) -> Iterator[str]:
    rows_of(db, "*", "members", id_)
    texts = {}
    for digest, body in rows_of(db, "digest, body", "texts", id_):
        try:
            texts[digest] = zlib.decompress(body).decode()
        except DAMAGE:
            yield f"the map or table {digest}"
    its_format = "format" if version > 1 else "1"
    for format_, notice in rows_of(db, f"{its_format}, CAST(notice AS BLOB)", "outbox", id_):
        try:
            codec.notice(rules, format_, notice)
        except DAMAGE:
            yield "a post in its outbox"
    for (row,) in rows_of(db, "id", "stories", id_) if version > 1 else ():
        what = "a report or some news"
        try:
            ((label, *_),) = read(db, "SELECT entry, score, scenario, words FROM stories WHERE id = ?", row)
            what = f"the photo of entry #{label}"
            read(db, "SELECT photo FROM stories WHERE id = ?", row)
        except DAMAGE:
            yield what
    snapshot = store.SNAPSHOT if version > 1 else "format, state, NULL"
    for (row,) in rows_of(db, "id", "journal", id_):
        what = f"row {row} of the journal"
        try:
            ((label,),) = read(db, "SELECT entry FROM journal WHERE id = ?", row)
            what = f"entry #{label}"
            (columns,) = read(db, f"SELECT {store.ENTRY} FROM journal WHERE id = ?", row)
            if store.read_entry(rules, *columns).kind == LOST:
                yield what
                continue
            what = f"the announcement of entry #{label}"
            check_told(store.read_entry(rules, *columns, strict=True).told)
            what = f"the saved game of entry #{label}"
            ((format_, packed, base),) = read(db, f"SELECT {snapshot} FROM journal WHERE id = ?", row)
            if packed is not None:
                codec.state(rules, format_, codec.unpacked(format_, packed, base), Texts(texts))
        except DAMAGE:
            yield what
