"""Timers, deadlines and the times that users type."""
