"""For each game, an opening and a round of ordinary play that can be repeated for thousands of entries."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from benchmarks.club import Club
from benchmarks.tours import necromunda, pilots
from rules.games.planetary_empires.rounds import targets
from rules.games.planetary_empires.rounds.declarations import Slot

PLAYERS = ("one", "two", "three", "four")


class Season(NamedTuple):
    game: str
    opening: Callable[[Club], Awaitable[None]]  # from the lobby to the start
    round: Callable[[Club], Awaitable[None]]  # it has a move by the member "one"


async def _answer_all(club: Club, *labels: str) -> None:
    """Until nothing that is owed has one of those buttons."""
    while owed := [
        (prompt.seats[0].lower(), answer.label)
        for prompt in club.campaign.position.prompts
        for answer in prompt.answers
        if answer.label in labels and not prompt.optional
    ]:
        seat, label = owed[0]
        await club.script(f"as {seat}\n/status\npress {label}")


async def _open_war(club: Club) -> None:
    await club.script("as one\n/campaign join name:Rebels\nas two\n/campaign join name:Empire")
    await club.do("gm", "/campaign start dice:heads")


async def _two_turns(club: Club) -> None:
    for mover, other in (("one", "two"), ("two", "one")):
        await club.script(f"""
            as {mover}
            /attack system name:Ilum
            /result winner:draw
            as {other}
            press Confirm
            press Nobody died
        """)


async def _open_squadron(club: Club) -> None:
    for who in PLAYERS:
        await club.script(f"as {who}\n/campaign join name:{who}\n/pilot enlist ship:T-65")
    await club.do("gm", "/campaign start")


async def _mission(club: Club) -> None:
    await pilots.mission(club, list(PLAYERS))
    await club.script("as one\n/pilot buy item:Guidance Chips\n/pilot sell item:Guidance Chips")


async def _open_hive(club: Club) -> None:
    await club.do("gm", "/campaign set setting:main_battles value:20")
    for who, dice in zip(PLAYERS, necromunda.TERRITORIES[2:], strict=False):
        await club.script(f"as {who}\n/campaign join name:{who}\n/gang found rating:1000 credits:500 dice:{dice}")
    await club.do("gm", "/campaign start")


async def _gang_fight(club: Club) -> None:
    """All in one cycle, which keeps every card's buttons alive."""
    with club.untimed():
        for who in () if club.state.mains_left("one") else ("one", "two"):
            await club.do("gm", f"/gm adjust seat:{who} what:main battles left value:20 reason:Timing")
    await necromunda.quick_battle(club, "one", "two")
    await club.script("as one\n/gang sell amount:2 item:a club\n/gang spend amount:1 item:a club")
    await club.script("as one\n/gang downtime\npress Sell from the stash\nfill item:a club amount:1")


async def _open_storm(club: Club) -> None:
    await club.do("gm", "/campaign set setting:turns value:200")
    for who, team in (("one", "Red"), ("two", "Blue")):
        await club.script(f"as {who}\n/campaign join name:{team}\n/fleet buy item:Balanced fleet")
    await club.script("/campaign start\nas one\n/fleet move force:Alpha to:Storinal")


async def _storm_turn(club: Club) -> None:
    """A war has at most 200 turns, so each has many orders."""
    for who, team in (("two", "Blue"), ("one", "Red")):
        home = next(force.region for force in club.state.teams[team].forces.values() if force.name == "Beta")
        for _ in range(4):
            await club.script(f"""
                as {who}
                /fleet strike force:Beta to:{home}
                /fleet hold force:Wing 2
                /fleet organise force:Delta name:Reserve
                /fleet organise force:Reserve name:Delta
            """)
    await club.script("as one\n/fleet submit\nas two\n/fleet submit\nas one\n/fleet report\n/fleet hold force:Gamma")


async def _open_planet(club: Club) -> None:
    await club.do("gm", "/campaign set setting:rounds value:100")
    seats = [*PLAYERS, "five", "six", "seven", "eight"]
    for who in seats:
        await club.script(f"""
            as {who}
            /campaign join name:{who}
            /army import lines:Lord, 150, HQ; Squad 1, 1000, Troops; Squad 2, 1000, Troops
            /army warlord unit:Lord table:Command
            press Keep
        """)
    board = [f"{column}{row},town,{seats.pop() if row < 3 else ''}" for column in "ABCD" for row in (1, 2, 3, 4)]
    await club.do("gm", f"/planet upload file:{club.file('board.csv', chr(10).join(['hex,terrain,start', *board]))}")
    await club.do("gm", "/campaign start")


async def _planet_round(club: Club) -> None:
    """Everyone attacks a neighbour and draws, so that the map stays as it is."""
    await _answer_all(club, "Ready")
    while Slot.open_in(club.state):
        seat = club.state.round.to_declare[0]
        held = [name for name in targets.legal(club.state, seat) if name in club.state.owners]
        await club.do(seat, f"/attack hex name:{held[0]}" if held else "/army pass")
    for id_, fight in list(club.state.fights.items()):
        await club.do(fight.defender, "/army defend points:1000")
        await club.do(fight.attacker, f"/result winner:draw battle:{id_}")
        await _answer_all(club, "Confirm", "No losses", "No advance")


async def _open_league(club: Club) -> None:
    for who in PLAYERS:
        await club.do(who, f"/campaign join name:{who}")
    await club.do("gm", "/campaign start")


async def _league_games(club: Club) -> None:
    for rival in PLAYERS[1:]:
        await club.script(f"as one\n/club played opponent:{rival} result:won\nas {rival}\npress Confirm")


SEASONS = (
    Season("civil-war", _open_war, _two_turns),
    Season("pilots", _open_squadron, _mission),
    Season("necromunda", _open_hive, _gang_fight),
    Season("imperial-storm", _open_storm, _storm_turn),
    Season("planetary-empires", _open_planet, _planet_round),
    Season("club", _open_league, _league_games),
)
