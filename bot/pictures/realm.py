"""A club's territories: a map where they have links, and otherwise cards."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from math import ceil, dist

from PIL import Image, ImageDraw

from bot.pictures.club.layout import Point, lay_out
from bot.pictures.club.livery import HEADER, MARGIN, NIGHT, PANEL, WIDTH, colour, emblem, sheet
from bot.pictures.lettering import Colour, write
from bot.pictures.tokens import ALARM, GREY, WHITE, stamp
from rules.views.realm import Place, Realm

ACROSS = 3  # cards, or entries of the key, in a row
GAP = 12
CARD = (WIDTH - 2 * MARGIN - (ACROSS - 1) * GAP) // ACROSS, 140
ROW = 156  # of the map
PLOT = 88  # the height of a place on the map
KEY_ROW = 50
ROAD: Colour = (150, 160, 188)
EDGE: Colour = (84, 92, 116)


def _plate(image: Image.Image, place: Place, box: tuple[float, float, float, float]) -> None:
    fill = PANEL
    edge = EDGE
    if place.holder is not None:
        edge = colour(place.holder)
        red, green, blue = (round(dark + (light - dark) * 0.24) for dark, light in zip(NIGHT, edge, strict=True))
        fill = (red, green, blue)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle(box, 16, fill, ALARM if place.contested else edge, 8 if place.contested else 3)


def _cards(realm: Realm) -> Image.Image:
    width, height = CARD
    image = sheet(realm.title, realm.subtitle, ceil(len(realm.places) / ACROSS) * (height + GAP) + MARGIN)
    by_holder = sorted(realm.places, key=lambda place: (place.holder is None, place.holder or 0))
    for index, place in enumerate(by_holder):
        left = MARGIN + index % ACROSS * (width + GAP)
        top = HEADER + 8 + index // ACROSS * (height + GAP)
        _plate(image, place, (left, top, left + width, top + height))
        write(image, (left + 14, top + 30), place.name, 33, WHITE, width=width - 30, align=0)
        if place.holder is None:
            write(image, (left + 14, top + 71), "unclaimed", 29, GREY, align=0, bold=False)
        else:
            stamp(image, emblem(place.holder, 32), left + 32, top + 71)
            name = realm.holders[place.holder].name
            write(image, (left + 54, top + 71), name, 29, colour(place.holder), width=width - 70, align=0)
        text = "at stake" if place.contested else " · ".join(filter(None, ["safe" if place.safe else "", place.text]))
        ink = ALARM if place.contested else WHITE
        write(image, (left + 14, top + 110), text[:40], 29, ink, width=width - 30, align=0, bold=place.contested)
    return image


def _road(start: Point, end: Point, others: Sequence[Point], plot: float) -> list[Point]:
    """Straight, or bowed just enough to pass the places between, so that it can't be taken for a link to them."""
    length = dist(start, end)
    normal = ((start[1] - end[1]) / length, (end[0] - start[0]) / length)

    def curve(bow: float) -> list[Point]:
        points = []
        for step in range(25):
            along = step / 24
            out = bow * min(1, 2 * (4 * along * (1 - along)) ** 2)
            x = start[0] + (end[0] - start[0]) * along + normal[0] * out
            points.append((x, start[1] + (end[1] - start[1]) * along + normal[1] * out))
        return points

    def hidden(points: list[Point]) -> int:
        off_the_page = sum(not 4 < x < WIDTH - 4 for x, _ in points)
        return off_the_page + sum(
            abs(x - a) < plot / 2 + 4 and abs(y - b) < PLOT / 2 + 4 for x, y in points for a, b in others
        )

    if not hidden(curve(0)):
        return [start, end]
    return min((curve(side * bow) for bow in (20, 40, ROW / 2, plot / 2 + 12) for side in (1, -1)), key=hidden)


def _map(realm: Realm) -> Image.Image:
    links = sorted({(min(a, b), max(a, b)) for a, place in enumerate(realm.places) for b in place.links})
    cells, (columns, rows) = lay_out(tuple(place.at for place in realm.places), tuple(links))
    held = Counter(place.holder for place in realm.places if place.holder is not None)
    key_rows = ceil((len(held) + any(place.contested for place in realm.places)) / ACROSS)
    image = sheet(realm.title, realm.subtitle, rows * ROW + key_rows * KEY_ROW + MARGIN + 12)
    step = (WIDTH - 16) / columns
    plot = min(step * 0.84, 196)
    centres = [(8 + (x + 0.5) * step, HEADER + 10 + (y + 0.5) * ROW) for x, y in cells]
    pen = ImageDraw.Draw(image)
    for a, b in links:
        others = [centre for index, centre in enumerate(centres) if index not in (a, b)]
        road = _road(centres[a], centres[b], others, plot)
        pen.line(road, fill=NIGHT, width=14, joint="curve")
        pen.line(road, fill=ROAD, width=7, joint="curve")
    for place, (x, y) in zip(realm.places, centres, strict=True):
        _plate(image, place, (x - plot / 2, y - PLOT / 2, x + plot / 2, y + PLOT / 2))
        lines = textwrap.wrap(place.name, int(plot / 17), break_long_words=False)
        lines = [lines[0], " ".join(lines[1:])] if len(lines) > 1 else lines
        for index, line in enumerate(lines):
            write(image, (x, y + 4 + 31 * (index - (len(lines) - 1) / 2)), line, 29, WHITE, width=int(plot) - 16)
        if place.holder is not None:
            pen.circle((x - plot / 2 + 22, y - PLOT / 2 - 2), 23, fill=NIGHT)
            stamp(image, emblem(place.holder, 38), x - plot / 2 + 22, y - PLOT / 2 - 2)
    _key(image, realm, held, HEADER + rows * ROW + 20)
    return image


def _key(image: Image.Image, realm: Realm, held: Counter[int], top: int) -> None:
    def entry(index: int) -> Point:
        return MARGIN + index % ACROSS * (CARD[0] + GAP), top + (index // ACROSS + 0.5) * KEY_ROW

    for index, (holder, places) in enumerate(held.most_common()):
        x, y = entry(index)
        stamp(image, emblem(holder, 36), x + 20, y)
        used = write(image, (x + 48, y), realm.holders[holder].name, 30, colour(holder), width=CARD[0] - 106, align=0)
        write(image, (x + 58 + used, y), str(places), 30, WHITE, align=0, bold=False)
    if any(place.contested for place in realm.places):
        x, y = entry(len(held))
        ImageDraw.Draw(image).rounded_rectangle((x + 2, y - 15, x + 38, y + 15), 8, None, ALARM, 6)
        write(image, (x + 48, y), "at stake", 30, ALARM, align=0)


def draw(data: str) -> Image.Image:
    realm = Realm.model_validate_json(data)
    return _map(realm) if any(place.links for place in realm.places) else _cards(realm)
