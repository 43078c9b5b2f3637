"""Pilot careers: Jemima Fawr's X-Wing campaign, in which Rebel pilots fly together against the GM."""

from rules.games.pilots.ruleset import Pilots

RULESET = Pilots()
