"""From a challenge to a settled result."""
