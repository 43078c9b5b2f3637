import pytest

from tests.games.civil_war.game import Game


@pytest.fixture
def game():
    return Game()
