"""Actions: flat models that become slash commands and forms, each with the rule that applies it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Literal, Self, Union, get_args, get_origin

from pydantic import ConfigDict, ValidationError

from rules.core.model import Model, Refused, first_fault
from rules.core.ref import Choice, Filled, Ref
from rules.core.state import Phase, S, State
from rules.core.upload import Upload
from rules.core.words.numbers import ungrouped
from rules.core.words.text import clean

if TYPE_CHECKING:
    from rules.core.context import Context
    from rules.core.notice import Card
    from rules.core.prompt import Answer
    from rules.core.rolls import Dice

By = Literal["seat", "seat or gm", "gm", "anyone"]
# Given a view, the seat that is asking and the options filled in so far. The caller narrows it to what was typed.
Suggest = Callable[[Any, Any, Filled], Iterable[Choice | str]]
DICE_HELP = "The faces thrown on the table, in order, such as 3 5"


@dataclass(frozen=True)
class Option:
    """Marks a field that users fill in: a str, Ref, int, bool, Literal, time or file. Only buttons set the others."""

    help: str
    suggest: Suggest | None = None  # a Ref has its own
    label: str = ""  # on a form, where the field's name will not do
    free: bool = False  # values besides the suggestions are welcome, so a form shows a text box
    many: bool = False  # a form lets several suggestions be picked, and joins them with commas
    long: bool = False  # several lines
    member: bool = False  # a member of the server, who arrives as their key
    reads: Callable[[Upload], Any] | None = None  # a file. The field, and so the journal, holds what is read from it
    span: tuple[int, int] | None = None  # a number's widest bounds, where the rule and not the field checks it
    most: int | None = None  # characters

    @property
    def max_length(self) -> int:
        return self.most or (4000 if self.long or self.many else 100)


class Action(Model, Generic[S]):
    """Something that a member does. The docstring's first line describes its command."""

    model_config = ConfigDict(frozen=True)

    kind: ClassVar[str]  # its name in the journal, and its slash command if it has one
    slash: ClassVar[bool] = True
    by: ClassVar[By] = "seat"
    phases: ClassVar[tuple[Phase, ...]] = ("live",)
    rolls: ClassVar[bool] = False  # takes table dice
    dice_help: ClassVar[str] = DICE_HELP
    secret: ClassVar[bool] = False  # never answered in public, and never credited there
    seals: ClassVar[bool] = False  # posts the seal of a new dice secret
    replaces: ClassVar[tuple[type[Action[Any]], ...]] = ()  # shared commands, with the same options, that run it

    def apply(self, state: S, ctx: Context, /) -> None:
        """Change the state and tell of it, or raise Refused. After a refusal the state is thrown away."""
        raise NotImplementedError

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").strip().partition("\n")[0].rstrip(".")

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Build the action from what a user supplied."""
        given = {name: value for name, value in values.items() if value is not None}
        for name, option in options(cls).items():
            value = given.get(name)
            if option.reads and isinstance(value, Upload):
                given[name] = option.reads(value)
            elif isinstance(value, str) and not isinstance(value, Ref):
                given[name] = cls._tidied(name, option, value)
                if not given[name]:
                    del given[name]
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise cls._refusal(*first_fault(error)) from None

    @classmethod
    def _tidied(cls, name: str, option: Option, typed: str) -> str:
        text = clean(typed, lines=option.long)
        if len(text) > option.max_length:
            raise cls._refusal(name, f"it may be at most {option.max_length} characters")
        if field_type(cls, name) is not int:
            return text
        try:
            return ungrouped(text)
        except ValueError as error:
            raise cls._refusal(name, str(error)) from None

    @classmethod
    def _refusal(cls, name: str, why: str) -> Refused:
        option = options(cls).get(name)
        shown = option.label.lower() if option and option.label else name
        return Refused(f"Check {shown}: {why}{'' if why.endswith('?') else '.'}")


class Query(Action[S]):
    """A question. It is answered in private, whatever its notices' audience, and nothing is saved."""

    secret = True


class Standalone(Action[S]):
    """An action that also works in any channel, with no campaign. Nothing is saved then: its buttons hold it all."""

    @classmethod
    def in_play(cls, view: S, seat: str | None, /) -> bool:
        """Whether a campaign of its own ruleset takes it as a move by this seat."""
        raise NotImplementedError

    def alone(self, dice: Dice, view: S | None, seat: str | None, /) -> tuple[Card, Sequence[Answer]]:
        """The card to post, and buttons for the same member to go on with. Their values are small ints or bools."""
        raise NotImplementedError


@cache
def options(action: type[Action[Any]]) -> Mapping[str, Option]:
    """Cached, as a move asks for them once for each field and each button."""
    found = {}
    for name, field in action.model_fields.items():
        for option in field.metadata:
            if not isinstance(option, Option):
                continue
            kind = _bare(field.annotation)
            if option.suggest is None and isinstance(kind, type) and issubclass(kind, Ref):
                option = replace(option, suggest=kind.suggest)
            found[name] = option
    return found


def field_type(action: type[Action[Any]], name: str) -> Any:
    """What users give for an option."""
    if options(action)[name].reads:
        return Upload
    kind = _bare(action.model_fields[name].annotation)
    return str if isinstance(kind, type) and issubclass(kind, Ref) else kind


def bounds(action: type[Action[Any]], name: str) -> tuple[int | None, int | None]:
    """The least and the most that a whole number can be."""
    least, most = options(action)[name].span or (None, None)
    for constraint in action.model_fields[name].metadata:
        if hasattr(constraint, "ge"):
            least = constraint.ge
        elif hasattr(constraint, "gt"):
            least = constraint.gt + 1
        elif hasattr(constraint, "le"):
            most = constraint.le
        elif hasattr(constraint, "lt"):
            most = constraint.lt - 1
    return least, most


def _bare(kind: Any) -> Any:
    """A type without its `| None` or its validators."""
    if get_origin(kind) in (Union, UnionType):
        kind = next(each for each in get_args(kind) if each is not NoneType)
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def seat_names(view: State, seat: str | None, filled: Filled) -> list[str]:
    return view.playing
