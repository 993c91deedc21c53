# A plain WebSocket with MessagePack. Changes only, and click to move.
version: 1
websocket: {codec: msgpack, type: t, payload: d}

units: {metre: 4}
world: {width: 100, height: 100}
rules:
  radius: 2
  speed: 22
  fov: 360
  weapon: {range: 60, cooldown: 0.3, damage: 2, speed: 75}

self: {id: kept.me}
players: {from: kept.units, name: it.n, x: it.pos.x, y: it.pos.z, hp: it.h, max_hp: 10}

receive:
  - {message: init, keep: {in: me, value: message.me}}
  - {message: init, each: message.units, keep: {in: units, key: it.i, replace: true}}
  - {message: delta, each: message, keep: {in: units, key: it.i}}
  - {message: bye, drop: {in: units, key: message.i}}
send:
  - {message: join, mode: once, payload: {n: name}}
  - {message: go, mode: held, payload: {x: goal.x, z: goal.y}}
  - {message: cast, mode: act, when: attack, payload: {at: [aim.x, aim.y]}}
