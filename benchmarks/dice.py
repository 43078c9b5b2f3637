"""Rolling against d20, and how long odds take up to their limit. Run as `python benchmarks/dice.py`."""

import asyncio
import os
import platform
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median

import d20

from bot import pictures
from bot.demo.player import Player
from bot.demo.server import simulate
from bot.ui.markup import Markup
from rules.core.model import Refused
from rules.dice import chances, effort, notation, rolling, working
from rules.dice.odds import odds

COMPARED = ["1d20", "3d6*5", "4d6kh3", "20d6", "200d6"]
OTHERS = ["2d6+3", "2d20kl1", "(1d8+4)*2-1d4", "8d6e6", "1000d6", "1000d1000"]
EACH = 2  # times as fast as d20, on each expression
MEAN = 5  # and in their geometric mean
USUAL = ["2d6", "20d6 3+ 4+", "3 red with focus vs 2 green", "1000d6"]
SHAPES = [
    *("{}d100", "{}d1000", "{}d66", "{}d6!", "{}d20!", "2d{}!", "{}d6! 4+ 4+", "{}d6r1 2+ 3+ 4+ 5+"),
    *("{}d6kh3", "{}d6d1", "{}d20kh10", "4d{}kh3", "3d{}kh2", "{}d6d2 4+ 4+", "{}d1000kh1"),
    *(
        "(1d{})d6",
        "(1d6)d{}",
        "(1d{})d6 4+",
        "d{0}*d{0}",
        "{0}d6*{0}d6",
        "{0}d6-{0}d6",
        "{0} red with lock vs {0} green",
    ),
]
MARKUP = Markup({}, {})


def ours(typed: str) -> str:
    return "\n".join([line for each in notation.parse(typed) for line in working.lines(rolling.roll(each, os.urandom))])


def theirs(typed: str) -> str:
    # d20 caches no parse when comments are allowed, and labels are always allowed here.
    return str(d20.roll(typed, allow_comments=True))


def microseconds(*runs: Callable[[], object]) -> list[float]:
    """CPU time: the best of 25 batches for each, taken in turn so that a busy machine slows them alike."""
    batches = [[timeit.timeit(run, timer=time.process_time, number=40) / 40 * 1e6 for run in runs] for _ in range(25)]
    return [min(times) for times in zip(*batches, strict=True)]


def compare(typed: str) -> tuple[float, float]:
    own = typed.replace("e6", "!")
    peer, plain, escaped = microseconds(lambda: theirs(typed), lambda: ours(own), lambda: MARKUP.markdown(ours(own)))
    print(f"{own:16}{peer:9.1f}{plain:9.1f}{peer / plain:6.1f}x{escaped:9.1f}{peer / escaped:6.1f}x")
    return peer / plain, peer / escaped


def allowed(typed: str) -> bool:
    try:
        effort.check(notation.parse(typed))
    except Refused:
        return False
    return True


def answer(typed: str) -> float:
    """Milliseconds of CPU from the text to the card and its PNG."""
    start = time.process_time()
    card = chances.card([odds(each) for each in notation.parse(typed)])
    assert card.picture
    pictures.draw(card.picture)
    taken = (time.process_time() - start) * 1000
    print(f"{typed:40}{taken:7.0f} ms")
    return taken


async def in_discord(database: Path) -> None:
    async with simulate(database) as server:
        player = Player(server)
        for line in ("/roll {}d6", "say @Adjutant {}d6", "/roll 1000d1000+{}", "/odds {}d6"):
            times = []
            for number in range(1, 31):
                start = time.process_time()
                await player.do(line.format(number))
                times.append((time.process_time() - start) * 1000)
            print(f"{line.format('N'):40}{median(times):7.1f} ms")


def main() -> None:
    print(f"Python {platform.python_version()}, {platform.machine()}\n\nParse, roll and format, in µs")
    print(f"{'':16}{'d20':>9}{'ours':>9}{'':7}{'escaped':>9}")
    plain, escaped = zip(*map(compare, COMPARED), strict=True)
    print(f"{'Geometric mean':34}{geometric_mean(plain):6.1f}x{geometric_mean(escaped):15.1f}x\n")
    for typed in OTHERS:
        compare(typed)

    print("\nOdds, with the chart (the first loads Pillow)")
    for typed in ["d6", *USUAL]:
        answer(typed)
    print("\nThe largest of each shape that is not refused")
    largest = [next(filter(allowed, map(shape.format, range(1000, 0, -1)))) for shape in SHAPES]
    print(f"Slowest: {max(map(answer, largest)):.0f} ms")
    print(f"A refusal: {microseconds(lambda: allowed('1000d1000'))[0]:.0f} µs")
    print("\nOn the simulated server, its own work included: median CPU for N from 1 to 30")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(in_discord(Path(folder) / "dice.db"))
    if min(plain) < EACH or geometric_mean(plain) < MEAN:
        sys.exit(f"Rolling should be {EACH}x as fast as d20 on each expression, and {MEAN}x in the mean.")


if __name__ == "__main__":
    main()
