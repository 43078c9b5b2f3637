"""What bars a takeover, and its stake."""

from collections.abc import Callable

from rules.games.necromunda.state import Fight, Hive

STAKE_GAP = 250


def against(hive: Hive, seat: str, opponent: str, cycle: int, when: Callable[[int], str]) -> str:
    """Why the gang may not try one, if it may not. `when` words a cycle to come, given its number."""
    tried = hive.gangs[seat].tried
    if cycle in tried:
        again = cycle + 2 if tried[cycle] == opponent else cycle + 1
        return (
            f"A gang may try one takeover a cycle, and you tried {tried[cycle]} in cycle {cycle}. "
            f"You can try {opponent} {when(again)}."
        )
    # A battle left open from an earlier cycle can come after an attempt in a later one.
    for other in (cycle - 1, cycle + 1):
        if tried.get(other) == opponent:
            return (
                f"You can't try the same gang in two cycles running, and you tried {opponent} in cycle {other}. "
                f"They are open to you {when(other + 2)}."
            )
    held = len(hive.gangs[opponent].controlled)
    limit = hive.settings.territory_limit
    if held < limit:
        return (
            f"A gang under the territory limit can't be targeted, and {opponent} hold {held} of {limit}. "
            "They can be after their next main battle."
        )
    if threat := hive.threat(opponent):
        return (
            f"A gang faces one takeover at a time (house rule), and {threat[0]} are after the {threat[1]} of "
            f"{opponent}. You can try once that battle is settled."
        )
    return ""


def ratings(hive: Hive, seat: str, opponent: str, battle: Fight | None) -> tuple[int, int]:
    """Once a battle is open, a stake goes by the ratings that the battle opened with."""
    if battle:
        return battle.crews[seat].rating, battle.crews[opponent].rating
    return hive.gangs[seat].rating, hive.gangs[opponent].rating


def stake(own: int, theirs: int) -> int:
    return max(0, own - theirs) // STAKE_GAP


def short_of_stake(own: int, theirs: int, has: int) -> str:
    """Why a gang with that much reputation can't put up the stake, if it can't."""
    needed = stake(own, theirs)
    if needed <= max(has, 0):
        return ""
    return (
        f"You must stake 1 reputation for each {STAKE_GAP} of rating that you have over them: "
        f"({own} − {theirs}) ÷ {STAKE_GAP} is {needed}, and you have {has}. It is allowed once you have {needed} "
        f"reputation, or the gap is under {(max(has, 0) + 1) * STAKE_GAP}."
    )


def allowed(hive: Hive, fight: Fight, seat: str) -> bool:
    """Whether the gang could declare one in this open battle, so that no button leads only to a refusal."""
    enemy = fight.enemy(seat)
    if against(hive, seat, enemy, fight.cycle, str):
        return False
    return not short_of_stake(*ratings(hive, seat, enemy, fight), hive.gangs[seat].reputation.balance)


def may_counter(hive: Hive, fight: Fight, seat: str) -> bool:
    return fight.crews[fight.enemy(seat)].takeover is not None and allowed(hive, fight, seat)
