"""Finding the entry, the calculation or the turn that a player's words ask for."""
