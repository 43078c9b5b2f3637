import random
from math import dist

from bot.pictures.club.layout import lay_out
from rules.games.club import RULESET
from tests.harness.club import labels, picture


async def test_the_demo_has_a_map_a_table_and_a_spreadsheet(club):
    await club.script(RULESET.demo())
    (message,) = (await club.do("ann", "/map")).public
    assert (await picture(message)).width == 1080
    (message,) = (await club.do("ann", "/standings format:csv")).public
    sheet = await message.attachments[0].read()
    # Crown shares 4 supplies of income, and Ann won once.
    assert sheet.decode("utf-8-sig").splitlines()[:2] == [
        "name,supplies,games,wins,draws,losses,territories",
        "Ann,4,1,1,0,0,3",
    ]


async def test_four_members_play_from_an_empty_channel_to_a_winner_by_buttons_alone(club):
    await club.do("gm", "/campaign create ruleset:club name:Spring")
    await club.do("gm", "press Escalation")
    assert "2,000 points" in (await club.do("ann", "press Read the rules")).text
    for who in ("gm", "ann", "bo", "cy"):
        await club.do(who, "press Join")
        await club.do(who, f"fill name:{who.title()} B")
    opening = await club.do("gm", "press Start")
    for round_, other in enumerate(("bo", "cy", "gm", "bo"), 1):
        assert labels(opening.public[-1]) == ["Report a game", "Challenge", "Claim"]
        await club.do("ann", "press Report a game")
        await club.do("ann", f"fill opponent:{other.title()} B result:won")
        assert "Report a game" in (await club.do(other, "press Confirm")).labels
        await club.do("gm", "/status")
        opening = await club.do("gm", f"press End round {round_}")
    # Three wins give 3 each, and the finale's gives 5.
    assert "🏆 Ann B won" in opening.text and "1. Ann B · 14 points" in opening.text and "The chronicle" in opening.text


async def test_a_result_with_scores_is_followed_by_a_form(club, tmp_path):
    (tmp_path / "r.toml").write_text('name = "x"\nbattles.scores = ["VP"]\nrounds = [{ pairing = "swiss" }]')
    await club.script(f"""
        /campaign create ruleset:club name:Ours file:{tmp_path / "r.toml"}
        /gm seat name:Ann member:ann
        /gm seat name:Bo member:bo
        /campaign start
    """)
    assert (await club.do("bo", "/result winner:Bo")).form
    assert "VP: Ann 60, Bo 85" in (await club.do("bo", "fill score:85-60")).text
    assert "Bo won" in (await club.do("ann", "press Confirm")).text
    assert "rule file" in await club.refused("gm", "/gm counter name:Paint")


async def test_a_round_of_several_games_has_one_button_that_leads_each_player_to_their_own(club):
    await club.script("/campaign create ruleset:club name:Ours\n/campaign set setting:preset value:swiss")
    for name in ("ann", "bo", "cy", "di"):
        await club.do("gm", f"/gm seat name:{name} member:{name}")
    assert labels((await club.do("gm", "/campaign start")).public[-1]) == ["What do I owe?"]
    own = (await club.do("ann", "press What do I owe?")).labels
    assert "ann won" in own and sum(label.endswith(" won") for label in own) == 2
    await club.do("ann", "press ann won")
    assert (await club.do("ann", "press Confirm")).labels == ["What do I owe?"]


def test_sixty_places_each_get_a_cell_and_most_links_are_short():
    order = random.Random(0).sample(range(60), 60)
    grid = [(at, at + step) for at in range(60) for step in (1, 6) if at + step < 60 and (step == 6 or at % 6 < 5)]
    links = tuple((order[a], order[b]) for a, b in grid)
    cells, (columns, _) = lay_out((None,) * 60, links)
    assert len(set(cells)) == 60 and columns <= 6
    assert sum(dist(cells[a], cells[b]) < 1.5 for a, b in links) > 0.85 * len(links)


def test_a_place_goes_where_its_file_says():
    cells, (columns, rows) = lay_out(((0, 0), None, (100, 100)), ((0, 1), (1, 2)))
    assert (cells[0], cells[2]) == ((0, 0), (columns - 1, rows - 1))
