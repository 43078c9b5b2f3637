"""The rule file: its parts, what makes it playable, changing one value in it, and saying it back in words."""
