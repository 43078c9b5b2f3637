"""A turn's course: orders, the lock, a halt, and its end. What is said here in public comes from the public view."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.time.timers import DEADLINE, set_deadline
from rules.core.words.reports import ranked
from rules.core.words.text import listing
from rules.games.imperial_storm import intelligence, neutrals, planets, victory
from rules.games.imperial_storm.contact import contacts
from rules.games.imperial_storm.fleets import shipyard, wings
from rules.games.imperial_storm.orders import movement
from rules.games.imperial_storm.orders.officers import check_may_order
from rules.games.imperial_storm.orders.replies import reply
from rules.games.imperial_storm.reports import map as star_map
from rules.games.imperial_storm.reports import phrases, situation, standings
from rules.games.imperial_storm.state import COLOURS, GIVE_ORDERS, HALT, HOUSE, War

_READ_REPORT = "fleet read report"


def _read_report(decision: Decision[War]) -> Prompt:
    """It waits for nobody, but has the timer so that a reminder carries it: a team's buttons are on its report."""
    answers = [Answer("Read my report", situation.Report, style="primary")]
    return Prompt(_READ_REPORT, "", answers, timer=DEADLINE, decision=decision)


class UntilLock(Decision[War]):
    """One that is dropped when the turn locks."""


class GiveOrders(Decision[War]):
    """Each team answers with `Submit`. Once none owes it, the turn locks."""

    kind = GIVE_ORDERS
    text = "give orders, then press Ready"
    each = True
    timer = DEADLINE
    order = 2

    def buttons(self, war: War) -> list[Answer]:
        return [Answer("Ready", Submit, style="success")]

    def prompts(self, war: War) -> Iterator[Prompt]:
        yield _read_report(self)
        yield self.prompt(war)

    def lapse(self, war: War, ctx: Context) -> None:
        """The orders stand as they are."""


class Halt(Decision[War]):
    """The public face of any contact. It is owed by everyone, since to ping only those concerned would name them."""

    kind = HALT
    text = "read your report"
    timer = DEADLINE
    order = 1  # it lapses after the choices on contact

    def prompts(self, war: War) -> Iterator[Prompt]:
        yield _read_report(self)
        yield self.prompt(war)
        yield replace(self.prompt(war, text="play out any battle", seats=(), gm=True), name="fleet play battles")

    def lapse(self, war: War, ctx: Context) -> None:
        proceed(war, ctx)
        if war.contacts:
            _halt(war, "still halted", [], ctx)


class Submit(Action[War]):
    """Mark your team ready. The turn resolves when every team is."""

    kind = "fleet submit"
    secret = True

    ready: Annotated[bool, Option("False takes it back")] = True

    def apply(self, war: War, ctx: Context) -> None:
        check_may_order(war, ctx)
        (orders,) = GiveOrders.open_in(war)
        if self.ready == (ctx.seat in war.ready):
            as_it_is = "already" if self.ready else "not yet"
            raise Refused(f"{ctx.seat} is {as_it_is} ready. Waiting for {listing(orders.seats)}.")
        if self.ready:
            orders.settle(war, ctx.seat)
        else:
            orders.seats = [seat for seat in war.seats if seat in (*orders.seats, ctx.seat)]
        if not GiveOrders.open_in(war):
            return
        title = f"{ctx.seat} is {'ready' if self.ready else 'no longer ready'} for turn {war.turn}"
        # It pushes the turn's card up the screen, and so takes over the way in.
        ctx.tell(EVERYONE, Card(title=title, colour=COLOURS[ctx.seat]), ask=[_READ_REPORT])
        known = intelligence.view(war, ctx.seat, False)
        lines = [*phrases.orders(known, known.teams[ctx.seat]), "You can change these until the turn locks."]
        reply(ctx, title, lines)


def announce(war: War, now: str, lines: list[str], ctx: Context) -> Card:
    title = f"Turn {war.turn} of {war.settings.turns}"
    return ctx.tell(EVERYONE, Card(title=f"{title}: {now}" if now else title, lines=lines)).card


def begin(war: War, news: list[str], ctx: Context, *, with_map: bool) -> None:
    war.turn += 1
    set_deadline(war, f"Turn {war.turn}", ctx)
    ctx.open(GiveOrders(), *war.seats)
    public = intelligence.view(war, None, False)
    card = announce(war, "", [*news, *phrases.convoys(public, ahead=1)], ctx)
    if with_map:
        card.picture = star_map.picture(public, None)


def lock_when_ready(war: War, ctx: Context) -> None:
    if war.halted or GiveOrders.open_in(war):
        return
    ctx.close(*UntilLock.open_in(war))
    for team in war.teams.values():
        team.news = []
    neutrals.convoys_enter(war)
    movement.move_fleets(war, ctx)
    movement.launch_strikes(war)
    movement.fly_probes(war)
    contacts.detect(war)
    if not war.contacts:
        _end_turn(war, ctx)
        return
    _halt(war, "play is halted", ["A contact. Who and where is secret."], ctx)
    if ctx.acting:
        situation.brief(war, f"{ctx.seat}: turn {war.turn} so far", ctx)


def _halt(war: War, now: str, lines: list[str], ctx: Context) -> None:
    """Give every open contact a new deadline."""
    for contact in war.contacts.values():
        contact.announced = True
    set_deadline(war, f"Turn {war.turn}'s contact", ctx)
    ping_everyone(war, now, [*lines, f"A force that has not chosen by the deadline fights {HOUSE}."], ctx)


def ping_everyone(war: War, now: str, lines: list[str], ctx: Context) -> None:
    ctx.close(*Halt.open_in(war))
    ctx.open(Halt(), *war.seats)
    announce(war, now, lines, ctx)


def proceed(war: War, ctx: Context) -> None:
    """Go on with a halted turn as far as it can go. Nothing is said in public unless it ends."""
    for region, contact in list(war.contacts.items()):
        if not contact.battle and all(side.choice for side in contact.sides.values()):
            contacts.open_choices(war, region, ctx)
    contacts.next_round(war)
    if not war.contacts:
        _end_turn(war, ctx)


def _end_turn(war: War, ctx: Context) -> None:
    ctx.close(*Halt.open_in(war))
    intelligence.look_around(war)
    for seat in war.teams:
        wings.come_home(war, seat, ctx)
    changes = planets.take_control(war)
    gains = {seat: planets.pay(war, seat, ctx) for seat in war.teams}
    for seat, team in war.teams.items():
        # Again, for wings whose planet has just fallen.
        wings.come_home(war, seat, ctx)
        shipyard.deliver(war, seat, ctx)
        for force in team.forces.values():
            force.came_from = ""
            force.retreated = False
    neutrals.convoys_leave(war)
    intelligence.look_around(war)
    war.opposed = []
    for seat in war.teams:
        situation.debrief(war, seat, ctx)
    if victory.is_decided(war):
        victory.declare(war, changes, ctx)
        return
    public = intelligence.view(war, None, False)
    scores = ranked([standings.place(public, seat, [gain]) for seat, gain in gains.items()])
    begin(war, [*changes, *scores], ctx, with_map=bool(changes))
