"""Imperial Storm as a club plays it: commands, buttons and forms on the simulated server."""

from bot.demo.player import Player
from tests.harness.club import labels, picture, titles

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


async def test_four_members_play_a_war_to_its_chronicle_by_buttons_alone(club):
    async def tap(who, *buttons, fill=None):
        for button in buttons:
            reply = await club.do(who, f"press {button}")
        return await club.do(who, f"fill {fill}") if fill is not None else reply

    await club.script(f"{LOBBY}\nas officer\npress Join Red")
    await tap("gm", "Change turns", fill="value:8")
    bought = await tap("red", "Build my fleet", "Buy", fill="item:Imperial Star Destroyer")
    assert "Paid 1200. Now 8800 resource points." in bought.text
    await tap("red", "Buy", fill="item:X-wing number:6")
    await tap("red", "Buy", fill="item:Probe at:ISD 1")
    assert "ISD 1 · 6 squadrons" in (await tap("red", "Review my fleet")).text
    await tap("blue", "Build my fleet", "Buy", fill="item:Victory Star Destroyer number:4")
    await tap("blue", "Deploy", fill="force:Alpha to:Kestra")
    assert (await tap("gm", "Start")).pinged == {club.id("red"), club.id("officer"), club.id("blue")}

    (report,) = (await tap("red", "Read my report")).private
    assert (await picture(report)).width == 1200 and "Arkanth: Red 4800" in report.attachments[0].description
    for button, form, answer in (
        ("Move", "force:Alpha to:Storinal", "Storinal in turn 3.\n↳ By Brenna and Ash Drift"),
        ("Strike", "force:Alpha to:Farwatch squadrons:X-wing 2", "strikes Farwatch.\n↳ With X-wing 2"),
        ("Probe", "to:Lumeris", "reaches Lumeris in turn 6"),
        ("Organise task forces", "force:Alpha name:@everyone _Red_", "_Red_ reaches Storinal"),
    ):
        reply = await tap("red", button, fill=form)
        assert answer in reply.text and not reply.public and len(reply.requests) == 1
        assert "Ready" in labels(reply.private[0])
    (ready,) = (await tap("officer", "Ready")).public
    assert labels(ready) == ["Read my report"]
    assert "Turn 2 of 8" in (await tap("blue", "Read my report", "Ready")).text
    await tap("blue", "Read my report", "Move", fill="force:Alpha to:Storinal")
    for _ in range(2):
        await tap("red", "Ready")
        await tap("blue", "Ready")

    assert "until the admirals have chosen" in (await tap("gm", "Read my report")).text
    await tap("blue", "Withdraw", "Change rearguard", fill="")
    await tap("blue", "Fight")
    await tap("red", "Read my report", "Fight")
    await tap("officer", "Read my report", "Send tactics", fill="text:Hold the line")
    await tap("officer", "Give flight orders", fill="groups:X-wing 1 order:Strike")
    assert "Hold the line" in (await tap("gm", "Read my report", "Skirmish sheet")).text
    await tap("gm", "Red won", "Enter losses", fill="lost:Blue VSD 1")
    await tap("gm", "Publish")
    assert "Correct the losses" in (await tap("gm", "Read my report")).labels

    # Blue comes back twice. The first game crashes, and the second leaves it no ship.
    await tap("blue", "Read my report", "Move", fill="force:Alpha to:Storinal")
    for button, form in (("Void the battle", "reason:It crashed"), ("Red won", None)):
        for step in (["Ready"], ["Read my report", "Fight"]):
            await tap("red", *step)
            await tap("blue", *step)
        await tap("gm", "Read my report", button, fill=form)
    await tap("gm", "Enter losses", fill="lost:All of Blue")
    ending = titles(await tap("gm", "Publish"))
    assert ending[0] == "🏆 Victory for Red" and "The chronicle of The Storinal Crisis" in ending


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
    digest, post = (await club.do("gm", "press Publish")).public
    assert club.sql("SELECT latest FROM campaigns") == [("Turn 4 of 20",)]
    assert digest.embeds[0].title.endswith(" in brief") and "Results" not in [f.name for f in digest.embeds[0].fields]
    assert post.embeds[0].title == "Turn 4 of 20" and "Storinal" not in post.embeds[0].description


async def test_the_scenario_can_be_downloaded_edited_and_uploaded(club, tmp_path):
    await club.script(LOBBY)
    await club.do("gm", "press Build my fleet")
    text = (await (await club.do("gm", "press Download the scenario")).private[0].attachments[0].read()).decode()
    file = tmp_path / "ours.toml"
    file.write_text(text.replace('"Arkanth", planets', '"Arkant", planets'), "utf-8")
    assert "start 1 (Red): There is no region called “Arkant”" in await club.refused("gm", f"/fleet upload file:{file}")
    file.write_text(text.replace("Arkanth", "Ørks Волки 🔥"), "utf-8")
    await club.script(f"press Build my fleet\npress Upload a scenario\nfill file:{file}")
    await club.server.restart()
    assert "Red controls Brenna and Ørks Волки 🔥" in (await club.do("red", "/map")).text


async def test_changing_teams_needs_the_gm_even_in_the_lobby(club):
    await club.script(f"{LOBBY}\nas blue\n/fleet buy item:Interdictor\nas red\n/campaign leave")
    assert "asks to join Blue" in (await club.do("red", "/campaign join name:Blue")).text
    assert "Interdictor" not in (await club.do("red", "/roster player:Blue")).text
