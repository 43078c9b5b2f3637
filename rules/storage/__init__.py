"""SQLite, the journal, exports and backups."""
