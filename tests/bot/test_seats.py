"""Buttons that name a seat: joining it, and acting for it."""

import pytest

from bot.demo.server import controls
from rules.core.seats.seating import NAME_LENGTH


@pytest.mark.parametrize("started", [False, True])
async def test_a_full_campaigns_empty_seats_are_claimed_from_one_menu(club, started):
    names = [f"*{number:02}_".ljust(NAME_LENGTH, "`") for number in range(24)]
    await club.do("gm", "/campaign create ruleset:pilots name:Squadron")
    await club.script("\n".join([*(f"/gm seat name:{name}" for name in names), "/campaign start" * started]))
    for line in ("/help", "/status"):
        reply = await club.do("latecomer", line)
        assert {f"Join {name}" for name in names} <= set(reply.labels)
        assert len([control for message in reply.messages for control in controls(message)]) <= 3
    assert f"asks to join {names[23]}" in (await club.do("latecomer", f"press Join {names[23]}")).text
    await club.do("gm", "press Welcome")
    assert (await club.state()).seat_of(2) == names[23]


async def test_the_gms_button_for_a_seat_keeps_that_seat_when_an_earlier_one_is_undone(club):
    await club.do("gm", "/campaign create ruleset:necromunda name:Hive")
    await club.script("\n".join(f"/gm seat name:{name}" for name in "ABC"))
    asked = await club.do("gm", "press Found")
    await club.script("/undo entry:2\npress Undo it")
    label = next(each for each in asked.labels if each.endswith("for B"))
    gm = club.server.member("gm")
    form = await gm.click(asked.messages[0], label=label)
    await gm.submit_modal(form, {"rating": "900"})
    assert {seat: gang.rating for seat, gang in (await club.state()).gangs.items()} == {"B": 900}


async def test_no_seat_is_called_you(club):
    await club.do("gm", "/campaign create ruleset:necromunda name:Hive")
    assert "is taken" in await club.refused("player", "/campaign join name:You")
