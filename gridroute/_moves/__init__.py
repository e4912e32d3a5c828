"""The frozen values in which the built-in rules state their moves. None names a world."""
