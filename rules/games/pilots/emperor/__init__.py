"""The Imperial side, which the GM plays as Campaign Emperor."""
