"""The small working pack that `refapp new` writes. Its rules are invented."""

import json

from refapp.packs.model import FORMAT

_MANIFEST = """\
format: {format}
title: {title}
about: Replace these invented rules with your game's, then run refapp check.
glossary:
  MP: movement point
turns:
  count: 6
  sequence:
    - entry: movement-phase
    - entry: combat-phase
      notes:
        - {{text: Bogged Down units recover., see: bogged-down, when: {{turn: 3 or 6}}}}
"""

_RULES = """\
# 1.0 Movement Phase

```yaml
id: movement-phase
kind: phase
```

Move each of your units up to its MP. A unit that enters a marsh is Bogged Down (1.1).

## 1.1 Bogged Down

```yaml
id: bogged-down
kind: marker
summary: Moves one hex and cannot attack.
aliases: [stuck]
effects:
  hexes: 1
  cannot: [attack]
```

The unit may move one hex and cannot attack. It recovers on turns 3 and 6.

# 2.0 Combat Phase

```yaml
id: combat-phase
kind: phase
```

Divide the attack strength by the defense strength, round down, and roll on the Combat Table.
"""

_COMBAT = """\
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
"""


def starter_files(game: str, title: str | None = None) -> dict[str, str]:
    """Each file's path within the pack, and its text."""
    quoted = json.dumps(title or game.replace("-", " ").title(), ensure_ascii=False)
    return {
        "pack.yaml": _MANIFEST.format(format=FORMAT, title=quoted),
        "rules.md": _RULES,
        "calculators/combat.yaml": _COMBAT,
    }
