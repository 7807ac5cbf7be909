title: Vichy Surrender
aliases: [surrender, vichy surrender, navy surrender, surrender navy, fleet surrender]
batch: ship
steps:
  - roll: d12
    grid: |
      D12   | The Vichy ship becomes
      1-6   | Free French
      7-10  | Scuttled
      11-12 | German
reminders:
  - text: Every Vichy colony turns Free French, along with the units in it.
examples:
  - {dice: [7], expect: Scuttled}
