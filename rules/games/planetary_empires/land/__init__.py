"""The planet's surface: its hexes and their terrain, generated or uploaded."""
