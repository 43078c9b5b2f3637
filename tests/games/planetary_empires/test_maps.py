"""Generated, edited and uploaded maps, and their picture."""

import io
import random
from collections import Counter
from itertools import combinations

import pytest
from PIL import Image

from bot import pictures
from bot.pictures import hex_art
from rules.core.lifecycle import End, Start
from rules.core.notice import Picture
from rules.core.seats.seating import Join, Leave
from rules.core.settings import Set
from rules.core.upload import Upload
from rules.games.planetary_empires import RULESET
from rules.games.planetary_empires.armies.lists import Import
from rules.games.planetary_empires.land import hexes, terraform
from rules.games.planetary_empires.reports.map import picture
from rules.games.planetary_empires.rounds.construction import Build
from rules.games.planetary_empires.setup import EditHex, Export, Reroll, UploadMap
from rules.views.hexmap import BANNERS, Force, HexMap
from tests.games.planetary_empires.front import Front, board, refused
from tests.harness.table import GM, Table, words

KINDS = {"city", "town", "outpost", "jungle", "forest", "mountain", "swamp", "plain"}


def lobby(players):
    return Table(RULESET, *(f"Army {n}" for n in range(players)), start=False)


def test_neighbours_follow_the_shifted_columns():
    assert set(hexes.around("C4")) == {"C3", "C5", "B3", "B4", "D3", "D4"}
    assert set(hexes.around("D4")) == {"D3", "D5", "C4", "C5", "E4", "E5"}
    assert set(hexes.around("A1")) == {"A2", "B1"}
    assert (hexes.distance("A1", "E1"), hexes.distance("A1", "C4")) == (4, 4)


@pytest.mark.parametrize("players", range(2, 13))
def test_a_generated_map_gives_every_player_the_same_start(players):
    for seed in range(4):
        land, starts = terraform.generate(players, 8 * players, seed)
        assert Counter(land.values()) == dict.fromkeys(KINDS, players)
        assert not hexes.cut_off(land)
        assert {min(hexes.distance(a, b) for b in starts if b != a) for a in starts} == {3}
        assert len({(land[start], *sorted(land[n] for n in hexes.around(start))) for start in starts}) == 1
    land, _ = terraform.generate(players, 300, players)
    assert len(land) == 300 and not hexes.cut_off(land) and all(map(hexes.read, land))


@pytest.mark.parametrize("players", range(2, 13))
def test_on_the_usual_map_one_hex_lies_between_neighbours_and_each_has_a_city_and_a_town(players):
    for seed in range(4):
        land, starts = terraform.generate(players, 4 * players, seed)
        kinds = Counter(land.values())
        assert (len(land), kinds["city"], kinds["town"]) == (4 * players, players, players)
        assert players < 4 or set(kinds) == KINDS
        assert {min(hexes.distance(a, b) for b in starts if b != a) for a in starts} == {2}
        assert all({"city", "town"} <= set(map(land.get, hexes.around(start))) for start in starts)
        for each in (4, 5, 6):
            land, _ = terraform.generate(players, each * players, seed)
            assert len(land) == each * players and not hexes.cut_off(land)


@pytest.mark.parametrize("players", [2, 8, 12])
def test_silent_armies_have_all_had_their_slots_in_three_days(players):
    table = lobby(players)
    for seat in table.state.playing:
        table.do(seat, Import, lines="Host, 2500, Elites")
    table.do(GM, Start)
    table.skip(hours=71)
    assert (table.state.round.number, len(table.state.round.to_declare)) == (1, 1)
    table.skip(hours=1)
    assert table.state.round.number == 2


def test_a_wrong_list_can_be_replaced_and_a_pool_with_no_hero_is_asked_for_a_warlord():
    table = lobby(1)
    table.press("Army 0", "Paste a list", lines="Wrong, 100, Troops")
    table.press("Army 0", "Paste a list", lines="Boyz, 300, Troops; Boss, 200, Elites")
    table.press("Army 0", "Accept")
    table.press("Army 0", "Choose a warlord", unit="Boss", dice="1")
    assert table.state.armies["Army 0"].warlord.trait == "Inspiring Presence"
    assert [unit.name for unit in table.state.pool("Army 0").values() if unit.hero] == ["Boss"]


def test_hexes_each_sizes_the_map_until_the_start():
    table = lobby(3)
    table.do(GM, Set, setting="hexes_each", value="6")
    assert len(table.state.land) == 18
    table.do(GM, Start)
    with refused("hexes_each"):
        table.do(GM, Set, setting="hexes_each", value="5")


@pytest.mark.parametrize(("players", "goal"), [(3, "8 hexes win"), (6, "most hexes after round 8")])
def test_a_share_that_is_out_of_reach_is_not_given_as_the_goal(players, goal):
    table = lobby(players)
    table.do(GM, Start)
    assert goal in words(RULESET.reports.standings(table.state).card)
    assert ("to win at once" in table.said) == (players == 3)


def test_the_map_follows_the_lobby_and_takes_twelve():
    table = lobby(12)
    assert len(table.state.land) == 48 and len(set(table.state.owners.values())) == 12
    with refused("at most 12"):
        table.do("late", Join, name="Late")
    table.do("Army 3", Leave)
    assert len(table.state.land) == 44 and "Army 3" not in table.state.owners.values()


def test_a_reroll_changes_the_map_and_its_number_brings_it_back():
    table = lobby(4)
    table.do(GM, Reroll)
    first, seed = table.state.land, int(table.said.split()[4])
    table.do(GM, Reroll)
    assert table.state.land != first
    table.do(GM, Reroll, seed=seed)
    assert table.state.land == first
    elsewhere = lobby(4)
    elsewhere.do(GM, Reroll, seed=7)
    assert len(elsewhere.state.land) == 32 and "hexes_each is now 8" in elsewhere.said
    elsewhere.do(GM, Reroll, seed=seed)
    assert elsewhere.state.land == first
    with refused("No map has the number 99000000"):
        table.do(GM, Reroll, seed=99_000_000)
    for size in (15, 301):
        with refused("from 16 to 300"):
            table.do(GM, Reroll, hexes=size)


def test_an_edited_map_is_kept_when_more_join():
    table = lobby(2)
    (home,), (other,) = table.state.held_by("Army 0"), table.state.held_by("Army 1")
    table.do(GM, EditHex, hex=other.lower(), terrain="swamp", start="army 0")
    assert table.state.owners == {other: "Army 0", home: "Army 1"}
    land = table.state.land
    table.do("third", Join, name="Third")
    assert table.state.land == land and land[other] == "swamp"
    assert table.state.owners.items() > {other: "Army 0", home: "Army 1"}.items()


def test_hexes_are_added_and_removed_only_in_the_lobby_and_never_as_islands():
    front = Front(start=False)
    front.do(GM, EditHex, hex="G1", terrain="city")
    front.do(GM, EditHex, hex="A1", terrain="none")
    assert "G1" in front.state.land and "A1" not in front.state.land and len(front.state.held_by("Red")) == 1
    with refused("one piece", "K9"):
        front.do(GM, EditHex, hex="K9", terrain="town")
    front.do(GM, Start)
    front.do(GM, EditHex, hex="C5", terrain="city")
    assert front.state.land["C5"] == "city"
    with refused("only the terrain"):
        front.do(GM, EditHex, hex="C5", terrain="none")


def test_a_board_is_read_from_a_spreadsheet_or_toml_and_exported_again():
    table = lobby(2)
    sheet = "Our board\r\nHex;Terrain;Start\r\na 01;Cities;x\r\nA2;PLAINS;\r\nB1;swamp;\r\nB2;Mountains;army 0\r\n"
    table.do(GM, UploadMap, file=Upload(name="b.csv", data=sheet.encode("utf-16")))
    land = {"A1": "city", "A2": "plain", "B1": "swamp", "B2": "mountain"}
    assert (table.state.land, table.state.owners) == (land, {"B2": "Army 0", "A1": "Army 1"})
    exported = table.do("anyone", Export).notices[0].card.file
    toml = "".join(f'[[hex]]\nname = "{name}"\nterrain = "{kind}"\n' for name, kind in land.items())
    for name, text in ((exported.name, exported.text), ("b.toml", toml)):
        again = Table(RULESET, "One", "Two", file=Upload(name=name, data=text.encode())).state
        assert again.land == land and set(again.owners) == {"A1", "B2"}


def test_unmarked_starts_are_spread_out():
    starts = terraform.spread(Front().state.land, [], 4)
    assert min(hexes.distance(a, b) for a, b in combinations(starts, 2)) >= 5


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("A1,city\nA1,town", "line 3: A1 is listed twice"),
        ("A1,desert", "terrain should be city"),
        ("4C,city", "such as C4"),
        ("A1,city\nA2,city", "from 4 to 300"),
        ("A1,city\nA2,city\nA3,city\nD9,city", "D9 would be cut off"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(rows, cause):
    with refused(cause):
        lobby(0).do(GM, UploadMap, file=Upload(name="b.csv", data=f"hex,terrain\n{rows}".encode()))


def test_a_board_past_300_hexes_is_refused():
    with refused("310 hexes", "to 300"):
        lobby(0).do(GM, UploadMap, file=board(columns="ABCDEFGHIJ", rows=31))


def test_the_picture_shows_owners_structures_and_attacks():
    front = Front(Red="B2", Blue="C2")
    with front.edit() as planet:
        planet.structures["C2"] = "Bastion"
    before = picture(front.state)
    after = picture(front.attack("Red", "C2").state)
    view = HexMap.model_validate_json(after.data)
    assert [(each.origin, each.target, each.open) for each in view.thrusts] == [("B2", "C2", True)]
    assert (
        view.structures == {"C2": "Bastion"}
        and "C2 is under attack by Red" in after.alt
        and "Blue: C2 and F8" in after.alt
    )
    assert pictures.draw(before) != pictures.draw(after)


def test_the_most_crowded_map_is_under_400_kb():
    rng, names = random.Random(1), [f"{column}{row}" for column in "ABCDEFGHIJKLMNO" for row in range(1, 21)]
    land = {name: rng.choice(list(hex_art.GROUND)) for name in names}
    structures = {name: rng.choice(hex_art.STRUCTURES) for name in names}
    forces = [Force(name=f"Army {n}", banner=n, hexes=names[n::12]) for n in range(12)]
    view = HexMap(title="Crowded", subtitle="Round 8", land=land, forces=forces, structures=structures)
    png = pictures.draw(Picture.of(view, ""))
    assert Image.open(io.BytesIO(png)).width > 1200 and len(png) < 400_000


def test_no_two_armies_share_a_shape():
    def shape(banner):
        return [
            max(pixel[:3]) > 100 and pixel[3] > 200
            for pixel in zip(*(band.tobytes() for band in hex_art.emblem(banner, 24).split()), strict=True)
        ]

    for one, other in combinations(map(shape, range(len(BANNERS))), 2):
        assert sum(a != b for a, b in zip(one, other, strict=True)) > 24


def test_an_ended_campaigns_map_has_nothing_under_attack_or_being_built():
    front = Front(Red="B2", Blue="C2")
    front.do("Red", Build, hex="A1", structure="Bastion", units="Guns")
    front.attack("Red", "C2").do(GM, End)
    for card in (front.last.notices[-1].card, RULESET.reports.map(front.state, None)):
        view = HexMap.model_validate_json(card.picture.data)
        assert not view.thrusts and not view.building
        assert "attack" not in words(card) + card.picture.alt and "building" not in words(card)
