"""A whole campaign with no command but the first, and cards that keep the next tap within reach."""

from itertools import islice

from rules.core.lifecycle import Start
from rules.games.planetary_empires import RULESET
from rules.games.planetary_empires.armies.lists import Import
from rules.games.planetary_empires.economy import HireUnit
from rules.games.planetary_empires.paperwork import advances, debriefs
from rules.games.planetary_empires.paperwork.defeats import Defeat
from rules.games.planetary_empires.paperwork.losses import Losses
from rules.games.planetary_empires.rounds import construction, targets
from rules.games.planetary_empires.rounds.construction import Build
from rules.games.planetary_empires.rounds.declarations import AttackHex
from tests.games.planetary_empires.front import Front, duel, refused
from tests.harness.club import labels, picture
from tests.harness.table import GM, Table

BOARD = """hex,terrain,start
A1,plain,Red
B1,city,Blue
C1,plain,
A2,town,
A3,plain,Green
A4,plain,Gold"""
LIST = "Lord, 200, HQ; Line, 310, Troops; Guard, 1000, Elites; Tank, 400, Heavy Support"


def buttons(front):
    """On the last card of the last move."""
    return [button.label for ask in front.last.notices[-1].asks for button in ask.buttons]


async def test_four_members_play_from_an_empty_channel_to_the_chronicle(club, tmp_path):
    async def tap(who, label, form=None):
        near = [each for message in islice(club.server.with_controls(who), 2) for each in labels(message)]
        assert label in near, f"{who} must scroll for {label}"
        reply = await club.do(who, f"press {label}")
        return reply if form is None else await club.do(who, f"fill {form}")

    (tmp_path / "board.csv").write_text(BOARD)
    await club.do("gm", "/campaign create ruleset:planetary-empires name:Our planet")
    await tap("gm", "Change rounds: How many rounds the campaign lasts", "value:1")
    await tap("gm", "Upload a board", f"file:{tmp_path / 'board.csv'}")
    for who, army in (("gm", "Red"), ("blue", "Blue"), ("green", "Green"), ("gold", "Gold")):
        await tap(who, "Join", f"name:{army}")
        await tap(who, "Paste a list", f"lines:{LIST}")
        if army == "Red":
            await tap(who, "Mark a hero or a vehicle", "name:Tank vehicle:yes")
        assert len((await tap(who, "Choose a warlord", "table:Personal")).labels) <= 5
        await tap(who, "Keep")
    await tap("gm", "Start (table dice)", "dice:6 5 4 3")

    await tap("blue", "Build", "hex:B1 structure:Bastion units:Line")
    assert not (await tap("blue", "Queue targets", "first:C1")).public
    for who in ("blue", "gm", "green", "gold"):
        await tap(who, "Ready")
    seen = await tap("gm", "See the map")
    assert not seen.public and (await picture(seen.private[0])).width == 1200
    assert "Blue took C1" in (await tap("gm", "Attack", "name:B1")).text
    await tap("green", "Attack", "name:A2 dice:6")
    await tap("gold", "Pass")

    assert "Red v Blue at B1" in (await tap("blue", "Open my battle")).text
    await tap("blue", "1500 points, standard")
    await tap("blue", "Red won")
    await tap("gm", "Confirm")
    for label in ("Ordinary defeat", "No losses", "No advance"):
        await tap("blue", label)
    await tap("gm", "Record losses", "destroyed:Line, Lord")
    await tap("gm", "Roll for the fallen (table dice)", "dice:3")
    await tap("gm", "Protect W")
    await tap("blue", "Protect T")
    await tap("gm", "Roll the wound: Lord (table dice)", "dice:1")
    assert "Advance a unit" in (await tap("gm", "WS 5")).labels
    ending = await tap("gm", "Advance a unit", "unit:Tank category:Vehicle Crew dice:2")

    # Red and Green have two hexes each, and only Red won a battle.
    assert "Victory for Red" in ending.text and "The tie goes to most battles won" in ending.text
    assert "chronicle.html" in [file.filename for message in ending.public for file in message.attachments]
    roster = (await club.do("blue", "/roster player:Red")).text
    assert all(fact in roster for fact in ("-1 WS (now 4)", "destroyed, back for round 3", "Skyfire"))


def test_six_armies_of_25_units_play_eight_rounds():
    seats = ["Red", "Blue", "Green", "Gold", "White", "Black"]
    table = Table(RULESET, *seats, start=False)
    for seat in seats:
        table.do(seat, Import, lines="; ".join(["Lord, 140, HQ", *(f"Squad {n}, 140, Troops" for n in range(24))]))
    table.do(GM, Start)
    while table.state.phase == "live":
        next_move(table)
    planet = table.state
    assert planet.round.number == 8 and sum(army.wins for army in planet.armies.values()) >= 4
    assert planet.outcome.startswith(max(seats, key=planet.score)) and len(planet.owners) > 18


def next_move(table):
    """Attackers always win, and take unclaimed land until round 7. Each side of a battle loses one squad."""
    planet = table.state
    if construction.unready(planet):
        return table.skip(days=1)
    for step in debriefs.Step.open_in(planet):
        debrief = step.debrief(planet)
        if isinstance(step, Losses):
            return table.press(step.seat, "Record losses", destroyed=debriefs.unaccounted(planet, debrief)[-1])
        if isinstance(step, Defeat):
            return table.press(step.seat, "Ordinary defeat")
        veterans = planet.armies[step.seat].advances
        fresh = next(unit.name for unit in advances.eligible(planet, debrief) if unit.id not in veterans)
        return table.press(step.seat, "Advance a unit", unit=fresh, category="Gunnery")
    for fight in planet.fights.values():
        return table.press(GM, f"{fight.attacker} won")
    seat = planet.round.to_declare[0]
    name = min(targets.legal(planet, seat), key=lambda name: (name in planet.owners) != (planet.round.number > 6))
    calm = name in planet.owners or planet.land[name] == "plain"
    return table.do(seat, AttackHex, name=name, dice=None if calm else "6")


def test_a_rescue_and_an_advance_each_bring_back_the_other():
    for first, then in (("No advance", "Rescued: Captain"), ("Rescued: Captain", "No advance")):
        front = duel()
        front.press("Red", "Record losses", destroyed="Captain")
        front.press("Red", "Roll for the fallen", dice="1")
        front.press("Red", first)
        assert then in buttons(front)


def test_the_terms_and_the_structure_each_bring_back_the_other():
    for first, then in (("1500 points, standard", "Use the Bastion"), ("Use the Bastion", "Set other terms")):
        front = Front(Red="B2", Blue="C2 D2")
        with front.edit() as planet:
            planet.structures["D2"] = "Bastion"
        front.attack("Red", "C2").press("Blue", first)
        assert then in buttons(front)


def test_hiring_and_calling_off_a_structure_leave_ready_within_reach():
    front = Front()
    front.give("Red", gp=50)
    front.do("Red", HireUnit, name="Militia", points=50)
    assert "Ready" in buttons(front)
    front.do("Red", Build, hex="A1", structure="Bastion", units="Tank")
    assert "no other hex to build on" in front.said
    front.press("Red", "Stop building at A1")
    assert "Ready" in buttons(front)


def test_too_few_builders_are_told_the_cheapest_that_would_do():
    with refused("that is 130. Add Line (180), Captain (200) or Veterans (295)."):
        Front().do("Red", Build, hex="A1", structure="Bastion", units="Scouts")


def test_a_battle_opens_as_it_now_stands_with_only_the_readers_buttons():
    front = Front("Red Blue Green", Red="B2", Blue="C2")
    front.give("Red", gp=50)
    front.attack("Red", "C2").do("Red", HireUnit, name="Militia", points=50)
    front.press("Blue", "Pass")
    front.press("Green", "Pass")
    assert buttons(front) == ["Open my battle"]
    front.press("Red", "Open my battle")
    assert "Hired: Militia" in front.said and "Red won" in buttons(front) and "Set other terms" not in buttons(front)
