"""Moving in, renaming and absent players, as the GM meets them in Discord."""

from tests.harness.club import text


def told(club, words):
    return [message for message in club.server.history("gm") if words in text(message)]


def lookups(club):
    return [each for each in club.env.http_requests if each.method == "GET" and "/members/" in each.path]


async def test_a_spreadsheet_is_the_gms_to_import_and_its_own_files_change_nothing(war, tmp_path):
    file = tmp_path / "war.csv"
    for command in ("/standings format:csv", "/roster player:Rebels format:csv"):
        file.write_bytes(await (await war.do("gm", command)).messages[-1].attachments[0].read())
        await war.players["gm"].do(f"/gm import file:{file}")
        assert text(war.server.history("gm")[-1]) == "war.csv would change nothing."
    assert "Only the GM" in await war.refused("rebel", f"/gm import file:{file}")


async def test_a_button_from_before_a_rename_still_works(club):
    await club.script("""
        /campaign create ruleset:club name:League
        as ann
        /campaign join name:An
        as bo
        /campaign join name:Bo
        as gm
        /campaign start
        /club pair players:An v Bo
        /campaign rename name:Ann for:An
    """)
    assert "Ann" in (await club.do("bo", "press An won")).text
    await club.do("ann", "press Confirm")
    assert (await club.state()).players["Ann"].season.wins == 1


async def test_the_gm_is_told_once_of_a_player_who_has_left_and_seats_a_substitute(war):
    await war.do("gm", "/deadline set when:in 2 days")
    war.server.guild.remove_member(war.server.member("rebel"))
    reply = await war.skip("3 days")
    assert "rebel of Rebels has left the server" in reply.text and war.id("gm") in reply.pinged
    assert "Retire" not in reply.labels
    await war.skip("8 weeks")
    assert len(told(war, "may need a substitute")) == len(lookups(war)) == 1
    assert "Only the GM" in await war.refused("imperial", "press Seat a substitute")
    await war.do("gm", "press Seat a substitute")
    await war.do("newcomer", "press Take over Rebels")
    await war.do("gm", "press Welcome")
    assert "You: choose your attack" in (await war.do("newcomer", "/status")).text
    assert not (await war.state()).decisions[1:]


async def test_silence_takes_two_deadlines_and_ends_with_a_move(war):
    await war.do("gm", "/deadline set when:in 2 days every:1 week")
    await war.skip("8 days")
    assert not told(war, "may need a substitute")
    assert "rebel of Rebels has been silent through two deadlines" in (await war.skip("2 days")).text
    await war.do("rebel", "/attack system name:Naboo")
    assert "Seat a substitute" not in (await war.do("gm", "/status")).labels


async def test_a_player_who_said_that_they_are_away_is_not_silent(war):
    await war.do("gm", "/deadline set when:in 2 days every:1 week")
    await war.do("rebel", "/reminders away:4 weeks")
    await war.skip("2 weeks")
    assert not told(war, "may need a substitute")


async def test_a_silent_gang_can_be_retired_and_brought_back(club):
    await club.script("""
        /campaign create ruleset:necromunda name:Hive
        as ann
        /campaign join name:Escher
        /gang found rating:1000
        as gm
        /gm seat name:Guests
        /gang found rating:1000 for:Guests
        /campaign start
        skip 5 weeks
    """)
    assert len(told(club, "may need a substitute")) == 1
    await club.do("gm", "press Retire")
    assert (await club.state()).playing == ["Guests"]
    await club.script("/undo\npress Undo")
    assert (await club.state()).playing == ["Escher", "Guests"]


async def test_under_fog_of_war_only_the_gm_learns_who_is_absent(club):
    await club.script("""
        /campaign create ruleset:imperial-storm name:Storm
        as red
        press Join Red
        as blue
        press Join Blue
        as gm
        /campaign start
    """)
    club.server.guild.remove_member(club.server.member("red"))
    await club.do("gm", "/deadline set when:in 2 days")
    await club.skip("3 days")
    assert told(club, "A note for the GM") and not told(club, "left the server")
    assert "left the server" not in (await club.do("blue", "/status")).text
    assert "red of Red has left the server" in (await club.do("gm", "/status")).text
