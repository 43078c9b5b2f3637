import json
import subprocess

import pytest
from PIL import Image

from bot.demo.page import Page
from bot.demo.player import Player
from rules.core.model import Refused
from rules.games.registry import RULESETS
from tests.harness.process import ADJUTANT


def test_the_demo_plays_a_script_from_standard_input_and_saves_its_pictures(tmp_path):
    script = """
        press Attack a system
        fill name:Naboo count_hex:no
        /atack system
        /result Rebels
        as imperial
        skip 1 day
        restart
        press Confirm
    """
    command = (*ADJUTANT, "demo", "--pictures", tmp_path)
    done = subprocess.run(command, input=script, capture_output=True, encoding="utf-8", timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    for expected in ("200 points a side", "Did you mean attack system", "Naboo falls to Rebels", "Turn 8: Empire"):
        assert expected in done.stdout
    assert [Image.open(file).format for file in tmp_path.iterdir()] == ["PNG", "PNG"]


def test_the_terminal_shows_a_second_channel_a_dm_and_an_outage():
    script = """
        /campaign create ruleset:civil-war name:Winter War
        as player1
        press Join Rebels
        /reminders dm
        as player2
        press Join Empire
        as gm
        /campaign start dice:heads
        as player1
        in #Lounge
        /campaign create ruleset:civil-war name:Summer War
        dm /roll 2d1+40
        dm 2d1+50
        outage 3 days
        skip 13 days
        in campaign
        pins
    """
    done = subprocess.run(
        (*ADJUTANT, "demo", "--empty"), input=script, capture_output=True, encoding="utf-8", timeout=60
    )
    assert (done.returncode, done.stderr) == (0, "") and "demo:" not in done.stdout
    assert "Members: gm, player1, player2, player3. You are gm." in done.stdout
    *_, lounge, command, message, outage, skip, _, pins = done.stdout.split("\nplayer1> ")
    assert "Summer War" in lounge and "Adjutant, in" not in lounge and "||" not in lounge
    assert "in a DM" in command and "42" in command and "in a DM" in message and "52" in message
    # The turn was due on 15 January.
    assert "in #campaign" in outage and "18 Jan 2026" in outage
    assert "in a DM" in skip and "Answer in #campaign" in skip
    assert "The board" not in outage and "The board: Winter War" in pins and "18 Jan 2026" in pins


async def test_a_member_who_leaves_comes_back_to_their_seat(war):
    player = Player(war.server, "rebel")
    rebel = war.id("rebel")
    await player.do("leave")
    assert player.name == "gm" and rebel not in war.server.guild.member_ids()
    await player.do("as Rebel")
    assert war.id(player.name) == rebel and rebel in war.server.guild.member_ids()
    await war.script("leave rebel\nleave imperial")
    with pytest.raises(Refused, match="Somebody must stay"):
        await war.do("gm", "leave")


async def test_the_page_follows_the_terminals_members_posts_and_channel(war):
    opened = []
    ended = []
    page = Page(war.server, on_open=opened.append, on_end=lambda: ended.append(True))
    player = Player(war.server, "rebel")

    async def after(*lines):
        for line in lines:
            await player.do(line)
            await page.show(player.name)
        return await page.preview.snapshot()

    await page.show(player.name)
    shown = await after("as newcomer", "leave rebel", "skip 13 days")
    assert [viewer["name"] for viewer in shown["viewers"]] == ["newcomer", "gm", "imperial"]
    assert shown["viewerId"] == str(war.id("newcomer"))
    assert "Reminder" in shown["messages"][shown["targetId"]]["embeds"][0]["title"]

    shown = await after("restart", "/help")
    fields = shown["messages"][shown["targetId"]]["embeds"][0]["fields"]
    card = json.dumps([field["value_tokens"] for field in fields])
    assert '"label": "/status"' in card and "</" not in card

    shown = await after("in lounge")
    assert shown["channel"]["name"] == "lounge" and len(opened) == 2 and not ended
    await page.close()


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_each_opening_is_played_without_a_refusal_and_every_report_then_answers(club, ruleset):
    player = Player(club.server)
    for line in RULESETS[ruleset].demo().splitlines():
        result = await player.do(line)
        # A refusal is bare text; everything else is a card.
        assert not getattr(result, "response", None) or result.response.embeds, f"{line}: {result.response.content}"
    assert (await club.state()).phase == "live"
    for line in ("/status", "/roster", "/standings", "/map", "/help", "/campaign settings"):
        assert (await club.do(player.name, line)).messages[0].embeds, line


@pytest.mark.parametrize(
    "line",
    [
        "/attack system planet:Hoth",
        "press Nothing",
        "fill name:Hoth",
        "skip ahead",
        "dance",
        "outage",
        "in #",
        "dm",
        "dm press Confirm",
        "leave nobody",
    ],
)
async def test_a_line_that_cannot_be_carried_out_is_explained(war, line):
    with pytest.raises(Refused):
        await war.do("rebel", line)
