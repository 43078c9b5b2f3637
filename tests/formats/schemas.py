"""The JSON Schema of everything that is stored, without the names and descriptions that may change freely."""

import json
import pkgutil
from importlib import import_module
from pathlib import Path

import rules
from rules.core.action import Action, Query
from rules.core.engine import CORE_ACTIONS
from rules.core.model import Model
from rules.core.ruleset import decisions_in
from rules.core.state import Owed, State
from rules.games.registry import RULESETS
from rules.storage.codec import FORMAT

FOLDER = Path(__file__).parent / str(FORMAT) / "schemas"
PARTS = ("core", *RULESETS)


def schema(model):
    whole = model.model_json_schema(mode="serialization")
    return _shape(whole, whole.get("$defs", {}))


def _shape(node, definitions, within=()):
    if isinstance(node, list):
        return [_shape(each, definitions, within) for each in node]
    if not isinstance(node, dict):
        return node
    shape = {}
    for key, value in node.items():
        if key == "$ref":
            name = value.rpartition("/")[2]
            shape |= {"recursive": True} if name in within else _shape(definitions[name], definitions, (*within, name))
        elif key == "properties":
            shape[key] = {field: _shape(each, definitions, within) for field, each in value.items()}
        elif key == "default":
            shape[key] = value
        elif key not in ("$defs", "title", "description"):
            shape[key] = _shape(value, definitions, within)
    return shape


def _subclasses(model):
    return {each for child in model.__subclasses__() for each in (child, *_subclasses(child))}


def _other_models(part):
    """Those that are stored by themselves, such as entries, notices, pictures and the records in texts."""
    for module in pkgutil.walk_packages(rules.__path__, "rules."):
        import_module(module.name)
    for model in _subclasses(Model):
        package = next((game.key for game in RULESETS.values() if model.__module__.startswith(game.package)), "core")
        if model.__module__.startswith("rules.") and package == part and not issubclass(model, Action | Owed | State):
            yield model


def stored_models(part):
    if part == "core":
        models = {}
        actions = CORE_ACTIONS
        decisions = decisions_in("rules.core")
    else:
        game = RULESETS[part]
        models = {"state": game.state}
        actions = game.all_actions
        decisions = decisions_in(game.package)
    models |= {f"action {each.kind}": each for each in actions if not issubclass(each, Query)}
    models |= {f"decision {each.kind}": each for each in decisions}
    inside = {
        name for each in models.values() for name in each.model_json_schema(mode="serialization").get("$defs", {})
    }
    for each in _other_models(part):
        if each.__name__ not in inside:
            models[f"{each.__module__.rpartition('.')[2]} {each.__name__}"] = each
    return models


def present(part):
    return {name: schema(model) for name, model in sorted(stored_models(part).items())}


def committed(part):
    return json.loads((FOLDER / f"{part}.json").read_text("utf-8"))


def changed(old, new):
    return sorted(name for name in old | new if old.get(name) != new.get(name))


def write():
    """One model to a line, so that a diff names what has changed."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    for part in PARTS:
        lines = [f"{json.dumps(name)}: {json.dumps(each, sort_keys=True)}" for name, each in present(part).items()]
        (FOLDER / f"{part}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
