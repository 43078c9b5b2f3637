"""The jump to hyperspace."""
