"""The buttons from founding a gang to playing a battle."""

from collections.abc import Iterator

from rules.core.prompt import Answer, Prompt
from rules.core.time.timers import DEADLINE
from rules.games.necromunda import cycles, equaliser, takeovers, workshop
from rules.games.necromunda.calling_off import CallOff
from rules.games.necromunda.challenges import CALL_OFF_TIMER, Accept, Challenge, Decline
from rules.games.necromunda.founding import Found
from rules.games.necromunda.state import Fight, Hive
from rules.games.necromunda.takeovers import AttackTerritory, NeverMind, TakeoverHere
from rules.games.necromunda.uploads import ImportGang

LISTS = (Answer("Upload a list", ImportGang, ask=("file",)), Answer("Paste a list", ImportGang, ask=("lines",)))
_CHALLENGE = Answer("Challenge a gang", Challenge, ask=("opponent", "side"), style="primary")


def unfounded(hive: Hive) -> Iterator[Prompt]:
    if seats := tuple(seat for seat in hive.playing if seat not in hive.gangs):
        start = {"rating": hive.settings.starting_rating}
        found = Answer("Found your gang", Found, start, ask=("rating", "credits"), style="primary")
        yield Prompt("found", "found your gang", [found, *LISTS], seats)


def main_battles(hive: Hive) -> Iterator[Prompt]:
    if seats := tuple(filter(hive.mains_left, hive.gangs)):
        yield Prompt(cycles.prompt_id(hive), "play your main battles", [_CHALLENGE], seats, timer=DEADLINE)


def challenges(hive: Hive) -> Iterator[Prompt]:
    for id_, fight in hive.challenges.items():
        (seat, opponent), this = fight.crews, {"challenge": id_}
        answers = [Answer("Accept", Accept, this, style="success"), Answer("Decline", Decline, this)]
        if hive.mains_left(opponent):
            answers.insert(1, Answer("Make it my side battle", Accept, this | {"side": True}))
        yield Prompt(f"challenge-{id_}", f"answer the challenge of {seat}", answers, (opponent,), owner=seat)
        yield Prompt(
            f"unchallenge-{id_}", "", [Answer("Withdraw", Decline, this)], (seat,), optional=True, owner=opponent
        )
    for seat, doubt in hive.doubts.items():
        answers = [
            Answer("Attack anyway", AttackTerritory, doubt.model_dump(exclude={"id"})),
            Answer("Never mind", NeverMind),
        ]
        yield Prompt(f"doubt-{doubt.id}", "", answers, (seat,), optional=True, secret=True)


def _calling_off(fight: Fight) -> Iterator[Prompt]:
    asker, timer, this = fight.calling_off, CALL_OFF_TIMER + fight.id, {"battle": fight.id}
    no, text = this | {"agree": False}, f"say whether to call off the battle with {asker}"
    answers = [Answer("Accept", CallOff, this, style="success"), Answer("Decline", CallOff, no)]
    yield Prompt(f"{timer}-{asker}", text, answers, (fight.enemy(asker),), timer=timer, owner="calling off")
    yield Prompt(
        f"un{timer}-{asker}", "", [Answer("Withdraw", CallOff, no)], (asker,), optional=True, owner="calling off"
    )


def before_play(hive: Hive, fight: Fight) -> Iterator[Prompt]:
    this = {"battle": fight.id}
    if fight.equaliser and not fight.equaliser.done:
        yield equaliser.prompt(fight, fight.equaliser)
    more = [Answer("Use the Equaliser", equaliser.Equalise, this, ask=("crew", "enemy_crew"))]
    attackers = [seat for seat in fight.crews if takeovers.allowed(hive, fight, seat)]
    if attackers and (declared := fight.crews[fight.enemy(attackers[0])].takeover):
        text = f"defend {declared.territory}, and counter first if you wish"
        counter = Answer("Counter", TakeoverHere, this, ask=("territory",))
        yield Prompt(f"counter-{fight.id}", text, [counter], (attackers[0],), owner=fight.enemy(attackers[0]))
    elif attackers:
        more.append(Answer("Try a takeover", TakeoverHere, this, ask=("territory",)))
    if seats := tuple(seat for seat in fight.crews if workshop.ready(hive, fight, seat)):
        roll = Answer("Use the workshop", workshop.Workshop, this, ask=("weapon", "cost", "toxin"))
        yield Prompt(f"workshop-{fight.id}", "", [roll], seats, optional=True, owner=fight.title)
    if fight.calling_off:
        yield from _calling_off(fight)
    else:
        more.append(Answer("Ask to call it off", CallOff, this))
    yield Prompt(f"before-{fight.id}", "", more, tuple(fight.crews), optional=True, menu="Before you play…")
