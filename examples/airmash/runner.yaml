version: 1
about: The baseline to beat. It flies the shortest way to the flag and home again, and never fires or dodges.
schemes:
  travel: {}
  danger: {}
  team.objectives: {guards: 0, escorts: 0, retrievers: 0, daring: 1, carrier_daring: 1}
start: [main]
planners:
  main:
    goals:
      play: {want: not role.assigned}
    actions:
      play: {do: role.play, gives: not role.assigned}
