"""Taking in a gang's list, or the group's own territory table."""

from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section, only
from rules.core.upload import Upload
from rules.core.words.text import command, count, listing
from rules.games.necromunda import books, crew, cycles, founding, holdings, lists, steps, territories
from rules.games.necromunda.state import Gang, Hive


def _replace(gang: Gang, listed: list[lists.Listed], entry: str) -> list[str]:
    """Take the new list, keeping what it is silent on. Returns what the player should know."""
    kept, recovering, revived = set(), [], []
    for number, (fighter, silent_on) in enumerate(listed):
        fighter.id = f"{entry}.{number}"
        if (old := gang.fighter(fighter.name)) is None:
            continue
        kept.add(old.name)
        fighter.id, fighter.name = old.id or fighter.id, old.name
        for field in silent_on:
            setattr(fighter, field, getattr(old, field))
        if old.state == "recovery" and fighter.state == "fit":
            fighter.state = "recovery"
            recovering.append(old.name)
        elif old.state == "dead" and fighter.state != "dead":
            fighter.state = "dead"
            revived.append(old.name)
    rest = [each for each in gang.fighters if each.name not in kept]
    gone = [each.name for each in rest if each.listed and each.state != "dead"]
    dead = [each for each in rest if each.state == "dead"]
    gang.fighters = crew.without_long_dead([*dead, *(each.fighter for each in listed)])
    gang.unlisted = 0
    notes = {
        "Not in this list, so no longer in the gang: {}.": gone,
        "Still in recovery until a main downtime: {}.": recovering,
        f"Died here, and so still dead: {{}}. {command('gang fighter')} can change that.": revived,
    }
    return [text.format(listing(names)) for text, names in notes.items() if names]


class ImportGang(Action[Hive]):
    """Replace your list with a YakTribe export, a spreadsheet or pasted lines."""

    kind = "gang import"
    phases = ("lobby", "live")
    rolls = True
    dice_help = founding.Found.dice_help

    file: Annotated[Upload | None, Option("YakTribe JSON, or CSV with name, role and cost")] = None
    lines: Annotated[str | None, Option("A fighter a line: Krag, Champion, 245", label="Fighters", long=True)] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        seat = ctx.seat
        if self.file and self.lines:
            raise Refused("Give a file or pasted lines, but not both.")
        if self.file is None and self.lines is None:
            lines = ["Upload a YakTribe export or a spreadsheet, or paste a fighter a line, like Krag, Champion, 245."]
            ask = steps.own_ids(hive, seat)[-1] if seat in hive.gangs else "found"
            ctx.tell(only(seat), Card(title="Import a list", lines=lines), ask=[ask])
            return
        listed = lists.read_file(self.file) if self.file else lists.read_text("Your list", self.lines or "")
        if seat in hive.gangs:
            card = Card(title=f"{seat} update their list", colour=books.colour(hive, seat))
            ctx.tell(EVERYONE, card, ask=[steps.resume_id(hive.gangs[seat])])
        else:
            card = founding.found(hive, seat, 0, 0, ctx)
        gang = hive.gangs[seat]
        if gang.who_are("critical") or gang.downtime.wounds:
            raise Refused(f"First settle your fighters' injuries: {command('gang downtime')}.")
        notes = _replace(gang, listed.fighters, ctx.entry)
        if listed.credits is not None and not gang.downtimes:
            gang.credits = listed.credits
        if listed.credits not in (None, gang.credits):
            notes.append(f"The file's {listed.credits} credits are not used: from your first battle I keep the books.")
        if listed.rating not in (None, gang.rating):
            notes.append(f"The file's rating is {listed.rating}. Here it is what the living fighters cost.")
        card.lines[:1] = [books.balance(hive, gang), *notes]
        card.sections.append(
            Section(title=count(len(gang.living), "fighter"), lines=list(map(crew.describe, gang.living)))
        )


def use_table(hive: Hive, file: Upload) -> None:
    hive.put_table("territories", territories.uploaded(file))
    holdings.check_limit(hive)
    in_use = {name for gang in hive.gangs.values() for name in (*(h.name for h in gang.holdings), *gang.downtime.finds)}
    if missing := sorted(in_use - set(hive.territories)):
        raise Refused(f"Gangs hold or have found {listing(missing)}, so the new table must keep those names.")
    if waiting := [seat for seat, gang in hive.gangs.items() if gang.downtime.stage == "rolled"]:
        raise Refused(f"Change the table once {listing(waiting)} have banked the income that they rolled.")


class UploadTable(Action[Hive]):
    """Use your group's own territory table."""

    kind = "gang upload"
    by = "gm"
    phases = ("lobby", "live")

    file: Annotated[Upload, Option("CSV with roll, name, income, rare, effect and boon")]

    def apply(self, hive: Hive, ctx: Context) -> None:
        use_table(hive, self.file)
        lines = [f"{len(hive.territories)} territories. {command('gang territories')} lists them."]
        ctx.tell(
            EVERYONE,
            Card(title=f"Now playing with {self.file.name}", lines=lines),
            ask=["start", "join", cycles.prompt_id(hive)],
        )
