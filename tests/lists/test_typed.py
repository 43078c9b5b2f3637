"""Pasted lines and spreadsheets, for armies and gangs alike."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.core.model import Refused
from rules.lists import sheets
from rules.lists.reading import pasted
from rules.lists.roster import ARMY, GANG, OPTIONAL, Listed, Roster, Stashed

either = pytest.mark.parametrize("kind", [ARMY, GANG], ids=["army", "gang"])


def prices(roster):
    return [(row.name, row.points) for row in roster.rows]


@either
@pytest.mark.parametrize(
    "text",
    [
        "Krag, 245\n\nZoë, 55\n",
        "Krag - 245\nZoë – 55",
        "Krag: 245\nZoë: 55",
        "Krag (245)\nZoë [55]",
        "Krag 245pts\nZoë 55 credits",
        "1. Krag, 245\n2) Zoë, 55",
        "- Krag (245 points)\n- Zoë (55 points)",
        "Krag, 245\n   Zoë, 55,,",
        "Ours (300 points)\n- Krag (245 points)\n- Zoë (55 points)",
        "Stash: 60\n- Krag, 245\n- Zoë, 55",
        "Krag\t245\nZoë\t55",
        "Krag;245,00\r\nZoë;55,00",
        "| Krag | 245 |\n| Zoë | 55 |",
        '"Krag","245"\n"Zoë","55"',
        "Krag, 245; Zoë, 55;",
        "Krag, 245 Zoë, 55",
        "Krag - 245 Zoë - 55",
        "Krag (245 points) Zoë (55 points)",
        "Krag (245 points), Zoë (55 points)",
        "`Krag, 245; Zoë, 55`",
        "Krag (1) - 245 pts\nZoë - 55 pts\nTotal: 300",
        "Ours\nKrag, 245\nSubtotal, 245\nZoë, 55\nSubtotal, 55\nTotal, 300",
        "Krag, 245\nTotal, 245\nZoë, 55\nTotal, 55",
        "```\nname,cost\nKrag,245\nZoë,55\n```",
        "Ours\n\nPts;Name\n245;Krag\n245;Subtotal\n55;Zoë\n300;Total",
        "| Name | Cost |\n|---|---|\n| Krag | 245 |\n| Zoë | 55 |",
    ],
)
def test_armies_and_gangs_are_typed_in_the_same_ways(text, kind):
    roster = pasted(text, kind)
    assert (prices(roster), roster.questions(kind)) == ([("Krag", 245), ("Zoë", 55)], [])


@pytest.mark.parametrize(
    ("kind", "text", "row"),
    [
        (ARMY, "Captain; 150; HQ", ("Captain", 150, "HQ")),
        (ARMY, "Captain, hq, 150", ("Captain", 150, "HQ")),
        (ARMY, "HQ, 150, Captain", ("Captain", 150, "HQ")),
        (ARMY, "- Captain [150pts] HQ", ("Captain", 150, "HQ")),
        (ARMY, "Lord, the Unbroken, 265, Elite, hero", ("Lord, the Unbroken", 265, "Elites")),
        (ARMY, "Lord, the 3 Kings, 200", ("Lord, the 3 Kings", 200, "Other")),
        (ARMY, "10 Guardsmen (50 points)", ("10 Guardsmen", 50, "Other")),
        (ARMY, "Squad 2,100,Troops", ("Squad 2", 100, "Troops")),
        (ARMY, "Squad - 2, 100, Troops", ("Squad - 2", 100, "Troops")),
        (ARMY, "Titan (1,100 Points)", ("Titan", 1100, "Other")),
        (ARMY, "Titan - 1,100 pts", ("Titan", 1100, "Other")),
        (ARMY, "Titan, 2.000", ("Titan", 2000, "Other")),
        (ARMY, "Total, 20, Troops", ("Total", 20, "Troops")),
        (GANG, "Krag, Champion, 245, 6", ("Krag", 245, "Champion")),
        (GANG, "Krag;Champion;245;6", ("Krag", 245, "Champion")),
        (GANG, "Krag - Champion - 245", ("Krag", 245, "Champion")),
        (GANG, "Krag (Champion) 245cr", ("Krag", 245, "Champion")),
        (GANG, 'Vex "Sparks", Road Boss, 245', ('Vex "Sparks"', 245, "Road Boss")),
        (GANG, '"Sparks" Vex - 245', ('"Sparks" Vex', 245, "")),
        (GANG, "Cash, Juve, 40", ("Cash", 40, "Juve")),
    ],
)
def test_one_line(kind, text, row):
    assert [(each.name, each.points, each.role) for each in pasted(text, kind).rows] == [row]


@pytest.mark.parametrize("line", ["Mob (20) - 170 pts", "20x Mob 170pts", "Mob x20 (170 points)", "Mob, 20, 170 pts"])
def test_a_count_is_not_a_price(line):
    mob = pasted(f"Boss - 65 pts\n{line}", ARMY).rows[1]
    assert (mob.name, mob.count, mob.points) == ("Mob", 20, 170)


@pytest.mark.parametrize(
    "head", ["Raid (300 points)\nIncursion (1000 points)", "Raid (300 points)", "# Raid [300pts]", "Total - 300"]
)
def test_a_title_and_a_battle_size_are_not_units(head):
    army = pasted(f"{head}\nBoss (60 points)\nMob (90 points)\nWagon (150 points)", ARMY)
    assert (len(army.rows), army.stated, army.questions(ARMY)) == (3, 300, [])


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Boss - 65 pts\nMob (20)", "may be a count"),
        ("Boss (65 pts)\nMob\nWagon (150 pts)", "“Mob”, has no price"),
        ("Boss (65 pts)\n• Claw (10 pts)", "taken for wargear"),
        ("Wagon (150 pts)\nBoss (60 pts)\nMob (90 pts)", "may be the total"),
        ("Raid (1000 points)\nBoss (60 pts)\nMob (90 pts)", "total as 1000"),
        ("name,cost,total cost\nMob,9,90", "from the column “total cost”"),
        ("name,points\nMob,90\nTotal,95", "total as 95"),
    ],
)
def test_what_may_be_misread_is_asked_about(text, doubt):
    assert doubt in " ".join(pasted(text, ARMY).questions(ARMY))


def test_fighters_named_for_their_rank_are_numbered_and_are_not_subtotals():
    gang = pasted("Leader, 100\nGanger, 50\nGanger, 50\nGanger 2, 10", GANG)
    assert prices(gang) == [("Leader", 100), ("Ganger", 50), ("Ganger 3", 50), ("Ganger 2", 10)]


@pytest.mark.parametrize(
    "text",
    [
        "name,role,cost\nKrag,Champion,245\nStash,,60\nWealth,,305",
        "Krag, Champion, 245\nStash,,60\nWealth,,305",
        "Gang rating: 245\nCredits: 60\nReputation: 3\nKrag - 245",
    ],
)
def test_the_books_are_not_fighters(text):
    gang = pasted(text, GANG)
    assert (prices(gang), gang.credits, gang.questions(GANG)) == ([("Krag", 245)], 60, [])


@pytest.mark.parametrize("stash", ["Stash: Lasgun, Rope", "Stash\n- Lasgun (15 credits)\n- Rope"])
def test_a_pasted_gang_keeps_its_stash_gear_and_skills(stash):
    gang = pasted(f"Krag - 245\n  Axe, Mesh\n  Skills: Nerves of Steel\n  XP: 6\n{stash}", GANG)
    assert [(row.gear, row.skills, row.xp) for row in gang.rows] == [("Axe, Mesh", "Nerves of Steel", 6)]
    assert [item.name for item in gang.stash] == ["Lasgun", "Rope"]


def test_a_sheet_says_what_it_was_silent_on_and_what_was_not_kept():
    gang = pasted("Fighter,Cost,Weapons,Armour,XP,Painted,WS\nKrag,245,Axe,Mesh,6,yes,3+", GANG)
    assert (gang.rows[0].gear, gang.rows[0].xp) == ("Axe, Mesh", 6)
    assert gang.rows[0].silent_on == set(OPTIONAL) - {"gear", "xp"}
    assert gang.remarks() == ["Columns not kept: Painted and WS."]
    assert Roster.model_validate_json(gang.model_dump_json()) == gang


def test_an_unknown_status_is_a_note():
    gang = pasted("name,cost,status\nKrag,245,Alive\nZed,55,Captured\nPip,30,Sulking\nLate,90,Dead", GANG)
    assert [(row.status, row.notes) for row in gang.rows] == [
        ("fit", ""),
        ("unavailable", "Status: Captured."),
        ("fit", "Status: Sulking."),
        ("dead", ""),
    ]
    assert gang.points == 330 and "Sulking" in gang.remarks()[0]


@pytest.mark.parametrize(
    ("kind", "text", "why"),
    [
        (ARMY, "Captain, 150, HQ\nSquad, lots, Troops", "line 2"),
        (ARMY, "Titan, 1,200, Lord of War", "too many parts"),
        (ARMY, "Titan, 1,200 pts", "without a comma"),
        (ARMY, "Mob, 20, 170", "which number is the price"),
        (ARMY, "Mob - 20 - 170", "which number is the price"),
        (ARMY, "Mob, 17.5", "whole number from 0 to 9999"),
        (ARMY, "name,points\nSquad,-5", "whole number from 0"),
        (ARMY, "name,points\n", "no units"),
        (ARMY, "Squad, 1\n" * 101, "at most 100"),
        (ARMY, "word\n" * 5001, "more than 5000 lines"),
        (ARMY, "Boss (65 points) • 1x Claw Mob (90 points) • 10x Club", "lost its line breaks"),
        (ARMY, "Boss (65 points) HQ Mob (90 points) Troops", "semicolon"),
        (ARMY, "https://example.org/list/1", "is a link"),
        (GANG, "Krag, Champion, 245\nZed, Juve, lots", "line 2: .* cost should be a whole number"),
        (GANG, "Krag", "no fighters"),
        (GANG, "Krag, 245, 6", "role comes before the cost"),
        (GANG, "Krag, Champion, 1,245", "without a comma"),
        (GANG, "Krag, Champion, -5", "from 0 to 100000"),
        (GANG, "x,1\n" * 101, "101 living fighters"),
        (GANG, "x,1\n" * 100_000, "at most 100"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_refusal_has_its_cause_and_a_format_that_works(kind, text, why):
    with pytest.raises(Refused, match=why) as refusal:
        pasted(text, kind)
    assert kind.example in str(refusal.value) and "(Export)" in str(refusal.value)


AWKWARD = ["=SUM(A1)", "'=x", "'Ard", "-1", "+ HQ +", "@all", "Total", "Stash", "Credits", "name", "10x Mob", "```x"]
NAMES = st.sampled_from(AWKWARD) | st.text("aé'\"=-,;|(<{`1", min_size=1, max_size=8)


@either
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(name=NAMES, text=NAMES, flag=st.booleans(), role=st.sampled_from(["HQ", "Other", "Stash", "Total"]))
def test_a_written_roster_reads_back_unchanged(kind, name, text, flag, role):
    row = Listed(name=name, points=1100, role=role, hero=flag, warlord=flag, count=5, gear=text, notes=text, xp=3)
    late = Listed(name="Late one", points=9, role="Other", status="dead", injuries=["-1 BS", "Old wound"], skills=text)
    if kind is ARMY:
        row = Listed(name=name, points=1100, role=role, hero=flag, warlord=flag)
        late = Listed(name="Late one", points=9, role="Other", vehicle=True, status="dead")
    roster = Roster(rows=[row, late], stash=[Stashed(name=name, cost=15)], credits=60)
    written = sheets.write(roster, kind)
    read = pasted(written, kind)
    for each in read.rows:
        each.given = []
    assert read == roster
    assert not any(line.startswith(("=", "+", "-", "@")) for line in written.splitlines())
