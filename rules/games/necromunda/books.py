"""A gang's credits and reputation, and how changes to them read."""

from collections.abc import Iterable

from rules.core.model import Refused
from rules.core.words.text import bold, command
from rules.games.necromunda.state import Entry, Gang, Hive

COLOURS = (0xF2A03D, 0x4FB3F0, 0x6CCB6A, 0xEE6A5F, 0xB98CF2, 0x45D0BE, 0xF08CC4, 0xD6CE7A)


def colour(hive: Hive, seat: str) -> int:
    return COLOURS[list(hive.seats).index(seat) % len(COLOURS)]


def earn(gang: Gang, what: str, credits: int = 0, reputation: int = 0) -> Entry:
    gang.credits += credits
    gang.reputation += reputation
    gang.record.reputation += reputation
    return Entry(what=what, credits=credits, reputation=reputation)


def spend_reputation(gang: Gang, what: str, amount: int = 1) -> Entry:
    if gang.reputation < amount:
        raise Refused(
            f"That takes {amount} reputation, and you have {gang.reputation}. "
            "More comes from scenario rewards, Giant Killer, stakes that you win and a Guild contact."
        )
    gang.reputation -= amount
    return Entry(what=what, reputation=-amount)


def usable_purse(hive: Hive, gang: Gang) -> int:
    """Rebuilding credits can't lift the rating past the start."""
    return max(0, min(gang.purse, hive.settings.starting_rating - gang.rating))


def pay(hive: Hive, gang: Gang, price: int, *, adds_to_rating: bool, hint: str = "") -> str:
    """Pay, from rebuilding credits first where they may be used. Returns the working."""
    from_purse = min(price, usable_purse(hive, gang)) if adds_to_rating else 0
    own = price - from_purse
    if own > gang.credits:
        has = f"{gang.credits}" + f", and {from_purse} usable rebuilding credits" * bool(from_purse)
        if gang.purse and not adds_to_rating:
            hint = "Rebuilding credits can't buy for the stash: name the fighter that it is for."
        elif gang.purse > from_purse:
            hint = f"Rebuilding credits can't lift your rating past {hive.settings.starting_rating}."
        later = f"{command('gang income')} pays after a main battle."
        raise Refused(f"That costs {price} credits, and you have {has}. {hint or later}")
    gang.purse -= from_purse
    gang.credits -= own
    purse = f"\nRebuilding credits paid {from_purse}, leaving {gang.purse}." * bool(from_purse)
    return moved(gang, -own) + purse


def moved(gang: Gang, credits: int) -> str:
    """Credits that have just come or gone, and the balance."""
    change = f"{'Gained' if credits > 0 else 'Paid'} {abs(credits)} credits. " * bool(credits)
    return f"{change}Now {bold(f'{gang.credits} credits')}."


def amounts(credits: int, reputation: int, sign: str = "+") -> str:
    """With no sign, for a sentence."""
    parts = [f"{n:{sign}} {unit}" for n, unit in ((credits, "credits"), (reputation, "reputation")) if n]
    return (" · " if sign else " and ").join(parts) or "nothing"


def itemised(entries: Iterable[Entry]) -> list[str]:
    return [
        f"{each.what}: {bold(amounts(each.credits, each.reputation))}" if each.credits or each.reputation else each.what
        for each in entries
    ]


def balance(hive: Hive, gang: Gang) -> str:
    line = f"Rating {bold(gang.rating)} · {bold(gang.credits)} credits · {bold(gang.reputation)} reputation"
    return line + f"\n{gang.purse} rebuilding credits · {usable_purse(hive, gang)} usable" * bool(gang.purse)
