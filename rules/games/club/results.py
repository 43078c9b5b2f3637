"""What a settled battle earns: its record, rewards, claims, a roll, the stake and a place on the ladder."""

from rules.core.battles import scores
from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.state import Battle
from rules.core.words.text import bold, count
from rules.games.club import claims, ranking, territories
from rules.games.club.earnings import Payee
from rules.games.club.state import REPORT, Club, Fixture, tally

_RECENT = 5
_VERBS = {"win": "Won", "draw": "Drew", "loss": "Lost"}


def settle(club: Club, battle: Battle, winner: str | None, ctx: Context) -> None:
    fixture = club.fixtures.pop(battle.id)
    title = f"Draw: {battle.title}"
    if winner:
        title = f"{winner[:1].upper()}{winner[1:]} won: {battle.title}"
    ctx.tell(EVERYONE, Card(title=title, lines=scores.lines(battle.scores)), ask=[REPORT])
    earners = []
    for seat in battle.seats:
        result = "draw" if winner is None else "win" if battle.side_of(seat) == winner else "loss"
        limit = _limit_reached(club, seat, fixture)
        _record(club, seat, battle, fixture, result)
        if limit:
            ctx.add_lines(f"{bold(seat)}: recorded, but it earns nothing, as only {limit} can.")
        else:
            _earn(club, seat, battle, fixture, result, ctx)
            earners.append(seat)
    winners = [seat for seat in earners if winner and battle.side_of(seat) == winner]
    if winners and fixture.territory:
        # Of partners, whoever holds it keeps it, and otherwise the first named takes it.
        taker = next((seat for seat in winners if club.holder(seat) == club.owners.get(fixture.territory)), winners[0])
        ctx.add_lines(*territories.take(club, fixture.territory, taker, battle.seats, ctx))
    if winners and club.book.standings.ladder and not battle.allies and battle.against(winners[0]):
        _climb(club, winners[0], min(battle.against(winners[0]), key=club.rungs.index), ctx)


def _limit_reached(club: Club, seat: str, fixture: Fixture) -> str:
    rules = club.rules_of(fixture.stage)
    player = club.players[seat]
    if fixture.past_limits:
        return ""
    if 0 < rules.per_round <= player.in_round(fixture.round).counted:
        return f"{count(rules.per_round, 'game')} a round"
    if 0 < rules.per_campaign <= player.season.counted:
        return f"{count(rules.per_campaign, 'game')} in the campaign"
    return ""


def _record(club: Club, seat: str, battle: Battle, fixture: Fixture, result: str) -> None:
    player = club.players[seat]
    player.last = battle.against(seat)
    others = " and ".join(side for side in battle.sides if side != battle.side_of(seat))
    numbers = scores.as_typed(battle, battle.scores, seat) if battle.scores and len(battle.sides) == 2 else ""
    player.recent = [*player.recent, f"{_VERBS[result]} against {others}{numbers and ', '}{numbers}"][-_RECENT:]
    for record in player.records(fixture.round):
        record.wins += result == "win"
        record.draws += result == "draw"
        record.losses += result == "loss"
        record.guests += None in battle.sides.values()
        for other in player.last:
            tally(record.met, other)
            if result == "win":
                tally(record.beat, other)


def _earn(club: Club, seat: str, battle: Battle, fixture: Fixture, result: str, ctx: Context) -> None:
    rules = club.rules_of(fixture.stage)
    side = battle.side_of(seat) or seat
    payee = Payee(club, seat, ctx, fixture.round).knowing({name: each[side] for name, each in battle.scores.items()})
    season, this_round = payee.player.records(fixture.round)
    season.counted += 1
    # A make-up game stands in for another round's, so it leaves this round's game to be played.
    this_round.counted += not fixture.past_limits or rules.pairing == "gm"
    for record in (season, this_round):
        for name, by_side in battle.scores.items():
            tally(record.scored, name, by_side[side])
            tally(record.conceded, name, max(score for other, score in by_side.items() if other != side))
    lines = []
    if gains := payee.give(getattr(rules, result), f"a {result}"):
        lines.append(payee.said(gains))
    lines += claims.ticked(payee, battle.claims.get(seat, []), won=result == "win")
    if rules.roll:
        lines.append(payee.roll(rules.roll))
    if lines:
        ctx.add_lines(f"{bold(seat)}: " + "\n↳ ".join(lines))


def _climb(club: Club, winner: str, loser: str, ctx: Context) -> None:
    before = club.rungs.index(winner)
    ranking.climb(club, winner, loser)
    rung = club.rungs.index(winner)
    ctx.add_lines(f"{bold(winner)} {'climbs to' if rung < before else 'stays on'} rung {rung + 1}.")
