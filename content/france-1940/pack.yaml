format: 1
title: France, 1940
short_title: France 1940
publisher: Avalon Hill, 1972
about: >-
  The turn track and the combat, air and terrain charts. The sequence of play, the meaning of the combat results
  and the victory point values are not here.
credits:
  - "France, 1940: The Game of German Blitzkrieg in the West was published by The Avalon Hill Company in 1972."
  - This reference is unofficial. It restates the charts of a mapboard with art by John Cooper, and does not replace the rulebook.

glossary:
  CRT: {means: combat results table, see: combat-results}
  MP: {means: movement point, see: terrain-effects}
  TEC: {means: terrain effects chart, see: terrain-effects}
  VP: {means: victory point, see: victory-points}

synonyms:
  - [forest, woods]
  - [swamp, marsh]
  - [city, town]
  - [aircraft, aircraft element, plane, air unit]
  - [mechanized, motorized, armor, tank, panzer]
  - [Ground Support Element, GSE]
  - [fortified, Maginot, fort]
  - [rear, behind]

calculators: [combat-results, air-superiority]

trackers:
  vp: {type: count, label: Victory points, see: victory-points}

turns:
  labels:
    - May 10-11
    - May 12-13
    - May 14-15
    - May 16-17
    - May 18-19
    - May 20-21
    - May 22-23
    - May 24-25
    - May 26-27
    - May 28-29
