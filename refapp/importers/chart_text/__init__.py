"""What words say about a chart: whether it is a combat's, and its dice, rounding and edges.

The chart importer asks this of a chart's own text, and the store of the whole game's.
"""
