"""A mission, from its briefing to its end."""
