"""The real bot on a simulated server, in a terminal or a browser."""
