"""The round: construction, declarations in initiative order, battles, and then the reckoning."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import groupby

from rules.core.battles.fighting import close_battle
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.time.periods import shift
from rules.core.time.timers import DEADLINE, clear_timer, set_deadline, set_timer
from rules.core.words.reports import Place, ranked
from rules.core.words.text import command, listing, moment
from rules.games.planetary_empires import atlas, cards, declarations, loans, muster, paperwork, reckoning, territory
from rules.games.planetary_empires.orders import MUSTER, Moment, Order, d6
from rules.games.planetary_empires.state import CONSTRUCTION, GRACE, SLOT, Planet, Round


def start(planet: Planet, ctx: Context) -> None:
    if len(planet.armies) < 2:
        raise Refused(f"The campaign needs two armies or more. Players found theirs with {command('campaign join')}.")
    planet.starts = dict.fromkeys(planet.owners, "")
    for seat in planet.armies:
        muster.fix_pool(planet, seat)
    lines = [f"{atlas.flag(planet, seat)} · {name}, {planet.land[name]}" for name, seat in planet.owners.items()]
    lines.append(f"Take {planet.to_win} hexes to win at once, or hold the most after round {planet.settings.rounds}.")
    late = [seat for seat, army in planet.armies.items() if army.mustering]
    lines.append("Force pools are now fixed" + f", except for {listing(late)}" * bool(late) + ".")
    ctx.tell(EVERYONE, Card(title=f"{planet.name} begins", lines=lines), ask=[MUSTER])
    _begin(planet, ctx, asked=True)


def _roll_off(tied: list[str], rolls: dict[str, list[int]], ctx: Context, asked: bool) -> list[str]:
    """Highest first. Those who tie again roll again."""
    if len(tied) == 1:
        return tied
    for seat in tied:
        rolls.setdefault(seat, []).append(d6(f"{seat}'s initiative", seat, ctx, asked=asked))
    ranks = groupby(sorted(tied, key=lambda seat: -rolls[seat][-1]), key=lambda seat: rolls[seat][-1])
    return [seat for rank in [list(rank) for _, rank in ranks] for seat in _roll_off(rank, rolls, ctx, asked)]


def _begin(planet: Planet, ctx: Context, *, asked: bool) -> None:
    sizes = {seat: len(planet.held_by(seat)) for seat in planet.sovereigns}
    rolls: dict[str, list[int]] = {}
    ranks = groupby(sorted(sizes, key=sizes.__getitem__), key=sizes.__getitem__)
    order = [seat for _, rank in ranks for seat in _roll_off(list(rank), rolls, ctx, asked)]
    number = planet.round.number + 1
    planet.round = Round(number=number, began=ctx.now, initiative=order, unready=list(order), to_declare=list(order))
    clear_timer(planet, GRACE)
    set_deadline(planet, f"Round {number}", ctx)
    set_timer(planet, CONSTRUCTION, "Construction", ctx.now + timedelta(hours=planet.settings.build_hours), ctx)
    places = []
    for index, seat in enumerate(order):
        rolled = f" · rolled {', '.join(map(str, rolls[seat]))}" if seat in rolls else ""
        places.append(Place(seat, (-index,), atlas.extent(planet, seat) + rolled, (), (), atlas.emblem(planet, seat)))
    lines = ["Fewest hexes declare first:", *ranked(places)]
    lines.append(f"The round ends by {moment(planet.timers[DEADLINE].due)}.")
    ctx.tell(EVERYONE, Card(title=f"{atlas.stage(planet)}: construction", lines=lines, picture=atlas.picture(planet)))


def _open_declarations(planet: Planet, ctx: Context) -> None:
    now = planet.round
    now.stage, now.unready = "declarations", []
    clear_timer(planet, CONSTRUCTION)
    for army in planet.armies.values():
        army.plan = None
    lines = [" → ".join(now.to_declare), "A slot that lapses is a pass."] * bool(now.to_declare)
    ctx.tell(EVERYONE, Card(title=f"{atlas.stage(planet)}: declarations", lines=lines))


def _close_declarations(planet: Planet, ctx: Context) -> None:
    planet.round.stage = "battles"
    clear_timer(planet, SLOT)
    if planet.fights:
        title = f"{atlas.stage(planet)}: battles"
        ctx.tell(EVERYONE, Card(title=title, lines=cards.battles(planet), picture=atlas.picture(planet)))


def _end(planet: Planet, ctx: Context, *, asked: bool) -> None:
    paperwork.lapse(planet, ctx)
    if not reckoning.win_on_share(planet, ctx):
        reckoning.close_round(planet, ctx, asked=asked)
        if planet.round.number >= planet.settings.rounds:
            reckoning.win_at_limit(planet, ctx)
        else:
            _begin(planet, ctx, asked=asked)


def _void_the_rest(planet: Planet) -> list[str]:
    refunds = []
    for battle in list(planet.battles.values()):
        close_battle(planet, battle)
        refunds += loans.return_loans(planet, planet.fights.pop(battle.id))
    clear_timer(planet, SLOT)
    return refunds


def catch_up(planet: Planet, then: Moment, ctx: Context) -> None:
    """In a replay, end the rounds before this one. It begins when it first did, so its deadlines stay the same."""
    while planet.phase == "live" and planet.round.number < then.round:
        declarations.release_queues(planet, (), ctx)
        _void_the_rest(planet)
        _end(planet, replace(ctx, now=then.began), asked=False)
    if planet.phase == "live" and planet.round.number == then.round:
        declarations.release_queues(planet, then.to_declare, ctx)


def _lapsed(planet: Planet, timer: str) -> bool:
    return timer in planet.timers and planet.timers[timer].lapsed


def move_on(planet: Planet, ctx: Context) -> None:
    """Do everything that needs nobody's answer."""
    while planet.phase == "live" and not reckoning.win_on_share(planet, ctx):
        now = planet.round
        paperwork.skip_empty(planet)
        if territory.settle_cession(planet, ctx):
            continue
        if now.stage == "construction":
            # With nobody left on the planet, the clock keeps the pace.
            if (now.unready or not now.initiative) and not _lapsed(planet, CONSTRUCTION):
                return
            _open_declarations(planet, ctx)
        elif now.to_declare:
            if not declarations.next_slot(planet, ctx):
                return
        elif now.stage == "declarations":
            _close_declarations(planet, ctx)
        elif planet.fights or (paperwork.outstanding(planet) and not _lapsed(planet, paperwork.timer(planet))):
            return
        else:
            _end(planet, ctx, asked=False)


def timer_due(planet: Planet, timer: str, ctx: Context) -> None:
    number = planet.round.number
    if timer == SLOT:
        declarations.pass_slot(planet, "Their slot lapsed.", ctx)
    move_on(planet, ctx)
    if timer == DEADLINE and planet.phase == "live" and planet.round.number == number and _overdue(planet):
        lines = [*cards.battles(planet), "No battle is forfeited."]
        lines += ["This is the last round, so calling it off ends the campaign."] * (number >= planet.settings.rounds)
        ctx.tell(EVERYONE, Card(title=f"Round {number} is overdue", lines=lines))


def _overdue(planet: Planet) -> bool:
    return _lapsed(planet, DEADLINE) and bool(planet.fights or planet.round.to_declare)


class Extend(Order):
    kind = "planet extend"
    slash = False
    by = "gm"

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        label = f"Round {planet.round.number}"
        due = shift(ctx.now, "1 week", planet.settings.timezone)
        set_timer(planet, DEADLINE, label, due, ctx)
        ctx.tell(EVERYONE, Card(title=f"{label} is extended", lines=[f"It now ends {moment(due)}."]))


class EndRound(Order):
    """End the round now, calling off unplayed battles."""

    kind = "planet end-round"
    by = "gm"
    rolls = True

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        reported = [battle.title for battle in planet.battles.values() if battle.report]
        if reported and not self.replayed:
            raise Refused(
                f"A result is waiting for {listing(reported)}. "
                f"First settle it with {command('gm rule')}, or void it with {command('gm cancel')}."
            )
        lines = [f"Called off: {battle.title}." for battle in planet.battles.values()]
        lines += [f"No attack from {listing(planet.round.to_declare)}."] * bool(planet.round.to_declare)
        lines += _void_the_rest(planet)
        ctx.tell(EVERYONE, Card(title=f"The GM ended round {planet.round.number}", lines=lines))
        _end(planet, ctx, asked=True)


def prompts(planet: Planet) -> Iterator[Prompt]:
    if _overdue(planet):
        answers = [
            Answer("Extend by a week", Extend, style="primary"),
            Answer("Call it off", EndRound, style="danger", rolls=False),
        ]
        id_ = f"overdue-{planet.round.number}-{planet.timers[DEADLINE].due:%Y%m%d%H%M%S}"
        yield Prompt(id_, "extend the round, or call off what is unplayed and end it", answers, gm=True)
