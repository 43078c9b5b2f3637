"""The squadron board: a row for each pilot, with their ship, skill, kills and bank."""

from math import ceil

from PIL import Image, ImageDraw

from bot.pictures.lettering import Colour, write
from bot.pictures.silhouettes import silhouette
from bot.pictures.tokens import ALARM, INK, SIDES, WHITE, stamp
from rules.core.words.text import count
from rules.views.squadron import Flyer, Lineup

COLUMN = 720
MARGIN = 16
HEADER = 116
FOOTER = 52
GAP = 8
PLATE = 100  # the height of a pilot's row
ONE_COLUMN = 10  # Discord shrinks a picture with more rows than this
ORANGE = SIDES[0]
GREY: Colour = (170, 178, 200)
PANEL: Colour = (27, 32, 54)


def _plate(image: Image.Image, flyer: Flyer, left: int, top: int) -> None:
    right = left + COLUMN - 2 * MARGIN
    upper, lower = top + 30, top + 72
    edge = ALARM if flyer.leader else None
    ImageDraw.Draw(image).rounded_rectangle((left, top, right, top + PLATE), 14, fill=PANEL, outline=edge, width=3)
    if flyer.ship:
        stamp(image, silhouette(flyer.ship, 84, WHITE), left + 52, top + PLATE // 2)
    else:
        write(image, (left + 52, top + PLATE // 2), "✕", 56, GREY)
    start, end = left + 106, right - 14
    kills = count(flyer.kills, "kill")
    room = end - start - 14 - write(image, (end, upper), kills, 34, WHITE, align=1)
    if flyer.stars:
        stars = "★" * flyer.stars if flyer.stars < 4 else f"{flyer.stars}★"
        room -= write(image, (start + room, upper), stars, 30, ALARM, align=1) + 8
    write(image, (start, upper), flyer.name, 34, WHITE, width=room, align=0)
    room = end - start - 14 - write(image, (end, lower), f"{flyer.credits} GC", 28, GREY, align=1, bold=False)
    used = write(image, (start, lower), f"Skill {flyer.skill}", 28, ORANGE, align=0) + 14
    ship = flyer.ship or "Shot down"
    if flyer.leader:
        ship = f"Leader · {ship}"
    write(image, (start + used, lower), ship, 28, GREY, width=room - used, align=0, bold=False)


def draw(data: str) -> Image.Image:
    lineup = Lineup.model_validate_json(data)
    columns = 2 if len(lineup.flyers) > ONE_COLUMN else 1
    rows = max(1, ceil(len(lineup.flyers) / columns))
    size = (columns * COLUMN, HEADER + rows * (PLATE + GAP) + (FOOTER if lineup.footer else GAP))
    image = Image.new("RGB", size, INK)
    ImageDraw.Draw(image).rectangle((MARGIN, 20, MARGIN + 8, HEADER - 20), fill=ORANGE)
    room = image.width - 2 * MARGIN - 24
    write(image, (MARGIN + 24, 38), lineup.title, 40, WHITE, width=room, align=0)
    write(image, (MARGIN + 24, 82), lineup.subtitle, 28, GREY, width=room, align=0, bold=False)
    for index, flyer in enumerate(lineup.flyers):
        _plate(image, flyer, MARGIN + index // rows * COLUMN, HEADER + index % rows * (PLATE + GAP))
    if not lineup.flyers:
        write(image, (image.width / 2, HEADER + PLATE / 2), "Nobody has enlisted yet", 34, GREY, bold=False)
    write(image, (image.width / 2, image.height - FOOTER / 2 - 4), lineup.footer, 28, GREY, width=room, bold=False)
    return image
