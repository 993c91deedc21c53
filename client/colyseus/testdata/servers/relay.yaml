version: 1
colyseus: 0.18
join: {room: relay}

world: {x: -10, y: -10, width: 20, height: 20}
rules: {fov: 360, weapon: {range: 6, damage: 1}}
self: {id: kept.me}
players:
  from: kept.units
  x: it.position[0]
  y: it.position[2]
  z: it.position[1]
  hp: it.life
  max_hp: 100

receive:
  - {message: 1, keep: {in: me, value: message.you}}
  - {message: 1, each: message.units, keep: {in: units, key: it.id}}
  - {message: 2, keep: {in: units, key: message.id}}
  - {message: 3, drop: {in: units, key: message}}
  - {message: 200, keep: {in: units, key: message.id, value: {life: message.life}}}
send:
  - {message: 4, mode: held, rate: 5, payload: [goal.x, 0, goal.y]}
  - {message: 5, mode: act, when: target != nil, payload: int(target)}
