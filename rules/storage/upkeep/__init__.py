"""Looking after the database as a whole: backups, checks for damage, and scrubbing."""
