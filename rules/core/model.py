"""The base of everything that is stored, and the refusal that everything may raise."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar, get_args, get_origin

from msgspec import Raw, json
from pydantic import BaseModel, ConfigDict, ValidationError

# Splits a JSON object into its members without parsing them.
_MEMBERS = json.Decoder(dict[str, Raw])


class Model(BaseModel):
    # Forbidding extras makes a renamed field an error, where it would otherwise load as a silent default.
    model_config = ConfigDict(extra="forbid", defer_build=True)


M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Parsed(Generic[M]):
    """A model that is only for reading, since it may share its parts with another.

    A part is one member of a dict of models, such as a gang or a battle. A move changes few of them.
    """

    model: M
    parts: Mapping[str, Mapping[str, Raw]]  # their JSON, by field and key

    @classmethod
    def read(cls, kind: type[M], stored: bytes, beside: "Parsed[M] | None" = None) -> "Parsed[M]":
        """A part whose JSON is the same `beside` is not parsed again: both models hold the one object."""
        fields = _MEMBERS.decode(stored)
        parts = {name: _MEMBERS.decode(fields[name]) for name in _fields_with_parts(kind) if name in fields}
        if beside is None:
            return cls(kind.model_validate_json(stored), parts)
        changed = {}
        for name, members in parts.items():
            known = beside.parts.get(name, {})
            changed[name] = {key: part for key, part in members.items() if known.get(key) != part}
        model = kind.model_validate_json(json.encode(fields | changed))
        for name, members in parts.items():
            if len(changed[name]) < len(members):
                every = getattr(beside.model, name) | getattr(model, name)
                setattr(model, name, {key: every[key] for key in members})
        return cls(model, parts)


@cache
def _fields_with_parts(kind: type[Model]) -> list[str]:
    found = []
    for name, field in kind.model_fields.items():
        # A check on the whole dict would need all of its members.
        if get_origin(field.annotation) is dict and not field.metadata:
            _, member = get_args(field.annotation)
            if isinstance(member, type) and issubclass(member, Model):
                found.append(name)
    return found


class Refused(Exception):
    """A request that the rules do not allow. Its text names the cause and the fix, and is shown in private."""


def first_fault(error: ValidationError) -> tuple[str, str]:
    """Where a validation first failed, and why, in words for a user."""
    fault = error.errors()[0]
    why = fault["msg"].removeprefix("Value error, ").replace("Input should be", "it should be")
    plain = {
        "bool_parsing": "it should be on or off",
        "int_parsing": "it should be a whole number",
        "missing": "it is missing",
        "extra_forbidden": "there is no such key",
    }
    return ".".join(map(str, fault["loc"])), plain.get(fault["type"], why).rstrip(".")
