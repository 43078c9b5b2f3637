"""What a correction may change only with the GM's yes, because a pilot has had the use of it on the table."""

from rules.core.context import Context
from rules.core.words.text import listing
from rules.games.pilots.state import Squadron


def _needs_the_gm(remark: str, ctx: Context) -> None:
    # Having had what was not paid for is a debt in kind, and only the GM can agree to a debt.
    ctx.overdrawn = True
    ctx.remark(remark)


def check_loadout(squadron: Squadron, seat: str, ctx: Context) -> None:
    """Without this a pilot could fly a purchase, or lose it, and then undo it for a refund with nobody's consent."""
    pilot = squadron.pilots[seat]
    ship = pilot.hangar[0]
    cards = sorted(filter(None, [pilot.elite, *ship.cards]))
    fitted = f" with {listing(cards)}" if cards else ""
    loadout = f"the {ship.type}{fitted} at Skill {pilot.skill}"
    flown = ctx.memory.once(f"loadout of {squadron.seats[seat].id}", lambda: loadout)
    if flown != loadout:
        _needs_the_gm(f"{seat} flew {flown}, but is now on record with {loadout}.", ctx)


def check_stock(fault: str, ctx: Context) -> None:
    """Refuse goods that are not to be had. Those that a correction puts out of stock stay bought."""
    if fault:
        ctx.forbid(fault)
        _needs_the_gm("It was in stock when it was taken, and is now one more than there should be.", ctx)
