"""The standings chart. Each line is named at its end, so that none depends on its colour."""

from math import ceil

from PIL import Image, ImageDraw

from bot.pictures.lettering import Colour, unpacked, write
from bot.pictures.tokens import GREY, INK, SIDES, WHITE
from rules.views.progress import Progress

WIDTH, HEIGHT = 1000, 680
LEFT, RIGHT, TOP, BOTTOM = 110, 690, 110, 600
_COLOURS: tuple[Colour, ...] = (*SIDES, (120, 210, 130), (240, 210, 90), (210, 140, 240), (250, 120, 140))
_LABEL = 40  # the least distance between two names


def draw(data: str) -> Image.Image:
    chart = Progress.model_validate_json(data)
    values = [value for line in chart.lines.values() for value in line if value is not None]
    low = min(0, *values)
    step = next(
        each * 10**power for power in range(12) for each in (1, 2, 5) if each * 10**power * 5 >= max(values) - low
    )
    low = low // step * step
    high = max(ceil(max(values) / step) * step, step)

    def height(value: int) -> float:
        return float(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low))

    large = Image.new("RGB", (2 * WIDTH, 2 * HEIGHT), INK)
    pen = ImageDraw.Draw(large)
    for value in range(low, high + 1, step):
        pen.line((2 * LEFT, 2 * height(value), 2 * RIGHT, 2 * height(value)), fill=(50, 54, 76), width=3)
    ends = [height(line[-1] or 0) for line in chart.lines.values()]
    for index in range(1, len(ends)):
        ends[index] = max(ends[index], ends[index - 1] + _LABEL)
    ends = [min(end, BOTTOM - _LABEL * (len(ends) - 1 - index)) for index, end in enumerate(ends)]
    own = {name: unpacked(rgb) for name, rgb in chart.colours.items()}
    colours = [own.get(name, _COLOURS[index % len(_COLOURS)]) for index, name in enumerate(chart.lines)]
    for line, end, colour in reversed(list(zip(chart.lines.values(), ends, colours, strict=True))):
        across = (RIGHT - LEFT) / max(len(line) - 1, 1)
        points = [(2 * (LEFT + across * i), 2 * height(value)) for i, value in enumerate(line) if value is not None]
        pen.line([points[0], *points], fill=colour, width=9, joint="curve")
        pen.line([points[-1], (2 * RIGHT + 56, 2 * end)], fill=colour, width=3)
        pen.circle(points[-1], 12, fill=colour)
    image = large.reduce(2)
    write(image, (32, 50), chart.title, 40, WHITE, align=0)
    for value in range(low, high + 1, step):
        write(image, (LEFT - 14, height(value)), str(value), 26, GREY, align=1, bold=False, width=LEFT - 20)
    write(image, (LEFT, BOTTOM + 40), chart.first_day, 26, GREY, align=0, bold=False)
    write(image, (RIGHT, BOTTOM + 40), chart.last_day, 26, GREY, align=1, bold=False)
    for (name, line), end, colour in zip(chart.lines.items(), ends, colours, strict=True):
        write(image, (RIGHT + 34, end), f"{line[-1]} {name}", 28, colour, align=0, width=WIDTH - RIGHT - 44)
    return image
