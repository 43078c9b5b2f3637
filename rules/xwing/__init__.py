"""X-Wing Miniatures: card facts and squad files, for the rulesets that are played with it."""
