"""Galactic Civil War: a two-sided map campaign for X-Wing Miniatures."""

from rules.games.civil_war.ruleset import CivilWar

RULESET = CivilWar()
