"""What every ruleset shares: seats, actions, prompts, notices, battles, dice and the calendar."""
