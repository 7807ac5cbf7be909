title: Combat Table
roll: d6
columns: odds
grid: |
  Die | 1-2 | 1-1 | 2-1 | 3-1
  1   | AE  | AR  | AR  | NE
  2   | AE  | AR  | NE  | DR
  3   | AR  | NE  | DR  | DR
  4   | AR  | NE  | DR  | DR
  5   | NE  | DR  | DR  | DE
  6   | DR  | DR  | DE  | DE
inputs:
  terrain: [clear, woods]
modifiers:
  - {name: Defender in woods, shift: 1L, when: {terrain: woods}}
order: [AE, AR, NE, DR, DE]
legend:
  AE: The attacker is eliminated.
  AR: The attacker retreats.
  NE: No effect.
  DR: The defender retreats.
  DE: The defender is eliminated.
examples:
  - {given: {attack: 9, defense: 3, terrain: woods}, dice: [2], expect: NE}
