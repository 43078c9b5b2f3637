"""References: a thing is typed by its name and journalled by its id, so that a replay can't land on another."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

from pydantic import GetCoreSchemaHandler, JsonValue
from pydantic_core import core_schema

from rules.core.model import Refused
from rules.core.state import S, State
from rules.core.words.names import find, match

if TYPE_CHECKING:
    from rules.core.context import Context

T = TypeVar("T")
Filled = Mapping[str, Any]  # the other options of the command or form
Note = tuple[str, JsonValue]
_BY_ID = "\x05"  # cleaned out of whatever users type, so only a button can name a thing by its id


class Choice(NamedTuple):
    value: str
    label: str = ""


class Memory:
    """What a move looked up. It is journalled beside the dice, and like them it is given back to a replay."""

    def __init__(self, recorded: Sequence[Note] | None = None) -> None:
        self.replaying = recorded is not None
        self.notes: list[Note] = []
        self._recorded = list(recorded or ())

    def once(self, key: str, work_out: Callable[[], T]) -> T:
        """The value that `work_out` gave when the move was first played. It must be plain JSON data."""
        recorded = next((note for note in self._recorded if note[0] == key), None)
        if recorded is None:
            value = work_out()
        else:
            self._recorded.remove(recorded)
            value = cast(T, recorded[1])
        self.notes.append((key, cast(JsonValue, value)))
        return value


@dataclass(frozen=True)
class Named(Generic[T]):
    """One of the things that a reference can mean."""

    id: str
    name: str
    thing: T
    label: str = ""  # in suggestions and menus, where the name is not enough
    offered: bool = True  # one that is not is still found, so that the rule against it can be given
    aliases: Sequence[str] = ()  # other spellings, where they are nothing else's name


class Ref(str, Generic[S, T]):
    """What was typed for a thing. A subclass says which things there are, and is the type of an action's field."""

    noun: ClassVar[str]  # as in "There is no fighter called…"

    @classmethod
    def among(cls, state: S, seat: str | None, filled: Filled, /) -> Iterable[Named[T]]:
        """The one lookup behind matching, "did you mean", autocomplete, a form's menu and the replay."""
        raise NotImplementedError

    @classmethod
    def to(cls, id_: str) -> Self:
        """For a button that is about one thing, whatever that thing is later called."""
        return cls(_BY_ID + id_)

    @classmethod
    def suggest(cls, view: S, seat: str | None, filled: Filled, /) -> Iterable[Choice]:
        return [Choice(each.name, each.label) for each in cls.among(view, seat, filled) if each.offered]

    @classmethod
    def assume(cls, state: S, ctx: Context, usual: Callable[[], str], /, **filled: Any) -> T:
        """The thing that is meant when none is named. `usual` gives its id, or refuses."""
        known = list(cls.among(state, ctx.acting, filled))
        return cls._with_id(ctx.memory.once(cls.noun, usual), known)

    @property
    def by_id(self) -> bool:
        return self.startswith(_BY_ID)

    def resolve(self, state: S, ctx: Context, /, **filled: Any) -> T:
        known = list(self.among(state, ctx.acting, filled))
        if self.by_id:
            return self._with_id(self.removeprefix(_BY_ID), known)
        id_ = ctx.memory.once(f"{self.noun}: {self}", lambda: self.choose(known).id)
        return self._with_id(id_, known)

    def resolve_each(self, state: S, ctx: Context, /, **filled: Any) -> list[T]:
        """Several names, between commas, semicolons or lines. A name that has a comma of its own is not split."""
        names = [each.name for each in self.among(state, ctx.acting, filled)]
        parts = ctx.memory.once(f"each {self.noun}: {self}", lambda: self.split_among(names))
        if not parts:
            raise Refused(f"Name at least one {self.noun}.")
        refs: list[Ref[S, T]] = [type(self)(part) for part in parts]
        return ctx.for_each(refs, lambda each: each.resolve(state, ctx, **filled))

    def split_among(self, names: Sequence[str]) -> list[str]:
        if find(self, names):
            return [str(self)]
        return [part.strip() for part in re.split("[,;\n]", self) if part.strip()]

    def choose(self, known: Sequence[Named[T]]) -> Named[T]:
        """The thing that the text spells, or a refusal with the near misses."""
        names = [each.name for each in known]
        if not find(self, names):
            for each in known:
                if find(self, each.aliases):
                    return each
        name = match(self, names, self.noun, [each.name for each in known if each.offered])
        return next(each for each in known if each.name == name)

    @classmethod
    def gone(cls, id_: str) -> str:
        """Why a replay, or an old button, finds nothing."""
        return f"The {cls.noun} that it was meant for is not there."

    @classmethod
    def _with_id(cls, id_: str, known: Iterable[Named[T]]) -> T:
        for each in known:
            if each.id == id_:
                return each.thing
        raise Refused(cls.gone(id_))

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        return core_schema.no_info_after_validator_function(cls, core_schema.str_schema())


class SeatRef(Ref[State, str]):
    """A seat that is in play. It is found as its name, which is its key in the state."""

    noun = "player"

    @classmethod
    def among(cls, state: State, seat: str | None, filled: Filled) -> Iterable[Named[str]]:
        return [Named(state.seats[name].id, name, name) for name in state.playing]
