"""Where a gang stands in its downtime, and going on to the next."""

from typing import Literal

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.text import bold, command, listing
from rules.games.necromunda import holdings
from rules.games.necromunda.state import Downtime, Entry, Gang, Hive

Step = Literal["worthy", "discard", "mould", "doctor", "cave-in", "search", "roll", "finish", "keep", ""]
# Both gangs of a battle share the prompts of these, so that its card has one set of buttons.
USUAL = ("roll", "finish")


def step(hive: Hive, seat: str) -> Step:
    """The first thing that the gang still has to say."""
    gang = hive.gangs[seat]
    downtime, fresh = gang.downtime, gang.downtime.stage == "fresh"
    if downtime.over:
        return ""
    owed: dict[Step, object] = {
        "worthy": fresh and downtime.worthy_gap,
        "discard": hive.discards(seat),
        "mould": downtime.wounds,
        "doctor": gang.who_are("critical"),
        "cave-in": downtime.cave_ins,
        # Before a search's finds: an exchange now would give up income that is already rolled.
        "keep": downtime.stage == "rolled",
        "search": downtime.finds,
        "roll" if downtime.main else "finish": fresh,
    }
    return next((name for name, applies in owed.items() if applies), "")


def step_id(gang: Gang, seat: str, name: Step) -> str:
    return f"{name}-{gang.downtime.id}" + f"-{seat}" * (name not in USUAL)


def spoils_id(gang: Gang) -> str:
    return f"spoils-{gang.downtime.id}"


def prompt_ids(hive: Hive, seat: str) -> list[str]:
    """The prompts of the step that the gang is at."""
    gang, name = hive.gangs[seat], step(hive, seat)
    return [step_id(gang, seat, name), *[spoils_id(gang)] * (name in USUAL)]


def extra_ids(gang: Gang, seat: str) -> tuple[str, str, str]:
    own = f"{gang.downtime.id}-{seat}"
    return f"work-{own}", f"reputation-{own}", f"more-{own}"


def own_ids(hive: Hive, seat: str) -> list[str]:
    """The prompts of a gang's private card."""
    return [*prompt_ids(hive, seat), *extra_ids(hive.gangs[seat], seat)]


def resume_id(gang: Gang) -> str:
    return f"resume-{gang.downtime.id}"


def in_downtime(hive: Hive, seat: str) -> Gang:
    gang = hive.gang(seat)
    if gang.downtime.over:
        enemies = listing(fight.enemy(seat) for fight in hive.fights_of(seat))
        raise Refused(
            f"That is for downtime, and yours ended when your battle with {enemies} opened. "
            f"The next begins once its {command('result')} is confirmed."
        )
    return gang


def check_no_criticals(hive: Hive, seat: str) -> None:
    if critical := hive.gangs[seat].who_are("critical"):
        raise Refused(
            f"Critical injuries must be settled first. {seat} can go on once {command('gang doctor')} "
            f"has decided the fate of {listing(critical)}."
        )


def add_downtime(hive: Hive, seat: str, id_: str, title: str, *, main: bool, enemy: str = "") -> Downtime:
    gang = hive.gangs[seat]
    gang.downtimes += 1
    gang.later.append(Downtime(id=id_, title=title, number=gang.downtimes, main=main, enemy=enemy))
    return gang.later[-1]


def end_purse(gang: Gang) -> list[Entry]:
    left, gang.purse = gang.purse, 0
    return [Entry(what=f"{left} rebuilding credits were not spent, and are gone")] if left else []


def advance(hive: Hive, seat: str, ctx: Context) -> bool:
    """Begin the gang's next downtime, if one is waiting and the last has nothing left to ask."""
    gang = hive.gangs[seat]
    if not gang.later or step(hive, seat):
        return False
    gang.downtime = downtime = gang.later.pop(0)
    downtime.receipt += end_purse(gang)
    if downtime.main:
        if healed := [fighter for fighter in gang.fighters if fighter.state == "recovery"]:
            downtime.receipt.append(Entry(what=f"Back from recovery: {listing(each.name for each in healed)}"))
        for fighter in healed:
            fighter.state = "fit"
        downtime.receipt += holdings.settle(hive, seat, ctx)
    gang.fighters = [each for each in gang.fighters if each.listed or each.state == "recovery"]
    wanted = {each.id for other in hive.gangs.values() for each in (other.downtime, *other.later)}
    hive.aftermaths = {id_: aftermath for id_, aftermath in hive.aftermaths.items() if id_ in wanted}
    return True


def advance_all(hive: Hive, ctx: Context) -> None:
    """After a change by the GM, which may have taken away all that held a downtime back."""
    for seat, gang in hive.gangs.items():
        if advance(hive, seat, ctx):
            ctx.told[-1][0].card.lines.append(f"{bold(seat)} go on to the downtime {gang.downtime.title}.")
