"""Giving one button's form its own words, where a command's must suit every use."""

from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import create_model

from rules.core.action import Action, options


@cache
def reworded(action: type[Action[Any]], field: str, **changes: Any) -> type[Action[Any]]:
    """The action, with changes to the `Option` of a required text field. It is journalled as the action itself."""
    fields: dict[str, Any] = {field: Annotated[str, replace(options(action)[field], **changes)]}
    return create_model(action.__name__, __base__=action, __module__=action.__module__, **fields)
