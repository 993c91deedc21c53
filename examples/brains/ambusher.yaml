version: 1
about: Moves, lies in wait, and fights whoever comes close.

schemes: {travel: {}, combat: {}, danger: {}}
start: [main, glance, shoot]

conditions:
  hurt: {use: health, below: 0.4, until: 0.7}
  enemy_close: {use: enemy_distance, below: 0.6, until: 0.9}

actions:
  announce: {use: say, phrase: in_position}

planners:
  main:
    goals:
      survive: {priority: 90, want: not hurt}
      ambush: {priority: 50, when: enemy_close, want: not enemy_known}
    actions:
      heal_self: {needs: can_heal, gives: not hurt}
      strafe: {needs: armed, gives: not enemy_known}
    fallback: lurk

machines:
  lurk:
    states:
      move:
        do: roam
        transitions:
          - {after: 6, then: watch}
      watch:
        enter: announce
        do: look_around
        transitions:
          - {if: was_hit, then: move}
          - {after: 10, then: move}

phrases:
  in_position: [In position.]
