"""Winning the planet."""

from rules.core.context import Context
from rules.core.lifecycle import finish
from rules.core.notice import EVERYONE, Card
from rules.core.words.text import count, listing
from rules.games.planetary_empires.orders import announce
from rules.games.planetary_empires.reports.standings import stage
from rules.games.planetary_empires.state import Planet


def _win(planet: Planet, winners: list[str], how: str, ctx: Context) -> None:
    sharing = [each for seat in winners for each in planet.subordinates(seat)]
    lines = [how]
    if sharing:
        lines.append(f"Sharing the win as subordinates: {listing(sharing)}.")
    announce(planet, winners[0], f"🏆 Victory for {listing(winners)}", lines, ctx)
    finish(planet, f"{listing(winners)} won. {' '.join(lines)}", ctx, winners=[*winners, *sharing])


def win_on_share(planet: Planet, ctx: Context) -> bool:
    held = planet.most_held
    if held < planet.to_win:
        return False
    leader = max(planet.armies, key=planet.score)
    share = planet.settings.victory_share
    _win(planet, [leader], f"They hold {held} of {len(planet.land)} hexes, and {share}% wins.", ctx)
    return True


def win_at_limit(planet: Planet, ctx: Context) -> None:
    scores = {seat: planet.score(seat) for seat in planet.sovereigns}
    if not scores:
        ctx.tell(EVERYONE, Card(title=f"{stage(planet)}: nobody is left on the planet"))
        finish(planet, "Nobody was left to win.", ctx)
        return
    held, wins = max(scores.values())
    how = f"They hold {count(held, 'hex', 'hexes')}, the most after {count(planet.round.number, 'round')}."
    winners = [seat for seat, score in scores.items() if score == (held, wins)]
    if len(winners) > 1:
        how += f" They are level on battles won too, with {wins}, and share the planet (house rule)."
    elif sum(score[0] == held for score in scores.values()) > 1:
        how += f" The tie goes to most battles won: {wins}."
    _win(planet, winners, how, ctx)
