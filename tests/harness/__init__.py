"""What the tests play on: a bare table for the rules, and a checked server for the whole bot."""
