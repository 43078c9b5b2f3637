"""A club's own campaign: six players on a small map, or at ten times the size 60 players and 60 places."""

from benchmarks.club import Club

RULES = """
name = "Timed"
counters = { points = 0, credits = 100 }
battles = { scores = ["VP"], win = { points = 3, credits = "2D6x10" }, draw = { points = 1 } }
rounds = [{ pairing = "swiss", repeat = 4, lasts = "1 week" }, { stake = "any", repeat = 9, lasts = "1 week" }]
claims = [{ name = "Doctor", gives = { credits = -10 }, roll = "Surgery" }]
tables.Surgery = { dice = "D6", 1 = "Dies.", 2-6 = "Lives." }
standings.by = ["points", "opponents", "VP difference"]
map.deal = 1
[territories]
"""


async def tour(club: Club, scale: int) -> str:
    size = 6 * scale
    places = []
    for at in range(size):
        links = [f"Place {(at + step) % size}" for step in (1, 5)]
        places.append(f'"Place {at}" = {{ income = {{ credits = 10 }}, links = {links} }}')
    rules = RULES + "\n".join(places)
    await club.do("gm", "/campaign create ruleset:club name:Timed")
    await club.do("gm", f"/club rules file:{club.file('rules.toml', rules)}")
    await club.do("gm", "press Apply")
    with club.untimed():
        for number in range(size):
            await club.do(f"p{number}", f"/campaign join name:P{number}")
    await club.do("gm", "/campaign start")
    for _ in range(4):
        await _swiss_round(club)
    await club.script(f"""
        as p0
        /club rules
        /club claim name:Doctor
        /club table name:Surgery
        /club challenge opponent:P1 territory:{club.state.held_by("P1")[0]}
        as p1
        press Accept
        /battle date when:tomorrow 7pm
        /club played opponent:P0 result:won score:85-60
        as p0
        press Confirm
        /battle report story:We were robbed.
        as p5
        /campaign rename name:Fifth
        /campaign rename name:P5
        as gm
        /gm import file:{club.file("seats.csv", "name,credits" + chr(10) + "P4,77")}
        /club pair players:P2 & P3 v P4 & P5
        /gm rule winner:draw
    """)
    return "p0"


async def _swiss_round(club: Club) -> None:
    (one, other), *rest = (battle.seats for battle in club.state.battles.values())
    await club.do(one.lower(), f"/club played opponent:{other} result:won score:85-60")
    await club.do(other.lower(), "press Confirm")
    with club.untimed():
        for winner, _ in rest:
            await club.do("gm", f"/gm rule winner:{winner}")
    if club.state.round == 1:
        await club.script("as p0\n/club sit-out\n/club sit-out")
    await club.do("gm", "/club next")
