"""A turn's course: ready, lock, halt, and its end. Every public word of the game is said here, from the public view."""

from datetime import timedelta
from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.lifecycle import finish
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.time.timers import DEADLINE, set_deadline
from rules.core.words import reports
from rules.core.words.text import bold, count, listing
from rules.games.imperial_storm import (
    cards,
    contacts,
    intelligence,
    lines,
    movement,
    neutrals,
    shipyard,
    situation,
    starmap,
    units,
    wings,
)
from rules.games.imperial_storm.bridge import check_may_order, reply
from rules.games.imperial_storm.lines import HOUSE
from rules.games.imperial_storm.state import COLOURS, War

# A deadline that is noticed later than this fell while the bot was down.
OUTAGE = timedelta(minutes=5)


def announce(war: War, now: str, told: list[str], ctx: Context) -> Card:
    """Raise the public prompts afresh. In a halt that pings everyone: to ping only those concerned would name them."""
    war.posted = ctx.entry
    title = f"Turn {war.turn} of {war.settings.turns}" + f": {now}" * bool(now)
    return ctx.tell(EVERYONE, Card(title=title, lines=told)).card


def begin(war: War, told: list[str], ctx: Context, *, with_map: bool) -> None:
    war.turn, war.halted, war.ready = war.turn + 1, False, []
    set_deadline(war, f"Turn {war.turn}", ctx)
    public = intelligence.view(war, None, False)
    card = announce(war, "", [*told, *lines.convoys(public, ahead=1)], ctx)
    card.picture = starmap.picture(public, None) if with_map else None


class Submit(Action[War]):
    """Mark your team ready. The turn resolves when every team is."""

    kind = "fleet submit"
    secret = True

    ready: Annotated[bool, Option("False takes it back")] = True

    def apply(self, war: War, ctx: Context) -> None:
        check_may_order(war, ctx)
        if self.ready == (ctx.seat in war.ready):
            waiting = listing(seat for seat in war.teams if seat not in war.ready)
            raise Refused(f"{ctx.seat} is {'already' if self.ready else 'not yet'} ready. Waiting for {waiting}.")
        war.ready = [seat for seat in war.teams if (self.ready if seat == ctx.seat else seat in war.ready)]
        if len(war.ready) == len(war.teams):
            lock(war, ctx)
            return
        title = f"{ctx.seat} is {'ready' if self.ready else 'no longer ready'} for turn {war.turn}"
        ctx.tell(EVERYONE, Card(title=title, colour=COLOURS[ctx.seat]))
        known = intelligence.view(war, ctx.seat, False)
        told = [*lines.orders(known, known.teams[ctx.seat]), "You can change these until the turn locks."]
        reply(known, ctx, title, told)


def lock(war: War, ctx: Context) -> None:
    for team in war.teams.values():
        team.news, team.marks = [], {}
    neutrals.convoys_enter(war)
    movement.move_fleets(war, ctx)
    movement.launch_strikes(war)
    movement.fly_probes(war)
    contacts.detect(war)
    if not war.contacts:
        _end_turn(war, ctx)
        return
    war.halted = True
    _restart_halt(war, "play is halted", ["A contact. Who and where is secret."], ctx)
    if ctx.acting:
        situation.brief(war, f"{ctx.seat}: turn {war.turn} so far", ctx)


def _restart_halt(war: War, now: str, told: list[str], ctx: Context) -> None:
    for contact in war.contacts.values():
        contact.announced = True
    set_deadline(war, f"Turn {war.turn}'s contact", ctx)
    announce(war, now, [*told, f"A force that has not chosen by the deadline fights {HOUSE}."], ctx)


def proceed(war: War, ctx: Context) -> None:
    """Go on with a halted turn as far as it can go. Nothing is said in public unless it ends."""
    for region, contact in list(war.contacts.items()):
        if not contact.battle and all(side.decision for side in contact.sides.values()):
            contacts.open_choices(war, region)
    contacts.next_round(war)
    if not war.contacts:
        _end_turn(war, ctx)


def deadline(war: War, ctx: Context) -> None:
    if ctx.now - war.timers[DEADLINE].due > OUTAGE:
        told = ["I was away at the deadline, so nothing has been resolved. Here is a new one."]
        if war.halted:
            _restart_halt(war, "still halted", told, ctx)
        else:
            set_deadline(war, f"Turn {war.turn}", ctx)
            announce(war, "extended", told, ctx)
    elif not war.halted:
        lock(war, ctx)
    else:
        for region, contact in war.contacts.items():
            for seat, side in contact.sides.items():
                if contact.announced and not side.decision:
                    side.decision = "fight"
                    war.teams[seat].news.append(f"No choice came in time, so your force at {region} fights {HOUSE}.")
        proceed(war, ctx)
        if war.contacts:
            _restart_halt(war, "still halted", [], ctx)


def _take_control(war: War) -> list[str]:
    changes = []
    for seat, team in war.teams.items():
        for region, presence in units.positions(team).items():
            stayed = any(ship.arrived < war.turn for ship in presence.ships.values())
            if not war.planet(region) or war.control.get(region) == seat or not presence.ships:
                continue
            if stayed and region not in war.opposed:
                was, war.control[region] = war.control.get(region), seat
                changes.append(f"{bold(seat)} takes control of {bold(region)}" + f" from {was}" * bool(was) + ".")
            else:
                team.news.append(f"Stay unopposed at {region} through turn {war.turn + 1}, and it is yours.")
    return sorted(changes)


def _pay(war: War, seat: str) -> str:
    """Returns the public working of its score."""
    team = war.teams[seat]
    planets = {name: planet for name in sorted(war.planets(seat)) if (planet := war.planet(name))}
    income, points = sum(each.resources for each in planets.values()), sum(each.points for each in planets.values())
    team.funds += income
    team.earned += income
    prize, team.prize_points = team.prize_points, 0
    war.scores[seat] += points + prize
    working = " + ".join(f"{each.resources} {name}" for name, each in planets.items())
    team.news.append(
        f"💰 {lines.money(income)}" + f" = {working}" * bool(planets) + f". Now {lines.money(team.funds)}."
    )
    return f"+{points} from {count(len(planets), 'planet')}" + f" · +{prize} from convoys" * bool(prize)


def _end_turn(war: War, ctx: Context) -> None:
    intelligence.look_around(war)
    for seat in war.teams:
        wings.come_home(war, seat)
    changes = _take_control(war)
    gains = {seat: _pay(war, seat) for seat in war.teams}
    for seat, team in war.teams.items():
        # Again, for wings whose planet has just fallen.
        wings.come_home(war, seat)
        shipyard.deliver(war, seat)
        for force in team.forces.values():
            force.came_from, force.retreated = "", False
    neutrals.convoys_leave(war)
    intelligence.look_around(war)
    war.opposed, war.halted = [], False
    for seat in war.teams:
        situation.debrief(war, seat, [each.id for each in wings.prompts(war, seat)], ctx)
    if verdict := _verdict(war):
        title, why = verdict
        ctx.tell(EVERYONE, Card(title="🏆 " * title.startswith("Victory") + title, lines=[*changes, f"{why} {HOUSE}."]))
        finish(war, f"{title}. {why}.", ctx)
        return
    public = intelligence.view(war, None, False)
    scores = reports.ranked([cards.place(public, seat, [gain]) for seat, gain in gains.items()])
    begin(war, [*changes, *scores], ctx, with_map=bool(changes))


def _verdict(war: War) -> tuple[str, str] | None:
    afloat = [seat for seat, team in war.teams.items() if shipyard.hulls(team)]
    if len(afloat) == 1:
        return f"Victory for {afloat[0]}", "No other team has a capital ship in play or on order"
    if afloat and war.turn < war.settings.turns:
        return None
    ranks = {seat: cards.final_rank(war, seat)[1:] for seat in war.teams}
    first, second = sorted(ranks.values(), reverse=True)[:2]
    leaders = [seat for seat in ranks if ranks[seat] == first]
    when = f"after turn {war.turn}" if afloat else "when the last capital ship was lost"
    if len(leaders) > 1:
        return f"A draw between {listing(leaders)}", f"They were level on points and on fleet value {when}"
    if first[0] == second[0]:
        return (
            f"Victory for {leaders[0]}",
            f"Points were level {when}; its fleet is worth {first[1]} to {second[1]}",
        )
    return f"Victory for {leaders[0]}", f"It had the most victory points {when}"
