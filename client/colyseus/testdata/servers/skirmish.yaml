version: 1
colyseus: 0.18
join:
  room: skirmish
  method: create # a room for each test
  options: {name: name, side: team, password: token}

units: {metre: 20, y: up, angle: degrees, zero: +y, towards: +x}
world:
  width: state.size
  height: state.size
  walls: {from: state.walls, x: it.left, y: it.bottom, width: it.width, height: it.height}
seats: 8
rules:
  radius: 8
  speed: 100
  fov: 360
  weapon: {range: 300, cooldown: 0.5, damage: 1, speed: 300}

self:
  ack: self.seq
players:
  from: state.players
  name: it.name
  team: it.side
  x: it.at.x
  y: it.at.y
  facing: it.aim
  hp: it.health
  max_hp: 3
entities:
  - {kind: projectile, from: state.shots, owner: it.by, x: it.x, y: it.y, facing: it.aim, speed: 300}

receive:
  - message: chat
    chat: {from: message.from, text: message.text}
send:
  - {message: spawn, mode: once, when: not alive}
  - message: input
    mode: stepped
    rate: 20
    payload: {x: move.x, y: move.y, aim: face, fire: attack, seq: seq}
    stamp: seq
  - {message: chat, mode: say, payload: text}
