cells:
  - {row: 6, column: 1-2, reads: NE}
