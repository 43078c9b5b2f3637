"""Text as users read and type it."""
