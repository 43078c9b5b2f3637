"""From the id of a button, menu or form to the method that handles it.

This is not left to discord.py's DynamicItem. That gives no answer to an id that it does not know, or to a button that
has just been taken off its message, and it can't route a form, which would then be lost in a restart.
"""

import inspect
import re
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from bot.ui.replies import Interaction
from rules.core.model import Refused

STRANGE = "That button no longer does anything."
Handler = Callable[..., Coroutine[Any, Any, None]]
H = TypeVar("H", bound=Handler)


def route(name: str) -> Callable[[H], H]:
    """Marks the method for ids made by `controls.custom_id(name, ...)`. It takes the interaction, then the parts."""

    def mark(method: H) -> H:
        vars(method)["route"] = name
        return method

    return mark


class Router:
    def __init__(self) -> None:
        self.handlers: dict[str, Handler] = {}
        self._signatures: dict[str, inspect.Signature] = {}

    def add(self, owner: object) -> None:
        for _, method in inspect.getmembers(owner, inspect.ismethod):
            if name := getattr(method, "route", None):
                assert name not in self.handlers, f"Two methods handle {name}"
                self.handlers[name] = method
                self._signatures[name] = inspect.signature(method)

    async def handle(self, interaction: Interaction) -> None:
        data: Any = interaction.data
        name, *parts = data["custom_id"].split(":")
        if name not in self.handlers:
            raise Refused(STRANGE)
        await self.handlers[name](interaction, *_arguments(self._signatures[name], parts))


def _arguments(signature: inspect.Signature, parts: list[str]) -> list[object]:
    """The parts of an id as the handler's annotations want them. An id that does not fit is not one of ours."""
    try:
        bound = signature.bind("interaction", *parts)
    except TypeError:
        raise Refused(STRANGE) from None
    for name, part in bound.arguments.items():
        kind = signature.parameters[name].annotation
        if kind == int | None and not part:
            bound.arguments[name] = None
        elif kind in (int, int | None):
            if not re.fullmatch("-?[0-9]{1,18}", part):
                raise Refused(STRANGE)
            bound.arguments[name] = int(part)
    return list(bound.args[1:])
