"""Export, import, verify, and the chronicle."""

import gzip
import hashlib
import json
import re

import pytest
from click.testing import CliRunner
from pydantic_core import to_json

from bot.cli import main
from rules.games.registry import RULESETS
from rules.storage import archive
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


async def test_an_export_that_was_unpacked_and_saved_by_an_editor_is_the_same(war, tmp_path):
    file, _ = await export(war, tmp_path)
    plain = gzip.decompress(file.read_bytes())
    _, *entries, footer = map(json.loads, plain.splitlines())
    for saved in (plain, plain.replace(b"\n", b"\r\n"), plain.rstrip(), plain + b"\r\n", b"\xef\xbb\xbf" + plain):
        found = archive.read(saved)
        assert [each.label for each in found.entries()] == [each["label"] for each in entries]
        assert json.loads(found.position.snapshot) == footer["state"]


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


@pytest.mark.film
async def test_the_end_brings_a_chronicle_with_a_chart_and_a_film(played):
    await played.do("gm", "/war casualty name:[x](https://y.z) <b> for:Empire")
    await played.do("gm", "/campaign end")
    *_, story, film = (await played.do("gm", "press End the campaign")).public
    assert (await picture(story)).format == "PNG"
    # Both sides have a renown of 4, so it is no honour.
    assert "Most renown" not in text(story)
    assert "[x](https://y.z) &lt;b&gt;" in (await story.attachments[1].read()).decode()
    for_forum = (await played.do("gm", "/campaign chronicle format:markdown")).public[0]
    chronicle = (await for_forum.attachments[1].read()).decode()
    assert "| Rebels | 4 | 3 |" in chronicle and "### Bespin falls to Rebels" in chronicle
    assert r"\[x\](https\://y.z) \<b\>" in chronicle
    assert (await picture(film)).n_frames >= 7
