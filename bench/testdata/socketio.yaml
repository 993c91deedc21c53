version: 1
socketio: 4
join:
  auth: {name: name}

units: {metre: 20}
world: {width: 400, height: 400}
seats: 8
rules:
  radius: 8
  speed: 100
  fov: 360
  friendly_fire: true
  weapon: {range: 300, cooldown: 0.5, damage: 1, speed: 300}

self:
  ack: self.seq
players: {from: kept.state.players, name: it.name, team: it.team, x: it.x, y: it.y, facing: it.angle, hp: it.hp, max_hp: 3}
entities:
  - {kind: projectile, from: kept.state.shots, id: it.id, owner: it.owner, x: it.x, y: it.y, facing: it.angle, speed: 300}

receive:
  - {message: state, keep: {in: state}}
send:
  - message: input
    mode: stepped
    rate: 20
    payload: {x: move.x, y: move.y, aim: face, fire: attack, seq: seq}
    stamp: seq
