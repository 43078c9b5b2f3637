"""Seeded random play: whatever is tried, the books balance and every player has a way forward."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from rules.core import engine
from rules.core.action import options
from rules.core.model import Refused
from rules.core.seats.seating import Join, Leave
from rules.core.settings import Set
from rules.core.undo.adjust import Adjust
from rules.core.words.names import fold
from rules.games.pilots import RULESET
from rules.games.pilots.debriefs.debrief import Debrief
from rules.games.pilots.debriefs.survival import LeadersCall
from rules.games.pilots.emperor.aces import AceFates
from rules.games.pilots.emperor.editing import FieldList
from rules.games.pilots.emporium.buying import Buy
from rules.games.pilots.emporium.swaps import Swap
from rules.games.pilots.enlisting import Enlistment, Replacement
from rules.games.pilots.fitting import Bay
from rules.games.pilots.missions.ending import Outcome
from rules.games.pilots.missions.roll_call import SignUp
from rules.games.pilots.setup import UploadTable
from tests.games.pilots.wing import Wing
from tests.harness.corrections import check_corrections
from tests.harness.table import GM

COMMANDS = [action for action in RULESET.all_actions if action.slash and action not in (UploadTable, FieldList)]
MISSION_FACTS = ("bounty", "Squadron Leader", "Leader's re-roll", "last mission's outcome", "last mission's bounty")
PAPERWORK = (Enlistment, Replacement, Debrief, LeadersCall, AceFates, Outcome)
SMALL_CLUB = "name,count\nX-Wing,2\nY-Wing,1\nHWK-290,1\nYT-1300,1\nK-Wing,1\nTIE Fighter,3\nTIE Bomber,1\n"


def kills(rng):
    return ", ".join(str(rng.randint(1, 9)) for _ in range(rng.randrange(4)))


def command(wing, rng):
    action, seat = rng.choice([*COMMANDS, *[Buy] * 14, *[Swap] * 3]), rng.choice(wing.state.playing)
    who = GM if action.by == "gm" else seat
    wanted = [name for name in options(action) if action.model_fields[name].is_required() or rng.random() < 0.35]
    values = {name: wing.any_value(rng, who, None if who == GM else seat, action, name) for name in wanted}
    wing.do(who, action, **values | ({"kills": kills(rng)} if action is Debrief.report else {}))


def answer(wing, rng, prompt, answers=None):
    chosen = rng.choice(answers or prompt.answers)
    if chosen.action is Debrief.report:
        wing.do(rng.choice(prompt.seats), Debrief.report, **chosen.values, hits=rng.randrange(25), kills=kills(rng))
    else:
        wing.answer_at_random(rng, prompt, [chosen])


def check(wing, corrected=False):
    """A correction may leave a unique card doubled, or debriefs owed for several missions."""
    state, shop = wing.state, wing.state.shop
    repaid = any(line.text.endswith("bounty corrected") for seat in state.pilots for line in wing.ledger(seat))
    assert wing.balanced(debts=corrected or repaid)
    uniques = [fold(card.name) for p in state.serving.values() for n in p.cards if (card := shop.upgrades[n]).unique]
    assert corrected or len(uniques) == len(set(uniques))
    for pilot in state.serving.values():
        assert pilot.hangar or pilot.lost
        assert all(shop.upgrades[name].type in ("Crew", "Elite") for name in pilot.reserve)
        for bay in (Bay(shop, ship, pilot.skill) for ship in pilot.hangar):
            assert Counter(slot for card in bay.cards for slot in card.slots) <= bay.bar
    aces = [each.pilot for mission in state.missions for each in mission.enemy if each.pilot in shop.aces]
    assert len(aces) == len(set(aces))
    launched = [seat for mission in state.missions if mission.stage != "briefed" for seat in mission.sorties]
    assert corrected or len(launched) == len(set(launched))
    flying = state.mission.sorties if state.mission else []
    assert all(state.pilots[seat].flies for seat in (flying if corrected else launched))
    assert len({prompt.id for prompt in wing.prompts}) == len(wing.prompts)


def wind_down(wing, rng):
    """Buttons alone, none of them refused, must bring everyone to the next mission."""
    for _ in range(100):
        owed = [p for p in wing.prompts if isinstance(p.decision, PAPERWORK)]
        if not owed:
            break
        answer(wing, rng, owed[0], [each for each in owed[0].answers if each.label != "Name the dead"])
    if not wing.state.mission:
        wing.press(GM, "Brief a mission", name="Last", bounty=1)
    for seat in set(wing.state.playing) - set(wing.state.mission.sorties):
        wing.do(seat, SignUp)
    wing.press(GM, "Launch")


def adjust(wing, rng):
    """The aces and the collection outnumber the other facts, so most turns go to the rest."""
    facts = [each for each in RULESET.facts(wing.state) if each.adjustable]
    fact = rng.choice([each for each in facts if each.seat or each.what in MISSION_FACTS])
    if rng.random() < 0.2:
        wing.adjust_at_random(rng)
        return
    choices = fact.choices[: rng.choice([3, None])] or ["0", "1", "+1", "-1", "+7", "3"]
    wing.do(GM, Adjust, seat=fact.seat, what=fact.what, value=rng.choice(choices), reason="A test")


def play(seed, steps=350, adjusting=False):
    rng = random.Random(seed)
    wing = Wing(rng.randint(2, 5), ship=None, seed=seed)
    if seed % 3 == 1:
        wing.upload(SMALL_CLUB)
        wing.do(GM, Set, setting="weapons_shortage", value="on")
    for step in range(steps):
        with suppress(Refused):
            if adjusting and rng.random() < 0.3:
                adjust(wing, rng)
            elif (luck := rng.random()) < 0.5:
                command(wing, rng)
            elif luck < 0.98:
                answer(
                    wing,
                    rng,
                    rng.choice([p for p in wing.prompts if p.answers and (not p.optional or rng.random() < 0.3)]),
                )
            elif luck < 0.99:
                wing.skip(days=2)
            else:
                wing.do(f"Recruit {step}", Join, name=f"Recruit {step}")
                wing.do(rng.choice(wing.state.playing), Leave)
        check(wing)
    return wing, rng


@pytest.mark.parametrize("adjusting", [False, True])
def test_random_campaigns(request, adjusting):
    flown = 0
    for seed in range(request.config.getoption("campaigns") or 1):
        wing, rng = play(seed, adjusting=adjusting)
        wind_down(wing, rng)
        for seat in wing.state.seats:
            assert RULESET.reports.roster(wing.view(seat), seat).lines
        keys = [(fact.seat, fold(fact.what)) for fact in RULESET.facts(wing.state)]
        assert len(keys) == len(set(keys))
        flown += wing.state.flown
    assert flown > seed


def test_with_any_moves_left_out_the_rest_apply_rightly_or_are_refused(request):
    for seed in range(request.config.getoption("campaigns") or 1):
        wing, rng = play(seed, adjusting=seed % 2)
        played, wing.last = wing.moves[1:], wing.moves[0][1]
        for move, outcome in played:
            if rng.random() < 0.03:
                continue
            own, _, number = outcome.entry.ids[1].rpartition("-")
            start = replace(wing.last.position, numbers={"": int(outcome.entry.ids[0]) - 1, own: int(number) - 1})
            with suppress(Refused):
                wing.last = engine.play(start, replace(move, recorded=outcome.entry.memory), wing.secret)
            check(wing, corrected=True)
        if wing.state.phase == "live" and wing.state.playing:
            wind_down(wing, rng)


async def test_undo_redo_and_export_keep_the_game(request, tmp_path):
    compared = 0
    for seed in range(request.config.getoption("campaigns") or 1):
        wing, rng = play(seed, steps=250, adjusting=seed % 2)
        (folder := tmp_path / str(seed)).mkdir()
        compared += await check_corrections(wing, folder, rng)
    assert compared > seed
