"""Rulebooks, card lists and charts, turned into pack files."""
