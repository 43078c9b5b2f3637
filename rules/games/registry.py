"""The rulesets on offer."""

from typing import Any

from rules.core.ruleset import Ruleset
from rules.games import civil_war, club, imperial_storm, necromunda, pilots, planetary_empires

_ALL: tuple[Ruleset[Any], ...] = (
    civil_war.RULESET,
    pilots.RULESET,
    necromunda.RULESET,
    imperial_storm.RULESET,
    planetary_empires.RULESET,
    club.RULESET,
)
RULESETS: dict[str, Ruleset[Any]] = {rules.key: rules for rules in _ALL}
