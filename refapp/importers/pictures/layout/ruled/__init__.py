"""Tables that are found by their lines."""
