"""Battles, from the challenge to an agreed result. What a result means is the ruleset's business."""

import re
from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Annotated, Any

from rules.core.action import Action, Choice, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.state import Battle, Report, State
from rules.core.time.timers import DEADLINE, clear_timer, set_timer
from rules.core.words.names import find, match
from rules.core.words.text import bold, command, listing

DRAW = "draw"
CONFIRM_TIMER = "confirm-"


def open_battle(
    state: State, title: str, sides: Mapping[str, str | None], ctx: Context, withdrawable_by: str | None = None
) -> Battle:
    """Open a battle, for the ruleset to announce. Its prompt, `battle-<id>`, carries the result buttons."""
    id_ = next(id_ for id_ in (ctx.entry, *(f"{ctx.entry}.{n}" for n in range(2, 99))) if id_ not in state.battles)
    state.battles[id_] = Battle(id=id_, title=title, sides=dict(sides), withdrawable_by=withdrawable_by)
    return state.battles[id_]


def close_battle(state: State, battle: Battle) -> None:
    del state.battles[battle.id]
    clear_timer(state, CONFIRM_TIMER + battle.id)


def void(state: State, battle: Battle, why: str, ctx: Context) -> None:
    close_battle(state, battle)
    ctx.tell(EVERYONE, Card(title=f"Called off: {battle.title}", lines=[why]))
    ctx.rules.battle_cancelled(state, battle, ctx)


def confirm_by_silence(state: State, timer: str, ctx: Context) -> None:
    battle = state.battles[timer.removeprefix(CONFIRM_TIMER)]
    assert battle.report is not None
    _decide(state, battle, battle.report.winner, ctx, "Nobody disputed the report in time, so it stands.")


def _decide(state: State, battle: Battle, winner: str | None, ctx: Context, note: str = "") -> None:
    close_battle(state, battle)
    first = len(ctx.told)
    ctx.rules.battle_decided(state, battle, winner, ctx)
    if note:
        ctx.told[first][0].card.lines.append(note)


def _claim(winner: str | None) -> str:
    return "a draw" if winner is None else f"a win for {winner}"


def _opponents(battle: Battle, seat: str) -> tuple[str, ...]:
    return tuple(other for other in battle.seats if other != seat)


def _choose(state: State, typed: str | None, seat: str | None, winner: str | None = None) -> Battle:
    """The battle meant: the one named, or else the only one that fits.

    Actions then name it by id, so that a replay of them can never land on another.
    """
    battles = list(state.battles.values())
    if not battles:
        raise Refused(f"No battle is open. {command('status')} shows what is next.")
    if typed is not None:
        if battle := state.battles.get(typed.removeprefix("#")):
            return battle
        if re.fullmatch("#?[0-9.]+", typed):
            raise Refused(f"Battle #{typed.removeprefix('#')} is not open.")
        title = match(typed, [battle.title for battle in battles], "open battle")
        battles = [battle for battle in battles if battle.title == title]
    battles = [battle for battle in battles if seat in battle.seats] or battles
    battles = [battle for battle in battles if winner and find(winner, battle.sides)] or battles
    if len(battles) > 1:
        raise Refused(f"Say which battle: {listing((f'#{b.id} {b.title}' for b in battles), 'or')}.")
    return battles[0]


def _winner(battle: Battle, typed: str) -> str | None:
    winner = match(typed, [*battle.sides, DRAW], "side in this battle")
    return None if winner == DRAW else winner


def _check_plays(battle: Battle, seat: str) -> None:
    if seat not in battle.seats:
        raise Refused(
            f"{battle.title} is not your battle. Only {listing([*battle.seats, 'the GM'], 'or')} may do that."
        )


def _dispute(state: State, battle: Battle, counterclaim: str, ctx: Context) -> None:
    assert battle.report is not None
    battle.disputed = True
    battle.reported_in = ctx.entry
    clear_timer(state, CONFIRM_TIMER + battle.id)
    lines = [
        f"{bold(battle.report.seat)} reported {_claim(battle.report.winner)}; {bold(ctx.seat)} {counterclaim}.",
        "Nothing is applied until the GM rules, or one side gives way.",
    ]
    ctx.tell(EVERYONE, Card(title=f"Disputed: {battle.title}", lines=lines))


def _gives_way(battle: Battle, report: Report, seat: str, winner: str | None) -> bool:
    if seat != report.seat:
        return winner == report.winner
    if battle.counterclaim:
        return winner == battle.counterclaim.winner
    # A bare dispute named no winner, so only handing the other side the win is sure to satisfy it.
    return winner not in (None, report.winner) and battle.sides[winner or ""] != seat


def suggest_battles(view: State, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    battles = sorted(view.battles.values(), key=lambda battle: seat not in battle.seats)
    return [Choice(battle.id, f"#{battle.id} {battle.title}") for battle in battles]


def suggest_winners(view: State, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    named = view.battles.get(str(filled.get("battle")))
    battles = [named] if named else sorted(view.battles.values(), key=lambda battle: seat not in battle.seats)
    return [*dict.fromkeys(side for battle in battles for side in battle.sides), DRAW] if battles else []


WINNER = Option("Who won, or draw", suggest_winners)
BATTLE = Option("Which battle, if several are open", suggest_battles)


class Result(Action[State]):
    """Report who won a battle."""

    kind = "result"
    by = "seat or gm"

    winner: Annotated[str | None, WINNER] = None
    battle: Annotated[str | None, BATTLE] = None

    def apply(self, state: State, ctx: Context) -> None:
        if self.winner is None:
            raise Refused("Say who won.")
        if not state.battles:
            ctx.rules.result_without_battle(state, self.winner, ctx)
            return
        battle = _choose(state, self.battle, ctx.acting, self.winner)
        winner, self.battle = _winner(battle, self.winner), battle.id
        stands_in = ctx.acting != state.seat_of(ctx.member)
        if ctx.is_gm and not stands_in and ctx.acting not in battle.seats:
            _decide(state, battle, winner, ctx, "Reported by the GM.")
            return
        _check_plays(battle, ctx.seat)
        earlier = battle.report
        if earlier and battle.disputed:
            if not _gives_way(battle, earlier, ctx.seat, winner):
                raise Refused(
                    "That result is with the GM. You can end the dispute only by giving way to the other side."
                )
            _decide(state, battle, winner, ctx)
        elif earlier is None or (earlier.seat == ctx.seat and earlier.winner != winner):
            self._report(state, battle, winner, ctx)
        elif earlier.seat == ctx.seat:
            raise Refused(f"You have already reported {_claim(winner)}. It is waiting for the other side.")
        elif earlier.winner == winner:
            _decide(state, battle, winner, ctx)
        else:
            battle.counterclaim = Report(seat=ctx.seat, winner=winner)
            _dispute(state, battle, f"reported {_claim(winner)}", ctx)

    @staticmethod
    def _report(state: State, battle: Battle, winner: str | None, ctx: Context) -> None:
        battle.report = Report(seat=ctx.seat, winner=winner)
        battle.reported_in = ctx.entry
        due = ctx.now + timedelta(hours=state.settings.confirm_hours)
        set_timer(state, CONFIRM_TIMER + battle.id, battle.title, due, ctx, remind=False)
        lines = [f"Reported by {bold(ctx.seat)}: {bold(_claim(winner))}. Unless it is disputed in time, it stands."]
        ctx.tell(EVERYONE, Card(title=f"Result reported: {battle.title}", lines=lines))


class _Reply(Action[State]):
    slash = False

    battle: str

    def reported(self, state: State, ctx: Context) -> tuple[Battle, Report]:
        battle = _choose(state, self.battle, ctx.acting)
        _check_plays(battle, ctx.seat)
        if battle.report is None or battle.report.seat == ctx.seat or battle.disputed:
            raise Refused("There is no report from the other side to answer.")
        return battle, battle.report


class Confirm(_Reply):
    kind = "confirm"

    def apply(self, state: State, ctx: Context) -> None:
        battle, report = self.reported(state, ctx)
        _decide(state, battle, report.winner, ctx)


class Dispute(_Reply):
    kind = "dispute"

    def apply(self, state: State, ctx: Context) -> None:
        _dispute(state, self.reported(state, ctx)[0], "disputed that", ctx)


class Withdraw(Action[State]):
    kind = "withdraw"
    slash = False

    battle: str

    def apply(self, state: State, ctx: Context) -> None:
        battle = _choose(state, self.battle, ctx.acting)
        if battle.withdrawable_by != ctx.seat or battle.report:
            raise Refused(f"Only the attacker may withdraw, before a result. The GM can use {command('gm cancel')}.")
        void(state, battle, f"{bold(ctx.seat)} withdrew the attack.", ctx)


class Rule(Action[State]):
    """Settle a battle's result, disputed or not."""

    kind = "gm rule"
    by = "gm"

    winner: Annotated[str, WINNER]
    battle: Annotated[str | None, BATTLE] = None

    def apply(self, state: State, ctx: Context) -> None:
        battle = _choose(state, self.battle, None, self.winner)
        self.battle = battle.id
        _decide(state, battle, _winner(battle, self.winner), ctx, "Ruled by the GM.")


class Cancel(Action[State]):
    """Void an open battle, as if it had not been declared."""

    kind = "gm cancel"
    by = "gm"

    battle: Annotated[str | None, BATTLE] = None
    reason: Annotated[str | None, Option("Why, for the record", most=200)] = None

    def apply(self, state: State, ctx: Context) -> None:
        why = f"Voided by the GM: {self.reason}" if self.reason else "Voided by the GM."
        battle = _choose(state, self.battle, None)
        self.battle = battle.id
        void(state, battle, why, ctx)


def _outcomes(battle: Battle, action: type[Action[State]]) -> list[Answer]:
    names = {side: side if seat == side else side[:1].upper() + side[1:] for side, seat in battle.sides.items()}
    labels = {side: f"{name} won" for side, name in names.items()} | {DRAW: "Draw"}
    return [Answer(label, action, {"winner": key, "battle": battle.id}) for key, label in labels.items()]


def _ways_out(battle: Battle, seat: str) -> list[Answer]:
    assert battle.report is not None
    winners = [each for each in (*battle.sides, None) if _gives_way(battle, battle.report, seat, each)]
    labels = {each: "Give way" if len(winners) == 1 else f"Give way: {_claim(each)}" for each in winners}
    return [Answer(label, Result, {"winner": each or DRAW, "battle": battle.id}) for each, label in labels.items()]


def late_prompts(state: State) -> Iterator[Prompt]:
    """The result buttons of a reported battle are taken away, but a press that crossed with the report still counts."""
    for battle in state.battles.values():
        if battle.report is not None:
            yield Prompt(f"battle-{battle.id}", "", _outcomes(battle, Result), battle.seats, gm=True)


def prompts(state: State) -> Iterator[Prompt]:
    for battle in state.battles.values():
        this, timer = {"battle": battle.id}, DEADLINE if battle.due else ""
        if battle.report is None:
            # The line starts with the players' names, so a title of nothing more would say them twice.
            named = battle.title == " v ".join(battle.seats)
            text = "play, then report who won" if named else f"play {battle.title}, then report it"
            answers = _outcomes(battle, Result)
            yield Prompt(f"battle-{battle.id}", text, answers, battle.seats, gm=True, timer=timer, result=True)
            if battle.withdrawable_by:
                withdraw = [Answer("Withdraw", Withdraw, this)]
                yield Prompt(f"withdraw-{battle.id}", "", withdraw, (battle.withdrawable_by,), optional=True)
            continue
        id_, opponents = f"{battle.id}-{battle.reported_in}", _opponents(battle, battle.report.seat)
        if battle.disputed or not opponents:
            text, answers = f"rule on {battle.title}", _outcomes(battle, Rule)
            yield Prompt(f"rule-{id_}", text, answers, gm=True, timer=timer, result=True)
            for seat in battle.seats if battle.disputed else ():
                if ways := _ways_out(battle, seat):
                    yield Prompt(f"give-way-{id_}-{seat}", "", ways, (seat,), optional=True)
        else:
            answers = [Answer("Confirm", Confirm, this, style="success"), Answer("Dispute", Dispute, this)]
            text = f"confirm or dispute {_claim(battle.report.winner)} in {battle.title}"
            yield Prompt(f"confirm-{id_}", text, answers, opponents, timer=CONFIRM_TIMER + battle.id, result=True)


ACTIONS = (Result, Confirm, Dispute, Withdraw, Rule, Cancel)
