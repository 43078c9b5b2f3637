"""Eternal Necromunda: 8 gangs of 12 fighters in mid-season, or 24 gangs of 40."""

from importlib import resources

from benchmarks.club import Club

# Between them, the first two gangs hold every territory that has an action of its own.
TERRITORIES = ("13 41 55", "31 66 11", "15 21 25", "35 45 51")
CYCLES = 2


async def tour(club: Club, scale: int) -> str:
    gangs, fighters = (8, 12) if scale == 1 else (24, 40)
    names = [f"gang{number}" for number in range(gangs)]
    listed = "; ".join(f"Fighter {number}, Ganger, {1000 // fighters}" for number in range(fighters))
    await club.do("gm", "/campaign create ruleset:necromunda name:Timed")
    for number, name in enumerate(names):
        await club.do(name, f"/campaign join name:{name}")
        await club.do(name, f"/gang found rating:1000 credits:500 dice:{TERRITORIES[number % 4]}")
        await club.do(name, f"/gang import lines:{listed}")
    await club.do("gm", "/campaign start")
    with club.untimed():
        for _ in range(CYCLES):
            for one, other in zip(names[::2], names[1::2], strict=True):
                await quick_battle(club, one, other)
            await club.do("gm", "skip 2 weeks")
    for one, other in list(zip(names[2::2], names[3::2], strict=True))[:3]:
        await _club_night(club, one, other)
    await _takeover(club, *names[:2])
    await _rarities(club, *names[:4])
    return names[0]


async def quick_battle(club: Club, one: str, other: str) -> None:
    await club.do(one, f"/gang battle opponent:{other}")
    await club.do(other, f"/gang battle opponent:{one}")
    await club.do("gm", f"/result winner:{one}")
    for who in (one, other):
        await club.do(who, "/gang income")
        await club.do(who, "press Keep")


async def _club_night(club: Club, one: str, other: str) -> None:
    """The everyday round: a battle, its casualties, income and shopping."""
    await club.script(f"""
        as {one}
        /gang battle opponent:{other}
        as {other}
        press Accept
        /gang equaliser crew:700 enemy_crew:800
        press Nerve
        press {one} won
        as {one}
        press Confirm
    """)
    for who in (one, other):
        await club.script(f"""
            as {who}
            /gang rewards credits:40 reputation:1
            /gang injury fighter:Fighter 3 dice:22
            press Roll income
            /status
            press Keep
            /gang spend amount:15 item:a knife fighter:Fighter 2
            /gang xp lines:Fighter 1: 3; Fighter 2: 1
            /gang fighter name:Fighter 1 skills:Dodge
            /gang downtime
            press Hire a fighter
            fill name:Recruit cost:25 role:Juve
        """)


async def _takeover(club: Club, one: str, other: str) -> None:
    """A battle with everything in it."""
    await club.script(f"""
        /gm adjust seat:{one} what:territory Mine value:held reason:Timing
        /campaign set setting:territory_limit value:4
        /gm adjust seat:{other} what:territory Drug den value:held reason:Timing
        /gm adjust seat:{other} what:territory Iron slag value:held reason:Timing
        as {one}
        /gang rating value:1200
        /attack territory opponent:{other} territory:Iron slag
        press Never mind
        /attack territory opponent:{other} territory:Drug den
        as {other}
        press Accept
        press Counter
        fill territory:Fighting pits
        press Ask to call it off
        as {one}
        press Decline
        /gang workshop weapon:Axe cost:30
        /result winner:{one}
        as {other}
        press Confirm
        press Worthy defeat
        /gang injury fighter:Fighter 4, Fighter 5 dice:52 62
        press Re-roll for Fighter 4 (table dice)
        fill dice:22
        /gang income
        press Take the Bazaar's rarity
        press Re-roll
        press Ask the chirurgeon's fee
        /gang injury fighter:Fighter 7, Fighter 8 dice:61 61
        /gang doctor doctor:rogue fighter:Fighter 8
        /gang downtime
        press Pay
        /gang downtime
        press Use the rogue doc
        /gang reputation
        press See what reputation buys
        /gang reputation spend:search dice:62 63 65
        press Take Guild contact
        fill give:Toxic dump
        as {one}
        /gang downtime
        press Discard Weapon workshop
        /gang income dice:3 2 2 2
        /gang work territory:Iron slag fighter:Fighter 1 target:4 dice:3
        /gang pits fighter:Fighter 2, Fighter 3 target:4
        press Keep
        press Roll the mine injury
        fill fighter:Fighter 6
        /gang hire name:Veteran cost:90 role:Champion
        /gang spend amount:15 item:a lasgun
        /gang give item:a lasgun fighter:Veteran
        /gang downtime
        press Put gear in the stash
        fill item:Veteran: a lasgun cost:15
        press Give from the stash
        fill item:a lasgun fighter:Veteran
        press Add XP or an advance
        fill name:Veteran xp:2 gained:+1 WS advance:20
        press Correct your credits
        fill credits:300
        /gang spend amount:15 item:an axe
        /gang downtime
        press Sell from the stash
        fill item:an axe amount:10
        /gang sell amount:10 item:a rope
        /gang import lines:Veteran, Champion, 900
        press Accept
        /gang downtime
        press See your roster
        /gang injury fighter:Veteran dice:66
        as gm
        /gm adjust seat:{one} what:reputation value:5 reason:Timing
        as {one}
        /gang downtime
        press Salvage from Veteran
        fill amount:30
        /gang downtime
        press Rebuild
        fill amount:1
        /gang hire name:Heir cost:100
    """)


async def _rarities(club: Club, *names: str) -> None:
    table = resources.files("rules.games.necromunda").joinpath("territories.csv").read_text("utf-8")
    await club.script(f"""
        as {names[2]}
        /gang battle opponent:{names[0]}
        as {names[0]}
        press Decline
        /gang territories
        /gang injuries
        as gm
        /gang upload file:{club.file("table.csv", table)}
        /gang season
        as {names[3]}
        /campaign leave
        as latecomer
        /campaign join name:latecomer
        /gang found rating:900
        /gang regroup
        as {names[0]}
        press Confirm
        /gang battle opponent:{names[2]}
        as {names[2]}
        press Accept
    """)
