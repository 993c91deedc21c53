version: 1
schemes:
  travel: {}
  danger: {}
  team.objectives: {guards: 0, escorts: 0, retrievers: 0, daring: 1}
start: [main]
planners:
  main:
    goals:
      play: {want: not role.assigned}
    actions:
      play: {do: role.play, gives: not role.assigned}
