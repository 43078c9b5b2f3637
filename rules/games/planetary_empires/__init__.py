"""Planetary Empires: a hex-map campaign for Warhammer 40,000."""

from rules.games.planetary_empires.ruleset import PlanetaryEmpires

RULESET = PlanetaryEmpires()
