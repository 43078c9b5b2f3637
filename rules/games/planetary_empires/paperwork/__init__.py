"""What each army owes after a battle."""
