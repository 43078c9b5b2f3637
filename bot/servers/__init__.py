"""The bot's standing in each server: the commands listed there, its permissions, and who is still a member."""
