import pytest

from tests.civil_war.game import Game


@pytest.fixture
def game():
    return Game()
