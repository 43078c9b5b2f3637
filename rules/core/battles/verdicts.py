"""Which account of a battle stands: a report, a counterclaim or the GM's."""

from rules.core.battles import scores
from rules.core.battles.fighting import claim, decide
from rules.core.context import Context
from rules.core.state import Battle, Report, State


def uphold(state: State, battle: Battle, report: Report, ctx: Context, note: str = "") -> None:
    battle.scores = report.scores
    battle.claims = report.claims
    decide(state, battle, report.winner, ctx, note)


def rule(state: State, battle: Battle, winner: str | None, score: str | None, ctx: Context, note: str) -> None:
    """Unless the GM gives the scores, those of the report that is upheld stand."""
    if upheld := report_of(battle, winner):
        battle.scores = upheld.scores
        battle.claims = upheld.claims
    if score:
        battle.scores = scores.read(score, battle, None)
    decide(state, battle, winner, ctx, note)


def report_of(battle: Battle, winner: str | None) -> Report | None:
    """The report that names that winner, or else the first."""
    return next(
        (each for each in (battle.report, battle.counterclaim) if each and each.winner == winner), battle.report
    )


def in_full(report: Report) -> str:
    figures = " ".join(scores.lines(report.scores)).removesuffix(".")
    return f"{claim(report.winner)} ({figures})" if figures else claim(report.winner)


def gives_way(battle: Battle, report: Report, seat: str, winner: str | None) -> bool:
    if seat in battle.against(report.seat):
        return winner == report.winner
    if battle.counterclaim:
        return winner == battle.counterclaim.winner
    # A bare dispute named no winner, so only handing the other side the win is sure to satisfy it.
    return winner is not None and winner != report.winner and winner != battle.side_of(seat)
