"""Campaigns as the bot uses them: the service that cogs call, and the SQLite store behind it."""
