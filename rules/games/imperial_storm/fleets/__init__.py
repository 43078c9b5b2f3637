"""Capital ships, squadrons, wings and task forces."""
