"""What a gang does between one battle and the next."""
