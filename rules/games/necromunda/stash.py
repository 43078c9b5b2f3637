"""Earning and spending a gang's credits and reputation, and how that reads."""

from collections.abc import Iterable

from rules.core.context import Context
from rules.core.words.text import bold, command
from rules.games.necromunda.state import Downtime, Gang, Hive, ReceiptLine


def earn(
    gang: Gang, what: str, ctx: Context, credits: int = 0, reputation: int = 0, *, on: Downtime | None = None
) -> ReceiptLine:
    """Pay the gang, and put that on the receipt of a downtime: by default, the one that it is in."""
    if credits:
        gang.credits.add(credits, what, ctx)
    if reputation:
        gang.reputation.add(reputation, what, ctx)
        gang.record.reputation += reputation
    return (on or gang.downtime).note(what, credits=credits, reputation=reputation)


def correct(gang: Gang, credits: int, why: str, ctx: Context) -> None:
    """Set the balance. A replay makes the same change, so that it does not hide a correction of earlier pay."""
    change = ctx.memory.once("change of credits", lambda: credits - gang.credits.balance)
    if change < 0:
        gang.credits.pay(-change, why, ctx)
    elif change:
        gang.credits.add(change, why, ctx)


def spend_reputation(gang: Gang, what: str, ctx: Context, amount: int = 1) -> ReceiptLine:
    refusal = (
        f"That takes {amount} reputation, and you have {gang.reputation.balance}. "
        "More comes from scenario rewards, Giant Killer, stakes that you win and a Guild contact."
    )
    gang.reputation.pay(amount, what, ctx, refusal)
    return gang.downtime.note(what, reputation=-amount)


def usable_rebuilding(hive: Hive, gang: Gang) -> int:
    """Rebuilding credits can't lift the rating past the start."""
    return max(0, min(gang.rebuilding.balance, hive.settings.starting_rating - gang.rating))


def end_rebuilding(gang: Gang, ctx: Context) -> None:
    if left := gang.rebuilding.balance:
        gang.rebuilding.add(-left, "Not spent", ctx)
        gang.downtime.note(f"{left} rebuilding credits were not spent, and are gone")


def buy(hive: Hive, what: str, price: int, ctx: Context, *, adds_to_rating: bool, hint: str = "") -> str:
    """Pay, from rebuilding credits first where they may be used. Returns the working."""
    gang = hive.gangs[ctx.seat]
    rebuilt = min(price, usable_rebuilding(hive, gang)) if adds_to_rating else 0
    has = str(gang.credits.balance)
    if rebuilt:
        has += f", and {rebuilt} usable rebuilding credits"
    if gang.rebuilding.balance and not adds_to_rating:
        hint = "Rebuilding credits can't buy for the stash: name the fighter that it is for."
    elif gang.rebuilding.balance > rebuilt:
        hint = f"Rebuilding credits can't lift your rating past {hive.settings.starting_rating}."
    elif not hint:
        hint = f"{command('gang income')} pays after a main battle."
    gang.credits.pay(price - rebuilt, what, ctx, f"That costs {price} credits, and you have {has}. {hint}")
    if not rebuilt:
        return working(gang, ctx)
    gang.rebuilding.pay(rebuilt, what, ctx)
    gang.downtime.rebuilt = True
    return f"{working(gang, ctx)}\nRebuilding credits paid {rebuilt}, leaving {gang.rebuilding.balance}."


def working(gang: Gang, ctx: Context) -> str:
    """The credits that have just come or gone, and the balance."""
    return "\n".join(gang.credits.working(ctx, gained="Gained"))


def amounts(credits: int, reputation: int, sign: str = "+") -> str:
    """With no sign, for a sentence."""
    parts = [f"{n:{sign}} {unit}" for n, unit in ((credits, "credits"), (reputation, "reputation")) if n]
    return (" · " if sign else " and ").join(parts) or "nothing"


def itemised(lines: Iterable[ReceiptLine]) -> list[str]:
    return [
        f"{each.what}: {bold(amounts(each.credits, each.reputation))}" if each.credits or each.reputation else each.what
        for each in lines
    ]


def balance(hive: Hive, gang: Gang) -> str:
    line = f"Rating {bold(gang.rating)} · {bold(gang.credits.balance)} credits"
    line += f" · {bold(gang.reputation.balance)} reputation"
    if gang.rebuilding.balance:
        line += f"\n{gang.rebuilding.balance} rebuilding credits · {usable_rebuilding(hive, gang)} usable"
    return line
