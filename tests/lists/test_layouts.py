"""One small army, written for these tests in each builder's layout."""

import re

import pytest

from rules.lists.reading import pasted
from rules.lists.roster import ARMY

APP = """Ash Company (1,015 Points)

Iron Wardens
Siege Cadre (3 Detachment Points)
Strike Force (2,000 Points)

CHARACTERS

Marshal (95 Points)
  • Warlord
  • 1x Relic blade
    1x Pistol
  • Enhancement: Old Oath

BATTLELINE

Line Squad (170 Points)
  • 10x Trooper
     ◦ 10x Rifle

OTHER DATASHEETS

Siege Tank (750 Points)
  • 1x Armoured tracks

Exported with App Version: v2.0.3 (1), Data Version: v879
"""
ATTACHED = APP.replace("CHARACTERS", "Attached Units\nAttached Unit 1").replace(
    "  • Warlord", "• Attached as: Leader (Character)\n  • Warlord"
)
BANNER = """+++++++++++++++++++++++
+ FACTION KEYWORD: Imperium - Iron Wardens
+ TOTAL ARMY POINTS: 1015pts
+
+ WARLORD: Char1: Marshal
+ ENHANCEMENT: Old Oath (on Char1: Marshal)
& Spare Oath (on Char1: Marshal)
+ NUMBER OF UNITS: 3
+ SECONDARY: - Bring It Down: (1x2) - Assassination: 1 Characters
+++++++++++++++++++++++
"""


def translated(*words):
    english = ("1,015", "2,000", "Points", "Strike Force", "CHARACTERS", "Warlord", "BATTLELINE", "OTHER DATASHEETS")
    text = APP
    for old, new in zip(english, words, strict=True):
        text = text.replace(old, new)
    return text


LAYOUTS = {
    "app": APP,
    "app, with attached units": ATTACHED,
    "app, without its indents": re.sub(r"(?m)^ +", "", APP),
    "app, without its empty lines": APP.replace("\n\n", "\n"),
    "app, with a long title": f"A title\nin verse\n{APP}",
    "app, in a code block": f"```\n{APP}```".replace("\n", "\r\n"),
    "app, with footnotes and errors": APP.replace("(170 Points)", "(170 Points)*").replace(
        "Exported", "* This has another keyword\n\nERRORS\n• Spend at most 500 points on allies\n\nExported"
    ),
    "French": translated(
        "1\u202f015", "2000", "points", "Force de Frappe", "PERSONNAGES", "Seigneur de Guerre", "LIGNE", "AUTRES"
    ),
    "German": translated(
        "1.015", "2.000", "Punkte", "Streitmacht", "CHARAKTERMODELLE", "Kriegsherr", "LINIENTRUPPEN", "ANDERE"
    ),
    "Spanish": translated(
        "1015", "2000", "puntos", "Fuerza de choque", "PERSONAJES", "Señor de la guerra", "LÍNEA", "OTRAS"
    ),
    "WTC": f"""{BANNER}
Char1: 1x Marshal (95 pts): Relic blade, Pistol
Enhancement: Old Oath (+15 pts)
Leading Line Squad

10x Line Squad (170 pts)
• 10x Trooper
    9 with Rifle
1x Siege Tank (750 pts): Armoured tracks, 2x Cannon

Created with newrecruit.eu v35.51""",
    "New Recruit, GW": f"""{BANNER}
CHARACTER
Marshal (95 pts)
• Old Oath (+15 pts)
OTHER DATASHEETS
Line Squad (170 pts)
• 10x Trooper
Siege Tank (750 pts)
• 1x Armoured hull""",
    "New Recruit, Markdown": """Imperium - Iron Wardens - Ash Company - [1015 pts]

# ++ Army Roster ++ [1015 pts]
## Configuration
Battle Size: Strike Force (2000 Point limit)
Show/Hide Options
## Epic Hero [95 pts]
Marshal [95 pts]: Warlord, Relic blade
## Battleline [170 pts]
Line Squad [170 pts]:
• 10x Trooper: Rifle
## Vehicle [750 pts]
Siege Tank [750 pts]: 2 cannons (2x Cannon)""",
    "BattleScribe": """++ Patrol Detachment 0CP (Iron Wardens) [50 PL, 1,015pts] ++
+ Configuration +
Battle Size [6CP]: 2. Incursion (51-100 Total PL / 501-1000 Points)
+ HQ [5 PL, 95pts] +
**Marshal [5 PL, -1CP, 95pts]:** Relic blade [10pts], Warlord
+ Troops +
Line Squad [9 PL, 170pts]
. 9x Trooper [153pts]: 9x Rifle
. . Banner [5pts]
+ Dedicated Transport +
Siege Tank [36 PL, 750pts]
++ Total: [50 PL, 5CP, 1,015pts] ++
Created with BattleScribe""",
    "WarOrgan": """Ash Company [1015 points]
Iron Wardens
Battle Size: Strike Force (2000 point limit)

Detachments: Siege Cadre

Marshal [95 points]
\t• Warlord
\t• Old Oath [+15 points], Pistol and Relic blade

Line Squad [170 points]
\t• 10 Troopers with Rifle

Siege Tank [750 points]
\t• 2 Cannons, Armoured tracks and Searchlight

Created with WarOrgan (https://warorgan.com)""",
    "ListForge": """Ash Company - Iron Wardens - Siege Cadre (1015 Points)

Character:
Marshal (95 pts)
  • E: Old Oath
  • Warlord

Battleline:
Line Squad (170 pts)
  • 10x Trooper

Vehicle:
Siege Tank (750 pts)
  • Cannon""",
    "typed, with subtotals": """Ash Company (1015 points)
Iron Wardens
Characters (95 points)
  - Marshal (95 points) - Warlord
Troops (170 points)
  - Line Squad (10) - 170 pts
Vehicles (750 points)
  - Siege Tank: 750 pts""",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_army(layout):
    army = pasted(LAYOUTS[layout], ARMY)
    assert [(row.name, row.points, row.hero, row.vehicle, row.warlord) for row in army.rows] == [
        ("Marshal", 95, True, False, True),
        ("Line Squad", 170, False, False, False),
        ("Siege Tank", 750, False, True, False),
    ]
    assert (army.stated, army.questions(ARMY), army.remarks()) == (1015, [], [])


def test_headings_give_roles_and_wargear_is_kept():
    rows = pasted(APP, ARMY).rows
    assert [row.role for row in rows] == ["Character", "Battleline", "Other"]
    assert rows[0].gear == "1x Relic blade, 1x Pistol, Enhancement: Old Oath"
    assert [row.role for row in pasted(ATTACHED, ARMY).rows] == ["Character", "Battleline", "Other"]


def test_a_total_that_differs_shows_both_and_the_doubtful_lines():
    total, *doubts = pasted(APP.replace("Line Squad (170 Points)", "Line Squad"), ARMY).questions(ARMY)
    assert "1015 points" in total and "2 units, adding up to 845" in total
    assert any("Line 17, “Line Squad”, has no price" in doubt for doubt in doubts)


def test_a_list_that_was_cut_short_is_questioned():
    assert "adding up to 265" in pasted(APP.partition("OTHER")[0], ARMY).questions(ARMY)[0]
