"""A club's own league or campaign, for any game. Its rules are a file."""

from rules.games.club.ruleset import ClubRules

RULESET = ClubRules()
