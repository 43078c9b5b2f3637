"""The map's picture, which is put together from cached hexagons."""

from PIL import ImageChops

from bot.pictures.galaxy import draw
from bot.pictures.galaxy_chart import CELL, HEADER, PEAK, ROW
from rules.games.civil_war import galaxy
from tests.games.civil_war.game import Game


def below_header(game):
    image = draw(galaxy.picture(game.state).data).convert("RGB")
    return image.crop((0, HEADER, *image.size))


def test_a_conquest_redraws_its_own_hexagon_in_the_winners_colour_and_nothing_else(game):
    before = below_header(game)
    for winner, warm in (("R", True), ("E", False)):
        war = Game()
        war.fight(winner, "Naboo")
        after = below_header(war)
        left, top, right, bottom = ImageChops.difference(before, after).getbbox()
        assert right - left <= CELL and bottom - top <= ROW + PEAK
        red, _, blue = after.getpixel((left + 15, (top + bottom) // 2))
        assert (red > blue) == warm
    assert below_header(game) == before
