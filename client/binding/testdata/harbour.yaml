# A plain WebSocket behind a sticky cookie. JSON lists with the type first, and a step for each input.
version: 1
websocket: {codec: json, path: /play, type: 0}
login:
  - {as: seat, path: /seat, method: POST, expires: 0} # a ticket is good once
join:
  query: {ticket: login.seat.ticket}

units: {metre: 60, angle: degrees}
world: {width: 'kept.welcome[1]', height: 'kept.welcome[1]'}
rules:
  radius: 30
  speed: 330
  fov: 360
  weapon: {range: 900, cooldown: 0.35, damage: 15, speed: 1100}

self:
  id: kept.welcome[0]
players:
  from: kept.snapshot[0]
  id: it[0]
  x: it[1]
  y: it[2]
  facing: it[3]
  hp: it[4]
  max_hp: 60
  name: it[5]
entities:
  - {kind: projectile, from: 'kept.snapshot[1]', id: 'it[0]', x: 'it[1]', y: 'it[2]'}

receive:
  - {message: 0, keep: {in: welcome}}
  - {message: 1, keep: {in: snapshot}}
movement: keys
send:
  - {message: 0, mode: once, payload: [name]}
  - message: 1
    mode: stepped
    rate: 30
    payload:
      - seq
      - '(move.y < 0 ? 1 : 0) + (move.y > 0 ? 2 : 0) + (move.x < 0 ? 4 : 0) + (move.x > 0 ? 8 : 0) + (attack ? 16 : 0)'
      - round(face)
