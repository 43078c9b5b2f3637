"""Bar charts of the chances of rolls, one under another."""

from PIL import Image, ImageDraw

from bot.pictures.lettering import Colour, font, write
from bot.pictures.tokens import ALARM, GREY, INK, SIDES, WHITE
from rules.views.odds import Chances, Charts

WIDTH, HEIGHT = 800, 500
LEFT, RIGHT, TOP, BASE = 100, 776, 140, 440
TEXT = 24  # 12 px on a phone
BAR: Colour = SIDES[1]
RULE: Colour = (44, 49, 72)
_STEPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 25)  # per cent between the lines of the grid


def draw(data: str) -> Image.Image:
    charts = Charts.model_validate_json(data).charts
    image = Image.new("RGB", (WIDTH, HEIGHT * len(charts)))
    for number, chart in enumerate(charts):
        image.paste(_chart(chart), (0, HEIGHT * number))
    return image


def _chart(chart: Chances) -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEIGHT), INK)
    pen = ImageDraw.Draw(image)
    write(image, (24, 38), chart.title, 36, WHITE, width=WIDTH - 48, align=0)
    subtitle = f"{chart.subtitle} (solid bars)" if chart.has_target else chart.subtitle
    indent = 24
    if chart.mean is not None:
        indent += write(image, (24, 82), "▲", 26, ALARM, align=0) + 6
    write(image, (indent, 82), subtitle, 26, GREY, width=WIDTH - 24 - indent, align=0, bold=False)

    tallest = 100 * max(bar.chance for bar in chart.bars)
    scale = (BASE - TOP) / tallest
    slot = (RIGHT - LEFT) / len(chart.bars)
    step = next((step for step in _STEPS if tallest / step < 5), _STEPS[-1])
    for line in range(int(tallest / step + 1e-9) + 1):
        y = BASE - line * step * scale
        pen.line((LEFT, y, RIGHT, y), RULE, 2)
        write(image, (LEFT - 8, y), f"{line * step:g}%", TEXT, GREY, align=1, bold=False)

    widest = max(font(TEXT).getlength(bar.label) for bar in chart.bars)
    stride = next(n for n in (1, 2, 5, 10, 20, 30, 60) if n * slot >= widest + 14 or n == 60)
    half = min(slot * 0.42, 60)
    for index, bar in enumerate(chart.bars):
        x = LEFT + slot * (index + 0.5)
        top = BASE - 100 * bar.chance * scale
        if bar.chance:
            # Hollow against solid, so that failure and success differ by more than colour.
            pen.rectangle((x - half, top, x + half, BASE), INK if chart.has_target else BAR, BAR, 2)
        if bar.marked:
            pen.rectangle((x - half, BASE - 100 * bar.marked * scale, x + half, BASE), BAR)
        if slot >= 56 and bar.chance >= 0.005:
            write(image, (x, top - 18), f"{bar.chance:.0%}", TEXT, WHITE, width=int(slot) - 2, bold=False)
        if index % stride == 0:
            write(image, (max(widest / 2, min(x, WIDTH - widest / 2 - 6)), BASE + 34), bar.label, TEXT, WHITE)
    if chart.mean is not None:
        x = LEFT + slot * (chart.mean + 0.5)
        pen.polygon([(x, BASE + 2), (x - 11, BASE + 18), (x + 11, BASE + 18)], ALARM)
    return image
