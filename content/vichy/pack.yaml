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

synonyms:
  - [Marseilles, Marseille]
  - [Indo China, Indochina, FIC, Vietnam]
  - [ship, naval unit, boat, warship, vessel]
  - [navy, fleet]
  - [Comintern, Soviets, USSR, Russia, communists]
  - [British, UK, Britain, Brits, Commonwealth]
  - [land zone, territory]
  - [income, IPP, IPC, revenue]
  - [money, cash, treasury]
  - [Free French, Free France, FF, Gaullist]
  - [capital, capitol]

calculators: [colonies, navy, surrender]
