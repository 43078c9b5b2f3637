"""Pilot careers: 6 pilots in their seventh mission, or the most, 24, with three fitted ships each."""

from benchmarks.club import Club
from rules.core.engine import PUBLIC
from rules.games.pilots.emperor.dealing import card
from rules.games.pilots.missions.logbook import FlownRef

STARTERS = ("T-65", "Y-Wing", "B-Wing", "HWK-290")
SPARES = {"K-Wing": ("Proton Torpedoes", "Seismic Charges", "Gunner"), "E-Wing": ("R2 Astromech", "Hull Upgrade")}


async def tour(club: Club, scale: int) -> str:
    pilots = [f"pilot{number}" for number in range(1, min(24, 6 * scale) + 1)]
    await club.do("gm", "/campaign create ruleset:pilots name:Timed")
    for number, who in enumerate(pilots):
        await club.do(who, f"/campaign join name:{who}")
        ship = STARTERS[number % len(STARTERS)]
        await club.do(who, f"press {ship}" if number % 2 else f"/pilot enlist ship:{ship}")
    await club.do("gm", "/campaign start")
    with club.untimed():
        for _ in range(3):
            await mission(club, pilots)
        for who in pilots if scale > 1 else ():
            await club.do("gm", f"/gm adjust seat:{who} what:credits value:+70 reason:Growth")
            for ship, cards in SPARES.items():
                await club.do(who, f"/pilot buy item:{ship}")
                for name in cards:
                    await club.do(who, f"/pilot buy item:{name} ship:{ship}")
    await _emporium(club, *pilots[:2])
    for _ in range(2):
        await mission(club, pilots)
    await _eventful_mission(club, pilots)
    await _corrections(club, pilots[-1])
    await _tables(club)
    await club.script("""
        /mission brief name:Postponed bounty:5
        /mission cancel
        /mission brief name:Next bounty:5
        /deadline set when:in 7 days
    """)
    for who in pilots[:3]:
        await club.do(who, "/mission join")
    return pilots[0]


async def _launch(club: Club, pilots: list[str]) -> None:
    await club.do("gm", "/mission brief name:Patrol bounty:8")
    for who in pilots:
        await club.do(who, "/mission join")
    await club.do("gm", "/mission launch")


async def mission(club: Club, pilots: list[str]) -> None:
    await _launch(club, pilots)
    await club.do("gm", "/mission end outcome:completed aces:none")
    for number, who in enumerate(pilots):
        await club.do(who, f"/pilot report hits:4 taken:1 kills:{'3, 1' if number == 0 else '1'}")
        if club.state.pilots[who].skill < 6:
            await club.do(who, "/pilot train")


async def _emporium(club: Club, first: str, second: str) -> None:
    await club.do("gm", f"/gm adjust seat:{first} what:credits value:+40 reason:Shopping")
    await club.do(first, "/pilot elite-slot")
    await club.do(first, "/pilot buy item:Predator")
    await club.do(first, "/pilot buy item:Y-Wing")
    for _ in range(3):
        await club.script(f"""
            as {first}
            /pilot shop
            press See the price list
            press Buy a card
            fill item:R5 Astromech
            /pilot fit item:R5 Astromech ship:Y-Wing
            /pilot fly ship:Y-Wing
            /pilot fly ship:T-65
            /pilot swap player:{second} give:R5 Astromech charge:1
            as {second}
            press Accept
            /pilot sell item:R5 Astromech
            /pilot buy item:Guidance Chips
            /pilot sell item:Guidance Chips
            /pilot ledger
        """)


async def _eventful_mission(club: Club, pilots: list[str]) -> None:
    leader, last = pilots[0], pilots[-1]
    await club.do("gm", "/mission brief name:Raid bounty:8")
    await club.do(last, "/mission leave")
    await _launch(club, pilots)
    listed = club.file("squad.json", card(club.state, club.state.flight, export=True).file.text)
    await club.script(f"""
        /emperor reroll
        /emperor reroll number:1
        press Re-roll one ship
        fill number:2
        /emperor list file:{listed}
        press See the enemy
        press Change a ship
        fill number:2 upgrades:Hull Upgrade
        /emperor edit ship:TIE Advanced upgrades:Concussion Missiles
        /emperor edit number:1 remove:yes
        /emperor squadron
        /emperor reveal
    """)
    for who in pilots[:3]:
        for label in ("Hit", "Was hit", "Kill: Pilot Skill 3", "Hit", "Take back"):
            await club.do(who, f"press {label}")
        await club.do(who, "/jump")
    await club.do(leader, "press Re-roll as Leader")
    await _give_back_the_reroll(club)
    await club.do(leader, "/mission reroll-spent")
    await _give_back_the_reroll(club)
    await club.do("gm", "press Mission completed")
    await club.do("gm", "/emperor aces aces:Backstabber")
    for who in pilots[:3]:
        await club.do(who, "press Debrief")
        await club.do(who, "fill")
    await club.do(pilots[3], "/pilot report shot_down:yes dice:hit")
    await club.do(pilots[3], "/pilot replace ship:B-Wing")
    for who in pilots[4:]:
        await club.do(who, "/pilot report hits:2")
    await _fatal_roll(club, last)
    await club.do("gm", "press Keep")
    await club.do(last, "/pilot enlist ship:A-Wing")


async def _give_back_the_reroll(club: Club) -> None:
    with club.untimed():
        await club.do("gm", "/gm adjust what:Leader's re-roll value:unspent reason:Timing")


async def _fatal_roll(club: Club, who: str) -> None:
    """Only the bot's own dice wait for the Leader, so fly alone until they kill."""
    with club.untimed():
        while True:
            await _launch(club, [who])
            await club.do("gm", "/mission end outcome:failed aces:none")
            await club.do(who, "/pilot report shot_down:yes")
            if not club.state.pilots[who].lost:
                return
            await club.do(who, "/pilot replace ship:Z-95")


async def _corrections(club: Club, who: str) -> None:
    with club.untimed():
        await _launch(club, [who])
        await club.do("gm", "/mission end outcome:failed aces:none")
        ended = club.campaign.position.numbers[PUBLIC]
        await club.do(who, "/pilot report hits:1")
    newest, *_ = FlownRef.suggest(club.state, None, {})
    await club.script(f"""
        /mission correct mission:{newest.value} outcome:completed
        as {who}
        /history entry:{ended}
        press Change the outcome
        fill bounty:9
        as gm
        press Agree to change it
    """)


async def _tables(club: Club) -> None:
    owned = club.file("collection.csv", "name,count\nX-Wing,8\nY-Wing,8\nB-Wing,8\nTIE Fighter,24\nTIE Bomber,4\n")
    await club.script(f"""
        /emperor tables
        /emperor upload file:{owned}
        /emperor collection item:TIE Interceptor count:4
        /emperor speciality roll:4 ship:TIE Bomber upgrades:Seismic Charges
    """)
