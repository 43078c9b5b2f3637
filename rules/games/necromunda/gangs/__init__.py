"""Founding a gang, and keeping its list."""
