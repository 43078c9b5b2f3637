"""Who plays, and who runs the campaign."""
