"""Missions: the Squadron Leader, debriefs, being shot down, aces, the ledger and reminders."""

from datetime import timedelta
from functools import cache
from itertools import count

import pytest

from rules.core.battles import record
from rules.core.lifecycle import End
from rules.core.seats.seating import Join, Leave
from rules.core.settings import Set
from rules.core.time.deadlines import SetDeadline
from rules.core.undo.adjust import Adjust
from rules.games.pilots import RULESET, ranks
from rules.games.pilots.debriefs.debrief import Debrief
from rules.games.pilots.debriefs.survival import LeadersCall
from rules.games.pilots.emporium.buying import Buy
from rules.games.pilots.emporium.training import Train
from rules.games.pilots.enlisting import Enlistment, Replace
from rules.games.pilots.ledger import ShowLedger
from rules.games.pilots.missions.briefing import Brief, Scrub
from rules.games.pilots.missions.launch import Launch
from rules.games.pilots.missions.leader import SpendReroll
from rules.games.pilots.missions.roll_call import SignUp, SitOut
from tests.games.pilots.wing import SEATS, Wing
from tests.harness.table import GM, words

BASIC = ["Z-95 Headhunter", "HWK-290", "A-Wing", "Y-Wing", "T-65 X-Wing", "B-Wing"]
GOOD_DAY = {"hits": 3, "kills": "5", "taken": 2}


def test_a_debrief_pays_at_once_and_shows_its_working():
    wing = Wing().rig(skill=2, bank=7)
    wing.fly(**GOOD_DAY)
    assert "11 GC = 3 hits + 1 kill + 3 better pilot − 2 hits taken + 1 survived + 5 bounty" in wing.said
    assert (wing["One"].bank, wing["One"].kills, wing["One"].earned) == (18, 1, 11)
    assert "owes no debrief" in wing.refusal("One", Debrief.report, **GOOD_DAY)


def test_shot_down_and_alive_keeps_the_bounty_the_kill_and_the_elite_card():
    wing = Wing().rig(skill=2, bank=7, elite_slot=True, elite="Predator", ships={"B-Wing": ["Proton Torpedoes"]})
    wing.fly(**GOOD_DAY, shot_down=True, dice="hit")
    assert (wing["One"].bank, wing["One"].kills, wing["One"].skill, wing["One"].cards) == (12, 1, 2, ["Predator"])
    wing.press("One", "Z-95 Headhunter")
    assert (wing["One"].bank, wing.hangar()) == (12, {"Z-95 Headhunter": []})


@pytest.mark.parametrize(
    ("debrief", "bank"),
    [
        ({"taken": 6, "hits": 1}, 5),  # floored before the bounty
        ({"taken": 2, "hits": 4, "friendly": 1}, 7),
        ({"hits": 2, "kills": "1, 6"}, 2 + 2 + 2 + 1 + 5),  # the weaker victim costs nothing
        ({"kills": "PS5 and PS 5"}, 1 + 2 + 2 + 1 + 5),  # a kill pays on top of a hit, even one left out
        ({"kills": "1", "hits": 0}, 1 + 1 + 5),
        ({"kills": "0"}, 6),
        ({"hits": 2, "outcome": "failed"}, 3),
    ],
)
def test_pay_at_skill_four(debrief, bank):
    wing = Wing().rig(skill=4)
    wing.fly(**debrief)
    assert wing["One"].bank == bank


@pytest.mark.parametrize(
    "debrief", [{"kills": "51"}, {"kills": "2x5"}, {"kills": "-3"}, {"kills": "5.1"}, {"hits": -1}]
)
def test_a_garbled_debrief_is_refused(debrief):
    wing = Wing()
    wing.launch()
    assert "still being flown" in wing.refusal("One", Debrief.report)
    wing.end()
    assert next(iter(debrief)) in wing.refusal("One", Debrief.report, **debrief)


def test_the_tally_fills_in_what_the_command_leaves_out():
    wing = Wing()
    wing.launch()
    for label in ("Hit", "Hit", "Was hit", "Hit a friend", "Take back", "Kill: Pilot Skill 3"):
        wing.press("One", label)
    assert not any(notice.audience.everyone for notice in wing.last.notices)
    wing.end()
    wing.do("One", Debrief.report, taken=0)
    assert wing["One"].bank == 2 + 1 + 2 + 1 + 5


def test_insurance_is_for_the_type_lost_and_is_paid_after_the_bounty():
    wing = Wing().rig(ships={"E-Wing": []})
    wing.fly(shot_down=True, dice="blank", bounty=5)
    assert "only the type that was lost" in wing.refusal("One", Replace, ship="YT-1300")
    wing.press("One", "E-Wing (5 GC)")
    assert (wing["One"].bank, wing.hangar()) == (0, {"E-Wing": []})
    wing.fly(shot_down=True, dice="focus", bounty=4)
    assert wing.owed_by("One") == BASIC
    assert "costs 5 GC" in wing.refusal("One", Replace, ship="E-Wing")


@pytest.mark.parametrize("own_die", ["hit", "crit"])
def test_a_unique_crew_member_who_is_killed_stays_dead(own_die):
    wing = Wing(2).rig(ships={"YT-1300": ["Chewbacca", "Gunner"]}).rig("Two", bank=20, ships={"YT-1300": []})
    wing.fly(shot_down=True, dice=f"{own_die} crit crit")
    assert "Gone for good: Chewbacca." in wing.said
    assert "Chewbacca was killed in action" in wing.refusal("Two", Buy, item="Chewbacca")
    wing.buy("Gunner", "Two")
    wing.do(GM, Adjust, what="crew, Chewbacca", value="alive", reason="The wrong die")
    wing.buy("Chewbacca", "Two")
    assert wing.hangar("Two") == {"YT-1300": ["Chewbacca", "Gunner"]}


def test_crew_who_outlive_their_pilot_go_back_on_sale():
    wing = Wing(2).rig(ships={"YT-1300": ["Chewbacca"]}).rig("Two", bank=4, ships={"YT-1300": []})
    wing.fly(shot_down=True, dice="crit hit")
    wing.buy("Chewbacca", "Two")
    assert wing.hangar("Two") == {"YT-1300": ["Chewbacca"]}


def test_each_crew_card_has_its_own_die_and_survivors_wait_in_reserve():
    wing = Wing().rig(ships={"YT-1300": ["Chewbacca", "Gunner", "Hull Upgrade"], "A-Wing": ["Stealth Device"]})
    wing.launch()
    wing.end()
    assert "3 × attack die" in wing.refusal("One", Debrief.report, shot_down=True, dice="hit")
    wing.do("One", Debrief.report, shot_down=True, dice="hit crit blank")
    assert (wing["One"].reserve, wing.hangar()) == (["Gunner"], {"A-Wing": ["Stealth Device"]})


def test_a_dead_pilot_is_remembered_and_the_player_starts_afresh():
    wing = Wing().rig(skill=4, kills=6, bank=9)
    wing.fly(shot_down=True, kills="1", dice="crit")
    assert "One · 7 kills\n↳ Skill 4 · Patrol" in words(RULESET.reports.roster(wing.state, "One"))
    wing.do("One", Enlistment.enlist, ship="Z-95")
    assert (wing["One"].skill, wing["One"].kills, wing["One"].bank) == (1, 0, 10) and wing.balanced()


@cache
def seed_for(fatal):
    """One whose first survival die for Two does, or does not, kill."""
    return next(seed for seed in count() if (shot_down(seed).last.entry.rolls[0].faces == ["crit"]) == fatal)


def crashed(fatal=True, spent=False):
    return shot_down(seed_for(fatal), spent)


def shot_down(seed, spent=False):
    """Two is shot down on the bot's dice, with One as Squadron Leader."""
    wing = Wing(2, seed=seed).rig(kills=1)
    wing.launch()
    if spent:
        wing.do("One", SpendReroll)
    wing.end()
    wing.do("Two", Debrief.report, shot_down=True)
    return wing


def test_the_leader_is_offered_the_reroll_before_a_death_is_final():
    wing = crashed()
    assert wing["Two"].enlisted and wing["Two"].bank == 0 and "Re-roll" in wing.owed_by("One")
    assert "Squadron Leader" in wing.refusal("Two", Debrief.report)
    assert "for the Squadron Leader" in wing.refusal("Two", LeadersCall.reroll)
    wing.press("One", "Re-roll")
    (roll,) = wing.last.entry.rolls
    assert wing["Two"].enlisted == (roll.faces != ["crit"])
    assert "no Squadron Leader's re-roll" in wing.refusal("One", SpendReroll)


@pytest.mark.parametrize("label", ["Keep", "Already spent"])
def test_without_the_reroll_the_death_stands(label):
    wing = crashed()
    wing.press("One", label)
    assert not wing["Two"].enlisted and wing.state.missions[0].reroll == (label == "Keep")


def test_no_reroll_is_offered_when_it_is_spent_or_nobody_died():
    assert not crashed(spent=True)["Two"].enlisted
    assert crashed(fatal=False).owed_by("Two") == BASIC


def test_a_leader_who_leaves_holds_nobody_up():
    wing = crashed()
    wing.do("One", Leave)
    assert not wing["Two"].enlisted and not wing.state.last_mission.sorties and not wing.state.timers


def test_the_leader_has_most_kills_among_those_flying_then_skill_then_luck():
    wing = Wing(4).rig("One", kills=9).rig("Two", kills=3).rig("Three", kills=3, skill=2).rig("Four", kills=2, skill=9)
    assert wing.launch("Two", "Three", "Four").leader == "Three"
    assert "only the GM" in wing.refusal("Three", SitOut)
    wing.do(GM, SitOut, for_="Three")
    assert wing.state.flight.leader == "Two"
    assert {Wing(2, seed=seed).launch().leader for seed in range(10)} == {"One", "Two"}


def test_four_kills_and_then_six_give_no_ability_until_after_the_mission():
    wing = Wing().rig(kills=4)
    wing.launch()
    for _ in range(6):
        wing.press("One", "Kill: Pilot Skill 1")
    assert "Ace:" not in words(RULESET.reports.roster(wing.state, "One"))
    wing.end()
    wing.do("One", Debrief.report)
    roster = words(RULESET.reports.roster(wing.state, "One"))
    assert "Double Ace:" in roster and roster.count("Ace:") == 2


def test_the_seven_ranks():
    titles = ["", "Ace", "Double Ace", "Triple Ace", "Quad Ace", "Quint Ace", "Hex Ace", "Hex Ace", "Top Ace"]
    assert [ranks.title(kills) for kills in range(0, 45, 5)] == titles
    assert [ranks.title(kills + 4) for kills in range(0, 45, 5)] == titles


def test_ordnance_comes_back_unless_there_is_a_shortage():
    load = ["Proton Torpedoes", "Proton Torpedoes", "R2-D2"]
    wing = Wing().rig(ships={"Y-Wing": load})
    wing.launch()
    wing.do(GM, Set, setting="weapons_shortage", value="on")
    wing.end()
    wing.do("One", Debrief.report, fired="Proton Torpedoes")
    assert wing["One"].cards == load
    wing.launch()
    wing.end()
    assert "say what you fired" in wing.refusal("One", Debrief.report)
    assert "no unfired ordnance" in wing.refusal("One", Debrief.report, fired="R2-D2")
    wing.do("One", Debrief.report, fired="proton torpedoes")
    assert wing["One"].cards == ["Proton Torpedoes", "R2-D2"]


def test_a_late_debrief_holds_up_only_its_pilot_and_is_paid_its_own_bounty():
    wing = Wing(2)
    wing.launch(bounty=7)
    wing.end()
    wing.do("One", Debrief.report)
    wing.do(GM, Brief, name="Next", bounty=1)
    assert "file a debrief for Patrol" in wing.refusal("Two", SignUp)
    wing.do("One", SignUp)
    wing.do(GM, Launch)
    wing.do("Two", Debrief.report)
    assert wing["Two"].bank == 8
    wing.do(GM, Scrub)
    assert (wing["One"].bank, wing["One"].missions, wing.state.last_mission.sorties) == (8, 1, {})


def test_a_latecomer_is_offered_the_ships_while_another_recruit_is_still_choosing():
    wing = Wing(2, ship=None)
    wing.do(GM, Brief, name="Patrol", bounty=1)
    (notice,) = wing.do("Three", Join, name="Three").notices
    assert "Z-95 Headhunter (+10 GC)" in [button.label for ask in notice.asks for button in ask.buttons]


def reminded(wing, **time):
    seen = len(wing.notices)
    wing.skip(**time)
    return [{name for name, key in wing.keys.items() if key in n.pings} for n in wing.notices[seen:] if n.reminder]


def test_reminders_go_to_those_who_may_fly_and_then_to_those_who_owe_a_debrief():
    wing = Wing(3)
    wing.do(GM, SetDeadline, when=wing.now + timedelta(days=5))
    wing.do(GM, Brief, name="Patrol", bounty=1)
    wing.press("One", "I'm flying")
    wing.press("Two", "Not this time")
    assert reminded(wing, days=3) == [{"One", "Three", GM}]
    assert wing.notices[-1].card.title == "Reminder: Patrol"
    wing.press("Two", "Fly after all")
    wing.press(GM, "Launch")
    assert reminded(wing, days=9) == []
    wing.end()
    wing.do("One", Debrief.report)
    assert reminded(wing, days=9) == [{"Two"}, {"Two", GM}]
    wing.do("Two", Debrief.report)
    assert not wing.state.timers


def test_standings_rank_by_kills_and_then_by_lifetime_earnings():
    wing = Wing(3).rig("One", kills=2, earned=5, bank=9).rig("Two", kills=2, earned=6).rig("Three", kills=3, skill=2)
    standings = RULESET.reports.standings(wing.state)
    assert standings.columns == ("name", "skill", "kills", "credits", "ship")
    assert standings.rows == [["Three", 2, 3, 0, "B-Wing"], ["Two", 1, 2, 0, "B-Wing"], ["One", 1, 2, 9, "B-Wing"]]


def test_standings_name_the_recruits_and_the_roster_the_empty_slots():
    wing = Wing(2, ship=None)
    assert words(RULESET.reports.standings(wing.state).card).endswith("completed\nYet to enlist: One and Two.")
    wing.do("One", Enlistment.enlist, ship="Y-Wing")
    wing.buy("Proton Torpedoes")
    assert "1. One · 0 kills" in words(RULESET.reports.standings(wing.state).card)
    roster = words(RULESET.reports.roster(wing.state, "One"))
    assert "Torpedo: Proton Torpedoes\nEmpty: Turret, Torpedo, Astromech, Title, Modification" in roster


def test_a_mission_name_cannot_forge_a_ledger_line():
    wing = Wing()
    wing.do(GM, Brief, name="Raid\n9\t50\tGift\u2028x", bounty=0)
    wing.do("One", SignUp)
    wing.do(GM, Launch)
    wing.end()
    wing.do("One", Debrief.report)
    assert wing.ledger()[2:] == [(wing.last.entry.label, 1, "Raid 9 50 Gift x: 1 survived")]


def test_the_whole_ledger_is_kept_while_the_snapshot_stays_small():
    wing, sizes = Wing(), []
    for _ in range(30):
        wing.fly(hits=1)
        sizes.append(len(wing.last.position.snapshot))
    assert [line.amount for line in wing.ledger()] == [22, -22, *[2, 5] * 30]
    assert max(sizes[20:]) < max(sizes[:10]) + 100
    wing.do("One", ShowLedger, page=6)
    assert "+22 → 22 GC · #4\n↳ Rebellion Grant" in wing.said


def test_five_pilots_fly_ten_missions():
    wing = Wing(5, ship=None)
    for seat, ship in zip(SEATS, ("Z-95", "HWK-290", "A-Wing", "Y-Wing", "T-65"), strict=False):
        wing.do(seat, Enlistment.enlist, ship=ship)
    for number in range(1, 11):
        assert len(wing.launch().enemy) == 7
        wing.end("failed" if number == 4 else "completed")
        wing.do("One", Debrief.report, hits=2, kills="1")
        wing.do("Two", Debrief.report, taken=3)
        wing.do("Three", Debrief.report, hits=1, shot_down=number == 8, dice="crit" if number == 8 else None)
        wing.do("Four", Debrief.report, shot_down=number == 2, dice="hit" if number == 2 else None)
        wing.do("Five", Debrief.report, kills="3" if number <= 3 else None)
        if number <= 3:
            wing.do("One", Train)
        if number == 2:
            wing.press("Four", "B-Wing")
            wing.buy("E-Wing", "Five", trade_in="T-65")
        if number == 8:
            wing.do("Three", Enlistment.enlist, ship="HWK-290")
    bounties = 9 * 5
    assert wing["One"].earned == 10 * (2 + 1 + 1) + bounties
    assert RULESET.reports.standings(wing.state).rows == [
        ["One", 4, 10, 10 + 10 * (2 + 1 + 1) + bounties - 4 - 6 - 8, "Z-95 Headhunter"],
        ["Five", 1, 3, 1 + 3 * (1 + 1 + 2) + 10 + bounties - 17, "E-Wing"],
        ["Four", 1, 0, 4 + 9 + bounties, "B-Wing"],
        ["Two", 1, 0, 6 + bounties, "HWK-290"],
        ["Three", 1, 0, 6 + 2 * (1 + 1 + 5), "HWK-290"],
    ]


def test_an_ended_campaign_shows_no_mission_under_way():
    wing = Wing(2)
    wing.launch()
    assert '"leader":true' in RULESET.reports.map(wing.state, None).picture.data
    final = wing.do(GM, End).notices[-1].card
    for card in (final, RULESET.reports.map(wing.state, None)):
        assert "leader" not in card.picture.data
    assert "Away on" not in words(RULESET.reports.roster(wing.state, "One"))


def test_a_mission_is_on_record_for_those_who_flew_it():
    wing = Wing(3)
    wing.launch("One", "Three")
    wing.end()
    (played,) = record.newest_first(wing.state)
    assert (played.result.title, list(played.result.sides)) == ("Patrol", ["One", "Three"])
    assert [each.member for each in played.by] == [wing.key("One"), wing.key("Three")]
