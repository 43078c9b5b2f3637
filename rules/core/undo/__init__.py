"""Putting things right: adjustments, and the replay behind an undo."""
