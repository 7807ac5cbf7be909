title: Replacements Chart
aliases: [replacements, repl, replacement chart]
inputs:
  assaults: {type: count, label: All assaults, aliases: [assault, assaults]}
  disordered: {type: count, label: Friendly disordered units, aliases: [disordered, disorder]}
values: {}
steps:
  - {set: sum, to: assaults + disordered, name: Assaults and disordered units}
  - {set: working_total, to: sum / 2, round: down, name: "Halved, the working total is {working_total}"}
  - doubt: The aid does not say how to halve an odd sum. It is rounded down here; up would give the next column.
    when: [{sum: odd, working_total: 6-17}]
  - name: Replacements
    roll: 2d6
    columns: working_total
    grid: |
      2d6 | ≤6 | 7 | 8 | 9 | 10 | 11 | 12 | 13 | 14 | 15 | 16 | 17 | ≥18
      2   | 1  | 1 | 1 | 2 | 2  | 2  | 3  | 3  | 3  | 4  | 4  | 5  | 5
      3   | 1  | 1 | 2 | 2 | 2  | 3  | 3  | 3  | 4  | 4  | 5  | 5  | 6
      4   | 1  | 2 | 2 | 2 | 3  | 3  | 3  | 4  | 4  | 5  | 5  | 6  | 6
      5   | 2  | 2 | 2 | 3 | 3  | 3  | 4  | 4  | 5  | 5  | 6  | 6  | 7
      6   | 2  | 2 | 3 | 3 | 3  | 4  | 4  | 5  | 5  | 6  | 6  | 7  | 7
      7   | 2  | 3 | 3 | 3 | 4  | 4  | 5  | 5  | 6  | 6  | 7  | 7  | 8
      8   | 3  | 3 | 3 | 4 | 4  | 5  | 5  | 6  | 6  | 7  | 7  | 8  | 8
      9   | 3  | 3 | 4 | 4 | 5  | 5  | 6  | 6  | 7  | 7  | 8  | 8  | 9
      10  | 3  | 4 | 4 | 5 | 5  | 6  | 6  | 7  | 7  | 8  | 8  | 9  | 9
      11  | 4  | 4 | 5 | 5 | 6  | 6  | 7  | 7  | 8  | 8  | 9  | 9  | 10
      12  | 4  | 5 | 5 | 6 | 6  | 7  | 7  | 8  | 8  | 9  | 9  | 10 | 10
reminders:
  - {text: Each replacement step that you take gives the enemy 1 VP., see: replacement-procedure}
  - text: Afterwards the Replacement Track resets to zero, and what you did not use is lost.
    see: replacement-procedure
examples:
  - {given: {assaults: 14, disordered: 7}, totals: [7], column: 10, expect: 4}
