"""The reference that board wargamers keep beside the map."""
