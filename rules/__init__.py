"""Campaign rules and their storage. Nothing here knows about Discord."""
