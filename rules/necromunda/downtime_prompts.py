"""The guided downtime: the one question that each gang owes, and whatever else it may do meanwhile."""

from collections.abc import Iterator
from dataclasses import replace

from rules.core.prompts import Answer, Prompt
from rules.core.text import listing
from rules.necromunda import books, earnings, holdings, injuries, reputation, steps, underdogs, work
from rules.necromunda.battle_prompts import IMPORT
from rules.necromunda.doctors import AskFee, Doctor
from rules.necromunda.fighters import Hire, SetRating, Spend
from rules.necromunda.founding import Regroup
from rules.necromunda.income import Bank, Bazaar, Income, Resume
from rules.necromunda.reputation import Exchange, Reputation
from rules.necromunda.spoils import Discard, Rewards, Worthy
from rules.necromunda.state import Gang, Hive

Question = tuple[str, list[Answer]]
_FORM = {"form": True}
_AFTER_BATTLE = [
    Answer("Scenario rewards", Rewards, ask=("credits", "reputation")),
    Answer("Casualties", injuries.Injury, _FORM, ask=("fighter",)),
]
_SHARED: dict[str, Question] = {
    "roll": (
        "enter any scenario rewards and casualties, then roll your income",
        [Answer("Roll income", Income, style="success"), *_AFTER_BATTLE],
    ),
    "finish": (
        "enter any scenario rewards and casualties, then finish your downtime",
        [Answer("Finish downtime", Income, style="success", rolls=False), *_AFTER_BATTLE],
    ),
}
_WORTHY = Answer("Worthy defeat", Worthy, {"worthy": True}, style="success")
_REPUTATION = Answer("Spend reputation", reputation.Choices)
_SEARCH = Answer("Search, for 1 reputation", Reputation, {"spend": "search"})
_REBUILD = Answer("Rebuild", Reputation, {"spend": "rebuild", "amount": 1}, ask=("amount",), rolls=False)
_RESUME = [Answer("My downtime", Resume)]
_SHOP = [
    Answer("Hire", Hire, ask=("name", "cost", "role")),
    Answer("Buy", Spend, _FORM, ask=("amount", "item", "fighter")),
    Answer("Set rating", SetRating, ask=("value",)),
    replace(IMPORT, rolls=False),
]


def _worthy(hive: Hive, seat: str, gang: Gang) -> Question:
    pays = books.amounts(*underdogs.row(gang.downtime.worthy_gap).worthy, sign="")
    text = f"say whether your defeat was worthy, for {pays}; unclaimed, it pays nothing. "
    text += f"It was if you {underdogs.WORTHY}"
    return text, [_WORTHY, Answer("Not worthy", Worthy, {"worthy": False})]


def _discard(hive: Hive, seat: str, gang: Gang) -> Question:
    text = f"discard down to the limit. Left unanswered, it is {holdings.default_discard(hive, seat)} (house rule)"
    return text, [Answer(f"Discard {name}", Discard, {"territory": name}) for name in holdings.spare(hive, seat)]


def _mould(hive: Hive, seat: str, gang: Gang) -> Question:
    wounds = gang.downtime.wounds
    rolled = listing(f"{each.fighter} ({each.roll}: {injuries.PERMANENT[each.roll]})" for each in wounds[:5])
    answers = [
        Answer(f"Mould for {w.fighter}", injuries.Mould, {"fighter": w.fighter}, style="primary") for w in wounds[:5]
    ]
    text = f"your Stinger Mould can reroll one permanent injury, with 65 and 66 as full recovery: {rolled}"
    return text, [*answers, Answer("Keep as rolled", injuries.Mould, rolls=False)]


def _doctor(hive: Hive, seat: str, gang: Gang) -> Question:
    fighter = next(each for each in gang.fighters if each.state == "critical")
    this, fee = {"fighter": fighter.name}, fighter.fee
    answers = [] if fee else [Answer("Chirurgeon: ask the fee", AskFee, this, style="primary")]
    if 0 < fee <= gang.credits:
        answers.append(Answer(f"Pay {fee}", Doctor, this | {"doctor": "chirurgeon"}, style="primary"))
    if 0 < fee // 2 <= gang.credits and gang.reputation:
        answers.append(
            Answer(f"Pay {fee // 2} and 1 reputation", Doctor, {**this, "doctor": "chirurgeon", "halve": True})
        )
    answers += [
        Answer("Rogue doc", Doctor, this | {"doctor": "rogue"}),
        Answer("Let them die", Doctor, this | {"doctor": "none"}, style="danger", rolls=False),
    ]
    text = (
        f"find {fighter.name} a doctor. The chirurgeon costs {fee or '2D6×10'} and kills on a 1, or on 1 or 2 at half "
        "the fee. The rogue doc is free, and kills on 1 to 3"
    )
    return text, answers


def _cave_in(hive: Hive, seat: str, gang: Gang) -> Question:
    answer = Answer("Roll the mine injury", injuries.CaveIn, _FORM, ask=("fighter",), style="primary")
    return "roll for the fighter who is injured down the mine", [answer]


def _search(hive: Hive, seat: str, gang: Gang) -> Question:
    takes = [
        Answer(f"Take {name}", Exchange, {"take": name}, ask=("give",), style="primary") for name in gang.downtime.finds
    ]
    return "exchange a territory for one that your search found, or not", [*takes, Answer("Take nothing", Exchange)]


def _keep(hive: Hive, seat: str, gang: Gang) -> Question:
    answers = [Answer("Keep", Bank, style="success", rolls=False), Answer("Reroll", Bank, {"reroll": True})]
    if any(each.effect == "bazaar" for each in earnings.paying(hive, seat)):
        rarity = not gang.downtime.rarity
        answers.append(Answer(f"Bazaar: take {'the rarity' if rarity else 'the credits'}", Bazaar, {"rarity": rarity}))
    return "bank your income: keep the hideout's roll, or reroll it, and the second roll stands", answers


_QUESTIONS = {"worthy": _worthy, "discard": _discard, "mould": _mould, "doctor": _doctor}
_QUESTIONS |= {"cave-in": _cave_in, "search": _search, "keep": _keep}


def _extras(hive: Hive, seat: str, gang: Gang, step: str) -> Iterator[Answer]:
    downtime = gang.downtime
    for each in earnings.workable(hive, seat):
        label, values = f"Work {each.name} ({each.effect.title()})", {**_FORM, "territory": each.name}
        yield Answer(label, work.Work, values, ask=("fighter", "target"), style="primary")
    if downtime.main and len(downtime.pit_fighters) < work.PIT_FIGHTERS and hive.has(seat, "pits"):
        yield Answer("Fighting pits", work.Pits, _FORM, ask=("fighter", "target"), style="primary")
    if downtime.worthy_gap and step != "worthy":
        yield _WORTHY
    if downtime.enemy and step not in _SHARED:
        yield from _AFTER_BATTLE
    # Once the downtime is banked, the shop has this button.
    if downtime.stage != "banked" and any(each.state == "dead" and not each.listed for each in gang.fighters):
        yield Answer("Lower your rating", SetRating, {"value": gang.rating}, ask=("value",))
    if gang.spent and hive.mains_left(seat):
        yield Answer("Lie low for a main battle", Regroup)
    if gang.reputation:
        yield _REPUTATION


def _reputation(hive: Hive, gang: Gang) -> Iterator[Answer]:
    downtime = gang.downtime
    if not downtime.searched and downtime.stage != "rolled":
        yield _SEARCH
    if downtime.fallen and gang.rating <= reputation.salvage_limit(hive):
        for name in downtime.fallen[:5]:
            values = {"spend": "salvage", "fighter": name}
            yield Answer(f"Salvage from {name}", Reputation, values, ask=("amount",), rolls=False)
    if gang.rating <= reputation.rebuild_limit(hive):
        yield _REBUILD


def owed(hive: Hive) -> Iterator[Prompt]:
    shared: dict[tuple[str, str], list[str]] = {}
    resting: dict[str, list[str]] = {}
    for seat, gang in hive.gangs.items():
        if gang.downtime.over:
            continue
        step = steps.step(hive, seat)
        resting.setdefault(steps.resume_id(gang), []).append(seat)
        if step in _SHARED:
            shared.setdefault((steps.prompt_id(hive, seat), step), []).append(seat)
        elif step:
            text, answers = _QUESTIONS[step](hive, seat, gang)
            menu = "Choose a territory to discard" * (step == "discard" and len(answers) > 5)
            yield Prompt(steps.prompt_id(hive, seat), text, answers, (seat,), menu=menu)
        if extras := list(_extras(hive, seat, gang, step)):
            yield Prompt(steps.extras_id(gang, seat), "", extras, (seat,), optional=True, secret=True)
        if gang.reputation and (uses := list(_reputation(hive, gang))):
            yield Prompt(steps.reputation_id(gang, seat), "", uses, (seat,), optional=True, secret=True)
    for (id_, name), seats in shared.items():
        yield Prompt(id_, *_SHARED[name], tuple(seats))
    for id_, seats in resting.items():
        yield Prompt(id_, "", _RESUME, tuple(seats), optional=True)


def shop(hive: Hive) -> Iterator[Prompt]:
    # Secret only to keep it off public cards, where it would stay for ever.
    if hive.gangs:
        yield Prompt("shop", "", _SHOP, tuple(hive.gangs), optional=True, secret=True)
