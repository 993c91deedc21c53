version: 1
colyseus: 0.18
join: {room: features}

world: {width: 20, height: 20}
rules: {fov: 360}
players: {from: state.units, x: it.x, y: it.y, hp: it.health, max_hp: 100}
send:
  - {message: echo, mode: held, payload: move.x}
