# Socket.IO 2 in a namespace. Events with several arguments, y up, and compass bearings.
version: 1
socketio: {version: 2, namespace: /quarry}
join:
  query: {nick: name}

units: {y: up, angle: degrees, zero: +y, towards: +x}
world: {width: 30, height: 30}
rules:
  radius: 0.5
  speed: 6
  fov: 360
  weapon: {range: 15, cooldown: 0.4, damage: 1, speed: 20}

self: {id: kept.me}
players: {from: kept.units, name: it.nick, x: it.x, y: it.y, facing: it.bearing, hp: it.life, max_hp: 5}

receive:
  - {message: you, keep: {in: me}}
  - {message: everybody, each: message, keep: {in: units, key: it.uid, replace: true}}
  - {message: arrived, keep: {in: units, key: message.uid}}
  - message: moved
    keep: {in: units, key: message, existing: true, value: {x: 'args[1]', y: 'args[2]', bearing: 'args[3]'}}
  - {message: hurt, keep: {in: units, key: message.uid, existing: true, value: {life: message.life}}}
  - {message: gone, drop: {in: units, key: message}}
  - {message: bang, event: {type: sound, from: message.by, what: '"shot"'}}
  - {message: 'awake?', reply: {message: 'awake!'}}
send:
  - {message: walk, mode: held, args: [move.x, move.y]}
  - {message: look, mode: held, payload: {bearing: round(face)}}
  - {message: trigger, mode: held, payload: attack}
