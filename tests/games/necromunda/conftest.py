import pytest

from tests.games.necromunda.game import begin


@pytest.fixture
async def hive(club):
    await begin(club, ("goliath", "rating:1250 dice:13 41 55"), ("escher", "rating:1000 dice:11 31 43"))
    return club
