"""What the cards offer: a whole campaign with no typed command, and the next step within reach of each move."""

import pytest

from bot.demo.server import controls
from rules.core.model import Refused
from rules.games.pilots.debriefs.debrief import Debrief
from rules.games.pilots.debriefs.survival import dice_help
from rules.games.pilots.emperor.editing import Edit
from rules.games.pilots.emporium.buying import Buy
from rules.games.pilots.emporium.wares import suggest_wares
from rules.games.pilots.missions.briefing import Brief
from rules.games.pilots.missions.ending import Outcome
from rules.games.pilots.missions.roll_call import SignUp
from tests.games.pilots.wing import Wing
from tests.harness.club import labels, picture
from tests.harness.table import GM


def offered(wing):
    """The buttons of the newest card."""
    return [button.label for ask in wing.last.notices[-1].asks for button in ask.buttons]


@pytest.mark.board
async def test_four_members_play_from_an_empty_channel_to_the_chronicle_without_scrolling(club):
    async def tap(who, label, form=None):
        newest = club.server.history(who)[-2:]
        assert any(each.startswith(label) for card in newest for each in labels(card)), f"{label} is out of reach"
        reply = await club.do(who, f"press {label}")
        if form is not None:
            reply = await club.do(who, f"fill {form}")
        for post in reply.public:
            assert sum(not hasattr(each, "options") for each in controls(post)) <= 5, label
        return reply

    await club.do("gm", "/campaign create ruleset:pilots name:Ours")
    for seat, ship in {"One": "Z-95", "Two": "HWK-290", "Three": "A-Wing"}.items():
        await tap(seat, "Join", f"name:{seat}")
        await tap(seat, ship)
    await tap("gm", "Start")
    await tap("gm", "What do I owe?")
    await tap("gm", "Brief a mission", "name:Patrol bounty:50")
    await tap("gm", "Change the briefing", "bounty:5")
    await tap("gm", "Set a date", "when:in 2 days")
    await tap("Three", "Not this time")
    await tap("Three", "Fly after all")
    for seat in ("One", "Two"):
        await tap(seat, "I'm flying")
    assert not any("TIE" in str(post.embeds[0].to_dict()) for post in (await tap("gm", "Launch")).public)
    assert "Only the GM" in await club.refused("One", "press See the enemy")
    await tap("gm", "See the enemy")
    await tap("gm", "Change a ship", "number:1 pilot:Darth Vader")
    await tap("gm", "Mark re-roll spent")
    await tap("gm", "Reveal")
    for label in ("Hit", "Kill: Pilot Skill 9"):
        await tap("One", label)
    for who in ("One", "Two", "gm"):
        (status,) = (await club.do(who, "press What do I owe?")).private
        assert sum(not hasattr(each, "options") for each in controls(status)) <= 8
    await tap("gm", "Mission failed")
    await tap("gm", "Change the outcome", "outcome:completed")
    await club.server.restart(down_for=3600)
    await tap("One", "Debrief", "")
    await tap("Two", "Shot down", "dice:hit")
    await tap("Two", "B-Wing")
    after = (await tap("Three", "Shot down", "dice:crit")).public[-1]
    assert "One: Z-95 Headhunter, skill 1, 1 kill" in after.attachments[0].description
    assert (await picture(after)).width == 720
    await tap("gm", "Name the dead", "aces:Darth Vader")
    await tap("Three", "Y-Wing")
    await tap("One", "Emporium")
    await tap("One", "Train to Skill 2")
    await tap("One", "Emporium")
    bought = await tap("One", "Buy a ship", "item:E-Wing trade_in:Z-95 Headhunter")
    assert "+6 GC: Traded in Z-95 Headhunter\n−27 GC: E-Wing" in bought.text
    await club.do("gm", "press What do I owe?")
    await tap("gm", "Roster, map and more")
    await tap("gm", "End the campaign…")
    ended = await tap("gm", "End the campaign")
    assert "Final standings" in ended.text and "Most kills: One, with 1" in ended.text
    table = await (await club.do("gm", "/standings format:csv")).public[0].attachments[0].read()
    pay = 1 + 1 + 8 + 1 + 5
    assert table.decode("utf-8-sig").splitlines() == [
        "name,skill,kills,credits,ship,earned",
        f"One,2,1,{10 + pay - 4 + 6 - 27},E-Wing,{pay}",
        "Two,1,0,11,B-Wing,5",
        "Three,1,0,4,Y-Wing,0",
    ]


@pytest.mark.parametrize(("label", "form"), [("Change a ship", {"ship": "TIE Bomber"}), ("Re-roll one ship", {})])
def test_a_form_about_one_enemy_ship_must_name_it(label, form):
    wing = Wing(2)
    ids = [each.id for each in wing.launch().enemy]
    with pytest.raises(Refused, match="which ship"):
        wing.press(GM, label, **form)
    wing.press(GM, label, number="2", **form)
    now = [each.id for each in wing.state.flight.enemy]
    assert len(now) == 3 and now[::2] == ids[::2]


def test_reinforcements_come_by_buttons_and_change_no_public_one():
    wing = Wing()
    wing.launch()
    wing.press(GM, "Reveal")
    public = [prompt.id for prompt in wing.prompts if not prompt.secret]
    wing.press(GM, "See the enemy")
    assert "Add a ship" in offered(wing) and "Reveal" not in offered(wing)
    wing.press(GM, "Add a ship", ship="TIE Bomber")
    assert "Reveal" in offered(wing) and public == [prompt.id for prompt in wing.prompts if not prompt.secret]


def test_the_aces_are_asked_for_in_place_of_a_launch_that_would_be_refused():
    wing = Wing()
    wing.launch()
    wing.do(GM, Edit, pilot="Darth Vader")
    wing.do(GM, Outcome.end, outcome="failed")
    wing.do(GM, Brief, name="Next", bounty=1)
    wing.do("One", Debrief.report)
    assert "I'm flying" in offered(wing)
    wing.press("One", "I'm flying")
    assert "No ace died" in offered(wing) and "Launch" not in offered(wing)
    wing.press(GM, "No ace died")
    assert "Launch" in offered(wing)


def test_a_mission_that_everyone_sits_out_asks_to_be_called_off():
    wing = Wing()
    wing.do(GM, Brief, name="Patrol", bounty=1)
    assert wing.owed_by(GM) == []
    wing.press("One", "Not this time")
    assert offered(wing) == ["Fly after all", "Call it off"]


def test_a_latecomer_is_given_the_tally_and_the_last_debrief_keeps_its_replacement_in_view():
    wing = Wing(2)
    wing.launch("One")
    wing.do("Two", SignUp)
    assert {"Hit", "Jump", "Mission completed"} <= set(offered(wing))
    wing.end()
    wing.do("One", Debrief.report)
    wing.do("Two", Debrief.report, shot_down=True, dice="hit")
    assert {"Emporium", "Y-Wing"} <= set(offered(wing))


def test_the_emporium_shows_the_ship_and_sums_up_each_shelf():
    wing = Wing().rig(bank=3, ships={"HWK-290": ["Gunner"]})
    wing.press("One", "Emporium")
    assert "Flying: HWK-290\nCrew: Gunner\nEmpty: Turret, Title, Modification" in wing.said
    assert "Title: Moldy Crow · 3 GC\nTurret: 2 cards · 2–3 GC" in wing.said and "trade its card" not in wing.said
    wing.press("One", "See the price list")
    assert "Turret\n2 GC: Autoblaster Turret\n3 GC: Dorsal Turret" in wing.said
    wing.press("One", "See the ledger")
    assert offered(wing) == ["Emporium"]
    assert "As a trade-in, your HWK-290 would fetch 8 GC." in wing.refusal("One", Buy, item="Z-95")


def test_a_card_that_would_go_to_a_spare_ship_says_so():
    wing = Wing().rig(bank=3, ships={"HWK-290": [], "T-65 X-Wing": []})
    shelf = dict(suggest_wares(wing.state, "One", {"shelf": "cards"}))
    assert shelf["R2 Astromech"] == "Astromech: R2 Astromech · 1 GC (for the T-65 X-Wing)"
    assert shelf["Hull Upgrade"] == "Modification: Hull Upgrade · 3 GC"


def test_the_shot_down_form_names_whose_dice_to_throw():
    wing = Wing(2).rig(ships={"YT-1300": ["Chewbacca", "Hull Upgrade", "Gunner"]})
    assert dice_help(wing.state, "One").endswith("you, then Chewbacca, then Gunner")
    assert "your attack die" in dice_help(wing.state, "Two")
