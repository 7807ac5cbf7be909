title: Reserves Chart
aliases: [reserves, reserve]
inputs:
  steps: {type: count, label: Replacement steps taken, aliases: [step, steps]}
  side:
    choices: [french, german]
    required: yes
    labels: {french: French, german: German}
    words: {french: [france], german: [germans, germany]}
  date: {type: date, label: Date of the turn, start: 1916-02-28, step: 7}
steps:
  - doubt: Every date on the aid is a Monday in 1916, so any other date may not be a game turn.
    when: [{date.weekday: not Monday}, {date.year: not 1916}]
  - {result: 0, name: "No steps were taken, so there is no roll. Reserves: {result}", when: {steps: 0}}
  - name: Reserves
    roll: 2d6
    columns: steps
    grid: |
      2d6   | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10
      2-4   | 0 | 0 | 0 | 1 | 1 | 2 | 2 | 3 | 3 | 4
      5-7   | 0 | 0 | 1 | 1 | 2 | 2 | 3 | 3 | 4 | 4
      8-10  | 0 | 1 | 1 | 2 | 2 | 3 | 3 | 4 | 4 | 5
      11-12 | 1 | 1 | 2 | 2 | 3 | 3 | 4 | 4 | 5 | 5
    above:
      doubt: The chart stops at 10 steps, the most that the Replacements Chart gives. The 10 column is used.
    modifiers:
      - {name: French up to May 1 (Pétain), die: +1, when: {side: french, date: "<= 1916-05-01"}}
      - {name: French after May 1 (Nivelle), die: -1, when: {side: french, date: "> 1916-05-01"}}
      - {name: Germans after July 3 (Somme), die: +1, when: {side: german, date: "> 1916-07-03"}}
reminders:
  - text: Each step that goes to Operations Reserves takes 1 VP back from the enemy.
    when: {result: "> 0"}
  - text: Afterwards the Replacement Track resets to zero, and what you did not use is lost.
    see: replacement-procedure
examples:
  - {given: {steps: 3, side: french, date: 1916-05-01}, totals: [4], row: 5-7, expect: 1}
  - {given: {steps: 3, side: french, date: 1916-05-08}, totals: [5], row: 2-4, expect: 0}
