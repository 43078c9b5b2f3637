"""Agreeing a result: one side reports, and the other confirms or disputes it."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Self

from rules.core.action import Action, Option
from rules.core.battles import fighting
from rules.core.battles.fighting import DRAW, BattleRef, Unsettled, WinnerRef, claim, decide
from rules.core.context import Context
from rules.core.decision import Allowance, Decision, Implied, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.state import Battle, Report, State
from rules.core.time.timers import DEADLINE
from rules.core.words.text import bold, listing

WINNER = Option("Who won, or draw")
BATTLE = Option("Which battle, if several are open")
_FIRST = -1000  # open battles come before a game's own decisions


class Result(Action[State]):
    """Report who won a battle."""

    kind = "result"
    by = "seat or gm"

    winner: Annotated[WinnerRef | None, WINNER] = None
    battle: Annotated[BattleRef | None, BATTLE] = None

    def apply(self, state: State, ctx: Context) -> None:
        if self.winner is None:
            raise Refused("Say who won.")
        if not state.battles:
            raise Refused(ctx.rules.no_battle(state, ctx.acting))
        battle = BattleRef.meant(self.battle, state, ctx, self.winner)
        winner = self.winner.resolve(state, ctx, battle=battle.id)
        stands_in = ctx.acting != state.seat_of(ctx.member)
        if ctx.is_gm and not stands_in and ctx.acting not in battle.seats:
            decide(state, battle, winner, ctx, "Reported by the GM.")
            return
        if ctx.seat not in battle.seats:
            who = listing([*battle.seats, "the GM"], "or")
            raise Refused(f"{battle.title} is not your battle. Only {who} may do that.")
        earlier = battle.report
        if earlier and battle.disputed:
            if not _gives_way(battle, earlier, ctx.seat, winner):
                raise Refused(
                    "That result is with the GM. You can end the dispute only by giving way to the other side."
                )
            decide(state, battle, winner, ctx)
        elif earlier is None or (earlier.seat == ctx.seat and earlier.winner != winner):
            _report(state, battle, winner, ctx)
        elif earlier.seat == ctx.seat:
            raise Refused(f"You have already reported {claim(winner)}. It is waiting for the other side.")
        elif earlier.winner == winner:
            decide(state, battle, winner, ctx)
        else:
            ctx.battles.append(battle.id)
            battle.counterclaim = Report(seat=ctx.seat, winner=winner)
            _dispute(state, battle, f"reported {claim(winner)}", ctx)


class Rule(Action[State]):
    """Settle a battle's result, disputed or not."""

    kind = "gm rule"
    by = "gm"

    winner: Annotated[WinnerRef, WINNER]
    battle: Annotated[BattleRef | None, BATTLE] = None

    def apply(self, state: State, ctx: Context) -> None:
        battle = BattleRef.meant(self.battle, state, ctx, self.winner)
        decide(state, battle, self.winner.resolve(state, ctx, battle=battle.id), ctx, "Ruled by the GM.")


class Cancel(Action[State]):
    """Void an open battle, as if it had not been declared."""

    kind = "gm cancel"
    by = "gm"

    battle: Annotated[BattleRef | None, BATTLE] = None
    reason: Annotated[str | None, Option("Why, for the record", most=200)] = None

    def apply(self, state: State, ctx: Context) -> None:
        why = f"Voided by the GM: {self.reason}" if self.reason else "Voided by the GM."
        fighting.void(state, BattleRef.meant(self.battle, state, ctx), why, ctx)


class _OfBattle(Decision[State]):
    result = True
    order = _FIRST

    def battle(self, state: State) -> Battle:
        return state.battles[self.about]

    def report(self, state: State) -> Report:
        report = self.battle(state).report
        assert report is not None
        return report

    def due_by(self, state: State) -> str:
        return DEADLINE if self.battle(state).due else ""

    def place(self, state: State) -> dict[str, Any]:
        """Battles are listed in the order in which they opened, whatever stage each is at."""
        return {"order": _FIRST + list(state.battles).index(self.about)}


class PlayBattle(_OfBattle, Implied[State]):
    kind = "battle"
    by = "seat or gm"

    @classmethod
    def arising(cls, state: State) -> list[Self]:
        return [cls(about=battle.id) for battle in state.battles.values() if battle.report is None]

    def asked(self, state: State) -> Sequence[str]:
        return self.battle(state).seats

    def question(self, state: State) -> str:
        battle = self.battle(state)
        # The line starts with the players' names, so a title of nothing more would say them twice.
        if battle.title == " v ".join(battle.seats):
            return "play, then report who won"
        return f"play {battle.title}, then report it"

    def buttons(self, state: State) -> list[Answer]:
        return _outcomes(self.battle(state), Result)

    def prompts(self, state: State) -> Iterator[Prompt]:
        yield self.prompt(state, **self.place(state))
        if attacker := self.battle(state).withdrawable_by:
            yield self.aside("withdraw", [self.button(PlayBattle.withdraw)], [attacker], **self.place(state))

    @answer("Withdraw", kind="withdraw")
    def withdraw(self, state: State, ctx: Context) -> None:
        fighting.withdraw(state, self.battle(state), ctx)


class ConfirmResult(_OfBattle, Unsettled):
    """Each report opens its own, so a Confirm never counts for a report that it was not given to."""

    kind = "confirm"

    def asked(self, state: State) -> list[str]:
        """Someone may take up the other side after the report, as when a player volunteers to play the locals."""
        return [seat for seat in self.battle(state).seats if seat != self.report(state).seat]

    def question(self, state: State) -> str:
        battle = self.battle(state)
        if not self.asked(state):
            return f"rule on {battle.title}"
        return f"confirm or dispute {claim(self.report(state).winner)} in {battle.title}"

    def prompts(self, state: State) -> Iterator[Prompt]:
        if self.asked(state):
            yield self.prompt(state, **self.place(state))
        else:
            # The other side is the GM's to speak for.
            rulings = _outcomes(self.battle(state), Rule)
            yield self.prompt(state, answers=rulings, gm=True, timer=super().due_by(state), **self.place(state))

    def due_by(self, state: State) -> str:
        return self.id

    def allowance(self, state: State) -> Allowance:
        return Allowance(self.battle(state).title, f"{state.settings.confirm_hours} hours", remind=False)

    @classmethod
    def not_owed(cls, state: State, seat: str | None) -> str:
        return "There is no report from the other side to answer."

    @answer("Confirm", style="success", kind="confirm")
    def confirm(self, state: State, ctx: Context) -> None:
        decide(state, self.battle(state), self.report(state).winner, ctx)

    @answer("Dispute", kind="dispute")
    def dispute(self, state: State, ctx: Context) -> None:
        _dispute(state, self.battle(state), "disputed that", ctx)

    def lapse(self, state: State, ctx: Context) -> None:
        note = "Nobody disputed the report in time, so it stands."
        decide(state, self.battle(state), self.report(state).winner, ctx, note)


class Dispute(_OfBattle, Unsettled):
    """It lasts until the GM rules, or one side gives way."""

    kind = "dispute"
    by = "gm"

    def question(self, state: State) -> str:
        return f"rule on {self.battle(state).title}"

    def buttons(self, state: State) -> list[Answer]:
        return _outcomes(self.battle(state), Rule)

    def prompts(self, state: State) -> Iterator[Prompt]:
        yield self.prompt(state, **self.place(state))
        battle = self.battle(state)
        for seat in battle.seats:
            if ways := _ways_out(battle, self.report(state), seat):
                yield self.aside(f"give way {seat}", ways, [seat], **self.place(state))


def _report(state: State, battle: Battle, winner: str | None, ctx: Context) -> None:
    fighting.close_answers(state, battle)
    fighting.note_player(state, battle, ctx)
    battle.report = Report(seat=ctx.seat, winner=winner)
    ctx.battles.append(battle.id)
    ctx.open(ConfirmResult(about=battle.id))
    lines = [f"Reported by {bold(ctx.seat)}: {bold(claim(winner))}. Unless it is disputed in time, it stands."]
    ctx.tell(EVERYONE, Card(title=f"Result reported: {battle.title}", lines=lines))


def _dispute(state: State, battle: Battle, counterclaim: str, ctx: Context) -> None:
    assert battle.report is not None
    fighting.close_answers(state, battle)
    fighting.note_player(state, battle, ctx)
    battle.disputed = True
    ctx.open(Dispute(about=battle.id))
    lines = [
        f"{bold(battle.report.seat)} reported {claim(battle.report.winner)}; {bold(ctx.seat)} {counterclaim}.",
        "Nothing is applied until the GM rules, or one side gives way.",
    ]
    ctx.tell(EVERYONE, Card(title=f"Disputed: {battle.title}", lines=lines))


def _gives_way(battle: Battle, report: Report, seat: str, winner: str | None) -> bool:
    if seat != report.seat:
        return winner == report.winner
    if battle.counterclaim:
        return winner == battle.counterclaim.winner
    # A bare dispute named no winner, so only handing the other side the win is sure to satisfy it.
    return winner is not None and winner != report.winner and battle.sides[winner] != seat


def _naming(label: str, action: type[Action[State]], battle: Battle, winner: str | None) -> Answer:
    return Answer(label, action, {"winner": winner or DRAW, "battle": BattleRef.to(battle.id)})


def _outcomes(battle: Battle, action: type[Action[State]]) -> list[Answer]:
    answers = []
    for side, seat in battle.sides.items():
        name = side if seat == side else side[:1].upper() + side[1:]
        answers.append(_naming(f"{name} won", action, battle, side))
    return [*answers, _naming("Draw", action, battle, None)]


def _ways_out(battle: Battle, report: Report, seat: str) -> Sequence[Answer]:
    winners = [each for each in (*battle.sides, None) if _gives_way(battle, report, seat, each)]
    if len(winners) == 1:
        return [_naming("Give way", Result, battle, winners[0])]
    return [_naming(f"Give way: {claim(each)}", Result, battle, each) for each in winners]


def late_prompts(state: State) -> Iterator[Prompt]:
    """The result buttons of a reported battle are taken away, but a press that crossed with the report still counts."""
    for battle in state.battles.values():
        if battle.report is not None:
            yield PlayBattle(about=battle.id).identified(state).prompt(state)


ACTIONS = (Result, Rule, Cancel)
