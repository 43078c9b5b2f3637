"""What a gang may do besides what it owes: work for its fighters, spending reputation, and its own bookkeeping."""

from collections.abc import Iterable, Iterator

from rules.core.prompt import Answer, Menu
from rules.games.necromunda import order
from rules.games.necromunda.battles import before_play
from rules.games.necromunda.battles.challenges import Challenge
from rules.games.necromunda.downtime import doctors, earnings, receipts, reputation, sequence
from rules.games.necromunda.downtime.income import Resume, RollIncome
from rules.games.necromunda.downtime.injuries import Injury
from rules.games.necromunda.downtime.reputation import Casualty, SpendReputation
from rules.games.necromunda.downtime.rewards import Rewards, Worthy, WorthyDefeat
from rules.games.necromunda.downtime.sequence import DowntimeRef, Step
from rules.games.necromunda.downtime.work import Pits, Work
from rules.games.necromunda.fighters import FORM
from rules.games.necromunda.gangs import experience, gear
from rules.games.necromunda.gangs.bookkeeping import Hire, SetRating
from rules.games.necromunda.gangs.founding import Regroup
from rules.games.necromunda.gangs.imports import list_buttons
from rules.games.necromunda.state import Downtime, Hive

# A menu holds 25 answers.
_MOST_SALVAGE = 20
_MOST_EARLIER = 3
_CASUALTIES = Answer("Enter casualties", Injury, FORM, ask=("fighter",))
_RESUME = (Answer("Open my downtime", Resume),)


def menus(hive: Hive) -> Iterator[Menu]:
    yield from before_play.menus(hive)
    steps = {seat: sequence.current(hive, seat) for seat in hive.gangs}
    counting = [
        seat for seat, step in steps.items() if isinstance(step, RollIncome) and hive.gangs[seat].downtime.enemy
    ]
    for downtime, seats in _by_downtime(hive, counting).items():
        answers = _after_battle(hive, seats)
        yield Menu(receipts.REWARDS, about=downtime, answers=answers, seats=tuple(seats), order=order.REWARDS)
    resting = [seat for seat, gang in hive.gangs.items() if gang.downtimes and (steps[seat] or not gang.downtime.over)]
    for downtime, seats in _by_downtime(hive, resting).items():
        yield Menu(receipts.RESUME, about=downtime, answers=_RESUME, seats=tuple(seats), order=order.MENUS)
    for seat, step in steps.items():
        yield from _own(hive, seat, step)


def _by_downtime(hive: Hive, seats: Iterable[str]) -> dict[str, list[str]]:
    """Both gangs of a battle share a menu, so that its card has one set of buttons."""
    together: dict[str, list[str]] = {}
    for seat in seats:
        together.setdefault(hive.gangs[seat].downtime.id, []).append(seat)
    return together


def _entered(downtime: Downtime) -> dict[str, int]:
    return downtime.rewards.model_dump(include={"credits", "reputation"}) if downtime.rewards else {}


def _after_battle(hive: Hive, seats: Iterable[str]) -> list[Answer]:
    starts = {seat: _entered(hive.gangs[seat].downtime) for seat in seats}
    return [Answer("Enter rewards", Rewards, ask=("credits", "reputation"), starts=starts), _CASUALTIES]


def _late(downtime: Downtime) -> Iterator[Answer]:
    """For a downtime that the gang has gone on from."""
    this = {"battle": DowntimeRef.to(downtime.id)}
    battle = f"#{downtime.id} v {downtime.enemy}"
    if downtime.worthy_gap:
        yield Answer(f"Worthy defeat in {battle}", Worthy, {**this, "worthy": True})
    yield Answer(f"Rewards from {battle}", Rewards, {**this, **_entered(downtime)}, ask=("credits", "reputation"))
    yield Answer(f"Casualties from {battle}", Injury, {**this, **FORM}, ask=("fighter",))


def _own(hive: Hive, seat: str, step: Step | None) -> Iterator[Menu]:
    gang = hive.gangs[seat]
    about = f"{gang.downtime.id} {hive.seats[seat].id}"

    def private(name: str, answers: list[Answer], menu: str = "") -> Menu:
        # Secret only to keep it off public cards, where it would stay.
        return Menu(name, about=about, answers=answers, seats=(seat,), secret=True, menu=menu, order=order.MENUS)

    # With a battle open, a finished downtime has nothing to offer but late entries.
    resting = step is not None or not hive.fights_of(seat)
    if hive.phase == "live" and resting and (step is None or step.unhurried):
        if work := list(_work(hive, seat)):
            yield private(receipts.WORK, work)
        if gang.those("critical"):
            yield private(receipts.DOCTOR, doctors.treatments(gang), "See a doctor before income…")
        if gang.reputation.balance > 0 and (uses := list(_reputation(hive, seat))):
            choices = Answer("See what reputation buys", reputation.Choices)
            yield private(receipts.REPUTATION, [*uses, choices], "Spend reputation…")
    yield private(receipts.MORE, list(_more(hive, seat, step)), "More…")


def _rating(label: str, **figures: int) -> Answer:
    return Answer(label, SetRating, {**FORM, **figures}, ask=tuple(figures))


def _work(hive: Hive, seat: str) -> Iterator[Answer]:
    gang = hive.gangs[seat]
    if not gang.downtime.fresh and not gang.downtime.over:
        for territory in earnings.workable(hive, seat):
            values = {**FORM, "territory": territory.name}
            if territory.name in gang.workers:
                values["fighter"], values["target"] = gang.workers[territory.name]
            label = f"Work {territory.name} ({territory.effect.title()})"
            yield Answer(label, Work, values, ask=("fighter", "target"))
        if earnings.pits_open(hive, seat):
            yield Answer("Fight in the pits", Pits, FORM, ask=("fighter", "target"))
    if not gang.downtime.banked and any(not each.listed for each in gang.those("dead")):
        yield _rating("Lower your rating", value=gang.rating)
    if hive.mains_left(seat) and gang.spent:
        yield Answer("Lie low for a main battle", Regroup)


def _reputation(hive: Hive, seat: str) -> Iterator[Answer]:
    gang = hive.gangs[seat]
    rating = gang.rating
    if not gang.downtime.searched and not gang.downtime.rolled:
        yield Answer("Search for a territory, for 1", SpendReputation, {"spend": "search"})
    if rating <= reputation.salvage_limit(hive):
        for fighter in reputation.salvageable(gang)[:_MOST_SALVAGE]:
            values = {"spend": "salvage", "fighter": Casualty.to(fighter.id)}
            yield Answer(f"Salvage from {fighter.name}", SpendReputation, values, ask=("amount",), rolls=False)
    if rating <= reputation.rebuild_limit(hive):
        yield Answer("Rebuild", SpendReputation, {"spend": "rebuild", "amount": 1}, ask=("amount",), rolls=False)


def _more(hive: Hive, seat: str, step: Step | None) -> Iterator[Answer]:
    gang = hive.gangs[seat]
    if not gang.downtime.over:
        if gang.downtime.worthy_gap and not isinstance(step, WorthyDefeat):
            yield Answer("Claim a worthy defeat", Worthy, {"worthy": True})
        if gang.downtime.enemy and not isinstance(step, RollIncome):
            yield from _after_battle(hive, [seat])
    yield Answer("Buy gear", gear.Spend, FORM, ask=("amount", "item", "fighter"))
    yield Answer("Hire a fighter", Hire, FORM, ask=("name", "cost", "role"))
    yield from gear.buttons(hive, gang)
    yield from experience.buttons(gang)
    if not gang.downtimes:
        yield _rating("Correct your rating or credits", value=gang.rating, credits=gang.credits.balance)
    elif not gang.lists_all:
        yield _rating("Set your rating", value=gang.rating)
    if gang.downtimes:
        yield _rating("Correct your credits", credits=max(0, gang.credits.balance))
    yield from list_buttons(founds=False)
    if not hive.mains_left(seat):
        yield Answer("Challenge to a side battle", Challenge, ask=("opponent",))
    for downtime in gang.earlier[-_MOST_EARLIER:]:
        yield from _late(downtime)
