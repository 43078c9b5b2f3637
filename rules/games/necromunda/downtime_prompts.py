"""The guided downtime: the one question that each gang owes."""

from collections.abc import Iterator

from rules.core.prompt import Answer, Prompt
from rules.games.necromunda import books, earnings, holdings, injuries, steps, underdogs
from rules.games.necromunda.doctors import AskFee, Doctor
from rules.games.necromunda.income import Bank, Bazaar, Income
from rules.games.necromunda.reputation import Exchange
from rules.games.necromunda.spoils import Discard, Rewards, Worthy
from rules.games.necromunda.state import Gang, Hive

Question = tuple[str, list[Answer]]
FORM = {"form": True}
AFTER_BATTLE = (
    Answer("Enter rewards", Rewards, ask=("credits", "reputation")),
    Answer("Enter casualties", injuries.Injury, FORM, ask=("fighter",)),
)
_USUAL = {
    "roll": ("roll income", [Answer("Roll income", Income, style="success")]),
    "finish": ("finish", [Answer("Finish downtime", Income, style="success", rolls=False)]),
}
_WORTHY = [
    Answer("Worthy defeat", Worthy, {"worthy": True}, style="success"),
    Answer("Not worthy", Worthy, {"worthy": False}),
]
_KEEP = [Answer("Keep", Bank, style="success", rolls=False), Answer("Reroll", Bank, {"reroll": True})]


def _worthy(hive: Hive, seat: str, gang: Gang) -> Question:
    pays = books.amounts(*underdogs.row(gang.downtime.worthy_gap).worthy, sign="")
    return f"claim a worthy defeat for {pays}, or not", _WORTHY


def _discard(hive: Hive, seat: str, gang: Gang) -> Question:
    spare = holdings.spare(hive, seat)
    return "discard a territory", [Answer(f"Discard {name}", Discard, {"territory": name}) for name in spare]


def _mould(hive: Hive, seat: str, gang: Gang) -> Question:
    rerolls = [
        Answer(f"Re-roll for {each.fighter}", injuries.Mould, {"fighter": each.fighter})
        for each in gang.downtime.wounds
    ]
    keep = Answer("Keep as rolled", injuries.Mould, rolls=False)
    return "re-roll one permanent injury with your Stinger Mould, or not", [*rerolls, keep]


def _doctor(hive: Hive, seat: str, gang: Gang) -> Question:
    fighter = next(each for each in gang.fighters if each.state == "critical")
    this, fee = {"fighter": fighter.name}, fighter.fee
    answers = [] if fee else [Answer("Ask the chirurgeon's fee", AskFee, this, style="primary")]
    if 0 < fee <= gang.credits:
        answers.append(Answer(f"Pay {fee} credits", Doctor, this | {"doctor": "chirurgeon"}, style="primary"))
    if 0 < fee // 2 <= gang.credits and gang.reputation:
        answers.append(
            Answer(f"Pay {fee // 2} and 1 reputation", Doctor, {**this, "doctor": "chirurgeon", "halve": True})
        )
    answers += [
        Answer("Use the rogue doc", Doctor, this | {"doctor": "rogue"}),
        Answer("Let them die", Doctor, this | {"doctor": "none"}, style="danger", rolls=False),
    ]
    return f"find {fighter.name} a doctor", answers


def _cave_in(hive: Hive, seat: str, gang: Gang) -> Question:
    answer = Answer("Roll the mine injury", injuries.CaveIn, FORM, ask=("fighter",), style="primary")
    return "roll for the fighter who is injured down the mine", [answer]


def _search(hive: Hive, seat: str, gang: Gang) -> Question:
    takes = [Answer(f"Take {name}", Exchange, {"take": name}, ask=("give",)) for name in gang.downtime.finds]
    return "exchange a territory for one that your search found, or not", [*takes, Answer("Take nothing", Exchange)]


def _keep(hive: Hive, seat: str, gang: Gang) -> Question:
    answers = list(_KEEP)
    if any(each.effect == "bazaar" for each in earnings.paying(hive, seat)):
        rarity = not gang.downtime.rarity
        answers.append(Answer(f"Take the Bazaar's {'rarity' if rarity else 'credits'}", Bazaar, {"rarity": rarity}))
    return "keep or re-roll the hideout", answers


_QUESTIONS = {"worthy": _worthy, "discard": _discard, "mould": _mould, "doctor": _doctor}
_QUESTIONS |= {"cave-in": _cave_in, "search": _search, "keep": _keep}
_MENUS = {"discard": (5, "Discard a territory…"), "mould": (3, "Re-roll an injury…")}  # past so many answers


def owed(hive: Hive, at: dict[str, steps.Step]) -> Iterator[Prompt]:
    """`at` has each gang's step."""
    shared: dict[tuple[str, str, bool], list[str]] = {}
    spoils: dict[str, list[str]] = {}
    for seat, step in at.items():
        gang = hive.gangs[seat]
        if step in _USUAL:
            fought = bool(gang.downtime.enemy)
            shared.setdefault((steps.step_id(gang, seat, step), step, fought), []).append(seat)
            if fought:
                spoils.setdefault(steps.spoils_id(gang), []).append(seat)
        elif step:
            text, answers = _QUESTIONS[step](hive, seat, gang)
            most, menu = _MENUS.get(step, (0, ""))
            id_, menu = steps.step_id(gang, seat, step), menu * (len(answers) > most)
            # Keep and Reroll stay off public cards, which don't show the roll.
            yield Prompt(id_, text, answers, (seat,), menu=menu, secret=step == "keep")
    for (id_, name, fought), seats in shared.items():
        text, answers = _USUAL[name]
        yield Prompt(id_, "enter any rewards and casualties, then " * fought + text, answers, tuple(seats))
    for id_, seats in spoils.items():
        yield Prompt(id_, "", AFTER_BATTLE, tuple(seats), optional=True)
