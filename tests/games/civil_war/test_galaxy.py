"""The map's picture, which is put together from cached hexagons."""

from PIL import ImageChops

from bot.pictures.galaxy import draw
from bot.pictures.galaxy_chart import CELL, HEADER, PEAK, ROW
from rules.core.lifecycle import End
from rules.games.civil_war import RULESET
from rules.games.civil_war.attacks import AttackSystem
from rules.games.civil_war.reports.map import picture
from tests.games.civil_war.game import Game, R
from tests.harness.table import GM, words


def below_header(game):
    image = draw(picture(game.state).data).convert("RGB")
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


def test_nothing_is_under_attack_once_the_campaign_has_ended(game):
    game.do(R, AttackSystem, name="Naboo")
    assert "Under attack: Naboo" in words(RULESET.reports.map(game.state, None))
    game.do(GM, End)
    card = RULESET.reports.map(game.state, None)
    assert "Under attack" not in words(card) + card.picture.alt + game.last.notices[-1].card.picture.alt
