"""What a gang may do besides what it owes: work for its fighters, spending reputation, and its own bookkeeping."""

from collections.abc import Iterable, Iterator

from rules.core.prompt import Answer, Menu
from rules.games.necromunda import order, seasons
from rules.games.necromunda.battles import before_play
from rules.games.necromunda.battles.challenges import Challenge
from rules.games.necromunda.downtime import doctors, earnings, receipts, reputation, sequence
from rules.games.necromunda.downtime.income import Resume, RollIncome
from rules.games.necromunda.downtime.injuries import Injury
from rules.games.necromunda.downtime.reputation import Casualty, Rebuild, Salvage, SpendReputation
from rules.games.necromunda.downtime.rewards import Rewards, Worthy, WorthyDefeat
from rules.games.necromunda.downtime.sequence import DowntimeRef, Step
from rules.games.necromunda.downtime.work import Pits, Work
from rules.games.necromunda.fighters import FORM
from rules.games.necromunda.gangs import experience, gear
from rules.games.necromunda.gangs.bookkeeping import EditFighter, Hire, SetRating
from rules.games.necromunda.gangs.founding import Found, Regroup
from rules.games.necromunda.gangs.imports import list_buttons
from rules.games.necromunda.reports.roster import OwnRoster
from rules.games.necromunda.state import Downtime, Hive

# A menu holds 25 answers.
_MOST_SALVAGE = 20
_MOST_EARLIER = 3
_CASUALTIES = Answer("Enter casualties", Injury, FORM, ask=("fighter",))
_ROSTER = Answer("See your roster", OwnRoster)
_BUY = Answer("Buy gear", gear.Spend, FORM, ask=("item", "amount", "fighter"))
_HIRE = Answer("Hire a fighter", Hire, FORM, ask=("name", "cost", "role"))
_CHANGE = Answer("Change or retire a fighter", EditFighter, FORM, ask=("name", "state", "rename", "cost", "injuries"))
_LIE_LOW = Answer("Lie low for a main battle", Regroup)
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
    if any(gang.downtimes for gang in hive.gangs.values()):
        # One for all the gangs, so that the nearest button will do, on whoever's card it is.
        yield Menu(receipts.RESUME, answers=_RESUME, seats=tuple(hive.gangs), order=order.MENUS)
    yield from seasons.menus(hive)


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


def own_menus(hive: Hive, seat: str) -> Iterator[Menu]:
    if seat not in hive.gangs:
        return
    gang = hive.gangs[seat]
    step = sequence.current(hive, seat)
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
    yield private(receipts.MORE, list(_more(hive, seat, step)), "XP, gear, hiring and more…")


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
        yield _LIE_LOW


def _reputation(hive: Hive, seat: str) -> Iterator[Answer]:
    gang = hive.gangs[seat]
    rating = gang.rating
    if not gang.downtime.searched and not gang.downtime.rolled:
        yield Answer("Search for a territory, for 1", SpendReputation, {"spend": "search"})
    if rating <= reputation.salvage_limit(hive):
        for fighter in reputation.salvageable(gang)[:_MOST_SALVAGE]:
            yield Answer(f"Salvage from {fighter.name}", Salvage, {"fighter": Casualty.to(fighter.id)}, ask=("amount",))
    if rating <= reputation.rebuild_limit(hive):
        yield Answer("Rebuild", Rebuild, ask=("amount",))


def _more(hive: Hive, seat: str, step: Step | None) -> Iterator[Answer]:
    """The most used come first, since a phone shows only the top few."""
    gang = hive.gangs[seat]
    yield from experience.buttons(gang)
    yield _BUY
    yield _HIRE
    yield _ROSTER
    yield from gear.buttons(hive, gang)
    if not hive.mains_left(seat):
        yield Answer("Challenge to a side battle", Challenge, ask=("opponent",))
    if not gang.downtime.over:
        if gang.downtime.worthy_gap and not isinstance(step, WorthyDefeat):
            yield Answer("Claim a worthy defeat", Worthy, {"worthy": True})
        if gang.downtime.enemy and not isinstance(step, RollIncome):
            yield from _after_battle(hive, [seat])
    if gang.living:
        yield _CHANGE
    if not gang.downtimes:
        yield _rating("Correct your rating or credits", value=gang.rating, credits=gang.credits.balance)
    elif not gang.lists_all:
        yield _rating("Set your rating", value=gang.rating)
    if gang.downtimes:
        yield _rating("Correct your credits", credits=max(0, gang.credits.balance))
    yield from list_buttons(founds=False)
    for downtime in gang.earlier[-_MOST_EARLIER:]:
        yield from _late(downtime)
    if gang.downtimes:
        yield from _ways_back(hive, seat)


def _ways_back(hive: Hive, seat: str) -> Iterator[Answer]:
    """For a gang with nobody fit to fight. Only the gang can tell that, if it keeps its list elsewhere."""
    gang = hive.gangs[seat]
    if not gang.lists_all and hive.mains_left(seat):
        yield _LIE_LOW
    if not gang.lists_all or gang.spent:
        start = {"rating": hive.settings.starting_rating}
        # If another player must confirm it, the territories are rolled then.
        yield Answer("Give up all and start again", Found, start, ask=("rating", "credits"), rolls=gang.lists_all)
