"""What /gm adjust can set, and what it must not break."""

import pytest

from rules.core.undo.adjust import Adjust
from rules.games.pilots import RULESET
from rules.games.pilots.debriefs.debrief import Debrief
from rules.games.pilots.hyperspace.jumps import Jump
from rules.games.pilots.missions.briefing import Brief
from rules.games.pilots.missions.roll_call import SignUp
from tests.games.pilots.wing import Wing
from tests.harness.table import GM, plain


def adjust(wing, what, value, seat="One"):
    wing.do(GM, Adjust, seat=seat, what=what, value=value, reason="Miscounted")


def test_an_adjusted_bank_has_a_line_in_the_ledger():
    wing = Wing(ship="Z-95")
    for value in ["+5", "12"] + ["+1"] * 30:
        adjust(wing, "credits", value)
    lines = wing.ledger()
    assert [line.amount for line in lines] == [22, -12, 5, -3] + [1] * 30 and wing["One"].bank == 42
    assert lines[-1] == (wing.last.entry.label, 1, "Adjusted by the GM. Reason: Miscounted")
    assert sum(text.count("Rebellion Grant") for text in wing.state.texts.shared.values()) == 1


def test_goods_come_and_go_at_no_cost():
    wing = Wing(ship="Y-Wing")
    adjust(wing, "cards on Y-Wing", "R2-D2, proton torpedoes")
    adjust(wing, "cards on Y-Wing", "−Proton Torpedoes, +Flechette Torpedoes")
    adjust(wing, "ship", "E-Wing")
    adjust(wing, "spare ships", "+YT-1300")
    adjust(wing, "reserve", "+Gunner")
    assert wing.hangar() == {"E-Wing": ["Flechette Torpedoes", "R2-D2"], "YT-1300": []}
    assert (wing["One"].reserve, wing["One"].bank) == (["Gunner"], 4)


@pytest.mark.parametrize(
    ("what", "value", "why"),
    [
        ("credits", "-9", "from 0"),
        ("skill", "10", "from 1 to 9"),
        ("skill", "2", "elite slot takes"),
        ("elite slot", "no", "needs the elite slot"),
        ("elite card", "Gunner", "not an elite card"),
        ("cards on Y-Wing", "+R2-D2", "unique, and Two has it"),
        ("cards on Y-Wing", "+Gunner", "no Crew slot"),
        ("cards on Y-Wing", "-Gunner", "no ship or card there"),
        ("cards on Y-Wing", "+", "no upgrade card"),
        ("reserve", "+Proton Torpedoes", "wait in reserve"),
        ("ship", "A-Wing", "Proton Torpedoes with no slot"),
        ("deaths", "1", "only be struck off"),
        ("owes a debrief", "yes", "No mission has ended"),
    ],
)
def test_an_adjustment_keeps_to_the_rules(what, value, why):
    wing = Wing(2, ship="Y-Wing").rig(skill=3, elite_slot=True, elite="Juke", ships={"Y-Wing": ["Proton Torpedoes"]})
    wing.buy("R2-D2", "Two")
    assert why in wing.refusal(GM, Adjust, seat="One", what=what, value=value, reason="x")


def test_a_wrong_outcome_or_bounty_is_put_right_for_those_who_were_paid_and_those_who_are_yet_to_be():
    wing = Wing(3)
    wing.launch()
    wing.end("failed")
    wing.do("One", Debrief.report)
    wing.do("Two", Debrief.report, shot_down=True, dice="crit")
    adjust(wing, "last mission's outcome", "completed", None)
    wing.do("Three", Debrief.report)
    assert [wing[seat].bank for seat in wing.state.seats] == [6, 0, 6] and wing.state.completed == 1
    adjust(wing, "last mission's bounty", "3", None)
    assert [(wing[seat].bank, wing[seat].earned) for seat in ("One", "Three")] == [(4, 4)] * 2 and wing.balanced()
    wing.buy("Proton Torpedoes")
    adjust(wing, "last mission's outcome", "failed", None)
    assert (wing["One"].bank, wing["One"].cards) == (-3, ["Proton Torpedoes"])


def test_a_pilot_who_never_came_is_excused_and_one_who_flew_unlisted_is_paid():
    wing = Wing(2)
    wing.launch("One")
    wing.end()
    adjust(wing, "owes a debrief", "no")
    adjust(wing, "owes a debrief", "yes", "Two")
    wing.press("Two", "Debrief", hits=2)
    wing.do(GM, Brief, name="Next", bounty=1)
    wing.do("One", SignUp)
    assert (wing["One"].bank, wing["Two"].bank) == (0, 2 + 1 + 5)
    assert "has been paid" in wing.refusal(GM, Adjust, seat="Two", what="owes a debrief", value="yes", reason="x")


def test_in_flight_the_leader_passes_on_and_a_countdown_can_be_set():
    wing = Wing(2).rig(kills=1)
    wing.launch()
    adjust(wing, "flying", "no")
    assert wing.state.flight.leader == "Two"
    adjust(wing, "hyperspace", "after turn 1, 1 critical", "Two")
    wing.do("Two", Jump, dice="crit hit hit")
    assert "away on turn 2" in wing.said


def test_the_dead_are_honoured_until_a_death_is_struck_off():
    wing = Wing(2)
    wing.fly("Two", kills="1")
    wing.fly(kills="1, 1", shot_down=True, dice="crit")
    assert "Most kills: One (killed), with 2." in map(plain, RULESET.reports.honours(wing.state))
    adjust(wing, "deaths", "0")
    assert "Most kills: Two, with 1." in map(plain, RULESET.reports.honours(wing.state)) and wing.state.deaths == 0
