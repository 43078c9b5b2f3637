"""A league table, to pin."""

import textwrap

from PIL import Image, ImageDraw

from bot.pictures.club.livery import GOLD, HEADER, MARGIN, NIGHT, PANEL, WIDTH, emblem, sheet
from bot.pictures.lettering import write
from bot.pictures.tokens import GREY, WHITE, stamp
from rules.views.league import League, Row

HEADINGS = 72
ROW = 62
GAP = 24
COLUMN = 160
MEDALS = {1: GOLD, 2: (200, 206, 218), 3: (214, 150, 96)}


def _centre(column: int, columns: int) -> int:
    return WIDTH - MARGIN - 10 - (columns - column) * COLUMN + COLUMN // 2


def _row(image: Image.Image, row: Row, top: int, *, striped: bool, medal: bool) -> None:
    pen = ImageDraw.Draw(image)
    middle = top + ROW // 2
    if striped:
        pen.rounded_rectangle((MARGIN, top, WIDTH - MARGIN, top + ROW - 1), 12, fill=PANEL)
    if medal:
        pen.rounded_rectangle((MARGIN + 10, top + 8, MARGIN + 66, top + ROW - 9), 12, fill=MEDALS[row.place])
    write(image, (MARGIN + 38, middle), str(row.place), 32, NIGHT if medal else GREY)
    left = MARGIN + 82
    if row.team is not None:
        stamp(image, emblem(row.team, 34), left + 17, middle)
        left += 44
    room = _centre(0, len(row.cells)) - COLUMN // 2 + 16 - left
    write(image, (left, middle), row.name, 36, WHITE, width=room, align=0)
    for column, cell in enumerate(row.cells):
        at = (_centre(column, len(row.cells)), middle)
        write(image, at, cell, 32 if column else 38, WHITE if column else GOLD, width=COLUMN - 8, bold=not column)


def draw(data: str) -> Image.Image:
    league = League.model_validate_json(data)
    blocks = [rows for rows in (league.teams, league.players) if rows]
    image = sheet(league.title, league.subtitle, HEADINGS + sum(len(rows) * ROW + GAP for rows in blocks))
    for column, heading in enumerate(league.columns):
        lines = textwrap.wrap(heading, 11, max_lines=2, placeholder="…", break_on_hyphens=False)
        for up, line in enumerate(reversed(lines)):
            at = (_centre(column, len(league.columns)), HEADER + HEADINGS - 22 - 30 * up)
            write(image, at, line, 28, GREY, width=COLUMN - 6, bold=False)
    top = HEADER + HEADINGS
    for rows in blocks:
        # While everyone is level there is nobody to single out.
        level = rows[-1].place == 1
        for index, row in enumerate(rows):
            _row(image, row, top, striped=index % 2 == 0, medal=row.place in MEDALS and not level)
            top += ROW
        top += GAP
    return image
