"""What counts as being heard from."""

from rules.core.seats.absences import Absence, TellOfAbsence
from rules.core.seats.links import Link
from rules.core.seats.seating import Erase
from rules.games.registry import RULESETS
from tests.harness.table import GM, Table


def test_under_fog_of_war_a_secret_move_does_not_end_a_silence_but_a_public_one_does():
    storm = Table(RULESETS["imperial-storm"], "Red", "Blue")
    storm.outage(weeks=3)
    assert set(storm.state.silences) == {"Red", "Blue"}
    storm.do("Red", Link, url="https://example.org/fleet")
    storm.press("Blue", "Ready")
    assert set(storm.state.silences) == {"Red"}


def test_the_question_goes_with_a_member_who_is_erased():
    war = Table(RULESETS["civil-war"], "Rebels", "Empire")
    war.do(GM, TellOfAbsence, seat="Rebels", members=[war.key("Rebels")], left=True)
    assert Absence.open_in(war.state)
    war.do("Rebels", Erase)
    assert not Absence.open_in(war.state) and not war.state.absentees
