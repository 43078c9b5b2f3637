"""A round, from construction to the reckoning."""
