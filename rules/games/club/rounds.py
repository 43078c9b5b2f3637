"""Rounds: beginning one with its pairings, ending it with its income and table, and ending the campaign."""

from collections.abc import Sequence

from rules.core.action import Action
from rules.core.battles import fighting
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.lifecycle import finish
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section
from rules.core.prompt import Answer
from rules.core.state import Battle
from rules.core.time.timers import DEADLINE, OFF, clear_timer, set_deadline
from rules.core.words.text import bold, command, count, listing, moment
from rules.games.club import battles, earnings, pairing, territories
from rules.games.club.earnings import Payee
from rules.games.club.ranking import Ranking
from rules.games.club.reports import standings
from rules.games.club.rulebook.wording import PAIRINGS, STAKES
from rules.games.club.state import PLAY, REPORT, Club


def begin(club: Club, ctx: Context) -> None:
    club.round += 1
    rules = club.now
    lines = [rules.note, PAIRINGS[rules.pairing], STAKES[rules.stake]]
    if club.book.rounds:
        set_deadline(club, f"Round {club.round}", ctx)
    if DEADLINE in club.timers:
        lines.append(f"The round ends {moment(club.timers[DEADLINE].due)}.")
    card = Card(title=club.round_title, lines=list(filter(None, lines)))
    ctx.tell(EVERYONE, card, ask=[REPORT, PLAY])
    if rules.everyone:
        gains = {seat: Payee(club, seat, ctx).give(rules.everyone, "the round") for seat in club.playing}
        if len(said := set(map(earnings.total, gains.values()))) == 1:
            card.lines.append(f"Everyone: {said.pop()}.")
        else:
            card.lines += [f"{bold(seat)}: {earnings.total(each)}." for seat, each in gains.items()]
    if rules.pairing in ("swiss", "round robin"):
        _pair(club, ctx)


def _pair(club: Club, ctx: Context) -> None:
    resting = [seat for seat in club.playing if club.players[seat].sits_out]
    present = [seat for seat in club.playing if seat not in resting]
    method = pairing.swiss_round if club.now.pairing == "swiss" else pairing.round_robin
    afresh = [list(pair) for pair in method(club, present) if pairing.BYE not in pair]
    # Games that were played stay paired, whatever a correction does to the table that they came from.
    pairs = ctx.memory.once(f"pairings of round {club.round}", lambda: afresh)
    pairs = [pair for pair in pairs if set(pair) <= set(club.playing)]
    for one, other in pairs:
        id_ = f"{club.round}.{club.seats[one].id}.{club.seats[other].id}"
        battles.begin(club, [[one], [other]], ctx, id_=id_)
        if club.now.pairing == "round robin":
            club.players[one].drawn.append(other)
            club.players[other].drawn.append(one)
    for seat in present:
        if not any(seat in pair for pair in pairs):
            payee = Payee(club, seat, ctx)
            payee.player.season.byes += 1
            gains = payee.give(club.now.for_a_bye, "a bye")
            ctx.add_lines(f"{bold(seat)} has a bye{f': {payee.said(gains)}' if gains else ''}.")
    if resting:
        ctx.add_lines(f"Sitting out: {listing(resting)}.")
    for seat in resting:
        club.players[seat].sits_out = False


def pairings_to_come(club: Club) -> bool:
    return any(stage.pairing in ("swiss", "round robin") for stage in club.book.stages[club.stage :])


class SitOut(Action[Club]):
    """Be left out of the next round's pairings. Use it again to change your mind."""

    kind = "club sit-out"

    def apply(self, club: Club, ctx: Context) -> None:
        if not pairings_to_come(club):
            raise Refused("No round to come is paired by the bot, so there is nothing to sit out.")
        player = club.players[ctx.seat]
        player.sits_out = not player.sits_out
        title = f"{ctx.seat} {'sits out' if player.sits_out else 'is back in'} the next pairings"
        ctx.tell(EVERYONE, Card(title=title))


class Next(Action[Club]):
    """End the round: pay income, post the table, and pair the next."""

    kind = "club next"
    by = "gm"

    def apply(self, club: Club, ctx: Context) -> None:
        if not club.book.rounds:
            raise Refused(f"These rules have one endless round. To finish, use {command('campaign end')}.")
        if club.closing:
            waiting = listing((battle.title for battle in _holding_up(club)), most=5)
            ctx.forbid(f"The round ends once these are settled: {waiting}. {command('gm rule')} settles one.")
        close(club, ctx)


def _holding_up(club: Club) -> list[Battle]:
    """Nothing can be carried past the last round."""
    return [each for each in club.battles.values() if not club.fixtures[each.id].carried or _is_last(club)]


def _unplayed(club: Club) -> list[Battle]:
    return [battle for battle in _holding_up(club) if battle.report is None]


def _repeats(club: Club) -> bool:
    if club.now.until_all_have_met:
        return not pairing.all_have_met(club)
    return club.lap < (club.now.repeat or 1)


def _is_last(club: Club) -> bool:
    return club.stage >= len(club.book.stages) - 1 and not _repeats(club)


def close(club: Club, ctx: Context) -> None:
    """The round's time is up. It ends, in `move_on`, as soon as no battle holds it up."""
    if not club.book.rounds or club.closing:
        return
    club.closing = True
    clear_timer(club, DEADLINE)
    ctx.close(*battles.Challenge.open_in(club))
    if waiting := _holding_up(club):
        lines = [f"It ends once {count(len(waiting), 'open battle is', 'open battles are')} settled."]
        if _unplayed(club):
            lines.append(f"To treat one game differently, first use {command('gm rule')} or {command('gm cancel')}.")
        ctx.tell(EVERYONE, Card(title=f"Round {club.round} is ending", lines=lines))


class Unplayed(Decision[Club]):
    kind = "club unplayed"
    by = "gm"
    once = True
    order = -2000

    def question(self, club: Club) -> str:
        return f"say what becomes of {listing((battle.title for battle in _unplayed(club)), most=8)}"

    def buttons(self, club: Club) -> Sequence[Answer]:
        replies = [Unplayed.draw, Unplayed.void] if _is_last(club) else [Unplayed.draw, Unplayed.void, Unplayed.carry]
        return [self.button(reply) for reply in replies]

    def stands(self, club: Club) -> bool:
        return bool(_unplayed(club))

    def _meant(self, club: Club, ctx: Context) -> list[Battle]:
        """A game that a correction has reopened was played, so it is not among them."""
        ids = ctx.memory.once("unplayed", lambda: [battle.id for battle in _unplayed(club)])
        return [club.battles[id_] for id_ in ids if id_ in club.battles]

    @answer("Draw")
    def draw(self, club: Club, ctx: Context) -> None:
        for battle in self._meant(club, ctx):
            fighting.decide(club, battle, None, ctx, "It was not played, and the GM made it a draw.")

    @answer("Void")
    def void(self, club: Club, ctx: Context) -> None:
        for battle in self._meant(club, ctx):
            fighting.void(club, battle, "It was not played in its round.", ctx)

    @answer("Carry over")
    def carry(self, club: Club, ctx: Context) -> None:
        meant = self._meant(club, ctx)
        for battle in meant:
            club.fixtures[battle.id].carried = True
        lines = [*(battle.title for battle in meant), "Each still counts for the round in which it opened."]
        ctx.tell(EVERYONE, Card(title="Carried over", lines=lines))


def move_on(club: Club, ctx: Context) -> None:
    if target := _target_reached(club):
        _finish(club, target, ctx)
        return
    if not club.closing:
        return
    # In a replay the round ends where it really did, and a battle that has been reopened is carried over.
    ready = not ctx.memory.replaying and not _holding_up(club)
    if ctx.memory.once("round over", lambda: ready):
        _end(club, ctx)
    elif _unplayed(club) and not Unplayed.open_in(club):
        ctx.open(Unplayed(about=str(club.round)))


def _end(club: Club, ctx: Context) -> None:
    club.closing = False
    ctx.close(*Unplayed.open_in(club))
    for fixture in club.fixtures.values():
        fixture.carried = True
    income = territories.pay_income(club, ctx)
    card = Card(title=f"Round {club.round} is over", sections=[Section(title="Income", lines=income)])
    if club.book.standings.each_round:
        card.lines.append(_round_winner(club))
        club.round_winners.append(card.lines[-1])
    if _is_last(club):
        if card.lines or income:
            ctx.tell(EVERYONE, card)
        _finish(club, "The last round is over.", ctx)
        return
    card.lines += standings.leaders(club)
    card.picture = standings.picture(club)
    ctx.tell(EVERYONE, card)
    still_open = {fixture.round for fixture in club.fixtures.values()}
    for player in club.players.values():
        player.rounds = {number: record for number, record in player.rounds.items() if number in still_open}
    _advance(club)
    begin(club, ctx)


def _advance(club: Club) -> None:
    if _repeats(club):
        club.lap += 1
        return
    lasted = club.now.lasts
    club.stage += 1
    club.lap = 1
    # A length that the GM has set holds until the file names another.
    if club.now.lasts != lasted:
        club.settings.round_length = club.now.lasts or OFF


def _round_winner(club: Club) -> str:
    groups = Ranking(club, teams=bool(club.book.teams), round_=club.round).groups()
    if len(groups) < 2:
        return f"Round {club.round} has no winner: all are level."
    return f"Round {club.round} goes to {listing(map(bold, groups[0]))}."


def _target_reached(club: Club) -> str:
    for figure, target in club.book.standings.ends_at.items():
        table = Ranking(club, teams=bool(club.book.teams))
        if there := [entrant for entrant in table.entrants if table.figure(entrant, figure) >= target]:
            return f"{listing(there)} reached {target} {figure}."
    return ""


def _finish(club: Club, why: str, ctx: Context) -> None:
    outcome, winners = _crown(club, why, ctx)
    finish(club, outcome, ctx, winners)


def ended_by_gm(club: Club, ctx: Context) -> None:
    """That is how a campaign with no rounds is meant to end, so it has a winner. One with rounds was cut short."""
    if not club.book.rounds and not club.winners and club.last_played:
        club.outcome, club.winners = _crown(club, club.outcome, ctx)


def _crown(club: Club, why: str, ctx: Context) -> tuple[str, list[str]]:
    """Announce who leads. Returns the outcome, and the players who won."""
    groups = Ranking(club, teams=bool(club.book.teams)).groups()
    best = groups[0] if groups else []
    winners = [seat for team in best for seat in club.members(team)] if club.book.teams else best
    outcome = f"{listing(best, most=6)} {'won' if len(best) == 1 else 'shared first place'}." if best else "Nobody won."
    ctx.tell(EVERYONE, Card(title=f"🏆 {outcome.removesuffix('.')}", lines=[why, *standings.awards(club)]))
    return f"{outcome} {why}", list(winners)
