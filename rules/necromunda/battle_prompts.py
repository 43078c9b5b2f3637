"""The buttons from founding a gang to playing a battle."""

from collections.abc import Iterator

from rules.core.calendar import DEADLINE
from rules.core.prompts import Answer, Prompt
from rules.necromunda import cycles, equaliser, uploads, workshop
from rules.necromunda.calling_off import CallOff
from rules.necromunda.challenges import CALL_OFF_TIMER, Accept, Challenge, Decline
from rules.necromunda.founding import Found
from rules.necromunda.state import Fight, Hive
from rules.necromunda.takeovers import AttackTerritory, NeverMind, TakeoverHere

IMPORT = Answer("Import a list", uploads.ImportGang, ask=("file", "lines"))
_CHALLENGE = Answer("Challenge a gang", Challenge, ask=("opponent", "side"), style="primary")


def unfounded(hive: Hive) -> Iterator[Prompt]:
    start = {"rating": hive.settings.starting_rating}
    answers = [Answer("Found your gang", Found, start, ask=("rating", "credits"), style="primary"), IMPORT]
    for seat in hive.playing:
        if seat not in hive.gangs:
            yield Prompt(f"found-{seat}", "found your gang", answers, (seat,))


def main_battles(hive: Hive) -> Iterator[Prompt]:
    if seats := tuple(seat for seat in hive.gangs if hive.mains_left(seat)):
        text = f"you have main battles left in cycle {hive.cycle}"
        yield Prompt(cycles.prompt_id(hive), text, [_CHALLENGE], seats, timer=DEADLINE)


def challenges(hive: Hive) -> Iterator[Prompt]:
    for id_, fight in hive.challenges.items():
        (seat, opponent), this = fight.crews, {"challenge": id_}
        answers = [Answer("Accept", Accept, this, style="success"), Answer("Decline", Decline, this)]
        if hive.mains_left(opponent):
            answers.insert(1, Answer("As a side battle", Accept, this | {"side": True}))
        yield Prompt(f"challenge-{id_}", f"answer the challenge of {seat}", answers, (opponent,))
        yield Prompt(f"unchallenge-{id_}", "", [Answer("Withdraw", Decline, this)], (seat,), optional=True)
    for seat, doubt in hive.doubts.items():
        answers = [
            Answer("Attack anyway", AttackTerritory, doubt.model_dump(exclude={"id"}), style="danger"),
            Answer("Never mind", NeverMind),
        ]
        yield Prompt(f"doubt-{doubt.id}", "", answers, (seat,), optional=True, secret=True)


def before_play(hive: Hive, fight: Fight) -> Iterator[Prompt]:
    this = {"battle": fight.id}
    if fight.equaliser and not fight.equaliser.done:
        yield equaliser.prompt(fight, fight.equaliser)
    if fight.calling_off:
        answers = [
            Answer("Call it off", CallOff, this, style="danger"),
            Answer("Keep it open", CallOff, this | {"agree": False}),
        ]
        text = f"say whether to call off the battle with {fight.calling_off}"
        asked, timer = fight.enemy(fight.calling_off), CALL_OFF_TIMER + fight.id
        yield Prompt(f"{timer}-{fight.calling_off}", text, answers, (asked,), timer=timer)
    for seat in fight.crews:
        declared = fight.crews[fight.enemy(seat)].takeover
        if declared and fight.cycle not in hive.gangs[seat].tried:
            text = f"defend {declared.territory}. Before you play, you may counter with a takeover of your own"
            counter = Answer("Counter", TakeoverHere, this, ask=("territory",), style="danger")
            yield Prompt(f"counter-{fight.id}", text, [counter], (seat,))
    answers = [
        Answer("Takeover", TakeoverHere, this, ask=("territory",)),
        Answer("Equaliser", equaliser.Equalise, this, ask=("crew", "enemy_crew")),
        Answer("Ask to call off", CallOff, this),
    ]
    yield Prompt(f"before-{fight.id}", "", answers, tuple(fight.crews), optional=True)
    if seats := tuple(seat for seat in fight.crews if workshop.ready(hive, fight, seat)):
        roll = Answer("Workshop roll", workshop.Workshop, this, ask=("weapon", "cost", "toxin"), style="primary")
        yield Prompt(f"workshop-{fight.id}", "", [roll], seats, optional=True)
