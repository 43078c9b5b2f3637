"""The missions' facts, and what follows when the GM adjusts one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rules.core.context import Context
from rules.core.fact import Adjustment, Fact, number, one_of, status, yes_or_no
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.words.names import match
from rules.core.words.text import count
from rules.games.pilots.catalogue import NONE
from rules.games.pilots.debriefs.earnings import Earnings
from rules.games.pilots.emporium.swaps import drop_offers
from rules.games.pilots.hyperspace import jumps
from rules.games.pilots.hyperspace.drive import LAST_TURN, NEEDED
from rules.games.pilots.missions.leader import name_leader
from rules.games.pilots.missions.logbook import note_corrected, pay_the_difference, set_outcome
from rules.games.pilots.state import REBEL_COLOUR, Countdown, Mission, Sortie, Squadron

_NOT_BEGUN = "not begun"
_AWAY = "away"
_COUNTDOWNS = {
    f"after turn {turn}, {count(criticals, 'critical')}": (turn, criticals)
    for turn in range(1, LAST_TURN)
    for criticals in range(NEEDED)
} | {_AWAY: (LAST_TURN, 0)}
_CHOICES = [_NOT_BEGUN, *_COUNTDOWNS]
_STAGES = {stage: name for name, stage in _COUNTDOWNS.items()}


def _quiet(fact: Fact) -> Fact:
    """A fact that comes and goes with its mission, and is news only when it changes."""
    return replace(fact, absent=fact.value)


def _correcting(squadron: Squadron, mission: Mission, fact: Fact) -> Fact:
    """Adjusting it corrects how the mission ended."""

    def take(adjustment: Adjustment) -> None:
        fact.adjust(*adjustment)
        note_corrected(squadron, mission)

    return replace(fact, take=take)


def facts(squadron: Squadron) -> Iterator[Fact]:
    mission = squadron.mission
    flight = squadron.flight
    last = squadron.last_mission
    if mission:
        yield Fact(None, "mission", f"{mission.name} ({mission.stage})").leading()
        yield _quiet(number(None, "bounty", mission, "bounty", most=999))
    if flight:
        yield from _flight(squadron, flight)
    owing = {seat for each in squadron.missions if each.over for seat in each.sorties}
    for seat in squadron.serving:
        flying = bool(mission and seat in mission.sorties)
        yield replace(yes_or_no(seat, "flying", flying, partial(_set_flying, squadron, seat)), absent="no")
        owes = seat in owing
        yield replace(yes_or_no(seat, "owes a debrief", owes, partial(_set_owing, squadron, seat)), absent="no")
    if last:
        outcomes = ("completed", "failed")
        outcome = one_of(None, "last mission's outcome", last.stage, outcomes, partial(set_outcome, squadron, last))
        yield _quiet(_correcting(squadron, last, outcome)).leading()
        bounty = number(None, "last mission's bounty", last, "bounty", most=999)
        yield _quiet(_correcting(squadron, last, bounty))
    if launched := flight or last:
        yield _quiet(status(None, "Leader's re-roll", launched, "reroll", {"unspent": True, "spent": False}))
    yield number(None, "missions flown", squadron, "flown", squadron.completed, 9999)
    yield number(None, "missions completed", squadron, "completed", most=squadron.flown).leading()


def _flight(squadron: Squadron, mission: Mission) -> Iterator[Fact]:
    if mission.leader:
        yield one_of(
            None, "Squadron Leader", mission.leader, list(mission.sorties), partial(setattr, mission, "leader")
        )
        # As a fact of the Leader's, it makes them a party to the undo of any sign-up.
        yield _quiet(Fact(mission.leader, "pilots led", len(mission.sorties))).internal()
    for seat, sortie in mission.sorties.items():
        drive = jumps.drive_of(squadron, seat, sortie.jump)
        stage = _AWAY if drive.away else _STAGES.get((drive.turn, drive.criticals), _NOT_BEGUN)
        take = partial(_set_countdown, sortie, drive.astromech)
        yield Fact(seat, "hyperspace", stage, choices=_CHOICES, absent=_NOT_BEGUN, take=take)
        working = Earnings(sortie.tally, drive.skill, survived=False).working
        yield _quiet(Fact(seat, "tally", working if sortie.taps else NONE))
    # A player's view has none of these until they are revealed.
    for place, enemy in enumerate(mission.enemy, 1):
        yield Fact(None, f"Imperial ship {place}", ", ".join([enemy.pilot, enemy.model, *enemy.cards]))


def _call_up(squadron: Squadron, seat: str) -> None:
    if why := squadron.hindrance(seat):
        raise Refused(why)
    drop_offers(squadron, seat)


def _set_flying(squadron: Squadron, seat: str, flying: bool) -> None:
    if (mission := squadron.mission) is None:
        raise Refused("No mission is open. For one that is over, adjust “owes a debrief”.")
    if not flying:
        mission.sorties.pop(seat, None)
    elif seat not in mission.sorties:
        _call_up(squadron, seat)
        mission.sign_up(seat)


def _set_owing(squadron: Squadron, seat: str, owing: bool) -> None:
    """For a pilot who signed up and never came, or who flew without signing up."""
    own = squadron.mission_of(seat)
    last = squadron.last_mission
    if own and own.over:
        if not owing:
            del own.sorties[seat]
    elif owing:
        if last is None:
            raise Refused("No mission has ended yet.")
        if any((each.seat, each.career) == (seat, squadron.pilots[seat].career) for each in last.paid):
            raise Refused(f"{seat} has been paid for {last.name}. Undo that debrief, or adjust their credits.")
        if squadron.mission and seat in squadron.mission.sorties:
            raise Refused(f"{seat} is down for {squadron.mission.name}. First adjust “flying”.")
        _call_up(squadron, seat)
        last.sorties[seat] = Sortie()


def _set_countdown(sortie: Sortie, astromech: bool, adjustment: Adjustment) -> None:
    stage = match(adjustment.typed, _CHOICES, "value for hyperspace")
    if stage == _NOT_BEGUN:
        sortie.jump = None
    else:
        turn, criticals = _COUNTDOWNS[stage]
        sortie.jump = Countdown(entry=adjustment.ctx.entry, turn=turn, criticals=criticals, astromech=astromech)


def adjusted(squadron: Squadron, ctx: Context) -> None:
    """An adjustment can leave a mission with no Leader, or change what the last one paid."""
    flight = squadron.flight
    if flight and flight.leader not in flight.sorties and (flight.leader or flight.sorties):
        ctx.add_lines(name_leader(squadron, flight, ctx))
    last = squadron.last_mission
    if last and (lines := pay_the_difference(squadron, last, ctx)):
        ctx.tell(EVERYONE, Card(title=f"{last.name} now pays {last.payout} GC", lines=lines, colour=REBEL_COLOUR))
