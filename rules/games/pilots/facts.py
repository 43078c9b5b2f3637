"""What the GM can adjust, and what history and undo report: the pilots, the missions and the Empire's losses."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rules.core.context import Context
from rules.core.fact import Fact, number, one_of, status, whole
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.words.names import match
from rules.core.words.text import bold, count
from rules.games.pilots import briefings, collection, jumps, ledger, stock, survival
from rules.games.pilots.catalogue import NONE
from rules.games.pilots.earnings import Earnings
from rules.games.pilots.hyperspace import LAST_TURN, NEEDED
from rules.games.pilots.ledger import Receipt
from rules.games.pilots.pilot_facts import Dossier, yes_or_no
from rules.games.pilots.sorties import Countdown, Mission, Sortie
from rules.games.pilots.state import REBEL_COLOUR, Squadron

_FATES = ("alive", "dead")
_NOT_BEGUN, _AWAY = "not begun", "away"
_COUNTDOWNS = {
    f"after turn {turn}, {count(criticals, 'critical')}": (turn, criticals)
    for turn in range(1, LAST_TURN)
    for criticals in range(NEEDED)
} | {_AWAY: (LAST_TURN, 0)}
_STAGES = {stage: name for name, stage in _COUNTDOWNS.items()}


def facts(squadron: Squadron) -> Iterator[Fact]:
    shop = squadron.shop
    for seat in squadron.pilots:
        yield from Dossier(squadron, seat, shop).facts()
    yield from _missions(squadron)
    for ace in dict.fromkeys([*shop.aces, *squadron.dead_aces]):
        fate = _FATES[ace in squadron.dead_aces]
        yield Fact(None, ace, fate, partial(_set_fate, squadron, ace), _FATES, absent="alive")
    for by, offer in squadron.offers.items():
        yield Fact(by, "offer", offer.terms)
    for name, owned in stock.collection(squadron).items():
        yield Fact(None, f"collection, {name}", owned, partial(_set_owned, squadron, name), absent=0)


def _quiet(fact: Fact) -> Fact:
    """A fact that comes and goes with its mission, and is news only when it changes."""
    return replace(fact, absent=fact.value)


def _missions(squadron: Squadron) -> Iterator[Fact]:
    mission, flight, last = squadron.mission, squadron.flight, squadron.last_mission
    if mission:
        yield Fact(None, "mission", f"{mission.name} ({mission.stage})")
        yield _quiet(number(None, "bounty", mission, "bounty", most=999))
    if flight:
        yield from _flight(squadron, flight)
    owing = {seat for each in squadron.missions if each.over for seat in each.sorties}
    for seat in squadron.serving:
        yield yes_or_no(seat, "flying", bool(mission and seat in mission.sorties), partial(_set_flying, squadron, seat))
        yield yes_or_no(seat, "owes a debrief", seat in owing, partial(_set_owing, squadron, seat))
    if last:
        outcomes = ("completed", "failed")
        yield _quiet(
            one_of(None, "last mission's outcome", last.stage, outcomes, partial(_set_outcome, squadron, last))
        )
        yield _quiet(number(None, "last mission's bounty", last, "bounty", most=999))
    if launched := flight or last:
        yield _quiet(status(None, "Leader's re-roll", launched, "reroll", {"unspent": True, "spent": False}))
    yield number(None, "missions flown", squadron, "flown", squadron.completed, 9999)
    yield number(None, "missions completed", squadron, "completed", most=squadron.flown)


def _flight(squadron: Squadron, mission: Mission) -> Iterator[Fact]:
    if mission.leader:
        yield one_of(
            None, "Squadron Leader", mission.leader, list(mission.sorties), partial(setattr, mission, "leader")
        )
        # The Leader's, so that nobody slips out of a mission alone by undoing their sign-up.
        yield _quiet(Fact(mission.leader, "pilots led", len(mission.sorties)))
    for seat, sortie in mission.sorties.items():
        drive = jumps.drive_of(squadron, seat, sortie.jump)
        stage = _AWAY if drive.away else _STAGES.get((drive.turn, drive.criticals), _NOT_BEGUN)
        set_ = partial(_set_countdown, sortie, drive.astromech)
        yield replace(one_of(seat, "hyperspace", stage, [_NOT_BEGUN, *_COUNTDOWNS], set_), absent=_NOT_BEGUN)
        working = Earnings(sortie.tally, drive.skill, survived=False).working
        yield _quiet(Fact(seat, "tally", working if sortie.taps else NONE))
    # A player's view has none of these until they are revealed.
    for place, enemy in enumerate(mission.enemy, 1):
        yield Fact(None, f"Imperial ship {place}", ", ".join([enemy.pilot, enemy.model, *enemy.cards]))


def _set_outcome(squadron: Squadron, mission: Mission, outcome: str) -> None:
    completed = squadron.completed + (outcome == "completed") - (mission.stage == "completed")
    squadron.completed = max(0, min(completed, squadron.flown))
    mission.stage = "completed" if outcome == "completed" else "failed"


def _set_flying(squadron: Squadron, seat: str, flying: bool) -> None:
    if (mission := squadron.mission) is None:
        raise Refused("No mission is open. For one that is over, adjust “owes a debrief”.")
    if not flying:
        mission.sorties.pop(seat, None)
    elif seat not in mission.sorties:
        squadron.at_base(seat)
        squadron.drop_offers(seat)
        mission.sign_up(seat)


def _set_owing(squadron: Squadron, seat: str, owing: bool) -> None:
    """For a pilot who signed up and never came, or who flew without signing up."""
    own, last = squadron.mission_of(seat), squadron.last_mission
    if own and own.over:
        if not owing:
            del own.sorties[seat]
    elif owing:
        if last is None:
            raise Refused("No mission has ended yet.")
        if seat in last.paid:
            raise Refused(f"{seat} has been paid for {last.name}. Undo that debrief, or adjust their credits.")
        if squadron.mission and seat in squadron.mission.sorties:
            raise Refused(f"{seat} is down for {squadron.mission.name}. First adjust “flying”.")
        squadron.at_base(seat)
        squadron.drop_offers(seat)
        last.sorties[seat] = Sortie()


def _set_countdown(sortie: Sortie, astromech: bool, stage: str) -> None:
    turn, criticals = _COUNTDOWNS.get(stage, (0, 0))
    sortie.jump = Countdown(entry="", turn=turn, criticals=criticals, astromech=astromech) if turn else None


def _set_fate(squadron: Squadron, ace: str, typed: str) -> None:
    fate = match(typed, _FATES, f"value for {ace}")
    squadron.dead_aces = [name for name in squadron.dead_aces if name != ace] + [ace] * (fate == "dead")


def _set_owned(squadron: Squadron, name: str, typed: str) -> None:
    owned = stock.collection(squadron)
    collection.put_collection(squadron, {**owned, name: whole(typed, name, owned[name], 0, 999)})


def adjusted(squadron: Squadron, ctx: Context) -> None:
    card = ctx.told[-1][0].card
    ledger.sign(squadron, ctx.entry, f"Adjusted by the GM. {card.lines[-1]}")
    if flight := squadron.flight:
        if flight.leader not in flight.sorties and (flight.leader or flight.sorties):
            card.lines.append(briefings.name_leader(squadron, flight, ctx))
        for sortie in flight.sorties.values():
            if sortie.jump and not sortie.jump.entry:
                sortie.jump.entry = ctx.entry
    if last := squadron.last_mission:
        _pay_the_difference(squadron, last, ctx)
    for mission in list(squadron.missions):
        mission.aces = [name for name in mission.aces if name not in squadron.dead_aces]
        survival.settle_the_rest(squadron, mission, ctx)
    squadron.file_missions()


def _pay_the_difference(squadron: Squadron, mission: Mission, ctx: Context) -> None:
    lines = []
    for seat, pilot in squadron.serving.items():
        if due := mission.payout - mission.paid.get(seat, mission.payout):
            if pilot.bank + due < 0:
                raise Refused(
                    f"{seat} would repay {-due} GC, and has {pilot.bank}. "
                    "First undo what they bought with it, or adjust their credits."
                )
            receipt = Receipt(squadron, seat, ctx)
            receipt.add(due, f"{mission.name}: bounty corrected")
            mission.paid[seat], pilot.earned = mission.payout, max(0, pilot.earned + due)
            lines.append(f"{bold(seat)}: {ledger.signed(due)} GC. {receipt.balance}")
    if lines:
        ctx.tell(EVERYONE, Card(title=f"{mission.name} now pays {mission.payout} GC", lines=lines, colour=REBEL_COLOUR))
