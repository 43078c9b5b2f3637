"""Undo, history and the GM's adjustments under fog of war, on the simulated server."""

import gzip
import random
import re

import pytest

from rules.core.model import Refused
from rules.core.undo.adjust import Adjust
from rules.games.imperial_storm.battles.tactics import MOST_BYTES
from rules.games.imperial_storm.orders.moves import Launch, Strike
from rules.games.imperial_storm.scenario.reading import built_in
from rules.storage import archive
from tests.games.imperial_storm.game import Game, by_name, clash
from tests.games.imperial_storm.test_in_discord import LOBBY
from tests.games.imperial_storm.test_random_play import check_balance
from tests.harness.table import GM

WAR = f"{LOBBY}\n/campaign start\nas red\n"
ONLY_ORDERS = "only your own side's secret orders"


async def red(club):
    return (await club.state()).teams["Red"]


async def take_back(club, who, entry):
    preview = await club.refused(who, f"/undo entry:{entry}")
    assert not (await club.do(who, "press Undo it")).public
    return preview


async def test_an_order_is_undone_and_redone_in_private_and_the_enemys_orders_stand(club):
    await club.script(f"{WAR}/fleet move force:Alpha to:Storinal\nas blue\n/fleet move force:Alpha to:Sentry")
    assert "Alpha's order: move to Storinal → hold" in await club.refused("red", "/undo")
    done = await club.do("red", "press Undo it")
    assert not done.public and "entry Red-2" in done.text and not by_name((await red(club)).forces)["Alpha"].to
    assert by_name((await club.state()).teams["Blue"].forces)["Alpha"].to == "Sentry"
    await take_back(club, "red", "Red-2")
    assert by_name((await red(club)).forces)["Alpha"].to == "Storinal"
    assert "for Red" not in (await club.do("red", "/history")).text


async def test_players_undo_only_their_own_orders_and_only_before_the_turn_locks(club):
    await club.script(f"""{WAR}/fleet move force:Alpha to:Storinal
        /fleet submit
        press Not ready
        as gm
        /gm seat name:Red member:officer
        /fleet role role:tactical officer member:officer for:Red
        as blue
        /fleet move force:Alpha to:Storinal
        /fleet submit
    """)
    # Undoing “no longer ready” would lock the turn, and the preview would show how it went.
    assert ONLY_ORDERS in await club.refused("red", "/undo entry:6")
    assert "would have moved on" in await club.refused("gm", "/undo entry:6")
    assert "no entry #Blue-1" in await club.refused("red", "/undo entry:Blue-1")
    assert "for an admiral" in await club.refused("officer", "/undo entry:Red-1")
    assert [each["value"] for each in await club.suggest("red", "/undo entry:")] == ["Red-1"]
    await club.do("red", "/undo")
    await club.do("red", "/fleet submit")
    assert "secrets have been revealed" in await club.refused("red", "press Undo it")
    await club.script("skip 4 days\nas red\n/status\npress Fight")
    assert ONLY_ORDERS in await club.refused("red", "/undo entry:Red-3")
    await club.script("as blue\n/status\npress Fight")
    assert "secrets have been revealed" in await club.refused("gm", "/undo entry:Red-3")


async def test_later_orders_follow_their_own_ships_when_an_undo_renames_them(club):
    await club.script(f"""{LOBBY}
        as red
        /fleet buy item:Carrier
        /fleet buy item:X-wing
        /fleet buy item:Carrier
        /fleet buy item:A-wing at:Carrier 2
        /fleet buy item:Carrier
        /fleet buy item:Probe at:Carrier 1
        /fleet organise force:Alpha ships:Carrier 3
    """)
    preview = await take_back(club, "red", "Red-3")
    assert re.findall(r"#(Red-\d)", preview) == ["Red-3", "Red-4"]
    team = await red(club)
    assert {ship.name: team.forces[ship.force].name for ship in team.ships.values()} == {
        "Carrier 1": "Alpha",
        "Carrier 2": "Beta",
    }
    assert list(by_name(team.squadrons)) == ["X-wing 1"] and team.funds.balance == 10_000 - 2 * 300 - 600 - 25


async def test_a_move_does_not_land_on_the_force_that_inherits_its_name(club):
    await club.script(f"""{LOBBY}
        /fleet buy item:Corvette number:3 for:Red
        /campaign start
        as red
        /fleet organise force:Alpha ships:Corvette 2
        /fleet organise force:Alpha ships:Corvette 3
        /fleet move force:Gamma to:Farwatch
        /fleet move force:Beta to:Storinal
    """)
    assert "#Red-5" in await take_back(club, "red", "Red-2")
    team = await red(club)
    assert [team.forces[ship.force].to for ship in team.ships.values()] == ["", "", "Farwatch"]


async def test_an_order_follows_its_force_when_a_rename_is_undone(club):
    await club.script(f"""{WAR}/fleet organise force:Alpha name:Hammer
        /fleet organise force:Beta name:Anvil
        /fleet move force:Hammer to:Storinal
    """)
    assert "no longer stand" not in await take_back(club, "red", "Red-1")
    forces = by_name((await red(club)).forces)
    assert (forces["Alpha"].to, forces["Anvil"].to) == ("Storinal", "")


async def test_an_order_follows_a_ship_that_the_gm_gave_when_an_earlier_gift_is_undone(club):
    await club.script(f"""{LOBBY}
        /campaign start
        /gm adjust seat:Red what:add at home value:Corvette reason:First
        /gm adjust seat:Red what:add at home value:Corvette reason:Second
        /fleet move force:Epsilon to:Farwatch for:Red
        /fleet move force:Zeta to:Storinal for:Red
    """)
    assert re.findall(r"#(Red-\d)", await take_back(club, "gm", "GM-1")) == ["Red-1"]
    assert by_name((await red(club)).forces)["Epsilon"].to == "Storinal"


async def test_a_confirmation_does_not_pass_to_another_rearguard(club):
    await club.script(f"""{WAR}/fleet move force:Alpha to:Storinal
        as blue
        /fleet move force:Alpha to:Storinal
        skip 6 days
        as red
        /status
        press Withdraw
        press Change rearguard
        fill rearguard:ISD 1
        press Confirm withdrawal
    """)
    assert "Would no longer stand\n#Red-4" in await take_back(club, "gm", "Red-3")
    assert (await club.state()).contacts["Storinal"].sides["Red"].choice is None


async def test_files_are_stored_once_and_never_journalled(club, tmp_path):
    scenario = tmp_path / "ours.toml"
    scenario.write_text(built_in() + "# padding\n" * 9000, "utf-8")
    await club.script(f"""{LOBBY}
        /fleet upload file:{scenario}
        /campaign start
        /fleet move force:Alpha to:Storinal for:Red
        /fleet move force:Alpha to:Storinal for:Blue
        skip 8 days
    """)
    plan = tmp_path / "plan.skm"
    for seed in range(4):
        plan.write_bytes(random.Random(seed).randbytes(MOST_BYTES))
        await club.do("red", f"/fleet tactics file:{plan}")
    await take_back(club, "gm", "Red-4")
    await club.server.restart()
    assert await (await club.do("gm", "/fleet sheet")).private[-1].attachments[0].read() == plan.read_bytes()
    export = await (await club.do("gm", "/campaign export")).private[0].attachments[0].read()
    # Random bytes do not compress, so there is room here for only the newest of the four.
    assert MOST_BYTES < len(export) < 1.5 * MOST_BYTES
    assert gzip.decompress(export).count(b"# padding") == 9000
    assert all(len(str(entry.action)) < 1000 for entry in archive.read(export).entries())


async def test_an_enemys_order_during_an_undo_is_kept_and_not_mentioned(club):
    await club.script(f"{WAR}/fleet move force:Alpha to:Storinal")
    await club.do("red", "/undo")
    await club.do("blue", "/fleet move force:Alpha to:Sentry")
    undone = await club.do("red", "press Undo it")
    assert "Undone" in undone.text and "moved" not in undone.text
    assert [by_name(team.forces)["Alpha"].to for team in (await club.state()).teams.values()] == ["", "Sentry"]


async def test_a_team_reads_what_the_gm_did_to_it_without_the_gms_numbers(club):
    await club.script(f"{WAR}/fleet move force:Alpha to:Storinal\n/fleet move force:Beta to:Farwatch")
    funds = (await red(club)).funds.balance
    assert not (await club.do("gm", "/gm adjust seat:Red what:funds value:+30 reason:A miscount")).public
    assert "only the GM can undo" in await club.refused("red", "/undo")
    await take_back(club, "gm", "Red-1")
    history = (await club.do("red", "/history player:Red")).text
    assert f"funds: {funds} → {funds + 30} (+30)\n↳ Reason: A miscount" in history
    assert "#Red-3 Undone: #Red-1" in history and "GM-" not in history
    assert "A miscount" in (await club.do("red", "/fleet report")).text
    assert "miscount" not in (await club.do("blue", "/history player:Red")).text


async def test_with_30_points_a_probe_is_bought_once_and_an_undo_frees_no_more_than_it_cost(club):
    await club.script(f"{LOBBY}/campaign start\n/gm adjust seat:Red what:funds value:30 reason:A test")
    await club.do("red", "/fleet buy item:Probe")
    assert "you have 5" in await club.refused("red", "/fleet buy item:Probe")
    await take_back(club, "red", "Red-1")
    await club.do("red", "/fleet buy item:Probe")
    # Bringing the first one back would put the team in debt.
    assert "Ask the GM" in await club.refused("red", "/undo entry:Red-2")
    assert (await red(club)).funds.balance == 5


async def test_the_end_opens_the_history_and_the_export_and_cannot_be_undone(club):
    await club.script(f"{WAR}/fleet move force:Alpha to:Storinal")
    assert "only the GM" in await club.refused("blue", "/campaign export")
    await club.script("/campaign end\npress End the campaign")
    assert "#Red-1 Turn 1: Alpha to Storinal" in (await club.do("blue", "/history")).text
    assert (await club.do("blue", "/campaign export")).private[0].attachments
    assert "secrets have been revealed" in await club.refused("gm", "/undo")


def adjust(game, seat, what, value):
    game.do(GM, Adjust, seat=seat, what=what, value=value, reason="A test")
    check_balance(game.state)


def test_the_gm_puts_a_wrong_result_right():
    game = clash("VSD, X-wing, Corvette", "VSD")
    with pytest.raises(Refused, match="once the halt is over"):
        adjust(game, "Red", "VSD 1", "lost")
    game.fight("Blue", lost="Red Corvette 1", survivors="Red X-wing 1: 2")
    assert game.worth("Red") == 550 + 2 * 50
    adjust(game, "Red", "add to Alpha", "Corvette")
    adjust(game, "Red", "X-wing 1 craft", "12")
    adjust(game, "Blue", "task force Alpha", "Far")
    adjust(game, "Red", "task force Alpha", "Storinal")
    assert (game.worth("Red"), game.team("Red").lost) == (550 + 600 + 100, 0)
    game.turn()
    assert game.state.control["Storinal"] == "Red"


def test_a_ship_that_the_gm_removes_takes_its_orders_with_it_and_its_wing_finds_a_base():
    game = Game("VSD, X-wing, Probe, Corvette", "Corvette")
    game.do("Red", Strike, force="Alpha", to="Near")
    game.do("Red", Launch, to="Rim")
    adjust(game, "Red", "VSD 1", "lost")
    team = game.team("Red")
    assert (game.base("Red"), game.wings("Red")["Wing 1"].target, team.probes) == ("Redhome", "", [])
    assert team.lost == 550 + 25


def test_a_planet_is_given_in_public_and_without_its_neutral_fleet():
    game = Game("Corvette", "Corvette")
    adjust(game, None, "Wild", "Red")
    assert game.last.notices[0].audience.everyone and "neutral fleet" not in game.said
    game.move("Blue", "Far")
    adjust(game, "Red", "Corvette 1", "Wild")
    assert game.last.notices[0].audience.seats == ["Red"]
    game.turn()
    assert not game.state.halted and game.state.scores["Red"] == 5 + 2
