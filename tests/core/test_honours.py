import pytest

from rules.core.words.reports import honour


@pytest.mark.parametrize(
    ("wins", "lines"),
    [
        ({"Red": 2, "Blue": 2, "Gold": 0}, ["Most wins: Red and Blue, with 2."]),
        ({"Red": 2}, ["Most wins: Red, with 2."]),
        ({"Red": 2, "Blue": 2}, []),
        ({"Red": 0}, []),
    ],
)
def test_an_honour_is_for_doing_better_than_someone(wins, lines):
    assert honour("Most wins", wins.items()) == lines
