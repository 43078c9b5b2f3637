"""Time Planetary Empires on the simulated server, against the bare command of commands.py.

    python benchmarks/planetary_empires.py [FOLDER]

Each figure is the median time to an interaction's first response, over a campaign of 20 rounds.
"""

import asyncio
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from commands import Stopwatch, floor

from bot import pictures
from bot.demo.player import Player
from bot.demo.server import Server, simulate
from rules.planetary_empires import advances, debriefs, targets
from rules.planetary_empires.state import Planet

SIZES = {"small": (2, 60, 10), "usual": (6, 48, 25), "large": (12, 300, 60)}  # players, hexes, units in a pool


def next_move(planet: Planet) -> tuple[str, str]:
    """Every attack meets a battle where it can, and every battle is drawn."""
    for seat, debrief in debriefs.current(planet).items():
        if debrief.step == "losses":
            return seat, "/army losses destroyed:" + "".join(debriefs.took_part(planet, debrief)[1:][-1:])
        fresh = [unit for unit in advances.eligible(planet, debrief) if unit not in planet.armies[seat].advances]
        return seat, f"/army advance unit:{fresh[0]} category:Gunnery" if fresh else "press No advance"
    for id_, battle in planet.battles.items():
        fight = planet.fights[id_]
        return (fight.defender or "gm") if battle.report else fight.attacker, "/result winner:draw"
    seat = planet.round.to_declare[0]
    name = min(targets.legal(planet, seat), key=lambda name: name not in planet.owners)
    calm = name in planet.owners or planet.land[name] == "plain"
    return seat, f"/attack hex name:{name}" + f" dice:{2 if planet.round.number % 2 else 5}" * (not calm)


async def play(server: Server, watch: Stopwatch, size: str) -> str:
    players, hexes, units = SIZES[size]
    gm, pool = Player(server), "; ".join(f"Squad {n}, {3500 // units}, Troops" for n in range(units))
    await gm.do("/campaign create ruleset:planetary-empires name:Timed")
    for seat in (f"Army {n}" for n in range(players)):
        for line in (f"/campaign join name:{seat}", f"/army import lines:{pool}"):
            await watch.time(f"{' '.join(line.split()[:2])}|{size}", Player(server, seat).do(line))
        for _ in range(5):
            await watch.time(f"/army import|{size}", Player(server, seat).do(line))
    for line in (f"/planet reroll hexes:{hexes} seed:1", "/campaign set setting:rounds value:21", "/campaign start"):
        await gm.do(line)
    campaign = await server.bot.campaigns.find(server.channel.id)
    while (planet := campaign.state).round.number <= 20 and planet.phase == "live":
        if planet.round.stage == "construction":
            await gm.do("skip 1 day")
            looking = Player(server, "Army 0")
            for line in ("/status", "/roster", "/standings"):
                await watch.time(f"{line}|{size}", looking.do(line))
            await watch.time(f"autocomplete|{size}", looking.suggest("/attack hex name:c"))
            continue
        seat, line = next_move(planet)
        await watch.time(f"{line.partition(':')[0].rpartition(' ')[0]}|{size}", Player(server, seat).do(line))
        assert campaign.state is not planet, f"{seat} was refused: {line}"
    picture, drawn = campaign.rules.map(campaign.state, None).picture, []
    for turn in range(7):
        start = perf_counter()
        pictures.draw(picture.model_copy(update={"data": picture.data.replace("to win", f"to win {turn}")}))
        drawn.append(perf_counter() - start)
    return f"{size}: a map takes {1000 * median(drawn):.0f} ms, and the state {len(campaign.position.snapshot)} bytes."


async def main(folder: Path) -> None:
    watch, notes = Stopwatch(), []
    for size in SIZES:
        await floor(folder, watch)
        async with simulate(folder / f"{size}.db") as server:
            watch.watch(server.env)
            notes.append(await play(server, watch, size))
    bare = watch.median("floor")
    print(f"| Interaction | {' | '.join(SIZES)} |\n|---|---|---|---|")
    for name in (key.removesuffix("|large") for key in list(watch.times) if key.endswith("|large")):
        if name.startswith(("/", "auto")):
            times = (watch.median(f"{name}|{size}") for size in SIZES)
            print(f"| {name} | {' | '.join(f'{each:.1f} ms, {each / bare:.1f}x' for each in times)} |")
    print(f"\nThe bare command: {bare:.2f} ms.", *notes, sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=sys.argv[1] if len(sys.argv) > 1 else None) as temporary:
        asyncio.run(main(Path(temporary)))
