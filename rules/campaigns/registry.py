"""The rulesets on offer."""

from typing import Any

from rules import civil_war
from rules.core.ruleset import Ruleset

_ALL: tuple[Ruleset[Any], ...] = (civil_war.RULESET,)
RULESETS: dict[str, Ruleset[Any]] = {rules.key: rules for rules in _ALL}
