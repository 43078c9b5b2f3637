"""What a recording must hold, and what a move or a position contributes to it. Each item is a line of text."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args, get_origin
from unittest.mock import patch

from pydantic import BaseModel

from rules.core.action import Action, Query
from rules.core.battles.results import late_prompts
from rules.core.engine import CORE_ACTIONS, Position
from rules.core.prompt import Prompt
from rules.core.ruleset import Ruleset
from rules.core.seats.seating import ways_in

ROOT = Path(__file__).parents[2]
WON = "situation ended by its rules"
# Several questions that come from one line of the source, and differ only in their ids.
DOWNTIME_STEPS = ("worthy", "discard", "mould", "doctor", "cave", "search", "keep", "roll", "finish")


def required(rules: Ruleset[Any]) -> set[str]:
    actions = (*CORE_ACTIONS, *rules.actions, *rules.instead.values())
    needed = {_action(action) for action in actions if not issubclass(action, Query)}
    needed |= {f"model {_name(model)}" for model in _models(rules.state)}
    for package in ("rules.core", type(rules).__module__.rpartition(".")[0]):
        needed |= {f"prompt {site}" for site in _prompt_sites(ROOT / package.replace(".", "/"))}
    if rules.key == "necromunda":
        needed |= {f"stem {step}" for step in DOWNTIME_STEPS}
    return needed


@contextmanager
def tracing_prompts() -> Iterator[None]:
    """Have each prompt remember the line that made it, which is what tells one kind from another."""
    build = Prompt.__init__

    def traced(prompt: Prompt, *args: Any, **kwargs: Any) -> None:
        build(prompt, *args, **kwargs)
        caller = sys._getframe(1)
        prompt.__dict__["site"] = (caller.f_code.co_filename, caller.f_lineno)

    with patch.object(Prompt, "__init__", traced):
        yield


def of_action(action: Action[Any]) -> set[str]:
    name = _action(type(action))
    return {name} | {f"option {name}.{field}" for field in action.model_dump(exclude_defaults=True)}


def of_prompt(prompt: Prompt) -> set[str]:
    site = _site(*prompt.__dict__["site"])
    # Some ids begin with a name or a number, and have no stem.
    stem = re.match("[a-z]*", prompt.id)[0]
    answers = {f"answer {site} {stem} {answer.action.kind}" for answer in prompt.answers}
    return {f"prompt {site}", f"stem {stem}", *answers}


def of_position(position: Position) -> set[str]:
    state = position.state
    found: set[str] = set()
    _walk(state, found)
    if state.phase == "ended" and state.outcome != "Ended by the GM.":
        found.add(WON)
    for prompt in (*position.prompts, *late_prompts(state), *ways_in(state, position.rules.seating.founded)):
        found |= of_prompt(prompt)
    return found


def _name(model: type) -> str:
    return f"{model.__module__}.{model.__name__}"


def _action(action: type[Action[Any]]) -> str:
    return f"action {action.kind} ({_name(action)})"


def _models(annotation: Any) -> set[type]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        annotation.model_rebuild()
        return {annotation}.union(*(_models(field.annotation) for field in annotation.model_fields.values()))
    return set().union(*map(_models, get_args(annotation)))


@cache
def _fields(model: type[BaseModel]) -> list[tuple[str, str, Any, bool]]:
    return [
        (name, f"field {_name(model)}.{name}", field.default, get_origin(field.annotation) is Literal)
        for name, field in model.model_fields.items()
    ]


def _walk(value: Any, found: set[str]) -> None:
    """Note each model, each field that is not at its default, and each value of a field that has only a few."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for each in value:
            if not isinstance(each, str | int):
                _walk(each, found)
    elif isinstance(value, BaseModel):
        found.add(f"model {_name(type(value))}")
        for name, item, default, few in _fields(type(value)):
            held = getattr(value, name)
            if few:
                found.add(f"{item}={held}")
            elif held != default:
                found.add(item)
            if held and not isinstance(held, str | int):
                _walk(held, found)


@cache
def _site(file: str, line: int) -> str:
    return f"{Path(file).relative_to(ROOT)}:{line}"


def _prompt_sites(folder: Path) -> Iterator[str]:
    for file in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == Prompt.__name__:
                yield _site(str(file), node.lineno)
