format: 1
title: "Old Game"
about: Written for format 1. It must open as it stands in every later release, so never edit it.
glossary:
  MP: movement point
turns:
  count: 6
  sequence:
    - entry: movement-phase
    - entry: combat-phase
      notes:
        - {text: Bogged Down units recover., see: bogged-down, when: {turn: 3 or 6}}
trackers:
  vp: {type: modifier, label: Victory points}
synonyms:
  - [marsh, swamp]
