"""A ladder league: the smallest ruleset, written from docs/architecture.md."""

from typing import Annotated

from pydantic import Field

from rules.core import state as core
from rules.core.action import Action, Option, seat_names
from rules.core.battles.fighting import open_battle
from rules.core.fact import Fact, whole
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.ruleset import Ruleset
from rules.core.words import reports


class Settings(core.Settings):
    reach: int = Field(default=2, ge=1, description="How many rungs up a challenge may go")


class League(core.State):
    settings: Settings
    rungs: list[str] = []

    def put(self, seat, rung):
        self.rungs.remove(seat)
        self.rungs.insert(rung - 1, seat)


class Challenge(Action[League]):
    """Challenge someone above you."""

    kind = "ladder challenge"

    opponent: Annotated[str, Option("Who", seat_names)]

    def apply(self, league, ctx):
        opponent = league.seat_named(self.opponent)
        if not 0 < league.rungs.index(ctx.seat) - league.rungs.index(opponent) <= league.settings.reach:
            raise Refused(f"Challenge someone up to {league.settings.reach} rungs above you.")
        battle = open_battle(league, f"{ctx.seat} v {opponent}", {ctx.seat: ctx.seat, opponent: opponent}, ctx)
        ctx.tell(EVERYONE, Card(title=battle.title))


class Ladder(Ruleset[League]):
    key, title, credit = "ladder", "Ladder league", "Traditional."
    state, actions, groups = League, (Challenge,), {"ladder": "The ladder"}
    topics = {"overview": ["Beat someone above you to take their rung."]}
    founds_seats, seat_noun, period_setting = True, "player", ""

    def create(self, name, gm, file, ctx):
        return League(name=name, gm=gm, settings=Settings())

    def start(self, league, ctx):
        ctx.tell(EVERYONE, self.standings(league).card)

    def seat_founded(self, league, seat, ctx):
        league.rungs.append(seat)

    def seat_left(self, league, seat, ctx):
        league.rungs.remove(seat)

    def prompts(self, league):
        if league.phase == "live":
            yield Prompt(
                "challenge", "", [Answer("Challenge", Challenge, ask=("opponent",))], tuple(league.rungs), optional=True
            )

    def battle_decided(self, league, battle, winner, ctx):
        if winner:
            league.put(winner, 1 + min(map(league.rungs.index, battle.seats)))
        ctx.tell(EVERYONE, self.standings(league).card)

    def facts(self, league):
        for rung, seat in enumerate(league.rungs, 1):

            def move(typed, seat=seat, rung=rung):
                league.put(seat, whole(typed, "rung", rung, 1, len(league.rungs)))

            yield Fact(seat, "rung", rung, move)

    def status(self, league, seat):
        return self.standings(league).card.lines

    def roster(self, league, seat):
        return reports.roster(league, seat, self.status(league, seat))

    def standings(self, league):
        places = [reports.Place(seat, (-n,), f"rung {n}", [], [n]) for n, seat in enumerate(league.rungs, 1)]
        return reports.standings(league, [], ["rung"], places)

    def map(self, league, seat):
        return self.standings(league).card
