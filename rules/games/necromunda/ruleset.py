"""Eternal Necromunda, as the core sees it."""

from rules.core.context import Context
from rules.core.ruleset import Ruleset, Seating
from rules.games.necromunda import cycles, facts, menus, seasons, setup
from rules.games.necromunda.battles import calling_off, challenges, equaliser, fights, results, takeovers, workshop
from rules.games.necromunda.downtime import doctors, income, injuries, reputation, rewards, sequence, work
from rules.games.necromunda.gangs import bookkeeping, experience, founding, gear, imports
from rules.games.necromunda.reports import HiveReports, roster, tables
from rules.games.necromunda.state import Hive
from rules.games.necromunda.upgrades import UPGRADES


class Necromunda(Ruleset[Hive]):
    key = "necromunda"
    title = "Eternal Necromunda"
    state = Hive
    reports = HiveReports()
    seating = Seating("gang", holds="territories")
    groups = {"gang": "Eternal Necromunda"}
    upgrades = UPGRADES
    list_action = imports.ImportGang
    actions = (
        founding.Found,
        founding.Regroup,
        imports.ImportGang,
        setup.UploadTable,
        bookkeeping.Hire,
        bookkeeping.EditFighter,
        bookkeeping.SetRating,
        experience.CrewXp,
        experience.Advance,
        gear.Spend,
        gear.Sell,
        gear.SellStashed,
        gear.Give,
        gear.Unequip,
        challenges.Challenge,
        calling_off.AskToCallOff,
        takeovers.AttackTerritory,
        takeovers.TakeoverHere,
        equaliser.Equalise,
        workshop.Workshop,
        rewards.Worthy,
        injuries.Injury,
        doctors.Doctor,
        doctors.Operation,
        doctors.RogueDoc,
        doctors.AskFee,
        income.Resume,
        rewards.Rewards,
        income.Income,
        work.Work,
        work.Pits,
        reputation.SpendReputation,
        reputation.Salvage,
        reputation.Rebuild,
        reputation.Choices,
        roster.OwnRoster,
        tables.ShowTerritories,
        tables.ShowInjuries,
        seasons.CloseSeason,
    )

    set_up = staticmethod(setup.set_up)
    start = staticmethod(setup.start)
    setting_changed = staticmethod(setup.setting_changed)
    own_menus = staticmethod(menus.own_menus)
    menus = staticmethod(menus.menus)
    move_in = staticmethod(founding.move_in)
    holdings = staticmethod(facts.places)
    seat_left = staticmethod(founding.gang_left)
    match = staticmethod(challenges.match)
    battle_decided = staticmethod(results.settle)
    battle_cancelled = staticmethod(fights.cancelled)
    no_battle = staticmethod(challenges.no_battle)
    move_on = staticmethod(sequence.advance_all)
    facts_unlike = staticmethod(facts.facts)
    facts = staticmethod(facts.facts)

    def timer_due(self, hive: Hive, timer: str, ctx: Context) -> None:
        cycles.turn(hive, ctx)

    def ended(self, hive: Hive, ctx: Context) -> None:
        hive.fights = {}
        seasons.crown(hive, ctx)
