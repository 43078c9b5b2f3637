"""Undoing an entry or changing a winner: what may be asked, what would come of it, who must agree, and doing it."""
