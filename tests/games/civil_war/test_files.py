"""Maps, card tables and squads, as people save them."""

import json

import pytest

from rules.core.model import Refused
from rules.core.settings import Set
from rules.core.upload import Upload
from rules.games.civil_war import RULESET
from rules.games.civil_war.attacks import AttackSystem
from rules.games.civil_war.setup import UploadTable
from rules.games.civil_war.squadrons.casualties import Casualty
from rules.games.civil_war.squadrons.squads import CheckSquad
from rules.lists.spreadsheets import write_csv
from tests.games.civil_war.game import E, Game, R
from tests.harness.table import GM, Table

MAP = """name,region,symbols,hexagon,home
Ash,1,0,no,Rebels
Börk,1,2,yes,
Cinder,1,1,yes,
Dust,2,3,no,
Ember,2,0,no,Empire
"""
CARDS = """type,name,faction,ship,initiative,cost,unique
pilot,Luke Skywalker,Rebel Alliance,T-65 X-wing,5,62,yes
pilot,Blue Squadron Escort,Rebel Alliance,T-65 X-wing,1,41,
pilot,Academy Pilot,Galactic Empire,TIE/ln Fighter,1,23,
astromech,R2-D2,Rebel Alliance,,,8,yes
"""


def systems(data, name="map.csv"):
    return Table(RULESET, start=False, file=Upload(name=name, data=data)).state.systems


def check(game, side, *pilots, faction="rebel"):
    data = json.dumps({"faction": faction, "points": 1, "pilots": pilots}).encode()
    game.do(side, CheckSquad, file=Upload(name="squad.json", data=data))
    return game.said


@pytest.mark.parametrize(
    "data",
    [
        MAP.encode("utf-8-sig"),
        MAP.replace("\n", "\r\n").replace(",", ";").encode("cp1252"),
        MAP.replace(",", "\t").encode("utf-16"),
        f"Our galaxy,,,,\n\n{MAP},,,,\n".encode(),
        MAP.replace(",", " , ").replace("name", "System").replace("yes", "TRUE").replace("Rebels", "rebel").encode(),
    ],
)
def test_a_map_reads_the_same_however_it_was_saved(data):
    read = systems(data)
    assert read == systems(MAP.encode())
    assert (read["Börk"].symbols, read["Börk"].hexagon, read["Ash"].home) == (2, True, R)


@pytest.mark.parametrize("name", ["哀柄蔼粗", "Бото Дунуга", "Ørks 🔥"])
def test_a_little_foreign_text_in_utf8_is_read_as_utf8(name):
    assert name in systems(MAP.replace("Börk", name).encode())


def test_a_map_can_be_toml():
    rows = (line.split(",") for line in MAP.splitlines()[1:])
    toml = "".join(
        f'[[system]]\nname="{n}"\nregion={r}\nsymbols={s}\nhexagon={str(h == "yes").lower()}\nhome="{home}"\n'
        for n, r, s, h, home in rows
    )
    assert systems(toml.encode(), "map.toml") == systems(MAP.encode())


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (MAP.replace("Dust,2,3", "Dust,2,many"), "line 5: symbols should be a whole number"),
        (MAP.replace("Dust", "cinder"), "line 5: cinder is listed twice"),
        (MAP.replace("Empire", ""), "no home for Empire"),
        (MAP.replace("Dust", "Dust, the second,"), "line 5"),
        (MAP.replace("symbols", "size"), "columns name and symbols"),
        (MAP + "".join(f"S{n},1,1,no,\n" for n in range(56)), "61 systems"),
        ("PK\3\4\0\0\0", "not a text file"),
        ("x" * 3_000_000, "too large"),
    ],
    ids=range(8),
)
def test_a_broken_map_is_refused_with_the_place(data, why):
    with pytest.raises(Refused, match=why):
        systems(data.encode())


def test_a_squad_check_lists_every_breach():
    game = Game(recruits=[(R, "Chewbacca", "Kashyyyk")])
    game.do(R, Casualty, name="R2-D2")
    game.do(R, AttackSystem, name="Hoth")
    said = check(
        game,
        R,
        {"name": "hansolo", "ship": "yt1300", "upgrades": {"crew": ["chewbacca", "r2d2"]}},
        {"name": "outerrimsmuggler", "ship": "yt1300", "upgrades": {"crew": ["hansolo", "marajade"]}},
        {"name": "prototypepilot", "ship": "awing", "upgrades": {"mod": ["warpdrive"]}},
    )
    # 46 + 4 + 4, 27 + 2 + 3, and 17.
    assert [line for line in said.splitlines() if line.startswith("❌")] == [
        "❌ 103 points is 3 over the limit of 100.",
        "❌ Han Solo has Pilot Skill 9, above your Renown of 1.",
        "❌ Chewbacca is a Special Recruit who waits to be won on Kashyyyk.",
        "❌ R2-D2 is dead.",
        "❌ The card table has no upgrade “warpdrive” (mod), so it is not in the total.",
        "❌ Mara Jade is for Imperial squads only.",
        "❌ Han Solo is unique, and appears 2 times.",
    ]


def test_a_legal_squad_is_legal_only_for_its_own_side(game):
    academy = {"name": "academypilot", "ship": "tiefighter"}
    assert "This squad is legal\n96 points" in check(game, E, *[academy] * 8, faction="empire")
    assert "faction is Imperial, and yours is Rebel" in check(game, R, academy, faction="imperial")


def test_a_second_edition_group_uploads_its_own_cards(game):
    escort = {"id": "bluesquadronescort", "ship": "t65xwing", "upgrades": {"astromech": ["r2d2"]}}
    with pytest.raises(Refused, match="second-edition"):
        check(game, R, escort, faction="rebelalliance")
    game.do(GM, UploadTable, file=Upload(name="cards.csv", data=CARDS.encode()))
    assert "This squad is legal\n49 points" in check(game, R, escort, faction="rebelalliance")
    with pytest.raises(Refused, match="map is fixed"):
        game.do(GM, UploadTable, file=Upload(name="map.csv", data=MAP.encode()))


def test_a_side_cant_be_scum_with_a_card_table_that_has_none():
    game = Game(file=Upload(name="cards.csv", data=CARDS.encode()), start=False)
    with pytest.raises(Refused, match="no pilots whose faction is Scum"):
        game.do(GM, Set, setting="scum", value="empire")


def test_a_cards_own_name_is_not_split_in_a_list_of_the_dead():
    cards = f"{CARDS}crew,Tristan and Ursa,Rebel Alliance,,,4,yes\n"
    game = Game(file=Upload(name="cards.csv", data=cards.encode()))
    game.do(R, Casualty, name="Luke Skywalker, Tristan and Ursa")
    assert game.state.sides[R].fallen == ["Luke Skywalker", "Tristan and Ursa"]


def test_a_name_that_looks_like_a_formula_stays_text_in_a_spreadsheet():
    assert write_csv(["name", "credits"], [["=SUM(A1)", -5]]).splitlines()[1] == "'=SUM(A1),-5"
