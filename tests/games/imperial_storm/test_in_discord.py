"""Imperial Storm as a club plays it: commands, buttons and forms on the simulated server."""

from bot.demo.player import Player
from tests.harness.club import labels, picture

ADMIRALS = {"Red": "red", "Blue": "blue", "Gold": "gold"}
LOBBY = """
    /campaign create ruleset:imperial-storm name:The Storinal Crisis
    as red
    press Join Red
    as blue
    press Join Blue
    as gm
"""


async def test_three_teams_fight_for_twenty_turns_with_restarts_deadlines_and_a_convoy(club):
    await club.script(f"""{LOBBY}
        /campaign set setting:teams value:3
        as gold
        press Join Gold
        /fleet buy item:Raider fleet
        as gm
        press Start
    """)
    plans = {
        1: {"red": "Alpha to:Storinal", "blue": "Alpha to:Storinal"},
        4: {"gold": "Beta to:Void Rift"},
        8: {"red": "Alpha to:Ash Drift"},
        9: {"red": "Beta to:Farwatch", "blue": "Alpha to:Storinal"},
    }
    players = {who: Player(club.server, who) for who in (*ADMIRALS.values(), "gm")}

    async def say(who, *lines):
        for line in lines:
            assert (await players[who].do(line)).acknowledged

    for turn in range(1, 21):
        assert (await club.state()).turn == turn
        for who, order in plans.get(turn, {}).items():
            await say(who, f"/fleet move force:{order}")
        if turn % 8 == 0:
            await club.server.restart(down_for=3600)
        await say("red", "/fleet submit")
        await say("blue", "/fleet submit")
        await (club.skip("2 days") if turn % 5 == 0 else say("gold", "/fleet submit"))
        war = await club.state()
        assert war.halted == (turn in (3, 5, 12)), (turn, war.contacts)
        if turn == 3:
            await say("red", "/status", "press Fight")
            await say("blue", "/status", "press Fight")
            await say("gm", "/result winner:Red", "press Enter losses", "fill lost:Blue Lancer 1", "press Publish")
        elif turn == 5:
            await say("gold", "/status", "press Fight")
            await say("gm", "/result", "press Gold won", "press Enter losses", "fill convoy:Gold", "press Publish")
        elif turn == 12:
            await say("blue", "/status", "press Withdraw", "press Confirm withdrawal")

    # Homes and colonies give each 7 a turn. Red has Storinal for turns 4 to 9 and Farwatch from 10; Blue has Storinal
    # from 10; Gold took one convoy.
    table = await (await club.do("gm", "/standings format:csv")).public[0].attachments[0].read()
    rows = [line.rpartition(",") for line in table.decode("utf-8-sig").splitlines()]
    assert rows[0][2] == "fleet_value"
    assert [row[0] for row in rows] == [
        "name,planets,victory_points",
        f"Blue,3,{140 + 3 * 11}",
        f"Red,3,{140 + 3 * 6 + 11}",
        f"Gold,2,{140 + 6}",
    ]
    assert "ISD 1" in (await club.do("visitor", "/roster player:Red")).text
    assert not [label for m in club.server.history("visitor") if not m.flags.ephemeral for label in labels(m)]


async def test_a_turn_can_be_played_by_buttons_alone_and_each_order_is_one_private_round_trip(club):
    await club.script(LOBBY)
    await club.do("red", "press Build my fleet")
    await club.do("red", "press Buy")
    assert "Paid 1200. Now 8800 resource points." in (await club.do("red", "fill item:Imperial Star Destroyer")).text
    await club.do("red", "/fleet buy item:x-wing number:2")
    await club.script("as red\n/fleet buy item:X-wing number:4\npress Buy\nfill item:Probe at:ISD 1")
    assert (await club.do("gm", "press Start")).pinged == {club.id("red"), club.id("blue")}
    (report,) = (await club.do("red", "press Read my report")).private
    assert (await picture(report)).width == 1200 and "Arkanth: Red 4800" in report.attachments[0].description
    for button, form, answer in (
        ("Move", "force:Alpha to:Storinal", "Storinal in turn 3.\n↳ By Brenna and Ash Drift"),
        ("Strike", "force:Alpha to:Farwatch squadrons:X-wing 2", "strikes Farwatch.\n↳ With X-wing 2"),
        ("Probe", "to:Lumeris", "reaches Lumeris in turn 6"),
        ("Organise task forces", "force:Alpha name:@everyone _Red_", "_Red_ reaches Storinal"),
    ):
        await club.do("red", f"press {button}")
        reply = await club.do("red", f"fill {form}")
        assert answer in reply.text and not reply.public and len(reply.requests) == 1
        assert "Ready" in labels(reply.private[0])
    await club.do("red", "press Ready")
    assert "Turn 2 of 20" in (await club.do("blue", "press Ready")).text


async def test_the_gm_gets_a_skirmish_file_byte_for_byte_and_corrects_a_preview(club, tmp_path):
    await club.script(f"""{LOBBY}
        /campaign start
        /fleet move force:Alpha to:Storinal for:Red
        /fleet move force:Alpha to:Storinal for:Blue
        skip 8 days
    """)
    plan = tmp_path / "plan.SKM"
    plan.write_bytes(bytes(range(256)))
    await club.do("red", f"/fleet tactics file:{plan}")
    await club.server.restart()
    sheet = await club.do("gm", "/fleet sheet")
    assert await sheet.private[-1].attachments[0].read() == bytes(range(256)) and not sheet.public
    assert [each["value"] for each in await club.suggest("gm", "/result winner:")] == ["Red", "Blue", "draw"]
    assert "Only the GM" in await club.refused("red", "/result winner:Red")
    await club.do("gm", "/gm rule winner:Red battle:Storinal")
    await club.do("gm", "press Enter losses")
    await club.do("gm", "fill lost:Blue ISD 1, Red Lancer 1")
    await club.do("gm", "press Change losses")
    preview = await club.do("gm", "fill survivors:Blue TIE Bomber 1: 2")
    assert "Blue loses 1 × Imperial Star Destroyer and 10 × TIE Bomber (1550 points)" in preview.text
    post, digest = (await club.do("gm", "press Publish")).public
    assert digest.embeds[0].title.endswith(" in brief") and "Results" not in [f.name for f in digest.embeds[0].fields]
    assert post.embeds[0].title == "Turn 4 of 20" and "Storinal" not in post.embeds[0].description


async def test_the_scenario_can_be_downloaded_edited_and_uploaded(club, tmp_path):
    await club.script(LOBBY)
    text = (await (await club.do("gm", "/fleet scenario")).private[0].attachments[0].read()).decode()
    file = tmp_path / "ours.toml"
    file.write_text(text.replace('"Arkanth", planets', '"Arkant", planets'), "utf-8")
    assert "start 1 (Red): There is no region called “Arkant”" in await club.refused("gm", f"/fleet upload file:{file}")
    file.write_text(text.replace("Arkanth", "Ørks Волки 🔥"), "utf-8")
    await club.do("gm", f"/fleet upload file:{file}")
    await club.server.restart()
    assert "Red controls Brenna and Ørks Волки 🔥" in (await club.do("red", "/map")).text


async def test_changing_teams_needs_the_gm_even_in_the_lobby(club):
    await club.script(f"{LOBBY}\nas blue\n/fleet buy item:Interdictor\nas red\n/campaign leave")
    assert "asks to join Blue" in (await club.do("red", "/campaign join name:Blue")).text
    assert "Interdictor" not in (await club.do("red", "/roster player:Blue")).text
