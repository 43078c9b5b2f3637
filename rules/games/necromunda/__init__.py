"""Eternal Necromunda: a gang campaign that needs no arbitrator."""

from rules.games.necromunda.ruleset import Necromunda

RULESET = Necromunda()
