"""The round: construction, declarations in initiative order, battles, and then the reckoning."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from itertools import groupby
from typing import Self

from rules.core.battles.fighting import close_battle
from rules.core.context import Context
from rules.core.decision import Implied
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer
from rules.core.time.periods import shift
from rules.core.time.timers import DEADLINE, clear_timer, set_deadline, set_timer
from rules.core.words.reports import Place, ranked
from rules.core.words.text import command, listing, moment
from rules.games.planetary_empires.armies import lists, muster
from rules.games.planetary_empires.battles import fights, loans
from rules.games.planetary_empires.decisions import paperwork_timer
from rules.games.planetary_empires.orders import Moment, Order, d6, mark_progress, progress, really
from rules.games.planetary_empires.paperwork import defeats, lapsing
from rules.games.planetary_empires.reports.map import picture
from rules.games.planetary_empires.reports.standings import emblem, extent, flag, stage
from rules.games.planetary_empires.rounds import construction, declarations, reckoning, victory
from rules.games.planetary_empires.state import CONSTRUCTION, GRACE, Planet, Round


def start(planet: Planet, ctx: Context) -> None:
    if len(planet.armies) < 2:
        raise Refused(f"The campaign needs two armies or more. Players found theirs with {command('campaign join')}.")
    planet.starts = dict.fromkeys(planet.owners, "")
    for seat in planet.armies:
        muster.fix_pool(planet, seat)
    lines = [f"{flag(planet, seat)} · {name}, {planet.land[name]}" for name, seat in planet.owners.items()]
    last = planet.settings.rounds
    if planet.share_in_reach:
        lines.append(f"Take {planet.to_win} hexes to win at once, or hold the most after round {last}.")
    else:
        lines.append(f"To win, hold the most hexes after round {last}.")
    late = [seat for seat, army in planet.armies.items() if army.mustering]
    lines.append(f"Force pools are now fixed, except for {listing(late)}." if late else "Force pools are now fixed.")
    ctx.tell(EVERYONE, Card(title=f"{planet.name} begins", lines=lines), ask=[lists.Muster])
    _begin(planet, ctx, asked=True)


def _ties(seats: list[str], key: Callable[[str], int]) -> list[list[str]]:
    """The seats in groups of equals, lowest first."""
    return [list(group) for _, group in groupby(sorted(seats, key=key), key=key)]


def _roll_off(tied: list[str], rolls: dict[str, list[int]], ctx: Context, asked: bool) -> list[str]:
    """Highest first. Those who tie again roll again."""
    if len(tied) == 1:
        return tied
    for seat in tied:
        rolls.setdefault(seat, []).append(d6(f"{seat}'s initiative", seat, ctx, asked=asked))
    groups = _ties(tied, lambda seat: -rolls[seat][-1])
    return [seat for group in groups for seat in _roll_off(group, rolls, ctx, asked)]


def _initiative(
    planet: Planet, rolls: dict[str, list[int]], ctx: Context, asked: bool, then: Moment | None
) -> list[str]:
    """Fewest hexes first. A correction keeps the order that was played in, and so needs no new dice."""

    def by_hexes() -> list[list[str]]:
        if then:
            return [[seat] for seat in then.initiative]
        return _ties(planet.sovereigns, lambda seat: len(planet.held_by(seat)))

    groups = ctx.memory.once(f"ties after round {planet.round.number}", by_hexes)
    order = [seat for group in groups for seat in _roll_off(group, rolls, ctx, asked) if seat in planet.armies]
    return order + [seat for seat in planet.sovereigns if seat not in order]


def _begin(planet: Planet, ctx: Context, *, asked: bool, then: Moment | None = None) -> None:
    rolls: dict[str, list[int]] = {}
    order = _initiative(planet, rolls, ctx, asked, then)
    number = planet.round.number + 1
    planet.round = Round(number=number, began=ctx.now, initiative=order, to_declare=list(order))
    clear_timer(planet, GRACE)
    set_deadline(planet, f"Round {number}", ctx)
    set_timer(planet, CONSTRUCTION, "Construction", ctx.now + timedelta(hours=planet.settings.build_hours), ctx)
    if order:
        construction.wait_for(planet, ctx, *order)
    places = []
    for index, seat in enumerate(order):
        rolled = f" · rolled {', '.join(map(str, rolls[seat]))}" if seat in rolls else ""
        places.append(Place(seat, (-index,), extent(planet, seat) + rolled, mark=emblem(planet, seat)))
    lines = ["Fewest hexes declare first:", *ranked(places)]
    lines.append(f"The round ends by {moment(planet.timers[DEADLINE].due)}.")
    ctx.tell(EVERYONE, Card(title=f"{stage(planet)}: construction", lines=lines, picture=picture(planet)))


def _open_declarations(planet: Planet, ctx: Context) -> None:
    construction.close(planet, ctx)
    ctx.tell(EVERYONE, Card(title=f"{stage(planet)}: declarations"))
    if order := planet.round.to_declare:
        ctx.add_lines(" → ".join(order), "A slot that lapses is a pass.")
        ctx.add_lines(f"The usual battle is {planet.settings.usual_points} points.")
    if declarations.will_ask(planet, ctx):
        ctx.add_buttons(declarations.Slot, construction.QUEUE)


def _close_declarations(planet: Planet, ctx: Context) -> None:
    planet.round.stage = "battles"
    if planet.fights:
        card = Card(title=f"{stage(planet)}: battles", lines=fights.listed(planet), picture=picture(planet))
        ctx.tell(EVERYONE, card, ask=[fights.OWN_BATTLES])


def _end(planet: Planet, ctx: Context, *, asked: bool, then: Moment | None = None) -> None:
    lapsing.lapse(planet, ctx)
    if victory.win_on_share(planet, ctx):
        return
    reckoning.close_round(planet, ctx, asked=asked)
    if planet.round.number >= planet.settings.rounds:
        victory.win_at_limit(planet, ctx)
    else:
        _begin(planet, ctx, asked=asked, then=then)


def _call_off_the_rest(planet: Planet, ctx: Context) -> list[str]:
    """Close all that is unplayed, and say what is repaid."""
    ctx.close(*construction.Construction.open_in(planet), *construction.Builders.open_in(planet))
    ctx.close(*declarations.Slot.open_in(planet))
    refunds = []
    for battle in list(planet.battles.values()):
        close_battle(planet, battle)
        refunds += loans.return_loans(planet, planet.fights.pop(battle.id), ctx)
    return refunds


def _catch_up(planet: Planet, then: Moment, ctx: Context) -> None:
    """End the rounds before that one. It begins when it first did, so its deadlines stay the same."""
    while planet.phase == "live" and planet.round.number < then.round:
        # A battle that a correction has opened again holds its round up, unless the next has been played in.
        if planet.fights and not then.played_on:
            return
        declarations.release_queues(planet, (), ctx)
        _call_off_the_rest(planet, ctx)
        _end(planet, replace(ctx, now=then.began), asked=False, then=then)
    if planet.phase == "live" and planet.round.number == then.round:
        declarations.release_queues(planet, then.to_declare, ctx)


def move_on(planet: Planet, ctx: Context) -> None:
    """Do everything that needs nobody's answer. A replay goes as far as real play had by now, and no further."""
    if ctx.memory.replaying:
        _play_on(planet, ctx)
        for then in progress(ctx):
            _catch_up(planet, then, ctx)
            _play_on(planet, ctx)
        return
    before = (planet.round.number, list(planet.round.to_declare))
    _excuse_subordinates(planet)
    _play_on(planet, ctx)
    if (planet.round.number, planet.round.to_declare) != before:
        mark_progress(planet, ctx)


def _excuse_subordinates(planet: Planet) -> None:
    """A correction or the GM can put an army under a master when it already has a place in the round."""
    for seat in list(planet.round.initiative):
        if planet.armies[seat].master:
            planet.armies[seat].queue = None
            planet.round.drop(seat)
            construction.excuse(planet, seat)


def _play_on(planet: Planet, ctx: Context) -> None:
    while planet.phase == "live" and not victory.win_on_share(planet, ctx):
        now = planet.round
        lapsing.close_pointless(planet)
        if cession := defeats.forced_cession(planet):
            cession.take_default(planet, ctx)
        elif now.stage == "construction":
            # With nobody left on the planet, the clock keeps the pace.
            if construction.unready(planet) or not (now.initiative or planet.lapsed(CONSTRUCTION)):
                return
            _open_declarations(planet, ctx)
        elif now.to_declare:
            if not declarations.next_slot(planet, ctx):
                return
        elif now.stage == "declarations":
            _close_declarations(planet, ctx)
        elif planet.fights or (lapsing.outstanding(planet) and not planet.lapsed(paperwork_timer(planet))):
            return
        elif really(f"end of round {now.number}", ctx):
            _end(planet, ctx, asked=False)
        else:
            return


def timer_due(planet: Planet, timer: str, ctx: Context) -> None:
    if timer != DEADLINE or not Overdue.open_in(planet):
        return
    lines = [*fights.listed(planet), "No battle is forfeited."]
    if planet.round.number >= planet.settings.rounds:
        lines.append("This is the last round, so calling it off ends the campaign.")
    ctx.tell(EVERYONE, Card(title=f"Round {planet.round.number} is overdue", lines=lines))


class Overdue(Implied[Planet]):
    """The deadline has passed, with attacks still to be declared or played."""

    kind = "planet overdue"
    text = "extend the round, or call off what is unplayed and end it"
    by = "gm"

    @classmethod
    def arising(cls, planet: Planet) -> list[Self]:
        if planet.lapsed(DEADLINE) and (planet.fights or planet.round.to_declare):
            return [cls(about=f"{planet.round.number} {planet.timers[DEADLINE].due:%Y%m%d%H%M%S}")]
        return []

    def buttons(self, planet: Planet) -> list[Answer]:
        return [
            Answer("Extend by a week", Extend, style="primary"),
            Answer("Call it off", EndRound, style="danger", rolls=False),
        ]


class Extend(Order):
    kind = "planet extend"
    slash = False
    by = "gm"

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        label = f"Round {planet.round.number}"
        due = shift(ctx.now, "1 week", planet.settings.timezone)
        set_timer(planet, DEADLINE, label, due, ctx)
        card = Card(title=f"{label} is extended", lines=[f"It now ends {moment(due)}."])
        ctx.tell(EVERYONE, card, ask=[fights.OWN_BATTLES])


class EndRound(Order):
    """End the round now, calling off unplayed battles."""

    kind = "planet end-round"
    by = "gm"
    rolls = True

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        reported = [battle.title for battle in planet.battles.values() if battle.report]
        if reported:
            ctx.forbid(
                f"A result is waiting for {listing(reported)}. "
                f"First settle it with {command('gm rule')}, or void it with {command('gm cancel')}."
            )
        lines = [f"Called off: {battle.title}." for battle in planet.battles.values()]
        if planet.round.to_declare:
            lines.append(f"No attack from {listing(planet.round.to_declare)}.")
        lines += _call_off_the_rest(planet, ctx)
        ctx.tell(EVERYONE, Card(title=f"The GM ended round {planet.round.number}", lines=lines))
        _end(planet, ctx, asked=True)
