"""Battles, from the challenge to an agreed result. What a result means is the game's business."""
