"""The games. Each is pure, and imports no other."""
