version: 1
about: Chases the nearest enemy, and runs from it while it has the power effect. Never shoots.

schemes:
  travel: {}
  combat: {wounded: 0, focus: 0, loyalty: 0.1, threat_span: 10, patience: 0}

actions:
  chase: {within: 0}

machines:
  main:
    start: prowl
    states:
      prowl:
        do: roam
        transitions:
          - {if: enemy_has_power, then: evade}
          - {if: enemy_known, then: chase}
      chase:
        do: chase
        transitions:
          - {if: enemy_has_power, then: evade}
          - {if: not enemy_known, then: prowl}
          - {if: failed, then: drift}
      drift: # no way leads to the enemy
        do: roam
        transitions:
          - {after: 2, then: prowl}
      evade:
        do: fall_back
        transitions:
          - {if: not enemy_has_power, then: chase}
          - {if: failed, then: drift}
