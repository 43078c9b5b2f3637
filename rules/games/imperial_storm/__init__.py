"""Imperial Storm II: secret fleet orders under fog of war, with battles played out in X-Wing Alliance."""

from rules.games.imperial_storm.ruleset import ImperialStorm

RULESET = ImperialStorm()
