import random
from math import dist

from bot.pictures.club.layout import lay_out
from rules.games.club import RULESET
from tests.harness.club import picture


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
