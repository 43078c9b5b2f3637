"""Export, import, verify, the chronicle, backups and erasure."""

import gzip
import hashlib
import json
import re
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner
from pydantic_core import to_json

from bot.cli import main
from rules.games.registry import RULESETS
from rules.storage import database
from tests.harness.club import picture, text


@pytest.fixture
async def played(club):
    await club.script(RULESETS["civil-war"].demo())
    return club


async def export(club, tmp_path, who="gm"):
    reply = await club.do(who, "/campaign export")
    file = tmp_path / "campaign.jsonl.gz"
    file.write_bytes(await reply.private[0].attachments[0].read())
    return file, reply


def elsewhere(club):
    club.server.channel = club.server.guild.create_text_channel("elsewhere")


def rewrite(file, change):
    """Edit an export as a careful forger would, with a right checksum."""
    *lines, footer = map(json.loads, gzip.decompress(file.read_bytes()).splitlines())
    change(lines, footer["state"])
    body = b"".join(to_json(line) + b"\n" for line in lines)
    footer["sha256"] = hashlib.sha256(body + to_json(footer["state"])).hexdigest()
    file.write_bytes(gzip.compress(body + to_json(footer)))


async def test_an_export_moves_the_game_and_its_history_but_nobodys_name(played, tmp_path):
    before = await played.state()
    file, _ = await export(played, tmp_path, "rebel")
    unpacked = gzip.decompress(file.read_bytes()).decode()
    assert str(played.id("rebel")) not in unpacked
    elsewhere(played)
    assert "Claim your seat" in (await played.do("host", f"/campaign import file:{file}")).text
    await played.server.restart()
    after = await played.state()
    assert (after.owners, after.sides, after.timers) == (before.owners, before.sides, before.timers)
    assert "Death Star destroys Dantooine · 1 Jan · a former player" in await played.refused("host", "/history")
    assert "/gm adjust" in await played.refused("host", "/undo entry:10")
    await played.do("rebel", "/campaign join name:Rebels")
    await played.do("host", "press Welcome")
    assert "Rebels v Empire at Naboo" in (await played.do("rebel", "/attack system name:Naboo")).text


async def test_an_export_reveals_the_old_secret_and_seals_a_new_one_in_public(club, tmp_path):
    first = re.search("[0-9a-f]{64}", (await club.do("gm", "/campaign create ruleset:civil-war name:Ours")).text)[0]
    await club.do("gm", "/campaign start")
    assert "Only the players" in await club.refused("visitor", "/campaign export")
    file, reply = await export(club, tmp_path)
    (revealed,) = json.loads(gzip.decompress(file.read_bytes()).splitlines()[0])["secrets"]
    ((live,),) = club.sql("SELECT secret FROM campaigns")
    assert hashlib.sha256(bytes.fromhex(revealed)).hexdigest() == first and live.hex() != revealed
    assert hashlib.sha256(live).hexdigest() in text(reply.public[0])

    file, _ = await export(club, tmp_path)
    checked = CliRunner().invoke(main, ["verify", str(file)])
    assert checked.exit_code == 0 and first in checked.output and "rolled by the bot: 1. Table" in checked.output

    def flip(lines, state):
        faces = next(line for line in lines if line.get("rolls"))["rolls"][0]["faces"]
        faces[0] = "heads" if faces[0] == "tails" else "tails"

    rewrite(file, flip)
    checked = CliRunner().invoke(main, ["verify", str(file)])
    assert checked.exit_code == 1 and "#2: " in checked.output
    elsewhere(club)
    assert "dice do not add up" in await club.refused("gm", f"/campaign import file:{file}")


@pytest.mark.parametrize(
    ("damage", "why"),
    [
        (lambda data: data[:-200], "cut short"),
        (lambda data: b"name,symbols", "not an Adjutant export"),
        (lambda data: gzip.compress(gzip.decompress(data).replace(b'"renown":4', b'"renown":9')), "checksum"),
        (lambda data: gzip.compress(gzip.decompress(data).replace(b'"adjutant":2', b'"adjutant":99')), "newer"),
        (lambda data: gzip.compress(bytes(101 * 2**20), 1), "at most 100 MiB"),
    ],
)
async def test_a_damaged_file_is_refused_whole(played, tmp_path, damage, why):
    file, _ = await export(played, tmp_path)
    file.write_bytes(damage(file.read_bytes()))
    elsewhere(played)
    assert why in await played.refused("gm", f"/campaign import file:{file}")


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda lines, state: lines.pop(5), "missing or repeated"),
        (lambda lines, state: state.update(turn="six"), "the final state, at turn"),
        (lambda lines, state: state["sides"].pop("Empire"), "not there"),
        (lambda lines, state: lines[3].update(at="teatime"), "line 4"),
    ],
)
async def test_an_inconsistent_file_is_refused_whole(played, tmp_path, change, why):
    file, _ = await export(played, tmp_path)
    rewrite(file, change)
    elsewhere(played)
    assert why in await played.refused("gm", f"/campaign import file:{file}")


async def test_the_end_brings_a_chronicle_with_honours_a_chart_and_a_film(played):
    await played.do("gm", "/war casualty name:[x](https://y.z) <b> for:Empire")
    await played.do("gm", "/campaign end")
    *_, story, film = (await played.do("gm", "press End the campaign")).public
    assert "Most renown: Rebels and Empire, with 4" in text(story) and (await picture(story)).format == "PNG"
    chronicle = (await story.attachments[1].read()).decode()
    assert "| Rebels | 4 | 3 |" in chronicle and "**Bespin falls to Rebels**" in chronicle
    assert r"\[x\](https\://y.z) \<b\>" in chronicle
    assert (await picture(film)).n_frames > 12


async def test_a_backup_is_made_while_the_bot_runs(war, tmp_path, monkeypatch):
    monkeypatch.setenv("ADJUTANT_DATABASE", str(war.server.database))
    command = ["backup", str(tmp_path / "copy.db")]
    assert CliRunner().invoke(main, command).exit_code == 0
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("SELECT count(*) FROM journal").fetchall() == [(4,)]
    assert "already exists" in CliRunner().invoke(main, command).output


async def test_a_migration_is_preceded_by_a_backup(war, monkeypatch):
    now = database.VERSION
    monkeypatch.setattr(database, "VERSION", now + 1)
    monkeypatch.setitem(database.MIGRATIONS, now, "ALTER TABLE campaigns ADD COLUMN extra TEXT")
    await war.server.restart()
    assert war.sql("SELECT extra FROM campaigns") == [(None,)] and war.sql("PRAGMA user_version") == [(now + 1,)]
    with closing(sqlite3.connect(f"{war.server.database}.format-{now}")) as copy:
        assert copy.execute("SELECT * FROM pragma_user_version, (SELECT count(*) FROM journal)").fetchall() == [
            (now, 4)
        ]


async def test_a_member_can_be_erased_from_the_disk(war):
    await war.do("Wing Commander", "/campaign join name:Rebels")
    await war.do("rebel", "press Welcome")
    await war.do("Wing Commander", "/attack system name:Hoth")
    await war.refused("Wing Commander", "/privacy")
    await war.do("Wing Commander", "press Erase")
    user = war.id("Wing Commander").to_bytes(8)
    for file in war.server.database.parent.glob("adjutant.db*"):
        assert b"Wing Commander" not in file.read_bytes() and user not in file.read_bytes()
    assert "Rebels v Empire at Hoth · 1 Jan · a former player" in await war.refused("gm", "/history")


async def test_a_servers_data_goes_thirty_days_after_removal(war):
    war.env.backend.remove_guild(war.server.guild.id)
    await war.env.settle()
    await war.server.restart()
    await war.server.skip(29.9 * 86400)
    assert war.sql("SELECT count(*) FROM campaigns") == [(1,)]
    await war.server.skip(0.2 * 86400)
    assert war.sql("SELECT (SELECT count(*) FROM journal), count(*) FROM members") == [(0, 0)]


async def test_an_outage_is_not_a_removal(war):
    war.env.backend.emit("GUILD_DELETE", {"id": str(war.server.guild.id), "unavailable": True})
    await war.env.settle()
    await war.server.bot.start_clock()
    assert war.server.bot.guilds[0].unavailable and war.sql("SELECT removed_at FROM campaigns") == [(None,)]
