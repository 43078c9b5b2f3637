"""Planetary Empires: 6 armies of 20 units on 48 hexes, or 12 of 100 on 288. Each army holds a strip of two columns."""

from string import ascii_uppercase

from benchmarks.club import Club
from rules.games.planetary_empires import roll_tables
from rules.games.planetary_empires.battles.unclaimed import Rebellion
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.paperwork import advances, debriefs
from rules.games.planetary_empires.rounds import targets
from rules.games.planetary_empires.rounds.construction import unready
from rules.games.planetary_empires.rounds.declarations import Slot


async def tour(club: Club, scale: int) -> str:
    players, units, rows = (6, 20, 4) if scale == 1 else (12, 100, 12)
    seats = [f"army{number}" for number in range(players)]
    await _lobby(club, seats, units, rows)
    with club.untimed():
        for index, seat in enumerate(seats[:-1]):
            for column in ascii_uppercase[2 * index : 2 * index + 2]:
                for name in (f"{column}{row}" for row in range(1, rows * 3 // 4 + 1)):
                    if name not in club.state.owners:
                        await _adjust(club, name, seat)
        await _adjust(club, club.state.held_by(seats[-1])[0], "unclaimed")
        await _adjust(club, "master", seats[1], seats[-1])
    await _rare_round(club, seats)
    for _ in range(2):
        await _declare(club)
        await _fight(club, len(club.state.fights))
    await _declare(club)
    await _fight(club, 2)
    return seats[0]


async def _adjust(club: Club, what: str, value: str, seat: str = "") -> None:
    whose = f" seat:{seat}" if seat else ""
    await club.do("gm", f"/gm adjust what:{what} value:{value} reason:Set-up{whose}")


async def _press(club: Club, who: str, label: str, form: str = "") -> None:
    await club.do(who, "/status")
    await club.do(who, f"press {label}")
    if form:
        await club.do(who, f"fill {form}")


async def _lobby(club: Club, seats: list[str], units: int, rows: int) -> None:
    each = 3200 // (units - 2)
    pool = ["Lord, 150, HQ", "Seer, 100, HQ", *(f"Squad {n}, {each}, Troops" for n in range(1, units - 1))]
    listed = club.file("pool.csv", "\n".join(["name,points,role", *pool]))
    board = [
        f"{column}{row},town,{seats[index // 2] if row == 1 and index % 2 else ''}"
        for index, column in enumerate(ascii_uppercase[: 2 * len(seats)])
        for row in range(1, rows + 1)
    ]
    await club.do("gm", "/campaign create ruleset:planetary-empires name:Timed")
    for index, seat in enumerate(seats):
        await club.script(f"""
            as {seat}
            /campaign join name:{seat}
            /army import {f"file:{listed}" if index % 2 else f"lines:{'; '.join(pool)}"}
            /army remove name:Squad 1
            /army add name:Tank points:{each} role:Heavy Support
            /army edit name:Tank vehicle:true
            /army warlord unit:Lord table:Command
            press Keep
        """)
    await club.script(f"""
        /planet reroll hexes:{len(board)}
        /planet upload file:{club.file("board.csv", chr(10).join(["hex,terrain,start", *board]))}
        /planet edit hex:A1 terrain:city
        /planet export
        /planet tables file:{club.file("tables.csv", roll_tables.sheet(club.state.roll_tables))}
        /campaign start
    """)
    await _new_points(club, seats[0])


async def _new_points(club: Club, seat: str) -> None:
    """A list is cancelled and then accepted, and one with a renamed unit is refused and then allowed."""
    cheaper = [f"{unit.name}, {unit.points - 1}" for unit in club.state.pool(seat).values()]
    for label in ("Cancel", "Accept"):
        await club.script(f"as {seat}\n/army import lines:{'; '.join(cheaper)}\npress {label}")
    renamed = "; ".join(cheaper).replace("Tank", "Walker")
    for label in ("Refuse the list", "Allow the list"):
        await club.script(f"as {seat}\n/army import lines:{renamed}\npress Accept\nas gm\npress {label}")


async def _build(club: Club, seat: str) -> str:
    name = next(name for name in reversed(club.state.held_by(seat)) if name not in club.state.structures)
    taken = {club.state.structures.get(each) for each in hexes.around(name)}
    taken |= {project.structure for at, project in club.state.round.projects.items() if at in hexes.around(name)}
    kind = next(each for each in ("Bastion", "Manufactorum", "Power Station", "Shield Generator") if each not in taken)
    names = [unit.name for unit in club.state.pool(seat).values()]
    builders = names[-2 - len(names) // 10 :]
    await club.do(seat, f"/army build hex:{name} structure:{kind} units:{', '.join(builders)}")
    return name


async def _declare(club: Club) -> None:
    """Half build. Then each attacks a neighbour, or else a town in unrest."""
    for seat in unready(club.state)[::2]:
        await _build(club, seat)
    for seat in unready(club.state):
        await _press(club, seat, "Ready")
    while Slot.open_in(club.state):
        seat = club.state.round.to_declare[0]
        name = max(targets.legal(club.state, seat), key=club.state.owners.__contains__)
        dice = "" if name in club.state.owners else " dice:2"
        await club.do(seat, f"/attack hex name:{name}{dice}")


async def _fight(club: Club, battles: int) -> None:
    """Attackers win, and each side loses a squad and advances another."""
    for id_, fight in list(club.state.fights.items())[:battles]:
        if fight.defender:
            await club.do(fight.defender, "/army defend points:1500")
        await _press(club, fight.attacker, "Open my battle")
        await club.do(fight.attacker, f"/result winner:{fight.attacker} battle:{id_}")
        if fight.defender:
            await club.do(fight.defender, "press Confirm")
            await _press(club, fight.defender, "Ordinary defeat")
        else:
            await club.do("gm", f"/gm rule winner:{fight.attacker} battle:{id_}")
        for seat in filter(None, (fight.attacker, fight.defender)):
            debrief = debriefs.in_hand(club.state, seat)
            veterans = club.state.armies[seat].advances
            able = advances.eligible(club.state, debrief)
            lost, advanced, *_ = (unit.name for unit in able if "Squad" in unit.name and unit.id not in veterans)
            await club.do(seat, f"/army losses destroyed:{lost}")
            await club.do(seat, f"/army advance unit:{advanced} category:Melee")


async def _rare_round(club: Club, seats: list[str]) -> None:
    """Everything that a club does only now and then."""
    first, master, third, fourth, fifth, *others, subordinate = seats
    with club.untimed():
        await _adjust(club, "initiative", ", ".join(seats[:-1]))
        await _adjust(club, "structure at C2", "Bastion", master)
        await _adjust(club, "gp", "500", first)
        await _adjust(club, "advances of Lord", "Iron Diplomat (Eldar), Trusted Ally", first)
        await _adjust(club, "advances of Squad 2", "Shred", first)
    await club.do(first, f"/army unbuild hex:{await _build(club, first)}")
    await club.do(master, "/army queue first:E1")
    for seat in (master, *others):
        await club.do(seat, "/army pass")
    await club.script(f"as {first}\n/army ready\npress Not ready")
    for seat in seats[:-1]:
        await club.do(seat, "/army ready")
    await club.script(f"""
        as {first}
        press See the map
        /attack hex name:C2
        as {master}
        /army structure structure:Bastion
        /army delegate player:{subordinate}
        as {first}
        /army hire name:Militia points:50 source:PDF
        /army borrow player:{fifth} unit:Squad 2
        as {fifth}
        press Accept
        as gm
        /result winner:{first}
    """)
    await _press(club, subordinate, "Wiped out")
    await _press(club, master, "Give up")
    await _heroes(club, first, subordinate)
    await _rebellions(club, third, fourth, first)
    await _press(club, fifth, "Pass")
    await club.do("gm", "skip 15 days")
    await _press(club, "gm", "Extend by a week")
    await club.do(subordinate, "/army losses destroyed:Squad 2, Squad 3")
    await club.do(fourth, "/army withdraw")
    await club.do("gm", "/planet end-round")


async def _heroes(club: Club, seat: str, opponent: str) -> None:
    await club.do(seat, "/army losses destroyed:Lord, Seer")
    await _press(club, seat, "Roll for the fallen (table dice)", "dice:1 3")
    for who, label in ((seat, "Rescued"), (seat, "Protect W"), (opponent, "Protect T")):
        await _press(club, who, label)
    await _press(club, seat, "Roll the wound: Seer (table dice)", "dice:1")
    await _press(club, seat, "WS 4")
    await _press(club, seat, "Advance a unit", "unit:Squad 2 category:Melee dice:5")
    await _press(club, seat, "Feel No Pain")
    with club.untimed():
        await _adjust(club, "advances of Seer", "Tactical Genius", seat)
    await _press(club, seat, "Recon")


async def _rebellions(club: Club, beaten: str, unopposed: str, volunteer: str) -> None:
    async def provoke(seat: str) -> tuple[str, str]:
        """The hex, and the rival who is asked to lead its rebels."""
        name = next(name for name in targets.legal(club.state, seat) if name not in club.state.owners)
        await club.do(seat, f"/attack hex name:{name} dice:1")
        return name, Rebellion.open_in(club.state)[-1].seat

    _, rival = await provoke(beaten)
    await _press(club, rival, "Lead the rebels", "units:Squad 4")
    await club.do("gm", "/result winner:locals")
    for label in ("No losses", "Claim", "No advance"):
        await _press(club, rival, label)
    name, rival = await provoke(unopposed)
    await _press(club, rival, "Stay out")
    await club.do(volunteer, f"/army locals hex:{name}")
