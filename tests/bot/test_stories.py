"""Battle reports, news, photos, the digest and the chronicle."""

import gzip
import io
import json
import os
import random
import re
import struct
import zlib
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from bot.pictures import photos
from rules.core.model import Refused
from rules.core.upload import Upload
from rules.games.registry import RULESETS
from tests.bot.test_undo import entry
from tests.harness.browser import CHROMIUM, QUIET
from tests.harness.club import labels, picture, text, titles

ORIENTATION = 0x0112
GPS = 0x8825


def jpeg(size=(64, 48), **extras):
    out = io.BytesIO()
    Image.frombytes("RGB", size, random.Random(0).randbytes(3 * size[0] * size[1])).save(out, "JPEG", **extras)
    return out.getvalue()


@pytest.fixture
def photo(tmp_path):
    path = tmp_path / "table.jpg"
    path.write_bytes(jpeg())
    return path


async def fight(club, system, attacker="rebel", winner="Rebels"):
    await club.do(attacker, f"/attack system name:{system}")
    await club.do(attacker, f"/result winner:{winner}")
    return await club.do("imperial" if attacker == "rebel" else "rebel", "press Confirm")


@pytest.fixture
async def fought(war):
    await fight(war, "Hoth")
    return war


def cards(club, title):
    return [each for each in club.server.history("gm") if each.embeds and each.embeds[0].title.startswith(title)]


async def chronicle(club, format_="html"):
    card = (await club.do("gm", f"/campaign chronicle format:{format_}")).public[0]
    return (await card.attachments[-1].read()).decode()


async def undo(club, who, label):
    await club.do(who, f"/undo entry:{label}")
    await club.do(who, "press Undo it")


async def test_a_score_takes_a_button_and_a_form_and_its_one_card_is_edited(fought):
    assert (await fought.do("rebel", "press Write it up")).form
    first = await fought.do("rebel", "fill score:85-60 scenario:Ambush")
    assert titles(first) == ["Battle report: the battle of Hoth"] and len(first.requests) == 1
    assert "By rebel · Score: 85-60 · Scenario: Ambush" in first.text
    await fought.server.restart()
    await fought.do("rebel", "/battle report story:Wedge held the line.")
    (card,) = cards(fought, "Battle report")
    assert "Score: 85-60 · Scenario: Ambush\nWedge held the line." in text(card)
    assert "Wedge held the line." in str((await fought.do("rebel", "/battle report")).form)
    await fought.do("rebel", "fill score:90-60")
    await fought.do("imperial", "/battle report story:We were robbed.")
    own, theirs = map(text, cards(fought, "Battle report"))
    assert "90-60" in own and "Wedge" in own and "By imperial\nWe were robbed." in theirs


async def test_the_latest_battle_is_meant_even_before_it_is_confirmed(fought):
    await fought.do("imperial", "/attack system name:Endor")
    await fought.do("imperial", "/result winner:Empire")
    assert titles(await fought.do("imperial", "/battle report score:1-0")) == ["Battle report: the battle of Endor"]
    offered = [each["name"] for each in await fought.suggest("rebel", "/battle report battle:")]
    assert offered == ["the battle of Endor · just played", "the battle of Hoth · 1 January 2026"]
    for typed in ("hoth", offered[1]):
        await fought.do("rebel", f"/battle report battle:{typed} story:About {typed}")
        assert f"About {typed}" in text(cards(fought, "Battle report: the battle of Hoth")[0])


async def test_only_those_who_played_write_and_only_the_gm_posts_news(fought):
    assert "no battle to write up" in await fought.refused("visitor", "/battle report score:1-0")
    assert "Only those who played" in await fought.refused("visitor", "press Write it up")
    assert "Only the GM" in await fought.refused("rebel", "/campaign news text:We won")
    await fought.do("rebel", "press Write it up")
    assert "empty" in await fought.refused("rebel", "fill")
    assert "A storm *closes* Hoth" in (await fought.do("gm", "/campaign news text:A storm *closes* Hoth")).text
    assert "> A storm \\*closes\\* Hoth" in await chronicle(fought, "markdown")


async def test_a_photo_is_kept_through_an_edit_until_it_is_removed(fought, photo):
    await fought.do("rebel", f"/battle report photo:{photo}")
    await fought.do("rebel", "/battle report score:3-2")
    (card,) = cards(fought, "Battle report")
    assert (await picture(card)).size == (64, 48) and "3-2" in text(card)
    await fought.do("rebel", "/battle report")
    await fought.do("rebel", "fill remove_photo:yes")
    assert not cards(fought, "Battle report")[0].attachments


async def test_a_campaign_keeps_only_so_many_photos(fought, photo, monkeypatch):
    monkeypatch.setattr("rules.campaigns.story.reports.MOST_PHOTOS", 1)
    await fought.do("gm", f"/campaign news text:One photo:{photo}")
    assert "the limit" in await fought.refused("rebel", f"/battle report photo:{photo}")


def test_a_photo_is_turned_upright_shrunk_and_loses_all_but_its_pixels():
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    exif[GPS] = {1: "N", 2: (51.0, 30.0, 0.0)}
    data = jpeg((2560, 100), exif=exif, comment=b"at 1 Secret Street", xmp=b"<gps>Secret</gps>")
    shrunk = photos.shrink(Upload(name="a.jpg", data=data)).data
    image = Image.open(io.BytesIO(shrunk))
    assert image.size == (50, 1280) and not image.getexif() and b"Secret" not in shrunk


def png_claiming(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT")


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"<svg></svg>", "not a picture"),
        (b"", "not a picture"),
        (jpeg()[:900], "not a picture"),
        (png_claiming(4000, 4000), "13 for any other"),
        (png_claiming(10_000, 10_000), "too large"),
        (png_claiming(60_000, 60_000), "too large"),
    ],
    ids=range(6),
)
def test_what_is_no_picture_or_too_large_is_refused(data, why):
    with pytest.raises(Refused, match=why):
        photos.shrink(Upload(name="a.jpg", data=data))


@pytest.mark.parametrize(("format_", "mode"), [("PNG", "RGBA"), ("PNG", "LA"), ("GIF", "P"), ("JPEG", "CMYK")])
def test_other_kinds_of_picture_are_read(format_, mode):
    out = io.BytesIO()
    Image.new(mode, (30, 20)).save(out, format_)
    assert Image.open(io.BytesIO(photos.shrink(Upload(name="a", data=out.getvalue())).data)).size == (30, 20)


async def test_undoing_an_edit_brings_back_what_was_there_and_a_report_outlasts_a_corrected_result(war):
    result = entry(await fight(war, "Hoth"))
    await war.do("rebel", "/battle report story:First words")
    await war.do("rebel", "/battle report story:Second words")
    await war.do("rebel", "/undo")
    await war.do("rebel", "press Undo it")
    await undo(war, "gm", result)
    assert "Hoth" not in (await chronicle(war, "markdown"))
    await war.do("gm", "/gm rule winner:Empire")
    story = await chronicle(war, "markdown")
    assert "**Empire** (imperial) beat **Rebels** (rebel)." in story
    assert "First words" in story and "Second words" not in story


async def test_erasure_takes_a_members_words_and_photos_off_the_disk(fought, photo):
    await fought.do("rebel", f"/battle report story:Zanzibar scenario:Quagmire photo:{photo}")
    await fought.do("imperial", "/battle report story:Timbuktu")
    ((stored,),) = fought.sql("SELECT photo FROM stories WHERE photo NOT NULL")
    await fought.do("rebel", "/privacy")
    await fought.do("rebel", "press Erase my name and id")
    files = fought.server.database.parent.glob(f"{fought.server.database.name}*")
    disk = b"".join(each.read_bytes() for each in files if each.is_file())
    assert b"Timbuktu" in disk and not any(each in disk for each in (b"Zanzibar", b"Quagmire", stored[-200:]))
    story = await chronicle(fought, "markdown")
    assert "Timbuktu" in story and "**Rebels** beat **Empire** (imperial)." in story


async def test_a_chronicle_and_an_export_leave_out_older_photos_to_fit_and_say_so(fought, tmp_path, monkeypatch):
    path = tmp_path / "big.jpg"
    path.write_bytes(jpeg((640, 480)))
    for number in range(3):
        await fought.do("gm", f"/campaign news text:Bulletin {number} photo:{path}")
    ((size,),) = fought.sql("SELECT max(length(photo)) FROM stories")
    limit = len((await chronicle(fought)).encode()) - size // 2
    monkeypatch.setattr("bot.ui.chronicles.MOST_BYTES", limit)
    card = (await fought.do("gm", "/campaign chronicle")).public[0]
    page = await card.attachments[-1].read()
    assert "leaves out 1 older photo" in text(card) and len(page) <= limit and page.count(b"image/jpeg") == 2

    monkeypatch.setattr("rules.campaigns.transfer.MOST_BYTES", 2 * size)
    reply = await fought.do("gm", "/campaign export")
    data = await reply.private[0].attachments[0].read()
    assert "leaves out 2 older photos" in reply.text and len(data) <= 2 * size
    header = json.loads(gzip.decompress(data).splitlines()[0])
    assert [bool(each["photo"]) for each in header["stories"]] == [False, False, True]
    (tmp_path / "export.gz").write_bytes(data)
    fought.server.channel = fought.server.guild.create_text_channel("elsewhere")
    await fought.do("gm", f"/campaign import file:{tmp_path / 'export.gz'}")
    page = await chronicle(fought)
    (kept,) = re.findall(r'image/jpeg;base64,(.*?)"', page)
    assert Image.open(io.BytesIO(b64decode(kept))).size == (640, 480)
    assert "Bulletin 0" in page and "Hoth falls to Rebels" in page and "image/png" in page


async def test_a_damaged_photo_is_named_by_check_and_left_out_of_a_backup(fought, tmp_path, shell):
    path = tmp_path / "big.jpg"
    path.write_bytes(jpeg((320, 240)))
    label = entry(await fought.do("gm", f"/campaign news text:Bulletin photo:{path}"))
    ((stored,),) = fought.sql("SELECT photo FROM stories")
    fought.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    ((page,),) = fought.sql("PRAGMA page_size")
    at = fought.server.database.read_bytes().index(stored[len(stored) // 2 :][:16])
    with fought.server.database.open("rb+") as file:
        file.seek(at // page * page)
        file.write(b"\xff" * page)
    assert f"the photo of entry #{label} is damaged" in shell("check").output
    assert f"the photo of entry #{label}" in shell("backup", tmp_path / "copy.db").output
    assert b"Bulletin" in (tmp_path / "copy.db").read_bytes()


async def test_a_turn_of_one_battle_has_no_digest(war):
    assert titles(await fight(war, "Hoth")) == ["Hoth falls to Rebels", "Turn 2: Empire to attack"]


async def test_a_turn_of_several_battles_ends_with_one_digest_and_an_undo_posts_none(war):
    await war.do("gm", "/campaign set setting:tables value:2")
    await fight(war, "Hoth")
    first = await fight(war, "Ilum", winner="draw")
    assert titles(first) == ["A draw at Ilum", "Turn 1 in brief", "Turn 2: Empire to attack"]
    digest = text(first.public[1])
    assert "Results\nHoth falls to Rebels\nA draw at Ilum" in digest and "Systems: Rebels 2 (+1)." in digest
    assert "In the lead: Rebels." in digest and "Coming up\nTurn 2, until" in digest and "Down" not in digest
    await fight(war, "Endor", "imperial", "Empire")
    last = await fight(war, "Naboo", "imperial", "Empire")
    digest = text(last.public[1])
    assert "▲ Up: Empire to 1st." in digest and "▼ Down: Rebels to 2nd." in digest and "Hoth" not in digest
    await undo(war, "gm", entry(last))
    assert sum(" in brief" in each.embeds[0].title for each in cards(war, "Turn")) == 2


async def test_the_chronicle_has_chapters_and_players_but_no_housekeeping(war):
    await war.do("gm", "/campaign set setting:timezone value:America/New_York")
    await war.do("gm", "/night set when:tuesday 7pm")
    await fight(war, "Hoth")
    await war.do("imperial", "/war casualty name:Howlrunner")
    await fight(war, "Endor", "imperial", "draw")
    story = await chronicle(war, "markdown")
    chapters = re.findall("^## (.*)", story, re.MULTILINE)
    assert chapters == ["The players", "Turn 1", "Turn 2", "Honours", "The fallen", "Standings"]
    assert "31 December 2025. **Rebels** (rebel) beat **Empire** (imperial)." in story
    assert "fought to a draw" in story and "Most games won: **rebel**, with 1." in story and "Howlrunner" in story
    assert not re.search("disputed|night|House rule|joins", story)


@pytest.mark.parametrize("ruleset", sorted(set(RULESETS) - {"imperial-storm"}))
async def test_every_game_has_a_battle_to_write_up_and_to_tell(club, ruleset):
    await club.script(RULESETS[ruleset].demo())
    assert (await club.do("gm", "/battle report story:A close thing")).public
    story = await chronicle(club, "markdown")
    assert re.search(r"^## (Turn|Round|Cycle|Mission) 1", story, re.MULTILINE) and "> A close thing" in story


async def test_a_corrected_mission_is_told_as_it_now_stands(club):
    await club.script(RULESETS["pilots"].demo())
    name = re.search("### Mission completed: (.*)", await chronicle(club, "markdown"))[1]
    await club.do("gm", f"/mission correct mission:{name} outcome:failed")
    story = await chronicle(club, "markdown")
    assert f"Mission failed: {name}" in story and f"Mission completed: {name}" not in story
    assert "flew it. The result was corrected later." in story


async def test_under_fog_of_war_a_report_is_sealed_until_the_end(club):
    await club.script("""
        /campaign create ruleset:imperial-storm name:Fog
        /gm seat name:Red member:red
        /gm seat name:Blue member:blue
        /campaign start
    """)
    for who in ("red", "blue"):
        await club.do(who, "/fleet move force:Alpha to:Storinal")
    while not (await club.state()).halted:
        await club.script("as red\n/fleet submit\nas blue\n/fleet submit")
    await club.script("as red\n/status\npress Fight\nas blue\n/status\npress Fight")
    await club.script("/result winner:Red\npress Publish with no losses")
    assert not any("Storinal" in text(each) for each in club.server.history("visitor") if " in brief" in text(each))
    reply = await club.do("red", "/battle report story:We came out of the sun")
    assert not reply.public and "We came out of the sun" in reply.text and "#Red-" in reply.text
    assert not await club.suggest("visitor", "/battle report battle:")
    story = await chronicle(club, "markdown")
    assert "secret until" in story and "out of the sun" not in story and "battle of" not in story
    await club.script("/campaign end\npress End the campaign")
    story = await chronicle(club, "markdown")
    assert "### The battle of Storinal" in story and "**Red** (red) beat **Blue** (blue)." in story
    assert "> We came out of the sun" in story


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")
async def test_the_page_stands_alone_fits_a_phone_and_keeps_words_as_words(fought, photo):
    words = "<script>document.title = 'run'</script><img src=x> " + "long" * 60
    await fought.do("rebel", f"/battle report story:{words} scenario:</p><h1> photo:{photo}")
    assert "Write it up" in labels(cards(fought, "Battle report")[0])
    html = await chronicle(fought)

    def look():
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
            page = browser.new_page(viewport={"width": 390, "height": 800})
            requests = []
            page.on("request", requests.append)
            page.set_content(html)
            assert page.title() == "The chronicle of Our war" and page.locator("h1").count() == 1
            assert page.locator(".words").inner_text() == words and not requests
            assert page.evaluate("document.documentElement.scrollWidth") == 390
            assert page.evaluate("document.images.length > 2 && [...document.images].every(i => i.naturalWidth)")
            page.emulate_media(media="print")
            assert page.locator("nav").is_hidden() and page.locator(".words").is_visible()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(look).result()
