title: Somme Withdrawal
aliases: [somme, withdrawal, somme withdrawal]
inputs:
  already_rolled:
    type: choices
    label: Numbers rolled on earlier turns
    choices: [1, 2, 3, 4, 5, 6]
    aliases: [already rolled, already, used]
values:
  infantry: Infantry
  artillery: Artillery and HQ
steps:
  - roll: d6
    reroll: {roll: in already_rolled}
    outputs: [infantry, artillery]
    grid: |
      Die | Infantry | Artillery, HQ
      1   | 2B, R    | H
      2   | 2B, 2R   | H
      3   | 3R       | 2H
      4   | 3R       | 2H
      5   | 4R       | 2H
      6   | 4R       | HQ, 3H
legend:
  2B, R / H: Two battalions, one regiment and one heavy artillery unit
  2B, 2R / H: Two battalions, two regiments and one heavy artillery unit
  3R / 2H: Three regiments and two heavy artillery units
  4R / 2H: Four regiments and two heavy artillery units
  4R / HQ, 3H: Four regiments, one headquarters and three heavy artillery units
reminders:
  - text: Withdraw only on July turns, and take the units off when the Weather Phase ends.
updates:
  - {tracker: already_rolled, add: roll}
examples:
  - {given: {already_rolled: [3]}, dice: [3, 4], row: 4, values: {infantry: 3R, artillery: 2H}}
  - {given: {already_rolled: [1, 2, 3, 4, 5, 6]}, refused: already_rolled}
