"""What a gang may do besides what it owes: work for its fighters, spending reputation, and its own bookkeeping."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from rules.core.prompt import Answer, Prompt
from rules.games.necromunda import earnings, reputation, steps
from rules.games.necromunda.battle_prompts import LISTS
from rules.games.necromunda.challenges import Challenge
from rules.games.necromunda.downtime_prompts import AFTER_BATTLE, FORM
from rules.games.necromunda.fighters import EditFighter, Hire, Sell, SetRating, Spend
from rules.games.necromunda.founding import Regroup
from rules.games.necromunda.income import Resume
from rules.games.necromunda.reputation import Reputation
from rules.games.necromunda.spoils import Worthy
from rules.games.necromunda.state import Gang, Hive
from rules.games.necromunda.territories import Territory
from rules.games.necromunda.work import Pits, Work

# At any other step the card is for its question alone.
_UNHURRIED = (*steps.USUAL, "keep", "")
_PITS = Answer("Fight in the pits", Pits, FORM, ask=("fighter", "target"))
_REGROUP = Answer("Lie low for a main battle", Regroup)
_SEARCH = Answer("Search for a territory, for 1", Reputation, {"spend": "search"})
_REBUILD = Answer("Rebuild", Reputation, {"spend": "rebuild", "amount": 1}, ask=("amount",), rolls=False)
_CHOICES = Answer("See what reputation buys", reputation.Choices)
_WORTHY = Answer("Claim a worthy defeat", Worthy, {"worthy": True})
_SHOP = (
    Answer("Buy gear", Spend, FORM, ask=("amount", "item", "fighter")),
    Answer("Hire a fighter", Hire, FORM, ask=("name", "cost", "role")),
    Answer("Sell gear", Sell, FORM, ask=("amount", "item")),
)
_ADVANCE = Answer("Add XP or an advance", EditFighter, FORM, ask=("name", "xp", "advance"))
_SIDE_BATTLE = Answer("Challenge to a side battle", Challenge, ask=("opponent",))
_LISTS = tuple(replace(each, rolls=False) for each in LISTS)
_RESUME = [Answer("Open my downtime", Resume)]


# Every gang's answers are wanted after each move, and few of them change.
@lru_cache(maxsize=1024)
def _worker(territory: Territory, fighter: str | None, target: int | None) -> Answer:
    values = {**FORM, "territory": territory.name} | ({"fighter": fighter, "target": target} if fighter else {})
    return Answer(f"Work {territory.name} ({territory.effect.title()})", Work, values, ask=("fighter", "target"))


@lru_cache(maxsize=1024)
def _rating(label: str, **figures: int) -> Answer:
    return Answer(label, SetRating, {**FORM, **figures}, ask=tuple(figures))


def _work(hive: Hive, seat: str, gang: Gang) -> Iterator[Answer]:
    downtime = gang.downtime
    if downtime.stage != "fresh":
        for each in earnings.workable(hive, seat):
            yield _worker(each, *gang.workers.get(each.name, (None, None)))
        if earnings.pits_open(hive, seat):
            yield _PITS
    if downtime.stage != "banked" and any(each.state == "dead" and not each.listed for each in gang.fighters):
        yield _rating("Lower your rating", value=gang.rating)
    if hive.mains_left(seat) and gang.spent:
        yield _REGROUP


def _reputation(hive: Hive, gang: Gang) -> Iterator[Answer]:
    downtime, rating = gang.downtime, gang.rating
    if not downtime.searched and downtime.stage != "rolled":
        yield _SEARCH
    if rating <= reputation.salvage_limit(hive):
        for name in downtime.fallen[:20]:
            values = {"spend": "salvage", "fighter": name}
            yield Answer(f"Salvage from {name}", Reputation, values, ask=("amount",), rolls=False)
    if rating <= reputation.rebuild_limit(hive):
        yield _REBUILD


def _more(hive: Hive, seat: str, gang: Gang, step: steps.Step) -> Iterator[Answer]:
    downtime = gang.downtime
    if not downtime.over:
        if downtime.worthy_gap and step != "worthy":
            yield _WORTHY
        if downtime.enemy and step not in steps.USUAL:
            yield from AFTER_BATTLE
    yield from _SHOP if hive.phase == "live" else _SHOP[:2]
    if gang.fighters:
        yield _ADVANCE
    if not gang.downtimes:
        yield _rating("Correct your rating or credits", value=gang.rating, credits=gang.credits)
    elif not gang.lists_all:
        yield _rating("Set your rating", value=gang.rating)
    yield from _LISTS
    if not hive.mains_left(seat):
        yield _SIDE_BATTLE


def prompts(hive: Hive, at: dict[str, steps.Step]) -> Iterator[Prompt]:
    """`at` has each gang's step. Most are secret, only to keep them off public cards, where they would stay."""
    resting: dict[str, list[str]] = {}
    for seat, gang in hive.gangs.items():
        if gang.downtimes and not gang.downtime.over:
            resting.setdefault(steps.resume_id(gang), []).append(seat)
    for id_, seats in resting.items():
        yield Prompt(id_, "", _RESUME, tuple(seats), optional=True)
    for seat, step in at.items():
        gang = hive.gangs[seat]
        work_id, reputation_id, more_id = steps.extra_ids(gang, seat)
        if hive.phase == "live" and not gang.downtime.over and step in _UNHURRIED:
            if work := list(_work(hive, seat, gang)):
                yield Prompt(work_id, "", work, (seat,), optional=True, secret=True)
            if gang.reputation and (uses := list(_reputation(hive, gang))):
                menu = "Spend reputation…"
                yield Prompt(reputation_id, "", [*uses, _CHOICES], (seat,), optional=True, secret=True, menu=menu)
        more = list(_more(hive, seat, gang, step))
        yield Prompt(more_id, "", more, (seat,), optional=True, secret=True, menu="More…")
