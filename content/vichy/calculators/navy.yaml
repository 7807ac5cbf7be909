title: Vichy Navy
aliases: [navy, fleet, ship, ships, naval]
batch: ship
inputs:
  pacific:
    type: yes/no
    label: In or near the Pacific
    see: japanese-possession
    aliases: [pacific]
    per_unit: yes
steps:
  - roll: d12
    grid: |
      D12   | The ship becomes
      1-3   | Free French
      4-6   | Scuttled
      7-10  | Vichy
      11-12 | German
    modifiers:
      - name: In the Pacific
        becomes: {Vichy: Japanese, German: Japanese}
        see: japanese-possession
        when: {pacific: yes}
legend:
  Free French: It joins the Allies.
  Scuttled: It leaves the game.
  Vichy: The German player moves it to a sea zone next to the closest Vichy land zone.
  German: It joins the Axis. Swap it for the matching German ship.
  Japanese: Swap it for a Japanese ship.
reminders:
  - text: The German player moves each Vichy ship to a sea zone next to the closest Vichy land zone.
    when: {result: Vichy}
  - text: Ships that Germany gains may make a non-combat move this turn, but may not attack.
    see: acquired-ships
    when: {result: German}
examples:
  - {dice: [11], expect: German}
  - {given: {pacific: yes}, dice: [7], expect: Japanese, chances: {Japanese: 1/2}}
