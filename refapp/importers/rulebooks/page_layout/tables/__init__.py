"""Tables on a page.

`ruled` takes those with lines between their columns, which `lattice` rebuilds.
`unruled` judges the others, which `text` rebuilds. They are looked for twice: `standalone` takes the clear
ones off the page before its figures and columns are found, and `inline` finds the rest among the lines.
`art`, `diagrams`, `contents` and `lists` tell a table from a figure, an index or a list in columns.
Whoever found it, `verify` then holds it against its page, and one that fails goes to `pictures`.
`captions` keeps the titles of tables that stand side by side.
"""
