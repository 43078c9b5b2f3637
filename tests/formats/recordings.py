"""The recorded files, and campaigns cut back to a stop. This works on the rows as they were stored, in plain SQL."""

import json
import lzma
import re
import sqlite3
import zlib
from contextlib import closing
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from tests.formats.product import headings, undated

FOLDER = Path(__file__).parent
# The titles of the cards that announced a battle's result in format 1, or the use of a Major Victory.
_HEADLINES_1 = {
    "civil-war": r".* falls to .*|A draw .*|The Death Star (destroys|survives).*",
    "necromunda": r".* beat .*|A draw: .*",
    "pilots": r"Mission (completed|failed): .*",
    "planetary-empires": r".* (took|held) [A-Z]+[0-9]+|.*: no hex changed hands",
    "imperial-storm": r"Published: .*",
}


def folder(version):
    return FOLDER / str(version) / "played"


def every():
    """Each format and game that has been recorded."""
    files = sorted(FOLDER.glob("*/played/*.db.xz"))
    return [(int(file.parents[1].name), file.name.removesuffix(".db.xz")) for file in files]


@cache
def recorded(version, game):
    """What each of a game's campaigns must show. README.md, beside this file, describes it."""
    campaigns = json.loads(lzma.decompress((folder(version) / f"{game}.json.xz").read_bytes()))
    if version == 1:
        for campaign in campaigns:
            # After an upgrade every old button shows what is owed now, so it no longer matters which of them worked.
            campaign["posts"]["sent"] = [message for message, _ in campaign["posts"]["sent"]]
            for holder in (campaign, campaign["export"]):
                holder["chronicle"] = _gist_1(game, holder["chronicle"])
            for read in (campaign["export"], *campaign["history"].values()):
                read["pages"] = [headings(page) for page in read["pages"]]
    changes = f"tests.games.{game.replace('-', '_')}.since_format_{version}"
    if find_spec(changes):
        import_module(changes).translate(campaigns)
    _drop_layout(campaigns)
    return campaigns


def _gist_1(game, chronicle):
    """Format 1's chronicle was every card in turn. What must still be told is each result, and the outcome."""
    cards = (re.match(r"- #\S+ \*\*(.*?)\*\*( .*|$)", re.sub(r"\\(.)", r"\1", line)) for line in chronicle["text"])
    told = [card.groups() for card in cards if card and not card[1].startswith(("Undone", "Corrected"))]
    # A hex can be taken with no battle.
    told = [title for title, lines in told if " took " not in title or re.search(" beat |A draw", lines)]
    _, outcome, *_ = chronicle["cards"][0]
    return {
        "outcome": "" if outcome == "Honours" or outcome.startswith(("Picture", "File")) else outcome,
        "headlines": [title for title in told if re.fullmatch(_HEADLINES_1[game], title)],
    }


def _drop_layout(recording):
    """Which card repeats a prompt is a matter of layout. The prompts themselves are compared at every stop."""
    if isinstance(recording, dict):
        recording.pop("asks", None)
        if "status" in recording:
            recording["status"] = {name: undated(notice) for name, notice in recording["status"].items()}
        recording = list(recording.values())
    if isinstance(recording, list):
        for each in recording:
            _drop_layout(each)


def export(version, campaign):
    return (folder(version) / campaign["export"]["file"]).read_bytes()


def unpack(version, game, path):
    path.write_bytes(lzma.decompress((folder(version) / f"{game}.db.xz").read_bytes()))
    _deflate(path, level=1)
    return path


def pack(path):
    """Snapshots are nearly alike, but xz sees that only if zlib has left them uncompressed. They read the same."""
    _deflate(path, level=0)
    return lzma.compress(path.read_bytes(), preset=9)


def _deflate(path, level):
    with closing(sqlite3.connect(path)) as db:
        db.create_function("deflate", 1, lambda blob: blob and zlib.compress(zlib.decompress(blob), level))
        db.executescript(
            "PRAGMA synchronous=OFF; UPDATE journal SET state = deflate(state), notices = deflate(notices);"
            " UPDATE texts SET body = deflate(body); VACUUM"
        )


def rows_now(path, id_):
    """A stop's rows, but for the journal, which only grows."""
    with closing(sqlite3.connect(path)) as db:
        db.row_factory = sqlite3.Row
        campaign = dict(db.execute("SELECT * FROM campaigns WHERE id = ?", (id_,)).fetchone())
        return {
            "campaign": campaign | {"secret": campaign["secret"].hex()},
            "members": [dict(row) for row in db.execute("SELECT * FROM members WHERE campaign = ?", (id_,))],
            "texts": [row["digest"] for row in db.execute("SELECT digest FROM texts WHERE campaign = ?", (id_,))],
            "entries": db.execute("SELECT count(*) FROM journal WHERE campaign = ?", (id_,)).fetchone()[0],
        }


def add_copies(path, stops):
    """For each stop's rows, add the campaign as it then stood, in a new channel, with an empty outbox. Returns ids."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA synchronous=OFF")
        with db:
            return [_add_copy(db, rows) for rows in stops]


def _add_copy(db, rows):
    original = rows["campaign"]
    ((id_,),) = db.execute("SELECT max(id) + 1 FROM campaigns")
    _insert(
        db, "campaigns", original | {"id": id_, "channel": 10**6 + id_, "secret": bytes.fromhex(original["secret"])}
    )
    for member in rows["members"]:
        _insert(db, "members", member | {"campaign": id_})
    for digest in rows["texts"]:
        sql = "INSERT INTO texts SELECT ?, digest, body FROM texts WHERE campaign = ? AND digest = ?"
        db.execute(sql, (id_, original["id"], digest))
    names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info('journal')")]
    columns = ", ".join(name for name in names if name not in ("id", "campaign"))
    db.execute(
        f"INSERT INTO journal (campaign, {columns})"
        f" SELECT ?, {columns} FROM journal WHERE campaign = ? ORDER BY id LIMIT ?",
        (id_, original["id"], rows["entries"]),
    )
    return id_


def _insert(db, table, row):
    db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values()))
