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

planners:
  main:
    goals:
      resupply: {priority: 75, when: [out_of_medkits, medkit_near, not in_range, not ordered], want: not short_of_medkits}
