"""Eternal Necromunda, as the core sees it."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.fact import Fact
from rules.core.notice import Card
from rules.core.prompt import Prompt
from rules.core.ruleset import Ruleset, Seating
from rules.core.state import Battle
from rules.core.time.timers import DEADLINE
from rules.core.upload import Upload
from rules.core.words.reports import Reports, Standings
from rules.core.words.text import command
from rules.games.necromunda import (
    battle_prompts,
    calling_off,
    cards,
    challenges,
    cycles,
    doctors,
    downtime_prompts,
    equaliser,
    extras,
    facts,
    fighters,
    founding,
    holdings,
    income,
    injuries,
    reputation,
    results,
    spoils,
    standings,
    steps,
    takeovers,
    territories,
    turf,
    uploads,
    work,
    workshop,
)
from rules.games.necromunda.state import Hive
from rules.games.necromunda.topics import TOPICS
from rules.games.necromunda.upgrades import UPGRADES


class Necromunda(Ruleset[Hive], Reports[Hive]):
    key = "necromunda"
    title = "Eternal Necromunda"
    credit = "Rules: a player's “eternal” campaign, from a forum post, built on Necromunda's Dominion campaign."
    state = Hive
    groups = {"gang": "Eternal Necromunda"}
    topics = TOPICS
    score = "rating"
    seating = Seating("gang")
    upgrades = UPGRADES
    actions = (
        *(founding.Found, founding.Regroup, founding.Vouch, uploads.ImportGang, uploads.UploadTable),
        *(fighters.Hire, fighters.EditFighter, fighters.SetRating, fighters.Spend, fighters.Sell),
        *(challenges.Challenge, challenges.Accept, challenges.Decline, calling_off.CallOff),
        *(takeovers.AttackTerritory, takeovers.TakeoverHere, takeovers.NeverMind),
        *(equaliser.Equalise, equaliser.PickBoon, workshop.Workshop, spoils.Worthy),
        *(injuries.Injury, injuries.Mould, injuries.CaveIn, doctors.Doctor, doctors.AskFee),
        *(income.Resume, spoils.Rewards, spoils.Discard, income.Income, income.Bank, income.Bazaar),
        *(work.Work, work.Pits, reputation.Reputation, reputation.Choices, reputation.Exchange),
        *(cards.ShowTable, cycles.CloseSeason),
    )

    def __init__(self) -> None:
        self.reports = self

    def set_up(self, hive: Hive, file: Upload | None, ctx: Context) -> None:
        if file:
            uploads.use_table(hive, file)
        else:
            hive.put_table("territories", territories.built_in())

    def start(self, hive: Hive, ctx: Context) -> None:
        cycles.start(hive, ctx)

    def menus(self, hive: Hive) -> Iterator[Prompt]:
        at = {seat: steps.step(hive, seat) for seat in hive.gangs}
        yield from battle_prompts.unfounded(hive)
        if hive.phase == "live":
            yield from battle_prompts.challenges(hive)
            for fight in hive.fights.values():
                if hive.battles[fight.id].report is None:
                    yield from battle_prompts.before_play(hive, fight)
            yield from downtime_prompts.owed(hive, at)
            yield from founding.prompts(hive)
            yield from battle_prompts.main_battles(hive)
        yield from extras.prompts(hive, at)

    def seat_left(self, hive: Hive, seat: str, ctx: Context) -> None:
        challenges.drop(hive, [fight for fight in hive.challenges.values() if seat in fight.crews])
        hive.doubts = {name: doubt for name, doubt in hive.doubts.items() if seat not in (name, doubt.opponent)}
        hive.gangs.pop(seat, None)

    def setting_changed(self, hive: Hive, setting: str, ctx: Context) -> None:
        if setting == "territory_limit":
            holdings.check_limit(hive)
            steps.advance_all(hive, ctx)

    def battle_decided(self, hive: Hive, battle: Battle, winner: str | None, ctx: Context) -> None:
        results.decide(hive, battle.id, winner, ctx)

    def battle_cancelled(self, hive: Hive, battle: Battle, ctx: Context) -> None:
        challenges.cancelled(hive, battle.id)

    def no_battle(self, hive: Hive, seat: str | None) -> str:
        for fight in hive.challenges.values():
            if seat in fight.crews:
                return f"That battle opens when {fight.enemy(fight.challenger)} press Accept. Report it after that."
        return f"No battle is open. Open it with {command('gang battle')}, even if you have played it already."

    def timer_due(self, hive: Hive, timer: str, ctx: Context) -> None:
        if timer != DEADLINE:
            calling_off.by_silence(hive, timer, ctx)
        else:
            hive.doubts = {}
            cycles.turn(hive, ctx, lapsed=challenges.drop(hive, list(hive.challenges.values())))

    def facts(self, hive: Hive) -> Iterator[Fact]:
        return facts.facts(hive)

    def adjusted(self, hive: Hive, ctx: Context) -> None:
        steps.advance_all(hive, ctx)

    def honours(self, hive: Hive) -> list[str]:
        return cycles.honours(hive) + cycles.past_champions(hive)

    def status(self, hive: Hive, seat: str | None) -> list[str]:
        return cards.status(hive, seat)

    def roster(self, hive: Hive, seat: str) -> Card:
        return cards.roster(hive, seat)

    def standings(self, hive: Hive) -> Standings:
        return standings.standings(hive)

    def map(self, hive: Hive, seat: str | None) -> Card:
        return turf.card(hive)
