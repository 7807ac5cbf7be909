"""Dice, charts, chances, turns and effects. Pure: no files, no Flask, no game's name."""
