"""Crazy Mark's Emporium, and all else that a pilot does between missions."""
