"""When forces meet: the sealed choice, the rearguard and the retreat."""
