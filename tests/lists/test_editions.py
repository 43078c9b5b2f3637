"""Pricing and checking squads, on each points list. Expected figures are from the tables' rows."""

import json

import pytest

from rules.core.model import Refused
from rules.core.upload import Upload
from rules.lists import cards, xws
from rules.lists.editions import EDITIONS, edition_of
from rules.lists.legality import breaches
from scripts import tabulate_second_edition

OWN = """type,name,faction,ship,initiative,points,loadout,limited,restricted
Pilot,Ace,Resistance,Dart,5,6,10,1,
Pilot,Cadet,Resistance,Dart,1,3,0,2,
Pilot,Drone,Resistance,Dart,1,2,0,,1
Pilot,Spy,Rebel Alliance,Dart,1,3,0,,
Talent,Nerve,,,,4,,,
Cannon,Lance,,,,7,,,
Cannon,Prototype,,,,?,,,
"""


def ship(id_, **upgrades):
    return {"id": id_, "upgrades": upgrades}


def squad(table, *pilots, faction="rebelalliance", **more):
    listed = xws.pasted(json.dumps({"faction": faction, "pilots": pilots, **more}))
    journalled = xws.SquadList.model_validate_json(listed.model_dump_json())
    if table in EDITIONS:
        return xws.priced(journalled, EDITIONS[table].table)
    return xws.priced(journalled, cards.uploaded(Upload(name="cards.csv", data=table.encode())))


@pytest.mark.parametrize("name", EDITIONS)
def test_each_list_has_its_factions_and_is_known_when_uploaded_again(name):
    edition = EDITIONS[name]
    table = cards.read_cards(edition.table)
    assert (set(table.factions), table.loadouts) == (set(edition.factions), edition.loadouts)
    assert edition_of(cards.uploaded(Upload(name="x.csv", data=edition.table.encode("utf-16")))) == name


@pytest.mark.parametrize(("table", "points"), [("legacy", 59 + 5), ("amg", 6), ("xwa", 14)])
def test_upgrades_cost_points_only_where_there_are_no_loadouts(table, points):
    luke = squad(table, ship("lukeskywalker", modification=["hullupgrade"]))
    assert (luke.points, breaches(luke)) == (points, [])


@pytest.mark.parametrize(("table", "points"), [("legacy", 79), ("amg", 5), ("xwa", 16)])
@pytest.mark.parametrize("listed", [{}, {"torpedo": ["protontorpedoes"], "astromech": ["r2d2-battleofyavin"]}])
def test_a_fixed_loadout_is_free_and_final(table, points, listed):
    luke = squad(table, ship("lukeskywalker-battleofyavin", **listed))
    assert (luke.points, breaches(luke), len(luke.ships[0].upgrades)) == (points, [], 4)
    more = squad(table, ship("lukeskywalker-battleofyavin", modification=["hullupgrade"]))
    assert breaches(more) == ["Luke Skywalker has a fixed loadout, and can't take Hull Upgrade."]


@pytest.mark.parametrize(
    ("table", "pilot"),
    [
        ("amg", ship("lukeskywalker-nextbox")),
        ("amg", ship("lukeskywalker", astromech=["r2d2-nextbox"])),
        ("first", {"name": "wedgeantilles-nextbox", "ship": "xwing"}),
    ],
)
def test_an_unknown_id_is_never_taken_for_a_similar_card(table, pilot):
    (breach,) = breaches(squad(table, pilot))
    assert "has no" in breach and "-nextbox" in breach


@pytest.mark.parametrize(
    ("pilots", "points", "found"),
    [
        ([ship("ace", cannon=["lance"]), ship("cadet"), ship("cadet")], 12, []),
        ([ship("ace", cannon=["lance"], talent=["nerve"])], 6, ["Ace's upgrades cost 11, over a loadout of 10."]),
        ([ship("ace", talent=["nerve", "nerve"])], 6, ["Nerve is Limited to one a ship, and Ace has 2."]),
        ([ship("ace")] * 2, 12, ["Ace is unique, and appears 2 times."]),
        ([ship("cadet")] * 3, 9, ["A squad may have 2 of Cadet, and this has 3."]),
        ([ship("drone")] * 2, 4, ["A squad may have 1 of Drone, and this has 2."]),
        ([ship("spy")], 3, ["Spy is for Rebel squads only."]),
        (
            [ship("ace", cannon=["prototype"])],
            6,
            ["The card table has no price for Prototype here, so it is not in the total."],
        ),
    ],
)
def test_an_uploaded_table_can_have_loadouts(pilots, points, found):
    read = squad(OWN, *pilots, faction="resistance")
    assert (read.points, breaches(read)) == (points, found)


@pytest.mark.parametrize(
    ("upgrades", "found"),
    [
        ({"title": ["vaksai"], "mod": ["autothrusters", "engineupgrade"]}, []),
        ({"mod": ["autothrusters"]}, ["Autothrusters does not fit a Kihraxz Fighter."]),
        ({"missile": ["chardaanrefit"]}, ["Chardaan Refit does not fit a Kihraxz Fighter."]),
        ({"torpedo": ["extramunitions"] * 2}, ["Extra Munitions is Limited to one a ship, and Black Sun Ace has 2."]),
    ],
)
def test_first_edition_limits_and_granted_actions(upgrades, found):
    pilot = {"name": "blacksunace", "ship": "kihraxzfighter", "upgrades": upgrades}
    assert breaches(squad("first", pilot, faction="scum")) == found


def test_another_list_or_total_is_a_note():
    read = squad("amg", ship("lukeskywalker"), ruleset="XWA", points=14)
    assert "built for XWA" in read.notes[0] and "14 points, and the card table 6" in read.notes[1]
    assert squad("xwa", ship("lukeskywalker"), ruleset="XWA", points=14).notes == []


def test_a_squad_of_the_other_edition_is_refused():
    with pytest.raises(Refused, match="is a second-edition squad"):
        squad("first", ship("lukeskywalker"))
    with pytest.raises(Refused, match="is a first-edition squad"):
        squad("xwa", {"name": "lukeskywalker", "ship": "xwing"})


@pytest.mark.parametrize("text", ["https://example.org/?f=Rebel&d=v9", "<https://example.org/squad/1>"])
def test_a_link_is_told_where_the_export_is(text):
    with pytest.raises(Refused, match=r"link.*Export XWS"):
        xws.pasted(text)


def test_a_written_squad_reads_back():
    read = squad("legacy", ship("lukeskywalker", modification=["hullupgrade"]), ship("wedgeantilles-battleofyavin"))
    written = xws.write_squad("Ours", read, first_edition_cards=False)
    assert xws.priced(xws.pasted(written), EDITIONS["legacy"].table) == read


def test_the_script_tabulates_ships_and_scaled_prices(tmp_path):
    pilot = {"name": "Ace", "xws": "ace", "initiative": 5, "cost": 6, "loadout": 10, "limited": 1, "ability": "Text"}
    dart = {"name": "Dart", "xws": "dart", "size": "Small", "faction": "First Order", "pilots": [pilot]}
    cost = {"variable": "size", "values": {"Small": 2, "Large": 5}}
    plate = {"name": "Plate", "xws": "plate", "cost": cost, "sides": [{"type": "Tech", "slots": ["Tech"]}]}
    files = {"pilots/a/dart.json": dart | {"stats": [{"type": "agility", "value": 3}]}, "upgrades/tech.json": [plate]}
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(json.dumps(data))
    ace, tech = tabulate_second_edition.rows(tmp_path)
    assert (ace["faction"], ace["agility"], ace["loadout"]) == ("firstorder", 3, 10)
    assert tech["points"] == "size:small=2|large=5"
