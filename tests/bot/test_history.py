"""History's and undo's buttons name one entry for good, and a GM who plays reads no rival's secrets in them."""

import pytest

from bot.demo.server import controls

STORM = """
    /campaign create ruleset:imperial-storm name:Storm
    as red
    /campaign join name:Red
    /fleet buy item:Raider fleet
    as blue
    /campaign join name:Blue
    /fleet buy item:Raider fleet
    as gm
    /campaign start
"""


@pytest.fixture
async def planet(club):
    """Round 1, with the GM's army first to declare, a deputy who holds no seat, and a rival with a slot to come."""
    await club.do("gm", "/campaign create ruleset:planetary-empires name:Reach")
    for who, army in (("gm", "Marines"), ("eldar", "#1 Eldar"), ("ork", "Orks")):
        await club.script(f"as {who}\n/campaign join name:{army}\n/army import lines:Lord, 900, HQ; Host, 900, Troops")
    await club.script("/gm deputy member:deputy\n/campaign start dice:6 5 4\nskip 1 day")
    club.target = (await club.suggest("eldar", "/army queue first:"))[0]["value"]
    await club.do("eldar", f"/army queue first:{club.target}")
    return club


async def test_a_button_keeps_its_entry_when_its_holder_comes_to_see_more(club):
    await club.script(STORM)
    await club.do("blue", "/history")
    await club.script("as gm\n/campaign end\npress End the campaign")
    assert (await club.do("blue", "press #Blue-1")).text.startswith("#Blue-1 ")
    await club.do("gm", "/gm handover member:blue")
    assert "Play has moved on and secrets" in await club.refused("blue", "/undo entry:Blue-1")


async def test_a_button_for_a_secret_entry_opens_nothing_once_its_holder_has_changed_sides(club):
    await club.script(STORM)
    menu = (await club.do("red", "/history")).messages[0]
    await club.do("gm", "/gm seat name:Blue member:red")
    (control,) = controls(menu)
    value = next(option.value for option in control.options if option.label.startswith("#Red-1"))
    reply = await club.watch("red", club.server.member("red").select(menu, [value], custom_id=control.custom_id))
    assert reply.text.startswith("That is out of date.")


async def test_a_seat_whose_name_starts_with_a_hash_can_take_back_its_secret(planet):
    await planet.script("as eldar\n/undo\npress Undo it")
    assert (await planet.state()).armies["#1 Eldar"].queue is None


async def test_a_gm_who_plays_sees_no_rivals_secret_in_an_undos_preview(planet):
    start = planet.sql("SELECT entry FROM journal WHERE kind = 'campaign start'")[0][0]
    assert "Queued" in await planet.refused("deputy", f"/undo entry:{start}")
    assert "Queued" not in await planet.refused("gm", f"/undo entry:{start}")


async def test_a_deputys_undo_of_a_secret_is_shown_to_its_owner_and_not_to_a_gm_who_plays(planet):
    await planet.script("as deputy\n/undo entry:##1 Eldar-1\npress Undo it")
    assert "Queued" not in await planet.refused("gm", "/history")
    assert "Undone: " in await planet.refused("eldar", "/history")


async def test_a_gm_who_plays_reads_no_rivals_private_notice_in_a_public_entry(planet):
    assert "You will pass" in (await planet.do("ork", "/army pass")).text
    assert "You will pass" not in await planet.refused("gm", "/history")
