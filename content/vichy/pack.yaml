format: 1
title: Vichy France
short_title: Vichy
publisher: Edition and publisher unconfirmed
about: >-
  The Vichy France rules of a global Second World War game: how Vichy is created, and the rolls for colonies
  and ships. The rest of the game, and its lists of colonies and ships, are not here.
credits:
  - These rules belong to a global Second World War game whose edition and publisher are unconfirmed.
  - This reference is unofficial. It restates the facts of a reference sheet, and does not replace the rulebook.

glossary:
  D12: twelve-sided die
  Roundel: {means: control marker, text: It shows which nation owns a land zone., see: territory}

calculators: [colonies, navy, surrender]
