version: 1
about: Searches for no paths. It walks the way it faces, feels its way by whiskers, and attacks what it sees.

schemes: {combat: {}, danger: {}}

conditions:
  too_close: {use: enemy_distance, below: 0.15}

actions:
  turn_round: {use: turn_aside, degrees: 70}

machines:
  main:
    start: wander
    states:
      wander:
        do: [walk_ahead, wander, glance]
        transitions:
          - {if: not whiskers_clear, then: avoid}
          - {if: failed, then: back_out}
          - {if: enemy_visible, then: attack}
      attack:
        do: [walk_ahead, face_enemy, shoot]
        transitions:
          - {if: too_close, then: stand}
          - {if: not whiskers_clear, then: avoid}
          - {if: failed, then: back_out}
          - {if: not enemy_visible, then: wander}
      stand:
        do: [face_enemy, shoot]
        transitions:
          - {if: not too_close, then: attack}
      avoid:
        do: turn_aside
        transitions:
          - {if: done, then: pass}
          - {if: failed, then: pass}
      back_out:
        do: turn_round
        transitions:
          - {if: done, then: pass}
          - {if: failed, then: pass}
      pass: # a few steps on, or it would turn straight back into the obstacle
        do: walk_ahead
        transitions:
          - {if: not whiskers_clear, then: avoid}
          - {after: 0.3, then: wander}
