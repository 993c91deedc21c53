# Socket.IO 4 behind a login. Snapshots by id, and held keys.
version: 1
socketio: 4
login:
  - {as: guest, path: /api/guest, json: {nickname: name}, expires: login.guest.expiresIn}
join:
  auth: {token: login.guest.token}

units: {metre: 32}
world: {width: kept.field.width, height: kept.field.height}
rules:
  radius: 16
  speed: 180
  fov: 360
  weapon: {range: 500, cooldown: 0.3, damage: 20, speed: 600}

players: {from: kept.state.players, name: it.name, x: it.x, y: it.y, facing: it.angle, hp: it.hp, max_hp: 100, kills: it.score}
entities:
  - {kind: projectile, from: kept.state.bullets, id: it.id, owner: it.owner, x: it.x, y: it.y, facing: it.angle, speed: 600}
figures: {score: self.score}

receive:
  - {message: welcome, keep: {in: field}}
  - {message: state, keep: {in: state}}
movement: keys
send:
  - {message: keys, mode: held, payload: {up: move.y < 0, down: move.y > 0, left: move.x < 0, right: move.x > 0}}
  - {message: aim, mode: held, payload: face}
  - {message: shoot, mode: act, when: attack}
