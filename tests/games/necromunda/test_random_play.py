"""Seeded random campaigns, audited from what the channel was told."""

import random
import re
from collections import Counter
from contextlib import suppress

from rules.core.action import Query, options
from rules.core.battles.results import ConfirmResult, Result
from rules.core.fact import changes
from rules.core.model import Refused
from rules.core.prompt import Topic, picked
from rules.core.seats.seating import Join, Leave
from rules.core.undo.adjust import Adjust
from rules.games.necromunda import RULESET
from rules.games.necromunda.battles.challenges import Challenge, OpenChallenge
from rules.games.necromunda.battles.takeovers import AttackTerritory
from rules.games.necromunda.downtime import sequence
from rules.games.necromunda.downtime.discards import Discard
from rules.games.necromunda.downtime.income import KeepIncome
from rules.games.necromunda.downtime.sequence import Step
from rules.games.necromunda.gangs.founding import Found, Regroup
from rules.games.necromunda.gangs.imports import ImportGang
from tests.games.necromunda.game import LIST, Game
from tests.harness.corrections import change_a_winner, check_corrections
from tests.harness.table import GM, Table, plain

COMMANDS = [each for each in RULESET.actions if each.slash and each is not ImportGang and not issubclass(each, Query)]
HEADINGS = ("Receipt", "Giant Killer", "Discard", "Scenario rewards", "Injuries", "Stinger Mould", "Mine injury")
HEADINGS += ("Doctor", "Chirurgeon", "At work", "Fighting pits", "Reputation spent", "Territory search")
ALWAYS_SHOWS = {f"gang {each}" for each in ("doctor", "operation", "rogue-doc", "hire", "spend", "sell", "workshop")}
ALWAYS_SHOWS |= {
    each.kind
    for each in (
        OpenChallenge.accept,
        OpenChallenge.accept_as_side,
        KeepIncome.keep,
        KeepIncome.reroll,
        Discard.give_up,
    )
}
MOVES = 300


class Audited(Game):
    """Keeps its own books from the public cards alone, and checks the state against them after every move."""

    def __init__(self, seed):
        self.credits, self.reputation, self.rng = Counter(), Counter(), random.Random(seed)
        Table.__init__(self, RULESET, seed=seed)
        for _ in range(4):
            self.join()

    def join(self):
        seat = f"Gang {len(self.state.seats)}"
        self.do(seat, Join, name=seat)
        self.do(seat, Found, rating=self.rng.randrange(800, 1500, 50), credits=self.rng.randrange(200))
        # The rare ones would otherwise be too rare to be tried.
        rare = self.rng.choice([name for name, each in self.state.territories.items() if each.rare])
        for name, value in ((self[seat].holdings[0].name, "none"), (rare, "held")):
            self.do(GM, Adjust, seat=seat, what=f"territory {name}", value=value, reason="A test")
        if self.rng.random() < 0.6:
            self.do(seat, ImportGang, lines=LIST)

    def _play(self, move):
        before, outcome = self.state, super()._play(move)
        if move.action.kind in ALWAYS_SHOWS:
            assert changes(RULESET.facts(before), RULESET.facts(self.state)), move
        for notice in outcome.notices:
            if notice.audience.everyone:
                self.read(notice.card.title, [plain(line) for line in notice.card.lines])
        self.audit()
        return outcome

    def read(self, title, lines):
        seat = (re.findall(r"Gang \d+", title) or [None])[0]
        if "are founded" in title:
            self.credits[seat], self.reputation[seat] = int(re.search(r"(\d+) credits", lines[0])[1]), 1
        itemised = title.startswith((*HEADINGS, "Windfall"))
        if adjusted := re.fullmatch("Adjusted by .*: (credits|reputation)", title):
            seat, by = re.fullmatch(r"(Gang \d+), .*\((.*)\)", lines[0]).groups()
            getattr(self, adjusted[1])[seat] += int(by)
        for line in (line for line in lines if not line.startswith("In all")):
            if paid := re.match(r"(Gained|Paid) (\d+) credits", line):
                self.credits[seat] += int(paid[2]) * (1 if paid[1] == "Gained" else -1)
            for number, unit in re.findall(r"([+-]\d+) (credits|reputation)", line.rpartition(": ")[2] * itemised):
                getattr(self, unit)[seat] += int(number)

    def audit(self):
        hive = self.state
        assert set(hive.fights) == set(hive.battles) and len(hive.aftermaths) <= 13 * len(hive.seats)
        for seat, gang in hive.gangs.items():
            untold = [entry for downtime in gang.every_downtime for entry in downtime.receipt]
            crews = [fight.crews[seat] for fight in hive.engagements(seat)]
            staked = sum(crew.takeover.stake for crew in crews if crew.takeover)
            assert gang.credits.balance == self.credits[seat] + sum(entry.credits for entry in untold)
            assert gang.reputation.balance + staked == self.reputation[seat] + sum(entry.reputation for entry in untold)
            assert (
                min(
                    gang.credits.balance,
                    gang.reputation.balance,
                    gang.rebuilding.balance,
                    gang.unlisted,
                    gang.mains_used,
                )
                >= 0
            )
            assert gang.mains_used <= 2 and len({each.name for each in gang.holdings}) == len(gang.holdings)
            assert not gang.downtime.over or gang.downtime.cycle < hive.cycle - 1
            assert not gang.later or sequence.current(hive, seat)
            assert len({each.id for each in gang.fighters}) == len(gang.fighters)
            asked = [prompt.decision.kind for prompt in picked([Topic(Step, seat=seat)], self.prompts)]
            step = sequence.current(hive, seat)
            assert asked == ([step.kind] if step else [])
            assert not hive.threat(seat) or hive.threat(seat)[1] in gang.controlled

    def wander(self):
        rng, chance = self.rng, self.rng.random()
        seat, other = rng.sample(list(self.state.gangs), 2)
        if chance < 0.03:
            self.skip(days=rng.randrange(15))
        elif chance < 0.035:
            self.set("territory_limit", rng.randrange(1, 6))
        elif chance < 0.038:
            self.do(seat, Leave)
            self.join()
        elif chance < 0.1 and self[other].holdings:
            self.do(seat, AttackTerritory, opponent=other, territory=rng.choice(self[other].holdings).name)
        elif chance < 0.14:
            self.do(seat, Challenge, opponent=other)
        elif chance < 0.3:
            action = rng.choice(COMMANDS)
            names = [n for n in options(action) if action.model_fields[n].is_required() or rng.random() < 0.5]
            self.do(seat, action, **{name: self.any_value(rng, seat, seat, action, name) for name in names})
        else:
            owed = [prompt for prompt in self.prompts if not prompt.optional and prompt.seats]
            prompt = rng.choice(owed if owed and chance < 0.8 else [each for each in self.prompts if each.seats])
            answers = [each for each in prompt.answers if each.action not in (ConfirmResult.dispute, ImportGang)]
            self.answer_at_random(rng, prompt, answers)

    def come_home(self):
        """With no GM, every gang can finish what it owes, and then fight a main battle and be paid."""
        self.skip(weeks=2)
        for id_, battle in list(self.state.battles.items()):
            for seat in battle.seats:
                self.do(seat, Result, winner="draw", battle=id_)
        seats = list(self.state.gangs)
        self.finish_downtimes(seats)
        for seat in seats:
            if self[seat].lists_all and not self[seat].who_are("fit"):
                self.do(seat, Regroup)
                self.finish_downtimes([seat])
            if self[seat].lists_all and not self[seat].who_are("fit"):
                self.do(seat, Found, rating=1000)
        for seat, other in zip(seats[::2], seats[1::2], strict=True):
            before = self[seat].credits.balance, self[other].credits.balance
            self.fight(seat, seat, other).finish_downtimes([seat, other])
            assert self[seat].credits.balance > before[0] and self[other].credits.balance > before[1]
            assert len(self[seat].controlled) == len(self[other].controlled) == self.state.settings.territory_limit

    def finish_downtimes(self, seats):
        for seat in seats:
            while sequence.current(self.state, seat):
                (prompt,) = picked([Topic(Step, seat=seat)], self.prompts)
                answer = next((each for each in prompt.answers if not each.ask), prompt.answers[0])
                self.do(seat, answer.action, **answer.values)


def play(seed, *, adjusting=False):
    game = Audited(seed)
    for _ in range(MOVES):
        with suppress(Refused):
            if adjusting and game.rng.random() < 0.25:
                game.adjust_at_random(game.rng)
            else:
                game.wander()
    return game


def test_no_adjustment_strands_a_gang_or_unbalances_its_books(request):
    for seed in range(request.config.getoption("campaigns") or 1):
        play(seed, adjusting=True).come_home()


async def test_undo_redo_and_export_keep_the_game(request, tmp_path_factory):
    compared = 0
    for seed in range(request.config.getoption("campaigns") or 1):
        game, folder = play(seed, adjusting=seed % 2 == 1), tmp_path_factory.mktemp("game")
        compared += await check_corrections(game, folder, random.Random(seed))
    assert compared


def test_random_play_never_strands_a_gang_or_unbalances_its_books(request):
    least = request.config.getoption("campaigns") or 1
    unseen = {"Killer", "Exchanged", "Gave", "stake"}
    # Any change to the menus changes what a seed plays, so it goes on until the rarer rules have all come up.
    for seed in range(least + 5):
        if seed >= least and not unseen:
            break
        game = play(seed)
        game.come_home()
        unseen -= {word for notice in game.notices for line in notice.card.lines for word in plain(line).split()}
    assert not unseen


async def test_a_changed_winner_keeps_every_later_battle(request, tmp_path_factory):
    for seed in range(request.config.getoption("campaigns") or 1):
        game = play(seed)
        main = {}
        for _, outcome in game.moves:
            for fight in outcome.position.state.fights.values():
                main[fight.id] = [seat for seat, crew in fight.crews.items() if crew.main]
        hive, tally = await change_a_winner(game, tmp_path_factory.mktemp("game"), random.Random(seed))
        for seat, gang in hive.gangs.items():
            assert gang.record.battles == sum(seat in each.sides for each in tally)
            assert gang.record.main_wins == sum(each.winner == seat and seat in main[each.battle] for each in tally)
            assert gang.record.takeovers <= sum(each.winner == seat for each in tally)
            assert len({each.name for each in gang.holdings}) == len(gang.holdings)
            assert not gang.later or sequence.current(hive, seat)
