"""Agreeing a result: one side reports, and the other confirms or disputes it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, Self

from rules.core.action import Action, Option
from rules.core.battles import fighting, scores, verdicts
from rules.core.battles.fighting import DRAW, BattleRef, Unsettled, WinnerRef, claim
from rules.core.battles.scores import ClaimRef
from rules.core.context import Context
from rules.core.decision import Allowance, Decision, Implied, answer
from rules.core.evenings.dates import date_button
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.state import Battle, Report, State
from rules.core.time.timers import DEADLINE
from rules.core.words.text import bold, listing

WINNER = Option("Who won, or draw")
BATTLE = Option("Which battle, if several are open")
SCORE = Option("Yours, then theirs, such as 85-60. With more sides, as in the battle's title", most=200)
CLAIMS = Option("What you claim from this battle", label="Your claims", many=True)
_MOST_BUTTONS = 5
_FIRST = -1000  # open battles come before a game's own decisions


class Result(Action[State]):
    """Report who won a battle."""

    kind = "result"
    by = "seat or gm"

    winner: Annotated[WinnerRef | None, WINNER] = None
    battle: Annotated[BattleRef | None, BATTLE] = None

    def apply(self, state: State, ctx: Context) -> None:
        give(state, *self.meant(state, ctx), ctx)

    def meant(self, state: State, ctx: Context) -> tuple[Battle, str | None]:
        if self.winner is None:
            raise Refused("Say who won.")
        if not state.battles:
            raise Refused(ctx.rules.no_battle(state, ctx.acting))
        battle = BattleRef.meant(self.battle, state, ctx, self.winner)
        return battle, self.winner.resolve(state, ctx, battle=battle.id)


class FullResult(Result):
    """The form of a battle that has scores or claims."""

    kind = "result in full"
    slash = False

    score: Annotated[str | None, SCORE] = None
    claims: Annotated[ClaimRef | None, CLAIMS] = None

    def apply(self, state: State, ctx: Context) -> None:
        give(state, *self.meant(state, ctx), ctx, self.score, self.claims)


class TickClaims(Action[State]):
    """Change one's own claims in a report. The other side then confirms it afresh."""

    kind = "tick claims"
    slash = False

    battle: BattleRef
    claims: Annotated[ClaimRef | None, CLAIMS] = None

    def apply(self, state: State, ctx: Context) -> None:
        battle = self.battle.resolve(state, ctx)
        earlier = battle.report
        if earlier is None or battle.disputed:
            raise Refused("There is no report waiting to be confirmed.")
        ticked = self.claims.ticked(state, battle, earlier.winner, ctx) if self.claims else []
        if ticked == earlier.claims.get(ctx.seat, []):
            ctx.forbid("Your claims are as they were, so nothing has changed.")
        claims = earlier.claims | {ctx.seat: ticked}
        _report(state, battle, earlier.model_copy(update={"seat": ctx.seat, "claims": claims}), ctx)


class Rule(Action[State]):
    """Settle a battle's result, disputed or not."""

    kind = "gm rule"
    by = "gm"

    winner: Annotated[WinnerRef, WINNER]
    battle: Annotated[BattleRef | None, BATTLE] = None

    def apply(self, state: State, ctx: Context) -> None:
        self.rule(state, ctx)

    def rule(self, state: State, ctx: Context, score: str | None = None) -> None:
        battle = BattleRef.meant(self.battle, state, ctx, self.winner)
        winner = self.winner.resolve(state, ctx, battle=battle.id)
        verdicts.rule(state, battle, winner, score, ctx, "Ruled by the GM.")


class FullRule(Rule):
    kind = "gm rule in full"
    slash = False

    score: Annotated[str | None, Option("In the order of the battle's title, such as 85-60", most=200)] = None

    def apply(self, state: State, ctx: Context) -> None:
        self.rule(state, ctx, self.score)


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

    def outcomes(self, state: State) -> dict[str, Any]:
        """For the prompt that has a button for each result."""
        return {**self.place(state), "menu": "Who won?" if len(self.battle(state).sides) >= _MOST_BUTTONS else ""}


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
        yield self.prompt(state, **self.outcomes(state))
        dating = [date_button(self.battle(state))]
        yield self.aside("date", dating, self.battle(state).seats, gm=True, **self.place(state))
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
        return self.battle(state).against(self.report(state).seat)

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
        battle = self.battle(state)
        if battle.claimable:
            report = self.report(state)
            ticked = {seat: {"claims": ", ".join(names)} for seat, names in report.claims.items()}
            tick = Answer("Tick claims", TickClaims, {"battle": BattleRef.to(battle.id)}, ("claims",), starts=ticked)
            yield self.aside("tick claims", [tick], battle.seats, **self.place(state))

    def due_by(self, state: State) -> str:
        return self.id

    def allowance(self, state: State) -> Allowance:
        return Allowance(self.battle(state).title, f"{state.settings.confirm_hours} hours", remind=False)

    @classmethod
    def not_owed(cls, state: State, seat: str | None) -> str:
        return "There is no report from the other side to answer."

    @answer("Confirm", style="success", kind="confirm")
    def confirm(self, state: State, ctx: Context) -> None:
        verdicts.uphold(state, self.battle(state), self.report(state), ctx)

    @answer("Dispute", kind="dispute")
    def dispute(self, state: State, ctx: Context) -> None:
        _dispute(state, self.battle(state), "disputed that", ctx)

    def lapse(self, state: State, ctx: Context) -> None:
        note = "Nobody disputed the report in time, so it stands."
        verdicts.uphold(state, self.battle(state), self.report(state), ctx, note)


class Dispute(_OfBattle, Unsettled):
    """It lasts until the GM rules, or one side gives way."""

    kind = "dispute"
    by = "gm"

    def question(self, state: State) -> str:
        return f"rule on {self.battle(state).title}"

    def buttons(self, state: State) -> list[Answer]:
        return _outcomes(self.battle(state), Rule)

    def prompts(self, state: State) -> Iterator[Prompt]:
        yield self.prompt(state, **self.outcomes(state))
        battle = self.battle(state)
        for seat in battle.seats:
            if ways := _ways_out(battle, self.report(state), seat):
                yield self.aside(f"give way {state.seats[seat].id}", ways, [seat], **self.place(state))


class ScoresNeeded(Refused):
    """A result came without its scores. `form` asks for them."""

    def __init__(self, state: State, battle: Battle, winner: str | None, seat: str | None) -> None:
        super().__init__(f"That result needs its score. {scores.how_to_score(battle, seat)}")
        self.seat = seat
        self.prompt = PlayBattle(about=battle.id).identified(state).prompt(state)
        self.form = self.prompt.answers[[*battle.sides, None].index(winner)]


def give(
    state: State,
    battle: Battle,
    winner: str | None,
    ctx: Context,
    score: str | None = None,
    claims: ClaimRef | None = None,
) -> None:
    """The caller says how the battle went: a report, an answer to the other side's, or the GM's word."""
    ticked = claims.ticked(state, battle, winner, ctx) if claims else []
    stands_in = ctx.acting != state.seat_of(ctx.member)
    if ctx.is_gm and not stands_in and ctx.acting not in battle.seats:
        if battle.scoring and not score and not battle.report:
            raise ScoresNeeded(state, battle, winner, None)
        verdicts.rule(state, battle, winner, score, ctx, "Reported by the GM.")
        return
    if ctx.seat not in battle.seats:
        who = listing([*battle.seats, "the GM"], "or")
        raise Refused(f"{battle.title} is not your battle. Only {who} may do that.")
    earlier = battle.report
    report = Report(seat=ctx.seat, winner=winner, claims=dict(earlier.claims) if earlier else {})
    if ticked:
        report.claims[ctx.seat] = ticked
    if score:
        report.scores = scores.read(score, battle, ctx.seat)
    elif earlier and (battle.disputed or earlier.winner == winner):
        report.scores = earlier.scores
    elif battle.scoring:
        raise ScoresNeeded(state, battle, winner, ctx.seat)
    if earlier is None:
        _report(state, battle, report, ctx)
    else:
        _follow(state, battle, earlier, report, ctx)


def _follow(state: State, battle: Battle, earlier: Report, report: Report, ctx: Context) -> None:
    agrees = (report.winner, report.scores) == (earlier.winner, earlier.scores)
    adds_claims = report.claims != earlier.claims
    own_side = report.seat not in battle.against(earlier.seat)
    if battle.disputed:
        if not verdicts.gives_way(battle, earlier, report.seat, report.winner):
            raise Refused("That result is with the GM. You can end the dispute only by giving way to the other side.")
        verdicts.uphold(state, battle, battle.counterclaim or report if own_side else earlier, ctx)
    elif agrees and not adds_claims:
        if own_side:
            raise Refused(f"You have already reported {claim(report.winner)}. It is waiting for the other side.")
        verdicts.uphold(state, battle, earlier, ctx)
    elif agrees or own_side:
        _report(state, battle, report, ctx)
        if not agrees:
            ctx.add_lines("It replaces the earlier report of this battle.")
    else:
        ctx.battles.append(battle.id)
        battle.counterclaim = report
        _dispute(state, battle, f"reported {verdicts.in_full(report)}", ctx)


def _report(state: State, battle: Battle, report: Report, ctx: Context) -> None:
    fighting.close_answers(state, battle)
    fighting.note_player(state, battle, ctx)
    battle.report = report
    ctx.battles.append(battle.id)
    ctx.open(ConfirmResult(about=battle.id))
    lines = [f"Reported by {bold(ctx.seat)}: {bold(claim(report.winner))}. Unless it is disputed in time, it stands."]
    lines += scores.lines(report.scores, report.claims)
    ctx.tell(EVERYONE, Card(title=f"Result reported: {battle.title}", lines=lines))


def _dispute(state: State, battle: Battle, counterclaim: str, ctx: Context) -> None:
    assert battle.report is not None
    fighting.close_answers(state, battle)
    fighting.note_player(state, battle, ctx)
    battle.disputed = True
    ctx.open(Dispute(about=battle.id))
    lines = [
        f"{bold(battle.report.seat)} reported {verdicts.in_full(battle.report)}; {bold(ctx.seat)} {counterclaim}.",
        "Nothing is applied until the GM rules, or one side gives way.",
    ]
    ctx.tell(EVERYONE, Card(title=f"Disputed: {battle.title}", lines=lines))


def _naming(label: str, action: type[Action[State]], battle: Battle, winner: str | None) -> Answer:
    return Answer(label, action, {"winner": winner or DRAW, "battle": BattleRef.to(battle.id)})


def _outcomes(battle: Battle, action: type[Action[State]]) -> list[Answer]:
    answers = []
    for side, seat in battle.sides.items():
        name = side if seat == side else side[:1].upper() + side[1:]
        answers.append(_with_form(_naming(f"{name} won", action, battle, side), battle, side))
    return [*answers, _with_form(_naming("Draw", action, battle, None), battle, None)]


def _with_form(outcome: Answer, battle: Battle, winner: str | None) -> Answer:
    """A form follows only if there are scores or claims."""
    ruling = outcome.action is Rule
    ask = ["score"] if battle.scoring else []
    if battle.claimable and not ruling:
        ask.append("claims")
    if not ask:
        return outcome
    upheld = verdicts.report_of(battle, winner)
    starts = {}
    if battle.scoring:
        seats = [""] if ruling else ["", *battle.seats]
        starts = {seat: {"score": scores.as_typed(battle, upheld.scores if upheld else {}, seat)} for seat in seats}
    if ruling:
        return replace(outcome, action=FullRule, values={**outcome.values, **starts[""]}, ask=tuple(ask))
    return replace(outcome, action=FullResult, ask=tuple(ask), starts=starts)


def _ways_out(battle: Battle, report: Report, seat: str) -> Sequence[Answer]:
    winners = [each for each in (*battle.sides, None) if verdicts.gives_way(battle, report, seat, each)]
    if len(winners) == 1:
        return [_naming("Give way", Result, battle, winners[0])]
    return [_naming(f"Give way: {claim(each)}", Result, battle, each) for each in winners]


def late_prompts(state: State) -> Iterator[Prompt]:
    """The result buttons of a reported battle are taken away, but a press that crossed with the report still counts."""
    for battle in state.battles.values():
        if battle.report is not None:
            yield PlayBattle(about=battle.id).identified(state).prompt(state)


ACTIONS = (Result, Rule, Cancel)
FORMS = (FullResult, FullRule, TickClaims)
