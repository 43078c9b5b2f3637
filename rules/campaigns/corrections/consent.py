"""Who must agree to a correction. It follows from what would change, and from nothing that the asker may not know."""

from rules.campaigns.corrections.effects import Effects
from rules.core.time.clock import Tick
from rules.core.undo import replay
from rules.core.undo.corrections import Undo
from rules.core.undo.journal import Entry
from rules.core.words.text import listing


def second_person(effects: Effects, key: int, target: Entry) -> list[str] | None:
    """The seats that must agree, as in UndoRequest; or None if nobody need."""
    viewer = effects.viewer
    state = viewer.journal.position.state
    is_gm = state.is_gm(key)
    if is_gm and viewer.seat is None:
        return None
    entries = [target, *effects.going]
    touched = _touched(effects, entries)
    others = [seat for seat in state.seats if seat in touched and seat != viewer.seat]
    held = [seat for seat in others if state.seats[seat].members]
    official = effects.in_debt or any(_official(effects, entry, key) for entry in entries)
    # Nobody else can agree for the clock, for a GM's ruling, for a debt, or for a seat that is empty or retired.
    if not is_gm and (official or held != others):
        return []
    if not (others or official or effects.overturned or effects.dice_taken_back or effects.unrolled):
        return None
    company = {member for seat in state.seats.values() for member in seat.members} | {state.gm, *state.deputies}
    return None if company == {key} else held


def who(waiting: list[str], is_gm: bool) -> str:
    if is_gm:
        return listing(waiting) if waiting else "Another player"
    return f"{listing(waiting)}, or the GM," if waiting else "The GM"


def _touched(effects: Effects, entries: list[Entry]) -> set[str]:
    touched: set[object] = set()
    touched.update(entry.seat for entry in entries if entry.kind != Undo.kind and effects.viewer.knows_maker(entry))
    for change in effects.changes:
        touched.update((change.seat, change.before, change.after))
    for result in effects.overturned:
        touched.update(result.sides.values(), result.allies)
    # Taking back one's own unanswered attack or report costs the other side nothing; reopening a result does.
    for battle in effects.reopened:
        if battle.report:
            touched.update(battle.seats)
    state = effects.viewer.journal.position.state
    return {state.present_name(each) for each in touched if isinstance(each, str)}


def _official(effects: Effects, entry: Entry, key: int) -> bool:
    """Whether the clock made the entry, or a GM other than the asker did."""
    position = effects.viewer.journal.position
    if entry.kind == Tick.kind:
        return True
    by_gm = replay.actions_of(position.rules)[entry.kind].by == "gm" or entry.seat is None
    return by_gm and not (position.state.is_gm(key) and entry.member == key)
