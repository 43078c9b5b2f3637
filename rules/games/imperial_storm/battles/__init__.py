"""A battle that the GM plays out: the tactics, the skirmish sheet and the result."""
