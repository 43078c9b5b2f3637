"""Eternal Necromunda: a gang campaign that needs no arbitrator."""

from rules.necromunda.ruleset import Necromunda

RULESET = Necromunda()
