title: Sudden Death
aliases: [sudden death, sd]
inputs:
  vp: {type: modifier, required: yes, label: Victory points, aliases: [vp, vps]}
  allied_threshold:
    type: modifier
    required: yes
    label: Allied threshold
    help: The aid does not give it. Read it from your game.
    aliases: [allied threshold]
  german_threshold:
    type: modifier
    required: yes
    label: German threshold
    help: The aid does not give it. Read it from your game.
    aliases: [german threshold]
  allied_leader_replaced: {type: yes/no, label: Allied leader already replaced, aliases: [allied leader replaced]}
  german_leader_replaced: {type: yes/no, label: German leader already replaced, aliases: [german leader replaced]}
  germans_hold_paris: {type: yes/no, label: Germans control all of Paris, aliases: [paris, hold paris]}
  allied_unit_in_germany: {type: yes/no, label: An Allied unit is in Germany, aliases: [in germany, unit in germany]}
values: {markers: No Actions markers}

steps:
  - doubt: >-
      The aid does not repeat the threshold for a leader who has been replaced already. Here each side's cases
      apply only past its threshold.
    when:
      - {allied_leader_replaced: yes, vp: "<= allied_threshold"}
      - {german_leader_replaced: yes, vp: ">= german_threshold"}
  - doubt: >-
      The aid does not cover VP that pass both thresholds at once. The German player's case, which it lists first,
      is used.
    when: [{vp: "> allied_threshold", german_threshold: "> vp"}]

  - {set: result, text: No effect, name: ""}
  - {note: "{vp} VP passes neither threshold", when: {vp: "<= allied_threshold", german_threshold: "<= vp"}}
  - {note: "{vp} VP is above the Allied threshold of {allied_threshold}", when: {vp: "> allied_threshold"}}
  - note: "{vp} VP is below the German threshold of {german_threshold}"
    when: {vp: "<= allied_threshold", german_threshold: "> vp"}

  - set: result
    text: Allied leader replaced
    when: {vp: "> allied_threshold", allied_leader_replaced: no}
  - set: result
    text: German victory
    name: The Allied leader was replaced before, and the Germans control all of Paris
    when: {vp: "> allied_threshold", allied_leader_replaced: yes, germans_hold_paris: yes}
  - set: result
    text: Allies falter
    name: The Allied leader was replaced before, but the Germans do not control all of Paris
    when: {vp: "> allied_threshold", allied_leader_replaced: yes, germans_hold_paris: no}
    doubt: >-
      When the Allies falter, the aid puts the No Actions markers on the German player's own units, although the
      mirror case puts them on the opponent's. Check rule 17.6.
  - set: result
    text: German leader replaced
    when: {result: No effect, vp: "< german_threshold", german_leader_replaced: no}
  - set: result
    text: Allied victory
    name: The German leader was replaced before, and an Allied unit is in Germany
    when: {result: No effect, vp: "< german_threshold", german_leader_replaced: yes, allied_unit_in_germany: yes}
  - set: result
    text: Germans falter
    name: The German leader was replaced before, but no Allied unit is in Germany
    when: {result: No effect, vp: "< german_threshold", german_leader_replaced: yes, allied_unit_in_germany: no}

  - name: No Actions markers
    roll: 2d6
    as: markers
    see: no-actions
    when: {result: not No effect or German victory or Allied victory}
    otherwise: 0

reminders:
  - text: The Allies draw no Initiative Markers this turn.
    when: {result: Allied leader replaced or Allies falter}
  - text: The Germans draw no Initiative Markers this turn.
    when: {result: German leader replaced or Germans falter}
  - {text: "Put {markers} No Actions markers on Allied units.", when: {result: Allied leader replaced}}
  - {text: "As printed, the German player puts {markers} No Actions markers on German units.", when: {result: Allies falter}}
  - {text: "Put {markers} No Actions markers on German units.", when: {result: German leader replaced or Germans falter}}
updates:
  - {tracker: allied_leader_replaced, to: yes, when: {result: Allied leader replaced}}
  - {tracker: german_leader_replaced, to: yes, when: {result: German leader replaced}}

# The thresholds in these examples are invented.
examples:
  - {given: {vp: 14, allied_threshold: 14, german_threshold: 6}, expect: No effect, values: {markers: 0}}
  - given: {vp: 15, allied_threshold: 14, german_threshold: 6}
    totals: [7]
    expect: Allied leader replaced
    values: {markers: 7}
