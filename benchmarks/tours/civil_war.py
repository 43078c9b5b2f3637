"""The Civil War in mid-season. At ten times the size it has the largest map, 40 players and long rolls of the dead."""

import json

from benchmarks.club import Club
from rules.games.civil_war import bases, major_victories
from rules.games.civil_war.galaxy import MOST
from rules.games.civil_war.state import enemy
from rules.lists.cards import first_edition

MEMBERS = {"Rebels": "rebel", "Empire": "imperial"}
SQUAD = json.dumps({"faction": "rebel", "pilots": [{"name": "prototypepilot", "ship": "awing"}] * 5})
DEAD = {"Rebels": ["R2-D2", "BB-8", "C-3PO"], "Empire": ["Mara Jade", "General Hux", "Agent Kallus"]}
WEATHER = 'tables.Weather = { dice = "D6", 1 = "Ion storm.", 2-6 = "Clear." }'


async def tour(club: Club, scale: int) -> str:
    await _lobby(club, scale)
    with club.untimed():
        for side, member in MEMBERS.items():
            for batch in range(scale - 1):
                names = ", ".join(f"{side} wingmate {batch}-{number}" for number in range(10))
                await club.do(member, f"/war casualty name:{names}")
    # Each side wins its own turns, which earns a Major Victory in every third.
    for turn in range(18):
        await _turn(club, turn)
    await club.do("rebel", "/attack base")
    await club.do("rebel", "press Withdraw")
    await club.do("rebel", "press Attack the Death Star")
    await _settle(club, "Empire")
    await club.do("imperial", f"/war relocate system:{bases.refuges(club.state, 'Empire')[0]}")
    await _major_victory(club, "Empire", use=False)
    await _two_tables(club)
    for side, member in MEMBERS.items():
        await club.do(member, f"/war revive name:{DEAD[side][0]}")
    await club.do("gm", "/gm counter name:Paint start:1")
    await club.do("gm", f"/gm table file:{club.file('weather.toml', WEATHER)}")
    return "rebel"


async def _lobby(club: Club, scale: int) -> None:
    await club.do("gm", "/campaign create ruleset:civil-war name:Timed")
    await club.do("gm", f"/war upload file:{club.file('cards.csv', first_edition())}")
    if scale > 1:
        names = [*club.state.systems, *(f"Outpost {number}" for number in range(MOST))][:MOST]
        rows = "".join(f"{name},{n % 8},{n % 3},{'yes' if n % 2 else 'no'}\n" for n, name in enumerate(names))
        file = club.file("map.csv", f"name,region,symbols,hexagon\n{rows}")
        await club.do("gm", f"/war upload file:{file}")
    for side, member in MEMBERS.items():
        await club.do(member, f"press Join {side}")
        with club.untimed():
            for number in range(1, 2 * scale):
                await club.do(f"{member}{number}", f"/campaign join name:{side}")
    await club.script("""
        as rebel
        /war recruit pilot:Jan Ors system:Ilum
        /war recruit pilot:Kyle Katarn system:Sullust
        /war dismiss pilot:Jan Ors
        press Deal recruits
        as gm
        /campaign start dice:heads
    """)


async def _turn(club: Club, turn: int) -> None:
    side = club.state.attacker
    member, system = MEMBERS[side], club.state.targets(side)[0]
    if turn % 3:
        await club.do(member, f"/attack system name:{system}")
    else:
        await club.do(member, "press Attack a system")
        await club.do(member, f"fill name:{system}")
    if turn % 6 == 0:
        if turn == 0:
            await club.do("rebel", f"/war squad file:{club.file('squad.json', SQUAD)}")
        await club.do("rebel", f"/war squad text:{SQUAD}")
        for command in ("/roster", "/status", "/standings", "/map"):
            await club.do(member, command)
    await _settle(club, side)
    await club.do(MEMBERS[enemy(side)], "press Nobody died")
    if turn < 2:
        await club.do(member, "press Record a death")
        await club.do(member, f"fill name:{DEAD[side][0]}")
    elif turn < 6:
        await club.do(member, f"/war casualty name:{DEAD[side][turn // 2]}")
    await _major_victory(club, side, use=turn < 12)


async def _two_tables(club: Club) -> None:
    await club.do("gm", "/campaign set setting:tables value:2")
    side = club.state.attacker
    await club.do(MEMBERS[side], f"/attack system name:{club.state.targets(side)[0]}")
    await club.do(MEMBERS[enemy(side)], "/war fly")
    await club.do(MEMBERS[side], "press End the turn")


async def _settle(club: Club, winner: str) -> None:
    await club.do(MEMBERS[winner], f"/result winner:{winner}")
    await club.do(MEMBERS[enemy(winner)], "press Confirm")


async def _major_victory(club: Club, side: str, *, use: bool) -> None:
    if major_victories.MajorVictory.open_in(club.state, seat=side):
        target = major_victories.targets(club.state, side)[0]
        await club.do(MEMBERS[side], f"/war major-victory system:{target}" if use else "press Decline")
