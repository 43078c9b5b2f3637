"""What admirals order in secret, and how it is carried out when the turn locks."""
