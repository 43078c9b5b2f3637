"""Planetary Empires as a club plays it: commands, buttons and forms on the simulated server."""

import random
from pathlib import Path

from bot.demo.player import form_fields
from rules.games.planetary_empires import RULESET
from tests.games.planetary_empires.front import board


def pool(size):
    return "; ".join(["Lord, 140, HQ", *(f"Squad {n}, {3360 // (size - 1)}, Troops" for n in range(1, size))])


async def muster(club, tmp_path, size=25):
    """Red, to attack first, is next to Blue."""
    (tmp_path / "board.csv").write_bytes(board().data)
    await club.script(f"""
        /campaign create ruleset:planetary-empires name:Our planet file:{tmp_path / "board.csv"}
        as red
        /campaign join name:Red
        /army import lines:{pool(size)}
        as blue
        /campaign join name:Blue
        press Paste a list
        fill lines:{pool(size)}
        as gm
        /planet edit hex:B1 start:Blue
        /campaign start dice:6 1
    """)


async def test_a_structure_is_ordered_in_two_steps_and_a_large_pools_losses_fit_one_form(club, tmp_path):
    await muster(club, tmp_path)
    assert (await club.do("blue", "/army build hex:B1 structure:Bastion")).labels == ["Choose the builders"]
    await club.do("blue", "press Choose the builders")
    assert "3080 points free" in (await club.do("blue", "fill units:Squad 1, Squad 2, Squad 3")).text
    await club.do("blue", "/army pass")
    assert club.id("red") in (await club.skip("1 day")).pinged
    suggested = [each["name"] for each in await club.suggest("red", "/attack hex name:")]
    assert suggested == ["A2: town, unclaimed", "B1: jungle, Blue"]
    assert "You may attack: A2 and B1" in await club.refused("red", "/attack hex name:F8")
    await club.script("as red\n/attack hex name:B1\nas blue\npress Red won\noutage 1 hour")
    assert "unfinished Bastion there is razed" in (await club.do("red", "press Confirm")).text
    form = (await club.do("red", "press Record losses")).form
    assert [len(field["options"]) for field in form_fields(form).values()] == [25, 25, 25]


async def test_the_build_form_opens_from_the_rounds_card_whatever_others_have_done(club, tmp_path):
    await muster(club, tmp_path)
    for line in ("/gm adjust what:B2 value:Blue reason:A test", "/army ready for:Blue", "restart"):
        await club.do("gm", line)
        opened = await club.do("red", "press Build")
        assert list(form_fields(opened.form)) == ["hex", "structure", "units"]


async def test_a_posted_list_reprices_the_pool_and_the_gm_allows_more(club, tmp_path):
    await muster(club, tmp_path, size=5)
    red = club.server.member("red")
    posted = await red.send(club.server.channel, pool(5).replace("140", "125").replace("; ", "\n"))
    preview = await club.watch("red", red.context_menu(club.server.channel, "Use as my list", posted))
    assert "Lord: 140 → 125 points" in preview.text and not preview.public and preview.labels == ["Accept", "Cancel"]
    await club.server.restart()
    assert "3500 → 3485" in (await club.do("red", "press Accept")).text
    await club.do("red", "/army import lines:Lord, 125, HQ; Squad 1, 840; Knight, 900")
    assert (await club.do("red", "press Accept")).pinged == {club.id("gm")}
    await club.refused("red", "press Allow the list")
    await club.do("gm", "press Allow the list")
    (sheet,) = (await club.do("red", "/roster format:csv")).messages[-1].attachments
    assert "Knight,900,Other,no,no,no" in (await sheet.read()).decode()
    await club.script("/undo\npress Undo it")
    assert (await club.state()).pool_points("Red") == 3485
    await club.do("gm", "/status")
    await club.do("gm", "press Allow the list")
    assert (await club.state()).pool_points("Red") == 1865


async def test_club_night_seats_an_army_with_the_rival_that_it_may_attack(club, tmp_path):
    await muster(club, tmp_path, size=5)
    await club.script("""
        skip 1 day
        /night set when:friday 7pm
        as red
        press I'm coming
        as blue
        press I'm coming
        skip 18 hours
    """)
    assert "Red v Blue at B1" in (await club.do("red", "press Table 1: Attack B1")).text


async def test_every_unit_of_a_large_pool_can_be_reached(club, tmp_path):
    await muster(club, tmp_path, size=61)
    await club.script("""
        skip 1 day
        /attack hex name:B1 for:Red
        /result winner:Red
        as red
        press Destroyed
        fill destroyed:Squad 2, Squad 60
        press Withdrew
        fill withdrew:Squad 31
        press No more losses
    """)
    assert set((await club.state()).armies["Red"].absences) == {"Squad 2", "Squad 60", "Squad 31"}
    assert "Squad 60" in (await club.do("red", "/roster")).text


async def test_the_demo_opens_on_the_usual_map_with_the_marines_to_attack(club):
    await club.script(RULESET.demo())
    planet = await club.state()
    assert (planet.round.number, planet.round.to_declare[0], len(planet.structures)) == (3, "Space Marines", 4)
    assert (len(planet.land), planet.settings.hexes_each) == (16, 4)
    assert "Bastion at B2" in (await club.do("marine", "/attack hex name:C2")).text


async def test_the_released_demo_script_still_plays(club):
    await club.script(Path(__file__).with_name("released_demo.txt").read_text("utf-8"))
    planet = await club.state()
    assert (planet.round.number, planet.round.to_declare[0], len(planet.structures)) == (4, "Space Marines", 4)
    assert "Bastion at C2" in (await club.do("marine", "/attack hex name:D1")).text


async def test_padding_in_a_list_or_a_map_is_not_stored(club, tmp_path):
    noise = [random.Random(number).randbytes(15_000).hex() for number in range(48)]
    header, *rows = board().data.decode().splitlines()
    hexes = (f"{row},{note}" for row, note in zip(rows, noise, strict=True))
    (tmp_path / "board.csv").write_text("\n".join([f"{header},notes", *hexes]))
    (tmp_path / "army.csv").write_text("\n".join(["name,points,notes", *(f"Squad,50,{note}" for note in noise)]))
    await club.script(f"""
        /campaign create ruleset:planetary-empires name:Padded
        /planet upload file:{tmp_path / "board.csv"}
        /campaign join name:Red
        /army import file:{tmp_path / "army.csv"}
    """)
    planet = await club.state()
    assert (len(planet.land), planet.pool_points("Red")) == (48, 2400)
    exported = await club.do("gm", "/campaign export")
    (file,) = [file for message in exported.messages for file in message.attachments if file.filename.endswith(".gz")]
    assert len(await file.read()) < 10_000
