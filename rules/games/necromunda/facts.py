"""What the GM can adjust, and what history and undo report."""

from collections.abc import Iterator, Sequence
from functools import partial

from rules.core import fact
from rules.core.fact import Adjustment, Fact, number, one_of, whole
from rules.core.model import Refused
from rules.core.time.timers import DEADLINE
from rules.core.words.names import match
from rules.core.words.text import command
from rules.games.necromunda import fighters, holdings
from rules.games.necromunda.battles import boons, fights
from rules.games.necromunda.downtime import earnings, sequence
from rules.games.necromunda.state import MOST_CREDITS, Condition, Fight, Fighter, Gang, Hive, Holding
from rules.games.necromunda.territories import HIDEOUT

NONE = "none"
FLESH_WOUND = "flesh wound"
NOTHING_OWED = "nothing owed"
MOST_HOLDINGS = 20
_HOLDINGS = {"held": "held", "just won": "won", "on its way": "coming"}
_CONDITIONS: dict[str, Condition] = {
    "fit": "fit",
    FLESH_WOUND: "fit",
    "in recovery": "recovery",
    "critical": "critical",
    "unavailable": "unavailable",
    "dead": "dead",
}
_CONDITION_CHOICES = tuple(_CONDITIONS)
_WORDS = {state: word for word, state in _CONDITIONS.items() if word != FLESH_WOUND}


def facts(hive: Hive, other: Hive | None = None) -> Iterator[Fact]:
    """Of a gang that `other` shares, only those that depend on the rest of the hive."""
    if hive.cycle:
        yield Fact(None, "cycle", hive.cycle, partial(_set_cycle, hive), absent=0)
    yield number(None, "season", hive, "season", 1, 999)
    twins = other.gangs if other and other.territories.keys() == hive.territories.keys() else {}
    for seat, gang in hive.gangs.items():
        unlike = twins.get(seat) is not gang
        if unlike:
            yield from _possessions(hive, seat)
        for fight in hive.engagements(seat):
            yield from _fight(hive, fight, seat)
        if unlike:
            yield from _record(seat, gang)
        yield from _allowances(hive, seat)
        yield from _downtime(hive, seat)
        # Last, or they would fill the GM's suggestions.
        if unlike:
            yield from _territories(hive, seat, sorted(hive.territories.keys() - {each.name for each in gang.holdings}))


def _possessions(hive: Hive, seat: str) -> Iterator[Fact]:
    gang = hive.gangs[seat]
    yield gang.credits.fact(seat, "credits")
    yield gang.reputation.fact(seat, "reputation")
    yield Fact(seat, "rating", gang.rating, partial(_set_rating, gang), absent=0)
    yield gang.rebuilding.fact(seat, "rebuilding credits")
    yield from _territories(hive, seat, [each.name for each in gang.holdings])
    yield Fact(seat, "territories", len(gang.controlled), absent=0).internal()
    for fighter in gang.fighters:
        yield from _fighter(seat, gang, fighter)
    if gang.stash:
        yield Fact(seat, "stash", ", ".join(item.name for item in gang.stash))


def _set_cycle(hive: Hive, typed: str) -> None:
    """Renumber the cycles. No time passes, so slots, attempts and bars stay as they are."""
    by = whole(typed, "cycle", hive.cycle, 1, 9999) - hive.cycle
    hive.cycle += by
    hive.season_began += by
    hive.timers[DEADLINE].label = f"Cycle {hive.cycle}"
    for gang in hive.gangs.values():
        gang.tried = {cycle + by: seat for cycle, seat in gang.tried.items()}
        for downtime in gang.every_downtime:
            downtime.cycle += by
    for fight in (*hive.fights.values(), *hive.challenges):
        fight.cycle += by
        for takeover in filter(None, (each.takeover for each in fight.crews.values())):
            takeover.cycle += by


def _set_rating(gang: Gang, typed: str) -> None:
    rating = whole(typed, "rating", gang.rating, 0, MOST_CREDITS)
    listed = gang.rating - gang.unlisted
    if rating < listed:
        raise Refused(f"The listed fighters alone cost {listed}. To go lower, adjust the cost of one of them.")
    gang.unlisted = rating - listed


def _territories(hive: Hive, seat: str, names: list[str]) -> Iterator[Fact]:
    words = {status: word for word, status in _HOLDINGS.items()}
    held = {each.name: words[each.status] for each in hive.gangs[seat].holdings}
    choices = (*_HOLDINGS, NONE)
    for name in names:
        set_ = partial(_set_holding, hive, seat, name)
        yield one_of(seat, f"territory {name}", held.get(name, NONE), choices, set_).leading()


def places(hive: Hive, seat: str, facts: Sequence[Fact]) -> dict[str, fact.Holding]:
    """Each gang has its own copy of a territory."""
    by_name = {each.what: each for each in facts}
    found = {name: by_name.get(f"territory {name}") for name in hive.territories}
    return {name: fact.Holding(each, each.value != NONE, "held", NONE) for name, each in found.items() if each}


def _set_holding(hive: Hive, seat: str, name: str, word: str) -> None:
    gang = hive.gangs[seat]
    threat = hive.threat(seat)
    if threat and threat[1] == name:
        raise Refused(f"{threat[0]} are after that {name}. First settle the battle, or adjust their takeover to none.")
    holdings.remove(gang, name)
    if word != NONE:
        gang.holdings.append(Holding.model_validate({"name": name, "status": _HOLDINGS[word], "since": gang.downtimes}))
    if len(gang.holdings) > MOST_HOLDINGS:
        raise Refused(f"A gang can hold at most {MOST_HOLDINGS} territories.")


def _fighter(seat: str, gang: Gang, fighter: Fighter) -> Iterator[Fact]:
    # Facts are matched by their letters and digits, which a name of nothing but symbols lacks.
    name = fighter.name if any(map(str.isalnum, fighter.name)) else f"{fighter.name} ({fighter.name.encode().hex()})"
    word = FLESH_WOUND if fighter.state == "fit" and fighter.id in gang.flesh_wounds else _WORDS[fighter.state]
    condition = one_of(seat, f"fighter {name}", word, _CONDITION_CHOICES, partial(_set_condition, gang, fighter))
    yield condition.of(fighter.id, "fighter")
    if fighter.listed:
        yield number(seat, f"cost of {name}", fighter, "cost", most=MOST_CREDITS).of(fighter.id, "cost")
    yield number(seat, f"XP of {name}", fighter, "xp", most=9999).of(fighter.id, "XP")
    injuries = ", ".join(fighter.injuries) or NONE
    yield Fact(seat, f"injuries of {name}", injuries, partial(_set_injuries, fighter)).of(fighter.id, "injuries")
    for field in fighters.TEXTS:
        if text := getattr(fighter, field):
            yield Fact(seat, f"{field} of {name}", text, partial(_set_text, fighter, field)).of(fighter.id, field)
    if fighter.fee:
        yield number(seat, f"chirurgeon's fee for {name}", fighter, "fee", 20, 120).of(fighter.id, "fee")


def _set_condition(gang: Gang, fighter: Fighter, word: str) -> None:
    if word != "critical":
        fighter.fee = 0
    fighter.state = _CONDITIONS[word]
    gang.flesh_wounds = [id_ for id_ in gang.flesh_wounds if id_ != fighter.id]
    if word == FLESH_WOUND:
        gang.flesh_wounds.append(fighter.id)
    fighters.check_size(len(gang.living))


def _set_injuries(fighter: Fighter, typed: str) -> None:
    fighter.injuries = fighters.read_injuries(typed)


def _set_text(fighter: Fighter, field: str, typed: str) -> None:
    setattr(fighter, field, fighters.read_text(typed))


def _strike_takeover(hive: Hive, fight: Fight, seat: str, adjustment: Adjustment) -> None:
    match(adjustment.typed, [NONE], f"value for takeover from {fight.enemy(seat)}")
    fights.release(hive, fight, seat, adjustment.ctx)


def _fight(hive: Hive, fight: Fight, seat: str) -> Iterator[Fact]:
    own = fight.crews[seat]
    enemy = fight.enemy(seat)
    if own.takeover:
        declared = own.takeover.territory
        if own.takeover.stake:
            declared += f", staking {own.takeover.stake}"
        strike = partial(_strike_takeover, hive, fight, seat)
        yield Fact(seat, f"takeover from {enemy}", declared, choices=[NONE], take=strike)
    if fight.id not in hive.fights:
        if seat == fight.challenger:
            yield Fact(seat, f"challenge to {enemy}", "open").internal()
        return
    kind = "main" if own.main else "side"
    yield one_of(seat, f"battle with {enemy}", kind, ("main", "side"), partial(_set_kind, hive, fight, seat)).internal()
    yield number(seat, f"rating against {enemy}", own, "rating", most=MOST_CREDITS).internal()
    if own.workshop:
        yield Fact(seat, f"workshop against {enemy}", own.workshop)
    if fight.equaliser and fight.equaliser.seat == seat:
        picked = ", ".join(boons.BOONS[boon].name for boon in fight.equaliser.boons) or "no boons"
        yield Fact(seat, f"Equaliser against {enemy}", f"{picked}; {boons.left(fight.equaliser)} left")


def _set_kind(hive: Hive, fight: Fight, seat: str, kind: str) -> None:
    gang = hive.gangs[seat]
    own = fight.crews[seat]
    main = kind == "main"
    if fight.cycle == hive.cycle and main != own.main:
        if not main:
            gang.mains_used = max(0, gang.mains_used - 1)
        elif hive.mains_left(seat):
            gang.mains_used += 1
        else:
            raise Refused(f"{seat} has no main battle left in this cycle. First adjust its main battles left.")
    own.main = main


def _record(seat: str, gang: Gang) -> Iterator[Fact]:
    yield number(seat, "main wins", gang.record, "main_wins", most=9999).leading()
    yield number(seat, "reputation earned", gang.record, "reputation", -9999, 9999).internal()
    yield number(seat, "battles fought", gang.record, "battles", most=9999).internal()
    yield number(seat, "takeovers won", gang.record, "takeovers", most=9999).internal()
    yield number(seat, "Giant Killer wins", gang.record, "giants", most=9999).internal()
    yield number(seat, "seasons won", gang, "titles", most=999)


def _allowances(hive: Hive, seat: str) -> Iterator[Fact]:
    yield Fact(seat, "main battles left", hive.mains_left(seat), partial(_set_mains, hive, seat), absent=0)
    # A value that is a seat's bare name would make that seat's consent needed to undo the attempt.
    rivals = {f"on {name}": name for name in hive.gangs if name != seat}
    for which, cycle in (("this", hive.cycle), ("last", hive.cycle - 1)):
        if cycle > 0:
            tried = hive.gangs[seat].tried.get(cycle)
            set_ = partial(_set_attempt, hive, seat, cycle, rivals)
            yield one_of(seat, f"takeover {which} cycle", f"on {tried}" if tried else NONE, (NONE, *rivals), set_)


def _set_mains(hive: Hive, seat: str, typed: str) -> None:
    most = hive.settings.main_battles
    hive.gangs[seat].mains_used = most - whole(typed, "main battles left", hive.mains_left(seat), 0, most)


def _set_attempt(hive: Hive, seat: str, cycle: int, rivals: dict[str, str], word: str) -> None:
    for fight in hive.engagements(seat):
        if (takeover := fight.crews[seat].takeover) and takeover.cycle == cycle:
            raise Refused(f"That takeover is still open. Adjust it to none, or void it with {command('gm cancel')}.")
    hive.gangs[seat].tried.pop(cycle, None)
    if word != NONE:
        hive.gangs[seat].tried[cycle] = rivals[word]


def _downtime(hive: Hive, seat: str) -> Iterator[Fact]:
    downtime = hive.gangs[seat].downtime
    step = sequence.current(hive, seat)
    owed = step.summarised(hive) if step else NOTHING_OWED
    if downtime.rolled:
        yield Fact(seat, "hideout roll", downtime.dice[HIDEOUT][0], partial(_set_hideout, downtime.dice[HIDEOUT]))
        owed += f" ({sum(line.credits for line in earnings.income(hive, seat))} rolled)"
    yield Fact(seat, "downtime", owed, absent=NOTHING_OWED).internal()


def _set_hideout(rolls: list[int], typed: str) -> None:
    rolls[0] = whole(typed, "hideout roll", rolls[0], 1, 6)
