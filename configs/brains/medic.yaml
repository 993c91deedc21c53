version: 1
about: A soldier that puts its partner's health first, and keeps medkits in stock.
extends: soldier

pair: auto

schemes:
  companion: {reserve: 1}
  supply: {partner_range: 18}

conditions:
  short_of_medkits: {below: 4}
  medkit_near: {below: 30, until: 40}
  out_of_medkits: {use: medkits, below: 1}
  trouble: {any: [threatened, was_hit, heard_noise]}

actions:
  follow: {rest: 2.4, far: 3.2}
  escort: {use: follow, near: 0.9, rest: 1.3, far: 1.5} # within reach, so that a medkit comes in time

planners:
  main:
    goals:
      stand_by: {priority: 84, when: [trouble, has_partner, can_heal, not ordered], want: not trouble}
      resupply: {priority: 75, when: [out_of_medkits, medkit_near, not in_range, not ordered], want: not short_of_medkits}
    actions:
      escort: {gives: not trouble}
