"""What a club writes for itself, in any game: counters, rewards and dice tables, and the files that hold them."""
