"""Slash commands and their buttons, by subject. The client gives each cog the services that it uses."""
