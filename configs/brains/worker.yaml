version: 1
about: Carries resources to the depot, and builds when told to.

orders: [gather, build]
schemes: {travel: {}, work: {}}

machines:
  main:
    start: harvesting
    states:
      harvesting:
        do: harvest
        transitions:
          - {if: ordered_to_build, then: constructing}
          - {if: done, then: finish}
          - {if: failed, then: scouting}
      constructing:
        do: construct
        transitions:
          - {if: done, then: finish}
          - {if: failed, then: finish}
          - {if: not ordered_to_build, then: finish}
      scouting: # it knows of no resource, or of no depot
        do: roam
        transitions:
          - {after: 3, then: finish}

  harvest: # one load
    start: decide
    states:
      decide:
        transitions:
          - {if: loaded, then: to_depot}
          - {if: resource_known, then: to_resource, else: fail}
      to_resource:
        enter: choose_resource
        do: walk
        transitions:
          - {if: done, then: gather}
          - {if: failed, then: fail, do: pass_over}
      gather:
        do: gather
        transitions:
          - {if: done, then: decide}
          - {if: failed, then: decide}
      to_depot:
        enter: choose_depot
        do: walk
        transitions:
          - {if: done, then: deliver}
          - {if: failed, then: fail, do: pass_over}
      deliver:
        do: deliver
        transitions:
          - {if: done, then: finish}
          - {if: failed, then: fail}

  construct:
    start: to_site
    states:
      to_site:
        enter: choose_site
        do: walk
        transitions:
          - {if: done, then: build}
          - {if: failed, then: fail, do: pass_over}
      build:
        do: build
        transitions:
          - {if: done, then: finish}
          - {if: failed, then: fail}

  walk: # to the destination, with a second try
    start: going
    states:
      going:
        do: walk_to_destination
        transitions:
          - {if: not has_destination, then: fail}
          - {if: done, then: finish}
          - {if: failed, then: waiting}
      waiting:
        transitions:
          - {after: 1.5, then: going_again}
      going_again:
        do: walk_to_destination
        transitions:
          - {if: done, then: finish}
          - {if: failed, then: fail}

phrases:
  accept: [Right away., I will see to it.]
  done: [That is done.]
  refuse: [That is not my trade.]
  nothing_to_gather: [I know of nothing to gather.]
  nothing_to_build: [I know of nothing to build there.]
  not_ours: [That belongs to the enemy.]
  no_depot: [I have nowhere to take this.]
  no_way: [I cannot find a way there.]
