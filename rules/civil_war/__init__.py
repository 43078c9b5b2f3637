"""Galactic Civil War: a two-sided map campaign for X-Wing Miniatures."""

from rules.civil_war.ruleset import CivilWar

RULESET = CivilWar()
