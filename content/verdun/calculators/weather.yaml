title: Weather Determination
aliases: [weather, wx]
inputs:
  date: {type: date, label: Date of the turn, start: 1916-02-28, step: 7}
  rain_last_turn:
    type: yes/no
    label: Rain or snow last turn
    see: rain
    aliases: [rain last turn, rained last turn, rained, snow last turn, snowed, after rain]
values:
  weather: Weather
  air_observation: Air observation
  movement_loss: Movement points lost
  supply_range: Supply range
steps:
  - doubt: Every date on the aid is a Monday in 1916, so any other date may not be a game turn.
    when: [{date.weekday: not Monday}, {date.year: not 1916}]
  - name: Weather
    roll: d6
    outputs: [result, seen_on, movement_loss, supply]
    grid: |
      Die | Weather | Air observation on | Movement points lost | Supply range (rain/snow)
      1-3 | Fair    | Any                | 0                    | 8
      4   | Drizzle | 3-6                | 1                    | 6
      ≥ 5 | Rain    | 5-6                | 2                    | 5/4
    modifiers:
      - {name: Rain last turn, die: +1, when: {rain_last_turn: yes}}
      - {name: October 16 or later, die: +1, when: {date: ">= 1916-10-16"}}
      - name: A snow date
        becomes: {Rain: Snow}
        see: snow
        when:
          date: [1916-02-28, 1916-03-06, 1916-03-13, 1916-11-20, 1916-11-27, 1916-12-04, 1916-12-11, 1916-12-18]
  # The result waits for the observation die, but the weather is known before it.
  - {set: weather, to: result, name: ""}
  - {set: supply_range, to: supply + 0, when: {result: Fair or Drizzle}}
  - {set: supply_range, to: 5, see: rain, when: {result: Rain}}
  - {set: supply_range, to: 4, see: snow, when: {result: Snow}}
  - {name: Air observation, roll: d6, as: sighting, see: air-observation, when: {result: not Fair}}
  - set: air_observation
    to: yes
    when: [{result: Fair}, {sighting: in seen_on}]
    otherwise: no
    see: air-observation
reminders:
  - {text: Artillery halts unless it has an Engineer., see: rain, when: {result: Rain or Snow}}
  - {text: Add 1 to next turn's weather roll., see: rain, when: {result: Rain or Snow}}
updates:
  - {tracker: date, to: date}
  - {tracker: rain_last_turn, to: yes, when: {result: Rain or Snow}}
  - {tracker: rain_last_turn, to: no, when: {result: Fair or Drizzle}}
examples:
  - {given: {date: 1916-06-05}, dice: [3], expect: Fair, values: {air_observation: yes, supply_range: 8}}
  - given: {date: 1916-11-20, rain_last_turn: yes}
    dice: [3, 4]
    expect: Snow
    values: {air_observation: no, movement_loss: 2, supply_range: 4}
