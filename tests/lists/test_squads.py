import json

import pytest

from rules.core.model import Refused
from rules.core.upload import Upload
from rules.lists.cards import first_edition, read_cards
from rules.lists.xws import priced, uploaded

CARDS = read_cards(first_edition())


def squad(data):
    return priced(uploaded(Upload(name="squad.json", data=json.dumps(data).encode())), first_edition())


@pytest.mark.parametrize("typed", ["pilot", "PILOTS", "Pilot.", "Ｐｉｌｏｔ"])
def test_a_pilot_is_a_pilot_however_the_type_is_typed(typed):
    cards = read_cards(f"type,name,faction,ship,skill,points\n{typed},Rookie Pilot,rebel,X-wing,2,21")
    assert [card.name for card in cards.pilots] == ["Rookie Pilot"] and not cards.upgrades


def test_the_table_has_every_card_with_the_printed_corrections():
    assert (len(CARDS.pilots), len(CARDS.upgrades)) == (297, 362)
    assert CARDS.named("ARC Caster")[0].factions == ("rebel", "scum")
    assert CARDS.named("R4-E1")[0].unique
    assert sum(len(card.slots) == 2 for card in CARDS.upgrades) == 6


@pytest.mark.parametrize(
    ("faction", "name", "ship", "upgrades", "points"),
    [
        (
            "imperial",
            "tempestsquadronpilot",
            "tieadvanced",
            {"title": ["tiex1"], "system": ["advancedtargetingcomputer"]},
            21 + 5 - 4,
        ),
        ("imperial", "tempestsquadronpilot", "tieadvanced", {"title": ["tiex1"], "system": ["firecontrolsystem"]}, 21),
        (
            "scum",
            "cartelmarauder",
            "kihraxzfighter",
            {"title": ["vaksai"], "mod": ["hullupgrade", "guidancechips"]},
            20 + 3 - 1,
        ),
        ("rebel", "wedgeantilles", "xwing", {"torpedo": ["renegaderefit"], "ept": ["pushthelimit"]}, 29 - 2 + 3 - 1),
        ("rebels", "prototypepilot", "awing", {"missile": ["chardaanrefit"]}, 17 - 2),
        ("rebel", "wildspacefringer", "yt2400freighter", {"crew": ["r2d2"]}, 30 + 4),
        ("empire", "sienartestpilot", "tieadvancedprototype", [], 16),
        ("empire", "maarekstele", "tiedefender", {}, 35),
        ("empire", "maarekstele", "tieadvanced", {}, 27),
        ("rebel", "poedameron-swx57", "t70xwing", {}, 33),
        ("rebel", "poedameron", "t70xwing", {}, 31),
        ("rebel", "cr90corvetteaft", "cr90corvette", {}, 40),
        ("scum", "nashtahpuppilot", "z95headhunter", {}, 0),
    ],
)
def test_points_are_computed_from_the_cards(faction, name, ship, upgrades, points):
    read = squad({"faction": faction, "pilots": [{"name": name, "ship": ship, "upgrades": upgrades, "points": 1}]})
    assert (read.points, read.unknown) == (points, [])


@pytest.mark.parametrize("data", [[], {"faction": "rebel"}, {"faction": "rebel", "pilots": [{"upgrades": {"ept": 3}}]}])
def test_other_json_is_refused(data):
    with pytest.raises(Refused, match="not an XWS squad"):
        squad(data)
