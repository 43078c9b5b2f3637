"""A gang as a list: taking one in, saying what that changed, and writing one out."""

from collections.abc import Sequence

from rules.core.context import Context
from rules.core.words.text import bold, command, listing, shorten
from rules.games.necromunda import fighters, stash
from rules.games.necromunda.downtime import injuries
from rules.games.necromunda.fighters import STATES, TEXTS
from rules.games.necromunda.state import Fighter, Gang, Hive, Item
from rules.lists import sheets
from rules.lists.roster import GANG, Listed, Roster, Stashed

ELSEWHERE = "Listed elsewhere"  # the row for the part of a rating that has no fighters here
_COPIED = ("role", "xp", "injuries", *TEXTS)
_LABELS = {"cost": "Cost", "xp": "XP", "state": "Status"}


def sheet(hive: Hive, seat: str) -> str | None:
    gang = hive.gangs.get(seat)
    if gang is None:
        return None
    rows = [
        Listed(name=each.name, points=each.cost, status=each.state, **each.model_dump(include=set(_COPIED)))
        for each in gang.fighters
        if each.listed
    ]
    if gang.unlisted:
        rows.append(Listed(name=ELSEWHERE, points=gang.unlisted))
    items = [Stashed(name=item.name, cost=item.cost) for item in gang.stash]
    credits = gang.credits.balance
    return sheets.write(Roster(rows=rows, stash=items, credits=credits if credits >= 0 else None), GANG)


def take(hive: Hive, roster: Roster, credits: int | None, ctx: Context) -> list[str]:
    """`credits` were given beside the list. Returns what the player should know."""
    gang = hive.gangs[ctx.seat]
    unsettled = injuries.unsettled(hive, ctx.seat)
    notes = [*roster.remarks(), *_replace_fighters(gang, roster.rows, ctx)]
    if left_out := [each.name for each in unsettled if not gang.with_ids(each.id)]:
        ctx.forbid(f"That list leaves out {listing(left_out)}. First settle their injury: {command('gang downtime')}.")
    if roster.stash is not None:
        _replace_stash(gang, roster.stash, ctx)
    if credits is None and not gang.downtimes:
        credits = roster.credits
    if credits is not None:
        stash.correct(gang, credits, "From the gang's list", ctx)
    elif roster.credits not in (None, gang.credits.balance):
        notes.append(
            f"The list's {roster.credits} credits are not used: from your first battle I keep the books. "
            f"{command('gang rating')} corrects them."
        )
    return notes


def _replace_fighters(gang: Gang, rows: Sequence[Listed], ctx: Context) -> list[str]:
    """A fighter who is here already keeps what the list is silent on, and is neither healed nor revived."""
    elsewhere = sum(row.points for row in rows if row.name == ELSEWHERE)
    new = []
    notes = []
    had_all = gang.lists_all
    for number, row in enumerate(row for row in rows if row.name != ELSEWHERE):
        id_ = f"{ctx.entry}.{number}" if had_all else fighters.id_by_name(gang, row.name, ctx)
        old = gang.fighter(row.name) or Fighter(id=id_, name=row.name)
        given = {field: getattr(row, field) for field in _COPIED if field not in row.silent_on}
        fighter = old.model_copy(update={**given, "cost": row.points, "listed": True})
        if old.state in ("recovery", "critical", "dead") and row.status not in (old.state, "dead"):
            notes.append(f"{old.name} is still {STATES[old.state]}: a list heals nobody.")
        elif "status" not in row.silent_on:
            fighter.state = row.status
        new.append(fighter)
    named = {each.id for each in new}
    others = [each for each in gang.fighters if each.id not in named]
    kept = [each for each in others if each.state == "dead" or (elsewhere and not each.listed)]
    gang.fighters = fighters.without_long_dead([*kept, *new])
    gang.unlisted = elsewhere
    return notes


def _replace_stash(gang: Gang, listed: Sequence[Stashed], ctx: Context) -> None:
    """An item that is here already keeps its id, and its cost if the list gives none."""
    old = gang.stash
    gang.stash = []
    for number, row in enumerate(listed):
        same = next((item for item in old if item.name == row.name), None)
        if same:
            old.remove(same)
        item = same or Item(id=f"{ctx.entry}.{number}", name=row.name)
        item.cost = row.cost or item.cost
        gang.stash.append(item)


def changes(before: Gang, after: Gang) -> list[str]:
    lines = []
    if gone := [each.name for each in before.living if not after.with_ids(each.id)]:
        lines.append(f"Not in this list, so no longer in the gang: {listing(map(bold, gone), most=len(gone))}.")
    for fighter in after.fighters:
        old = before.with_ids(fighter.id)
        if not old:
            lines.append(f"New: {fighters.describe(fighter)}")
        elif changed := _changed(old[0], fighter):
            lines.append("\n↳ ".join((bold(fighter.name), *changed)))
    if before.stash != after.stash:
        lines.append(f"Stash: {_stashed(before)} → {_stashed(after)}")
    if before.credits.balance != after.credits.balance:
        lines.append(f"Credits: {before.credits.balance} → {bold(after.credits.balance)}")
    if before.rating != after.rating:
        lines.append(f"Rating: {before.rating} → {bold(after.rating)}")
    return lines


def _stashed(gang: Gang) -> str:
    return listing(item.name for item in gang.stash) if gang.stash else "nothing"


def _changed(old: Fighter, new: Fighter) -> list[str]:
    return [
        f"{_LABELS.get(field, field.capitalize())}: {_shown(old, field)} → {_shown(new, field)}"
        for field in ("cost", "state", *_COPIED)
        if getattr(old, field) != getattr(new, field)
    ]


def _shown(fighter: Fighter, field: str) -> str:
    value = getattr(fighter, field)
    text = ", ".join(value) if isinstance(value, list) else str(value)
    return shorten(text, 100) or "none"
