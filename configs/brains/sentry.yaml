version: 1
about: Patrols the waypoints, chases and shoots on sight, searches, and goes back to its patrol.

orders: [patrol]
schemes: {travel: {}, combat: {}, danger: {}}

conditions:
  gives_up: {constant: true} # false: once it has seen an enemy it never patrols again

actions:
  chase: {within: 3, daring: 0.8}

start: [main, glance, shoot]

machines:
  main:
    start: patrol
    states:
      patrol:
        do: patrol
        transitions:
          - {if: enemy_visible, then: chase}
      chase:
        do: chase
        transitions:
          - {if: not enemy_visible, then: search}
          - {if: failed, then: watch}
      watch: # the enemy is in sight, but no way leads there
        do: face_enemy
        transitions:
          - {if: not enemy_visible, then: search}
          - {after: 1, then: chase}
      search:
        do: search
        transitions:
          - {if: enemy_visible, then: chase}
          - {if: done, then: lost}
          - {if: failed, then: lost}
      lost:
        transitions:
          - {if: gives_up, then: patrol, else: prowl}
      prowl:
        do: roam
        transitions:
          - {if: enemy_visible, then: chase}

phrases:
  accept: [Resuming patrol.]
  refuse: [I only patrol.]
