"""A club's own dice tables, and rolling on them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.house import counters, files, rewards
from rules.core.house.files import Mistake, Name, Note, Part
from rules.core.house.rewards import Gain, Reward, Throw
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.ref import Filled, Named, Ref
from rules.core.state import State
from rules.core.upload import Kept, Upload
from rules.core.words.names import find, fold
from rules.core.words.text import bold, command, listing

MOST_TABLES = 25
_KEPT_AS = "dice tables"
_RANGE = re.compile(r"(-?[0-9]{1,7})(?:(?:-|–|—|to)([0-9]{1,7})|(\+))?")


class Outcome(Part):
    text: Note
    gives: Reward = {}

    @classmethod
    def in_full(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, str) else given


def _covers(key: str, total: int) -> bool:
    found = _RANGE.fullmatch(key.replace(" ", ""))
    if not found:
        raise Mistake('a table has dice, and then rolls such as "1", "2-5" or "6+"', key)
    return int(found[1]) <= total and (bool(found[3]) or total <= int(found[2] or found[1]))


class DiceTable(Part):
    dice: Name
    results: dict[str, Outcome] = Field(max_length=100)  # in a file, these stand beside the dice

    @classmethod
    def in_full(cls, given: Any) -> Any:
        if not isinstance(given, dict) or "results" in given:
            return given
        dice = {key: value for key, value in given.items() if fold(key) == "dice"}
        return {**dice, "results": {key: value for key, value in given.items() if key not in dice}}

    @model_validator(mode="after")
    def _one_result_for_each_roll(self) -> Self:
        throw = Throw.read(self.dice)
        if throw is None:
            raise Mistake(f"“{self.dice}” is not dice, such as D6, 2D6 or D66", "dice")
        unused = dict.fromkeys(self.results)
        for total in throw.totals():
            keys = [key for key in self.results if _covers(key, total)]
            if not keys:
                raise Mistake(f"there is no result for a roll of {total}")
            if len(keys) > 1:
                raise Mistake(f"a roll of {total} is already covered by {keys[0]}", keys[1])
            unused.pop(keys[0], None)
        for key in unused:
            raise Mistake(f"{self.dice} can't roll {key}", key)
        return self

    def roll(self, name: str, subject: str, ctx: Context) -> tuple[str, Reward]:
        """A line that gives the roll and its result, and what the result gives."""
        throw = Throw.read(self.dice)
        assert throw is not None
        total, faces = throw.roll(ctx.dice, f"the {name} table", subject)
        outcome = next(each for key, each in self.results.items() if _covers(key, total))
        working = "" if faces == str(total) else f" ({faces})"
        return f"{name}, {self.dice}: {bold(total)}{working}. {outcome.text}", outcome.gives


Tables = Annotated[dict[Name, DiceTable], Field(max_length=MOST_TABLES)]


def check(tables: Tables, known: Iterable[str], names: Iterable[str] = ()) -> None:
    """`known` are the counters that a result may give."""
    files.check_distinct(tables, "tables")
    for name, table in tables.items():
        for key, outcome in table.results.items():
            outcome.gives = rewards.checked(outcome.gives, known, names, "tables", name, key)


class TableFile(Part):
    tables: Tables

    @model_validator(mode="after")
    def _checked(self) -> Self:
        check(self.tables, dict.fromkeys(self.gives))
        return self

    @property
    def gives(self) -> list[str]:
        return [name for table in self.tables.values() for each in table.results.values() for name in each.gives]


@lru_cache(maxsize=64)
def _parsed(text: str) -> dict[str, DiceTable]:
    return TableFile.model_validate_json(text).tables


def of(state: State) -> dict[str, DiceTable]:
    return _parsed(state.table(_KEPT_AS)) if _KEPT_AS in state.tables else {}


def keep(state: State, tables: Mapping[str, DiceTable]) -> None:
    state.put_table(_KEPT_AS, TableFile.model_construct(tables=dict(tables)).model_dump_json())


class TableRef(Ref[State, str]):
    noun = "table"

    @classmethod
    def among(cls, state: State, seat: str | None, filled: Filled) -> Iterable[Named[str]]:
        return [Named(name, name, name, f"{name} ({table.dice})") for name, table in of(state).items()]


class RollOnTable(Action[State]):
    """Roll on one of your club's own dice tables."""

    kind = "club table"
    by = "anyone"
    rolls = True

    name: Annotated[TableRef, Option("Which table")]

    def apply(self, state: State, ctx: Context) -> None:
        if not of(state):
            upload = "gm table" if ctx.rules.house_rules else "club rules"
            raise Refused(f"This campaign has no dice tables of its own. The GM adds them with {command(upload)}.")
        name = self.name.resolve(state, ctx)
        line, gives = of(state)[name].roll(name, state.seats[ctx.acting].id if ctx.acting else "", ctx)
        ctx.tell(EVERYONE, Card(title=f"{ctx.acting} rolls on {name}" if ctx.acting else name, lines=[line]))
        if gives and ctx.acting:
            ctx.add_lines(f"{bold(ctx.seat)}: {listing(map(str, self.give(state, gives, name, ctx)))}.")

    def give(self, state: Any, reward: Reward, table: str, ctx: Context) -> list[Gain]:
        gains = rewards.work_out(reward, {}, ctx.dice, f"the {table} table", state.seats[ctx.seat].id)
        for gain in gains:
            counters.add(state, ctx.seat, gain.counter, gain.amount)
        return gains


def _read_tables(file: Upload) -> Kept:
    return Kept.of(file, files.read(TableFile, files.file_text(file), file.name).model_dump_json())


class AddTables(Action[State]):
    """House rule: add dice tables that anyone can roll on."""

    kind = "gm table"
    by = "gm"
    phases = ("lobby", "live")

    file: Annotated[Kept, Option("A TOML file of [tables.NAME], each with its dice and results", reads=_read_tables)]

    def apply(self, state: State, ctx: Context) -> None:
        counters.check_house_rules(ctx)
        added = TableFile.model_validate_json(self.file.read(state))
        for name in added.gives:
            if not find(name, state.counters):
                raise Refused(f"{self.file.name} gives {name}. First add that counter, with {command('gm counter')}.")
        kept = {name: table for name, table in of(state).items() if not find(name, added.tables)}
        if len(kept) + len(added.tables) > MOST_TABLES:
            raise Refused(f"A campaign may have at most {MOST_TABLES} tables of its own.")
        lines = [
            f"{bold(name)}: {table.dice}{', in place of the earlier one' if find(name, of(state)) else ''}."
            for name, table in added.tables.items()
        ]
        keep(state, kept | added.tables)
        lines.append(f"Anyone can roll with {command('club table')}.")
        ctx.tell(EVERYONE, Card(title="House rule: dice tables", lines=lines))


ACTIONS = (counters.AddCounter, AddTables, RollOnTable)
