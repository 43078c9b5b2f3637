"""Civil War as a club plays it: commands, buttons and forms on the simulated server."""

import json
import re

from tests.harness.club import labels, picture, text

# No side attacks where its own recruit waits.
SYSTEMS = ["Naboo", "Dagobah", "Hoth", "Yavin", "Endor", "Bespin"]


async def test_four_members_play_from_an_empty_channel_to_victory_by_buttons_alone(club):
    lobby = await club.do("gm", "/campaign create ruleset:civil-war name:Our war")
    assert "UTC" in lobby.text and {"Join Rebels", "Join Empire", "Start"} <= set(lobby.labels)
    for who, side in {"gm": "Rebels", "rebel": "Rebels", "imperial": "Empire", "ace": "Empire"}.items():
        await club.do(who, f"press Join {side}")
    for setting, value in {"map": "short", "first": "rebels"}.items():
        await club.do("gm", f"press Change {setting}")
        await club.do("gm", f"fill value:{value}")
    assert "Start" in (await club.do("rebel", "press Deal recruits")).labels
    await club.do("rebel", "press Drop a recruit")
    await club.do("rebel", "fill pilot:Han Solo")
    await club.do("rebel", "press Pick a recruit")
    assert "Jan Ors waits on Corellia" in (await club.do("rebel", "fill system:Corellia pilot:Jan Ors")).text
    assert club.id("rebel") in (await club.do("gm", "press Start")).pinged

    # The Rebels win every battle, for 2 Renown each: 11 after turn 5, so the Death Star is open on turn 7.
    for turn, system in enumerate(SYSTEMS, 1):
        mover, other = ("rebel", "ace") if turn % 2 else ("imperial", "gm")
        await club.do(mover, "press Attack a system")
        await club.do(mover, f"fill name:{system}")
        await club.do(mover, "press Rebels won")
        if turn % 3 == 0:
            await club.server.restart(down_for=86400)
        result, next_turn = (await club.do(other, "press Confirm")).public
        assert f"{system} falls to Rebels" in text(result)
        assert f"<@{club.id(other)}>" in next_turn.content and f"<@{club.id(mover)}>" not in next_turn.content
        await club.do("rebel", "press Nobody died")
        await club.do("imperial", "press Nobody died")
    assert (await picture(next_turn)).width > 1000

    assert "300 points" in (await club.do("rebel", "press Attack the Death Star")).text
    await club.do("imperial", "press Rebels won")
    ending = await club.do("rebel", "press Confirm")
    assert all(words in ending.text for words in ("Victory for Rebels", "Final standings", "The chronicle"))
    assert {label for message in club.server.history("gm") for label in labels(message)} == {"Write it up"}
    table = await (await club.do("gm", "/standings format:csv")).public[0].attachments[0].read()
    assert table.decode("utf-8-sig").splitlines() == ["name,renown,systems", "Rebels,15,7", "Empire,1,1"]
    assert "is over" in await club.refused("imperial", "/attack system name:Sullust")
    assert "Second war" in (await club.do("rebel", "/campaign create ruleset:civil-war name:Second war")).text


async def test_a_turn_is_two_commands_and_three_taps_each_answered_by_its_first_request(war):
    steps = [
        ("rebel", "/attack system name:Naboo"),
        ("rebel", "/result winner:Rebels"),
        ("imperial", "press Confirm"),
        ("imperial", "press Nobody died"),
        ("rebel", "press Nobody died"),
    ]
    for who, line in steps:
        first = (await war.do(who, line)).requests[0]
        assert first.path.endswith("/callback") and first.json["type"] == 4 and first.json["data"]["embeds"]
    left = [label for message in war.server.history("gm") for label in labels(message)]
    assert left == ["Write it up", "Attack a system"]


async def test_the_attack_form_reaches_all_thirty_systems(war):
    form = (await war.do("rebel", "press Attack a system")).form
    menus = [label["component"] for label in form["components"] if label["component"]["custom_id"].startswith("name")]
    assert sum(len(menu.get("options", ())) for menu in menus) == 30
    await war.server.restart()
    assert "200 points" in (await war.do("rebel", "fill name:Utapau count_hex:no")).text


async def test_autocomplete_shows_sizes_and_reaches_every_target(war):
    assert len(await war.suggest("rebel", "/attack system name:")) == 25
    for name in (await war.state()).open_systems:
        assert (await war.suggest("rebel", f"/attack system name:{name[:4].lower()}"))[0]["value"][:4] == name[:4]
    assert (await war.suggest("rebel", "/attack system name:nab"))[0]["name"] == "Naboo: 300 or 200 points"
    assert (await war.suggest("rebel", "/attack system name:tatoine"))[0]["value"] == "Tatooine"
    assert [each["value"] for each in await war.suggest("gm", "/war casualty for:Empire name:vader")] == ["Darth Vader"]


async def test_bad_attacks_name_the_cause_and_the_fix(war):
    assert "not your turn" in await war.refused("imperial", "/attack system name:Hoth")
    assert "/campaign join" in await war.refused("visitor", "/attack system name:Hoth")
    assert "Did you mean Naboo?" in await war.refused("rebel", "/attack system name:Nabu")
    assert "Alderaan, Bespin" in await war.refused("rebel", "/attack system name:Coruscant")
    assert "Renown 10" in await war.refused("rebel", "/attack base")
    assert "Cato Neimoidia" in (await war.do("rebel", "/attack system name:cato  NEIMOÏDIA")).text
    assert "/result" in await war.refused("rebel", "/attack system name:Hoth")


async def test_the_map_shows_the_attack_and_has_alt_text(war):
    before = await picture((await war.do("rebel", "/map")).public[0])
    await war.do("rebel", "/attack system name:Naboo")
    (message,) = (await war.do("visitor", "/map")).public
    assert "Under attack: Naboo" in message.attachments[0].description
    assert (await picture(message)).tobytes() != before.tobytes()
    assert message.attachments[0].size < 400_000


async def test_a_squad_is_checked_in_private(war, tmp_path):
    file = tmp_path / "squad.json"
    file.write_text(json.dumps({"faction": "rebel", "pilots": [{"name": "wedgeantilles", "ship": "xwing"}]}))
    assert "Pilot Skill 9, above your Renown of 1" in await war.refused("rebel", f"/war squad file:{file}")
    file.write_text('{"faction": "rebel",\n"pilots": [')
    assert "not valid JSON at line 2" in await war.refused("rebel", f"/war squad file:{file}")


async def test_a_squad_can_be_pasted_from_status(war):
    squad = json.dumps({"faction": "imperial", "pilots": [{"name": "academypilot", "ship": "tiefighter"}] * 9})
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("imperial", "/status")
    await war.do("imperial", "press Check a squad")
    reply = await war.do("imperial", f"fill text:{squad}")
    assert not reply.public and "108 points is 8 over the limit of 100" in reply.text
    assert "attach the file or paste" in await war.refused("imperial", "/war squad")
    assert "not an XWS squad" in await war.refused("imperial", "/war squad text:Academy Pilot x8")


async def test_the_dead_are_picked_from_those_who_could_have_flown(war):
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("gm", "/result winner:Rebels")
    form = (await war.do("rebel", "press Record a death")).form
    offered = {option["value"] for label in form["components"] for option in label["component"].get("options", ())}
    # Renown 2: Luke can be crew, but Wedge is only a pilot, of skill 9.
    assert {"Luke Skywalker", "R2-D2", "Millennium Falcon"} <= offered and "Wedge Antilles" not in offered
    await war.do("rebel", "fill name:BB-8, R2-D2")
    assert (await war.state()).sides["Rebels"].fallen == ["BB-8", "R2-D2"]


async def test_an_uploaded_map_survives_a_restart(club, tmp_path):
    file = tmp_path / "map.csv"
    file.write_text("name,symbols,home\nAsh,0,Rebels\nØrks Волки 🔥,2,\nCinder,1,\nDust,3,\nEmber,0,Empire\n", "utf-8")
    created = await club.do("gm", f"/campaign create ruleset:civil-war name:Ours file:{file}")
    assert "Join Rebels" in labels(created.public[0])
    await club.do("gm", "/campaign start dice:heads")
    await club.server.restart()
    assert "200 points" in (await club.do("gm", "/attack system name:orks волки for:Rebels")).text
    assert "Under attack: Ørks Волки 🔥" in (await club.do("gm", "/map")).text


async def test_a_long_roster_is_paged_with_nothing_lost(war):
    names = [f"Wing {number} of the very long winding roll" for number in range(120)]
    for start in range(0, 120, 40):
        await war.do("rebel", f"/war casualty name:{', '.join(names[start : start + 40])} as_typed:yes")
    seen = (await war.do("rebel", "/roster")).text
    pages = int(re.search(r"Page 1 of (\d+)", seen)[1])
    for _ in range(pages - 1):
        seen += (await war.do("imperial", "press More")).text
    assert all(seen.count(name) == 1 for name in names)
    assert "Prototype Pilot" in seen and "Rookie Pilot" in seen


async def test_a_squad_that_is_posted_in_the_channel_can_be_checked_from_its_message(war):
    squad = json.dumps({"faction": "imperial", "pilots": [{"name": "academypilot", "ship": "tiefighter"}] * 8})
    player = war.server.member("imperial")
    posted = await player.send(war.server.channel, f"```json\n{squad}\n```")
    reply = await war.watch("imperial", player.context_menu(war.server.channel, "Use as my list", posted))
    assert not reply.public and "This squad is legal" in reply.text and "96 points" in reply.text


async def test_club_night_gives_the_attacker_a_button_for_their_table(war):
    await war.do("gm", "/night set when:friday 7pm")
    await war.do("rebel", "press I'm coming")
    await war.do("imperial", "press I'm coming")
    await war.skip("1 day")
    await war.do("rebel", "press Table 1: Attack a system")
    assert "Rebels v Empire at Hoth" in (await war.do("rebel", "fill name:Hoth")).text
