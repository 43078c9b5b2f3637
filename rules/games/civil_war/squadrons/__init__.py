"""What each side flies: its cards, squads, recruits and dead."""
