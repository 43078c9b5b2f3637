"""The squadron board: a plate for each pilot, with their ship, skill, kills and bank."""

from PIL import Image, ImageDraw

from bot.pictures.lettering import Colour, write
from bot.pictures.silhouettes import silhouette
from bot.pictures.tokens import ALARM, INK, SIDES, WHITE, stamp
from rules.views.squadron import Flyer, Lineup

WIDTH, MARGIN, HEADER, FOOTER, GAP, PLATE = 1200, 24, 150, 70, 16, 232
PLATE_WIDTH = (WIDTH - 2 * MARGIN - GAP) // 2
ORANGE = SIDES[0]
GREY: Colour = (170, 178, 200)
PANEL: Colour = (27, 32, 54)


def _plate(image: Image.Image, flyer: Flyer, left: int, top: int) -> None:
    pen, right = ImageDraw.Draw(image), left + PLATE_WIDTH
    edge = ALARM if flyer.leader else None
    pen.rounded_rectangle((left, top, right, top + PLATE), 18, fill=PANEL, outline=edge, width=4)
    if flyer.ship:
        stamp(image, silhouette(flyer.ship, 140, WHITE), left + 88, top + 88)
    else:
        write(image, (left + 88, top + 88), "✕", 90, GREY)
    write(image, (left + 88, top + 196), f"Skill {flyer.skill}", 36, ORANGE)
    x, room = left + 178, PLATE_WIDTH - 194
    write(image, (x, top + 40), flyer.name, 44, WHITE, width=room, align=0)
    write(image, (x, top + 92), flyer.ship or "Shot down", 34, GREY, width=room, align=0, bold=False)
    honours = [f"{'★' * flyer.stars if flyer.stars < 4 else f'{flyer.stars}★'} {flyer.rank}"] * bool(flyer.rank)
    write(image, (x, top + 143), " · ".join(["Leader"] * flyer.leader + honours), 34, ALARM, width=room, align=0)
    used = write(image, (right - 18, top + 196), f"{flyer.credits} GC", 36, GREY, width=room // 2, align=1, bold=False)
    kills = f"{flyer.kills} kill{'s' * (flyer.kills != 1)}"
    write(image, (x, top + 196), kills, 40, WHITE, width=room - used - 12, align=0)


def draw(data: str) -> Image.Image:
    lineup = Lineup.model_validate_json(data)
    rows = max(1, -(-len(lineup.flyers) // 2))
    image = Image.new("RGB", (WIDTH, HEADER + rows * (PLATE + GAP) + FOOTER), INK)
    ImageDraw.Draw(image).rectangle((MARGIN, 28, MARGIN + 10, HEADER - 26), fill=ORANGE)
    write(image, (MARGIN + 30, 52), lineup.title, 54, WHITE, width=WIDTH - 2 * MARGIN - 30, align=0)
    write(image, (MARGIN + 30, 106), lineup.subtitle, 34, GREY, align=0, bold=False)
    for index, flyer in enumerate(lineup.flyers):
        _plate(image, flyer, MARGIN + index % 2 * (PLATE_WIDTH + GAP), HEADER + index // 2 * (PLATE + GAP))
    if not lineup.flyers:
        write(image, (WIDTH / 2, HEADER + PLATE / 2), "Nobody has enlisted yet", 44, GREY, bold=False)
    write(image, (WIDTH / 2, image.height - FOOTER / 2 - 6), lineup.footer, 34, GREY, bold=False)
    return image
