# BrowserQuest: github.com/mozilla/BrowserQuest
# The server sends no map, and ignores a move into a wall. Give BOT_MAP, or the bots think that they pass through.
version: 1
websocket: {codec: json, type: 0, batch: true}
name: {allow: A-Za-z0-9_-, max: 15}

max_silence: off # the server does not echo a player's own moves
limited_view: true
player_count: kept.population
world: {width: 172, height: 314} # in tiles

rules:
  speed: 8
  fov: 360
  weapon: {range: 1.2, cooldown: 0.8, damage: 5}

self: {id: kept.me.id}
players:
  - {from: '[kept.me]', id: it.id, name: it.name, team: '"heroes"', x: it.x + 0.5, y: it.y + 0.5, hp: it.hp, max_hp: it.max_hp}
  - {from: kept.things, where: it.kind == 1, id: it.id, name: it.name, team: '"heroes"', x: it.x + 0.5, y: it.y + 0.5}

entities:
  # Not those that fight somebody else: the server logs an error for a blow that comes after the last.
  - kind: monster
    from: kept.things
    where: it.kind >= 2 and it.kind <= 14 and (it.prey ?? kept.me.id) == kept.me.id
    id: it.id
    x: it.x + 0.5
    y: it.y + 0.5

figures: {monsters_slain: 'kept.slain ?? 0'}

receive:
  - {message: go, reply: &hello {message: 0, payload: [name, 21, 60]}} # cloth armour and the first sword
  - message: 1 # welcome
    keep: {in: me, value: {id: 'message[0]', name: 'message[1]', x: 'message[2]', y: 'message[3]', hp: 'message[4]', max_hp: 'message[4]'}}
  - {message: 19, drop: {in: things}} # the ids of all that is near
  - {message: 19, when: len(message) > 0, reply: {message: 20, payload: message}}
  - message: 2 # one of those, or something new
    keep: {in: things, key: 'message[0]', value: {id: 'message[0]', kind: 'message[1]', x: 'message[2]', y: 'message[3]', name: 'message[1] == 1 ? message[4] : nil'}}
  - {message: [4, 15], keep: {in: things, key: 'message[0]', value: {x: 'message[1]', y: 'message[2]'}, existing: true}} # moved
  - {message: 7, keep: {in: things, key: 'message[0]', value: {prey: 'message[1]'}, existing: true}} # attacks
  - {message: [3, 22], drop: {in: things, key: 'message[0]'}} # gone
  - {message: 10, keep: {in: me, value: {hp: 'message[0]'}, partial: true}}
  - {message: 10, when: 'message[0] <= 0', reply: *hello} # a dead player starts anew
  - {message: 11, chat: {from: 'message[0]', text: 'message[1]'}}
  - {message: 17, keep: {in: population, value: 'message[0]'}}
  - {message: 18, keep: {in: slain, value: '(kept.slain ?? 0) + 1'}}

# The client is trusted with its position, its hits and its wounds.
movement: four_way
send:
  - message: 4 # a step
    mode: stepped
    rate: 8
    when: moving and alive
    payload: ['clamp(kept.me.x + move.x, 1, 171)', 'clamp(kept.me.y + move.y, 1, 313)']
    keep: {in: me, value: {x: 'message[0]', y: 'message[1]'}, partial: true}
  - {message: 21, mode: stepped, rate: 1, when: moving and alive} # perhaps in a new zone
  - {message: 7, mode: act, when: attack and target != nil, payload: [target]} # attacks
  - {message: 8, mode: act, when: attack and target != nil, payload: [target], keep: {in: struck, value: true, expires: 0.4}} # hits
  - message: 9 # is hurt, unless the monster may just have died
    mode: stepped
    rate: 1.5
    when: alive and kept.struck == nil and any(kept.things, .prey == self.id and hypot(.x - self.x, .y - self.y) < 1.5)
    payload: ['find(kept.things, .prey == self.id and hypot(.x - self.x, .y - self.y) < 1.5).id']
  - {message: 11, mode: say, payload: [text]}
