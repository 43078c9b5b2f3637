"""The Discord side of Adjutant. It knows no rule of any game."""
