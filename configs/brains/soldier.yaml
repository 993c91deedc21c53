version: 1
about: Plays the objective or roams, fights, falls back when losing, heals, restocks, and takes every order.

orders: [follow, guard, dismiss, hold, goto, attack, camp, patrol, gather, build, defend]
schemes: {travel: {}, combat: {loyalty: 0.5}, danger: {}, supply: {}, companion: {}, camp: {}, work: {}, team.objectives: {}, team.tactics: {}}

# The planner decides. The reflexes after it may overrule where it faces and moves.
start: [main, glance, dodge, dash.from_hazard, shoot]

conditions:
  done_for_good: {constant: false} # wanted by goals that never end
  hurt: {use: health, below: 0.45, until: 0.6}
  scratched: {use: health, below: 0.75}
  short_of_ammo: {use: ammo, below: 15, until: 25}
  out_of_ammo: {use: ammo, below: 1}
  short_of_medkits: {use: medkits, below: 2}
  ammo_known: {use: ammo_distance, below: 1000}
  ammo_near: {use: ammo_distance, below: 20, until: 30}
  medkit_near: {use: medkit_distance, below: 12, until: 20}
  health_near: {use: health_distance, below: 20, until: 30}
  health_known: {use: health_distance, below: 40, until: 50}
  medkit_known: {use: medkit_distance, below: 40, until: 50}
  aid_known: {any: [health_known, medkit_known]}
  bonus_near: {use: bonus_distance, below: 25, until: 35}
  health_at_hand: {use: health_distance, below: 10, until: 16} # worth fetching even in a fight
  bonus_at_hand: {use: bonus_distance, below: 12, until: 18}

  threatened: {use: threats, above: 0}
  in_range: {use: enemy_distance, below: 0.85, until: 0.97}
  outnumbered: {use: odds, above: 2.2, until: 1.5}
  outgunned: {use: health_lead, below: -0.35, until: -0.1}
  beaten: {all: [hurt, outgunned]}
  at_a_loss: {any: [outnumbered, beaten, weapon.none_left]}
  alone: {use: support, below: 0.4, until: 1}
  losing: {all: [threatened, at_a_loss, not self.invulnerable]}

  combat.exposed: {use: enemy_distance, below: 1}
  weapon.none_left: {all: [out_of_ammo, not weapon.has_backup, combat.exposed]} # once safe, it looks for ammunition
  weapon.in_range: {use: enemy_distance, below: 1, until: 1.2}
  weapon.backup_in_range: {all: [weapon.has_backup, weapon.in_range]}

  supply.medkit_at_hand: {use: medkit_distance, below: 12, until: 20}
  role.waits_to_score: {use: role.wait_distance, below: 15, until: 23}
  team.wounded: {use: health, below: 0.45, until: 0.6}

  off_leash: {use: partner_distance, above: 20, until: 10}
  tied_down: {any: [ordered_to_goto, ordered_to_hold]} # it then fights only by reflex
  unattached: {all: [not ordered, not has_partner, not role.assigned]}

actions:
  fetch_ammo: {use: fetch, item: ammo}
  fetch_medkit: {use: fetch, item: medkit}
  fetch_health: {use: fetch, item: health}
  fetch_bonus: {use: fetch, item: bonus}
  strafe: {leg: 0.35}
  team.take_cover: {use: take_cover, within: 7}
  roam: {cohesion: 0.6, drive: 1.5}

planners:
  main:
    goals:
      save_partner: {priority: 100, when: partner_needs_me, want: not partner_needs_me}
      get_clear: {priority: 95, when: in_hazard, want: not in_hazard}
      patch_up: {priority: 90, when: [hurt, spare_medkit, heal.is_ready], want: not hurt}
      role.evade: {priority: 88, when: threatened, want: not role.waits_to_score}
      role.stand_ground: {priority: 87, when: [role.is_urgent, not role.declines_fight, armed], want: not enemy_known}
      role.press_on: {priority: 86, when: role.is_urgent, want: not role.assigned}
      come_back: {priority: 85, when: [off_leash, not ordered], want: not off_leash}
      team.hand_over: {priority: 83, when: [team.wounded, not tied_down, not role.assigned, not combat.upper_hand], want: not team.draws_fire, scheme: team.tactics}
      rearm: {priority: 82, when: [out_of_ammo, not tied_down, ammo_known, not weapon.backup_in_range], want: not out_of_ammo}
      find_aid: {priority: 81, when: [hurt, aid_known, not tied_down, not combat.upper_hand, not team.has_free_shot], want: not hurt}
      survive: {priority: 80, when: [losing, not tied_down, not role.assigned, not team.has_free_shot], want: not losing}
      snatch_health: {priority: 74, when: [scratched, health_at_hand, not ordered], want: not scratched}
      supply.snatch_medkit: {priority: 74, when: [not can_heal, supply.medkit_at_hand, not ordered], want: spare_medkit}
      snatch_bonus: {priority: 73, when: [bonus_at_hand, not ordered], want: not bonus_at_hand}
      fight: {priority: 70, when: [enemy_known, armed, not tied_down, not role.declines_fight], want: not enemy_known}
      combat.keep_away: {priority: 65, when: [combat.harassed, not tied_down], want: not combat.harassed}
      find_attacker: {priority: 60, when: [was_hit, armed, not tied_down, not role.assigned], want: not was_hit}
      obey: {priority: 50, when: [ordered, not role.assigned], want: not ordered}
      recover: {priority: 45, when: [scratched, health_near], want: not scratched}
      stock_ammo: {priority: 44, when: [short_of_ammo, ammo_near], want: not short_of_ammo}
      role.play: {priority: 44, want: not role.assigned}
      stock_medkits: {priority: 43, when: [short_of_medkits, medkit_near], want: not short_of_medkits}
      grab_bonus: {priority: 42, when: bonus_near, want: not bonus_near}
      accompany: {priority: 40, when: has_partner, want: done_for_good}
      find_noise: {priority: 30, when: [heard_noise, armed, unattached], want: not heard_noise}
      close_ranks: {priority: 29, when: [hurt, alone, has_team, unattached], want: not alone}
    actions:
      heal_partner: {needs: can_heal, gives: not partner_needs_me, retry_after: 0.3}
      heal_self: {needs: [spare_medkit, heal.is_ready], gives: not hurt}
      defend: {do: danger, gives: [not in_hazard, not was_hit, not heard_noise], retry_after: 0.5}
      engage: {do: combat, needs: armed, gives: [not enemy_known]}
      retreat: {do: [escape, dash.along_route, weave], gives: not losing, retry_after: 2}
      combat.keep_away: {do: [fall_back, weave], gives: not combat.harassed, retry_after: 2}
      team.hand_over: {do: [team.take_cover, weave], gives: not team.draws_fire}
      regroup: {gives: not alone, retry_after: 4}
      role.evade: {do: [fall_back, weave], gives: not role.waits_to_score}
      role.run: {do: [role.play, dash.along_route], needs: [role.is_urgent, not role.is_escort], gives: not role.assigned}
      role.play: {do: [role.play, dash.along_route, weave], gives: not role.assigned, cost: 2}
      carry_out: {do: duty, gives: not ordered}
      follow: {needs: has_partner, gives: [not off_leash, done_for_good]}
      fetch_ammo: {do: [fetch_ammo, weave], needs: ammo_known, gives: [not short_of_ammo, not out_of_ammo]}
      fetch_medkit: {do: [fetch_medkit, weave], needs: medkit_known, gives: [not short_of_medkits, spare_medkit]}
      fetch_health: {do: [fetch_health, weave], needs: health_known, gives: [not scratched, not hurt]}
      fetch_bonus: {do: [fetch_bonus, weave], gives: [not bonus_near, not bonus_at_hand]}
    fallback: roam

  combat:
    goals:
      win: {want: not enemy_known}
    actions:
      strafe: {needs: [in_range, weapon.is_loaded, not weapon.is_melee], gives: not enemy_known}
      combat.finish_sidestep: {do: strafe, needs: [combat.steps_out_of_sight, weapon.is_loaded, not weapon.is_melee], gives: not enemy_known}
      combat.close_in: {do: [chase, dash.along_route], needs: [weapon.is_melee, weapon.is_loaded], gives: not enemy_known}
      flank: {needs: [threatened, weapon.is_loaded], gives: in_range, retry_after: 2}
      search: {needs: weapon.is_loaded, gives: in_range, cost: 2}
      combat.take_cover: {do: take_cover, gives: combat.behind_cover, retry_after: 2}
      combat.reload_in_cover: {do: weapon.reload, needs: combat.behind_cover, gives: weapon.is_loaded}
      combat.reload_in_the_open: {do: [weapon.reload, strafe], gives: weapon.is_loaded, cost: 3}

  escape:
    goals:
      get_away: {want: not losing}
    actions:
      take_cover: {needs: not outnumbered, gives: not losing, retry_after: 2}
      fall_back: {gives: not losing, cost: 2}

  danger:
    goals:
      get_clear: {priority: 3, want: not in_hazard}
      find_attacker: {priority: 2, want: not was_hit}
      find_noise: {priority: 1, want: not heard_noise}
    actions:
      leave_hazard: {gives: not in_hazard}
      investigate: {gives: [not was_hit, not heard_noise]}

  duty:
    goals:
      obey: {want: done_for_good}
    actions:
      go_as_ordered: {needs: ordered_to_goto, gives: done_for_good}
      hold: {needs: ordered_to_hold, gives: done_for_good}
      hunt_as_ordered: {needs: ordered_to_attack, gives: done_for_good}
      patrol: {needs: ordered_to_patrol, gives: done_for_good}
      sit_by_fire: {needs: ordered_to_camp, gives: done_for_good}
      build: {needs: ordered_to_build, gives: done_for_good}
      gather: {needs: [ordered_to_gather, not loaded], gives: loaded}
      deliver: {needs: [ordered_to_gather, loaded], gives: done_for_good}

phrases:
  accept: [On it., Understood., Will do.]
  accept_follow: [Right behind you., Lead the way.]
  accept_guard: [I have your back., Stay close and I will patch you up.]
  accept_dismiss: [See you around.]
  accept_hold: [Holding here., Not moving.]
  accept_goto: [On my way., Moving.]
  accept_attack: [Going after them., That one is mine.]
  accept_defend: [They will not get past me., Falling back to defend.]
  accept_camp: [I could use a rest.]
  done: [Done.]
  done_goto: [In position., I am there.]
  done_attack: [Target down.]
  done_build: [It is built.]
  refuse: [I cannot do that.]
  unknown_order: [I do not know how to do that.]
  not_my_team: [I take no orders from you.]
  already_paired: [I am with someone else.]
  no_place: ["Go where?"]
  no_target: ["Who do you mean?"]
  not_an_enemy: [I cannot attack that.]
  no_medkit: [I have no medkit to guard you with.]
  no_campfire: [I know of no such campfire.]
  nothing_to_gather: [I know of nothing to gather.]
  nothing_to_build: [I know of nothing to build there.]
  not_ours: [That belongs to the enemy.]
  no_depot: [I have nowhere to take this.]
  no_way: [I cannot find a way there.]
  no_objective: [There is nothing to defend.]
  no_way_to_flag: [I cannot get to that flag.]
  no_way_to_base: [I cannot get to our base.]
  no_way_to_zone: [I cannot get into that zone.]
  unknown_carrier: [I cannot tell who has that flag.]
  cannot_hurt: [I cannot hurt that one.]
  target_lost: [I have lost them.]
  out_of_medkits: [I am out of medkits!]
  story:
    - I once held a bridge for a whole night. It was the wrong bridge.
    - My first sergeant could hear a reload at fifty paces.
    - They say there is a turret out there that has never missed. Nobody has checked twice.
    - I walked round a lake to dodge one sniper, and met him on the other side.
    - When this is over I am going to sit by a fire. Oh.
