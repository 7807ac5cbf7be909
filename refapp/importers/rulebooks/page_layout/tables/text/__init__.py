"""Rebuilds a table from where its words stand.

`cells` cuts up the lines, and `extent` and `neighbours` say which of them belong together. `columns` finds
the columns, and `grid` puts each cell into its own. `headings` and `rows` then join the lines into rows.
"""
