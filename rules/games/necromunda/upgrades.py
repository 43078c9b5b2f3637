"""Campaigns that were stored in older formats."""

from rules.core.ruleset import Upgrade

UPGRADES = {1: Upgrade()}
