import pytest
from click.testing import CliRunner
from PIL import Image

from bot.cli import main


def run(*words):
    return CliRunner().invoke(main, words)


def test_roll_takes_the_expression_quoted_or_not():
    assert run("roll", "2d1+3").output == "2D1 + 3 → 5\n2D1: 1, 1 → 2 · double 1\n"
    assert "→ 10 successes" in run("roll", "10d6", "1+").output
    assert "→ -1" in run("roll", "-d1").output


def test_odds_lists_every_result_and_saves_its_chart(tmp_path):
    said = run("odds", "D66", "--chart", str(tmp_path / "odds.png")).output
    assert "Mean: 38.5" in said and said.count(": 2.8% (1/36) · ") == 36
    assert Image.open(tmp_path / "odds.png").format == "PNG"


@pytest.mark.parametrize(
    ("words", "why"), [(("roll", "2d6+"), "2d6+→"), (("odds", "2d6+"), "2d6+→"), (("odds", "1000d1000"), "a second")]
)
def test_a_refusal_goes_to_standard_error_and_fails(words, why):
    result = run(*words)
    assert result.exit_code == 1 and why in result.stderr and not result.stdout
