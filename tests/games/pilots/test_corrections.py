"""Correcting an old mission or debrief, against a tally that the test keeps from the rules."""

import random
from dataclasses import dataclass, field

from rules.core.undo.journal import standing
from rules.games.pilots.debriefs.debrief import Debrief
from rules.games.pilots.emperor.reveal import Reveal
from rules.games.pilots.emporium.buying import Buy, Sell
from rules.games.pilots.emporium.swaps import Swap
from rules.games.pilots.emporium.training import Train
from rules.games.pilots.enlisting import Enlistment, Replace
from rules.games.pilots.hyperspace.jumps import Jump
from rules.games.pilots.missions.briefing import Brief
from rules.games.pilots.missions.launch import Launch
from rules.games.pilots.missions.logbook import Correct
from rules.games.pilots.missions.roll_call import SignUp
from tests.games.pilots.wing import Wing
from tests.harness.corrections import on_disk, take_back
from tests.harness.table import GM

CASHBACK = 22 - 12  # on a Z-95


@dataclass
class Career:
    debriefs: dict = field(default_factory=dict)  # by the mission's name: what was earned in it, and the kills
    spent: int = 0
    skill: int = 1
    ships: int = 1


class Season:
    """Random missions and shopping, with the books kept by hand."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.wing = Wing(self.rng.randint(2, 4), ship="Z-95", seed=seed)
        self.careers = {seat: Career() for seat in self.wing.state.playing}
        self.fallen = []
        self.missions = {}
        self.landings = []

    def earned(self, career):
        bounties = (self.missions[name] for name in career.debriefs)
        paid = sum(each["bounty"] for each in bounties if each["outcome"] == "completed")
        return paid + sum(pay for pay, _ in career.debriefs.values())

    def bank(self, seat):
        return CASHBACK + self.earned(self.careers[seat]) - self.careers[seat].spent

    def fly(self, between=lambda: None):
        rng = self.rng
        wing = self.wing
        name = f"Raid {len(self.missions) + 1}"
        flyers = rng.sample(list(self.careers), rng.randint(1, len(self.careers)))
        mission = {"bounty": rng.randrange(15), "outcome": rng.choice(["completed", "failed"])}
        wing.do(GM, Brief, name=name, bounty=mission["bounty"])
        for seat in flyers:
            wing.do(seat, SignUp)
        wing.do(GM, Launch)
        wing.do(GM, Reveal)
        wing.do(flyers[0], Jump)
        wing.end(mission["outcome"])
        self.missions[name] = mission
        for seat in flyers:
            between()
            self.debrief(seat, name)

    def debrief(self, seat, name):
        rng = self.rng
        wing = self.wing
        career = self.careers[seat]
        hits = rng.randint(2, 6)
        taken = rng.randrange(4)
        victims = [rng.randint(1, 6) for _ in range(rng.randrange(3))]
        die = rng.choice([None] * 6 + ["hit", "crit"])
        kills = ", ".join(map(str, victims))
        wing.do(seat, Debrief.report, hits=hits, taken=taken, kills=kills, shot_down=bool(die), dice=die)
        if die == "crit":
            self.fallen.append(career)
            self.careers[seat] = Career()
            wing.do(seat, Enlistment.enlist, ship="Z-95")
            return
        if die:
            career.debriefs[name] = (0, len(victims))
            wing.do(seat, Replace, ship="Z-95")
        else:
            better = sum(max(0, victim - career.skill) for victim in victims)
            career.debriefs[name] = (max(0, hits + len(victims) + better - taken + 1), len(victims))
            self.landings.append((wing.last.entry.label, seat, career, name))
        if self.bank(seat) >= (fee := 2 * (career.skill + 1)) and career.skill < 9 and rng.random() < 0.5:
            wing.do(seat, Train)
            career.skill += 1
            career.spent += fee
        if self.bank(seat) >= 12 and career.ships < 10 and rng.random() < 0.7:
            wing.buy("Z-95", seat)
            career.ships += 1
            career.spent += 12

    def correct(self):
        name = self.rng.choice(list(self.missions))
        mission = self.missions[name]
        mission["outcome"] = "failed" if mission["outcome"] == "completed" else "completed"
        if self.rng.random() < 0.3:
            mission["bounty"] = self.rng.randrange(15)
        self.wing.do(GM, Correct, mission=name, **mission)

    def check(self, state):
        for seat, career in self.careers.items():
            pilot = state.pilots[seat]
            assert (pilot.bank, pilot.earned) == (self.bank(seat), self.earned(career))
            assert (pilot.skill, len(pilot.hangar), pilot.missions) == (
                career.skill,
                career.ships,
                len(career.debriefs),
            )
            assert pilot.kills == sum(kills for _, kills in career.debriefs.values())
        assert [each.earned for each in state.fallen] == [self.earned(each) for each in self.fallen]
        completed = sum(each["outcome"] == "completed" for each in self.missions.values())
        assert (state.flown, state.completed) == (len(self.missions), completed)


def seeds(request):
    return range(request.config.getoption("campaigns") or 2)


def test_a_changed_outcome_keeps_every_later_mission_debrief_and_purchase(request):
    for seed in seeds(request):
        season = Season(seed)
        for _ in range(5):
            season.fly()
        for _ in range(4):
            season.correct()
            season.check(season.wing.state)
            season.fly(between=season.correct)
            season.check(season.wing.state)
        assert season.wing.balanced(debts=True)


async def test_an_undone_debrief_is_owed_again_and_all_later_play_stands(request, tmp_path):
    for seed in seeds(request):
        season = Season(seed)
        for _ in range(7):
            season.fly()
        season.correct()
        living = [each for each in season.landings if season.careers[each[1]] is each[2]]
        label, seat, career, name = season.rng.choice(living[:4])
        state, struck = await after_undoing(season.wing, label, tmp_path / str(seed))
        assert struck == {label} and not state.freed
        assert state.rolled == season.wing.state.rolled
        del career.debriefs[name]
        season.check(state)
        season.wing.resume(state).do(seat, Debrief.report, hits=3)
        career.debriefs[name] = (3 + 1, 0)
        season.check(season.wing.state)


async def after_undoing(wing, label, folder):
    folder.mkdir(exist_ok=True)
    async with on_disk(wing, folder) as (campaigns, campaign, gm):
        await take_back(campaigns, campaign, gm, label)
        return campaign.state, set(standing((await campaigns.journal(campaign)).undos).struck)


async def undo(wing, entry, folder):
    """Nothing else may fall with it."""
    state, struck = await after_undoing(wing, entry.label, folder)
    assert struck == {entry.label}
    wing.resume(state)


async def test_filing_a_debrief_again_gives_no_second_training(tmp_path):
    wing = Wing()
    wing.fly(hits=20)
    debrief = wing.last.entry
    wing.do("One", Train)
    await undo(wing, debrief, tmp_path)
    wing.do("One", Debrief.report, hits=20)
    assert (wing["One"].skill, wing["One"].bank) == (2, 20 + 1 + 5 - 4)
    assert "once after each mission" in wing.refusal("One", Train)


async def test_a_purchase_whose_trade_in_was_never_bought_stands_at_the_full_price(tmp_path):
    wing = Wing(ship="Z-95")
    missiles = wing.do("One", Buy, item="Concussion Missiles").entry
    wing.buy("Assault Missiles", trade_in="Concussion Missiles")
    await undo(wing, missiles, tmp_path)
    assert (wing["One"].bank, wing["One"].cards) == (10 - 5, ["Assault Missiles"])


async def test_a_unique_card_that_was_bought_from_an_undone_sale_stays_bought(tmp_path):
    wing = Wing(2, ship="Y-Wing")
    wing.buy("R2-D2")
    sale = wing.do("One", Sell, item="R2-D2").entry
    wing.buy("R2-D2", "Two")
    await undo(wing, sale, tmp_path)
    assert [(wing[seat].bank, wing[seat].cards) for seat in ("One", "Two")] == [(0, ["R2-D2"])] * 2


async def test_crew_keep_their_own_dice_when_another_was_never_aboard(tmp_path):
    wing = Wing()
    wing.fly(hits=40)
    wing.buy("YT-1300", trade_in="B-Wing")
    gunner = wing.do("One", Buy, item="Gunner").entry
    wing.buy("Chewbacca")
    wing.fly(shot_down=True, dice="hit crit focus")
    await undo(wing, gunner, tmp_path)
    assert (wing["One"].lost, wing["One"].reserve, wing.state.dead_crew) == ("YT-1300", ["Chewbacca"], [])


async def test_a_jump_keeps_its_dice_when_the_astromech_was_never_bought(tmp_path):
    wing = Wing(ship="Y-Wing")
    droid = wing.do("One", Buy, item="R2 Astromech").entry
    wing.launch()
    wing.do("One", Jump, dice="crit hit crit")
    await undo(wing, droid, tmp_path)
    assert wing.state.flight.sorties["One"].jump.criticals == 2


async def test_whoever_led_a_mission_still_did_when_their_kills_are_undone(tmp_path):
    wing = Wing(2)
    wing.fly("Two", kills="1")
    wing.fly(kills="1, 1")
    debrief = wing.last.entry
    wing.launch()
    await undo(wing, debrief, tmp_path)
    assert (wing["One"].kills, wing.state.flight.leader) == (0, "One")
    assert "needs that ship" in wing.refusal("One", Debrief.report, shot_down=True)


def test_a_pilot_in_debt_can_take_what_is_free_and_be_paid_but_not_spend():
    wing = Wing(2, ship="Z-95")
    wing.fly(bounty=10)
    wing.buy("Y-Wing")
    wing.do(GM, Correct, mission="Patrol", outcome="failed")
    assert "One: −10 GC. Now -7 GC. What they bought stands" in wing.said
    assert "you have -7" in wing.refusal("One", Buy, item="Hull Upgrade")
    wing.buy("Guidance Chips")
    wing.do("One", Swap, player="Two", give="Y-Wing", charge=5)
    wing.press("Two", "Accept")
    assert (wing["One"].bank, wing["Two"].bank) == (-2, 5)


def test_missions_of_one_name_are_told_apart_and_a_correction_must_change_something():
    wing = Wing()
    wing.fly(bounty=3)
    first = wing.state.last_mission.id
    wing.fly(bounty=4)
    assert f"Patrol #{first}" in wing.refusal(GM, Correct, mission="Patrol", outcome="failed")
    assert "already stands as completed" in wing.refusal(GM, Correct, mission=f"Patrol #{first}", bounty=3)
    wing.do(GM, Correct, mission=f"Patrol #{first}", outcome="failed")
    assert wing["One"].bank == 1 + 1 + 4
