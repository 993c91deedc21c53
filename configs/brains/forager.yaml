version: 1
about: Eats what is smaller, and flees what is bigger. Sizes are radii.

schemes: {travel: {}}
start: [main, spread]

sets:
  hunters:
    kind: [player, monster]
    team: enemy
    where: it.radius > self.radius * 1.05 and it.age < 2
  prey:
    kind: [player, monster]
    team: enemy
    where: it.visible and it.radius > 0 and it.radius * 1.15 < self.radius and it.distance < self.radius + 2
  food: {kind: pickup, within: 7, where: it.distance > self.radius} # what it covers is as good as eaten
  morsel: # of the nearest few that no hunter guards, the one with the most food round it
    kind: pickup
    within: 12
    where: >-
      it.distance < food.distance + 1.2 and it.distance > self.radius and
      none(hunters.all, hypot(.pos.x - it.pos.x, .pos.y - it.pos.y) < .radius + 3)
    score: >-
      (1 + sum(food.all, max(0, 6 - hypot(.pos.x - it.pos.x, .pos.y - it.pos.y)))) / (it.distance - self.radius + 0.3)

conditions:
  hunted: {measure: 'min(map(hunters.all, .distance - .radius))', below: 3, until: 5}
  prey_near: {test: prey.count > 0}
  food_known: {test: morsel.count > 0}
  # Small cells are faster, and sweep a wider lane.
  may_split: {test: '"x-split" in rules.actions and self.radius > rules.radius * 1.35 and hunters.count == 0'}

actions:
  split: {use: self.act, act: x-split}
  run_away: {use: set.flee, set: hunters}
  pounce: {use: set.go_to, set: prey, daring: 1}
  graze: {use: set.go_to, set: morsel, daring: 1}

planners:
  main:
    goals:
      survive: {priority: 3, want: not hunted}
      hunt: {priority: 2, want: not prey_near}
      eat: {priority: 1, want: not food_known}
    actions:
      run_away: {gives: not hunted, retry_after: 0.2}
      pounce: {gives: not prey_near}
      graze: {gives: not food_known, retry_after: 0.2}
    fallback: roam

machines:
  spread:
    states:
      watching: {transitions: [{if: may_split, do: split}]}
