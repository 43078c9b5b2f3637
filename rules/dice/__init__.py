"""Dice in chat: one reading of the notation, shared by rolls and odds. Campaign dice are in `core.rolls`."""
