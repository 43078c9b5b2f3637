"""What the league table and the realm share, and the realm's layout."""
