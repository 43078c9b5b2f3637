"""Marking the stored fields that hold seats' names, so that one walk can rename a seat in any game."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel

from rules.core.words.names import fold

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Names:
    among_words: bool = False
    when: Callable[[Any], bool] | None = None  # given the state, for a field that holds seats only under some rules


SeatName = Annotated[str, Names()]
# Seats' names among fixed words, such as "A v B". Never a fighter's or a unit's, which might be the same.
Wording = Annotated[str, Names(among_words=True)]


@cache
def _fields_with_names(model: type[BaseModel]) -> dict[str, Any]:
    kinds = {name: field.rebuild_annotation() for name, field in model.model_fields.items()}
    return {name: kind for name, kind in kinds.items() if _holds_names(kind)}


def _holds_names(kind: Any) -> bool:
    if get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel):
        return bool(_fields_with_names(kind))
    return isinstance(kind, Names) or any(map(_holds_names, get_args(kind)))


class Renamer:
    def __init__(self, now_called: Mapping[str, str], state: BaseModel) -> None:
        """`now_called` has every name that any seat has had, with its present one."""
        self._now_called = now_called
        self._folded = {fold(name): now for name, now in now_called.items()}
        self._state = state
        # The longest first, so that Red is not found in Red Dogs.
        names = sorted(now_called, key=len, reverse=True)
        self._any_name = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")

    def renamed(self, model: M) -> M:
        """A copy, which shares every part that has no old name in it."""
        changed = self.changes(model)
        return model.model_copy(update=changed) if changed else model

    def changes(self, model: BaseModel) -> dict[str, Any]:
        """The fields that have an old name in them, with their new values."""
        changed = {}
        for name, kind in _fields_with_names(type(model)).items():
            old = getattr(model, name)
            new = self._rewritten(old, kind) if old else old
            if new != old:
                changed[name] = new
        return changed

    def _rewritten(self, value: Any, kind: Any) -> Any:
        if isinstance(value, BaseModel):
            return self.renamed(value)
        if value is None:
            return None
        origin = get_origin(kind)
        parts = get_args(kind)
        if origin is Annotated:
            mark = next((each for each in parts if isinstance(each, Names)), None)
            return self._text(value, mark) if mark else self._rewritten(value, parts[0])
        if origin in (Union, UnionType):
            return self._rewritten(value, next(each for each in parts if each is not NoneType))
        if origin is list:
            return [self._rewritten(each, parts[0]) for each in value]
        if origin is tuple:
            kinds = [parts[0]] * len(value) if parts[-1] is ... else parts
            return tuple(map(self._rewritten, value, kinds))
        if origin is dict:
            return {self._rewritten(key, parts[0]): self._rewritten(each, parts[1]) for key, each in value.items()}
        return value

    def _text(self, text: str, mark: Names) -> str:
        if mark.when and not mark.when(self._state):
            return text
        if mark.among_words:
            return self._any_name.sub(lambda found: self._now_called[found[0]], text)
        return self._now_called.get(text) or self._folded.get(fold(text), text)
