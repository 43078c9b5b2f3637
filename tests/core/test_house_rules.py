import pytest

from rules.core.house import counters
from rules.core.model import Refused
from rules.core.undo.adjust import Adjust
from rules.games.registry import RULESETS
from tests.harness.table import GM, Table

TABLES = """
[tables.Weather]
dice = "D66"
"11-36" = "Fog."
"41-66" = { text = "Sun.", gives = { paint = 2 } }
"""


@pytest.mark.parametrize("game", [key for key, rules in RULESETS.items() if rules.house_rules])
def test_a_counter_can_be_added_and_adjusted_in_every_built_in_game(game):
    rules = RULESETS[game]
    table = Table(rules, *(["Ours"] if rules.seating.founded else []), start=False)
    seat = table.state.playing[0]
    table.do(GM, counters.AddCounter, name="Paint", start=2)
    with pytest.raises(Refused, match="already has something called Paint"):
        table.do(GM, counters.AddCounter, name="paint")
    table.do(GM, Adjust, seat=seat, what="paint", value="+3", reason="A unit")
    assert table.last.notices[0].audience.everyone and "2 → 5" in table.said
    sheet = counters.in_columns(rules.reports.standings(table.view("outsider")), table.state)
    assert sheet.columns[-1] == "Paint" and all(row[-1] == (5 if row[0] == seat else 2) for row in sheet.rows)


async def test_a_table_is_rolled_on_by_anyone_and_its_counter_is_on_the_roster_and_in_the_csv(war, tmp_path):
    (tmp_path / "t.toml").write_text(TABLES)
    assert "First add that counter" in await war.refused("gm", f"/gm table file:{tmp_path / 't.toml'}")
    await war.script(f"/gm counter name:Paint start:1\n/gm table file:{tmp_path / 't.toml'}")
    assert "Fog." in (await war.do("outsider", "/club table name:weather dice:3 6")).text
    assert "+2 paint" in (await war.do("rebel", "/club table name:Weather dice:41")).text
    assert "Paint: 3 (house rule)" in (await war.do("rebel", "/roster")).text
    (message,) = (await war.do("rebel", "/standings format:csv")).public
    rows = (await message.attachments[0].read()).decode("utf-8-sig").splitlines()
    assert rows == ["name,renown,systems,Paint", "Rebels,1,1,3", "Empire,1,1,1"]
