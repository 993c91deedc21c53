# The Colyseus tanks demo: github.com/colyseus/realtime-tanks-demo
# The server sends no map. Give BOT_MAP, or the bots learn it.
version: 1
colyseus: 0.17
join:
  room: battle

units: {angle: degrees, zero: +y, towards: +x}
world: {width: 48, height: 48}
seats: 12
playing: state.winnerTeam < 0

rules:
  radius: 0.75
  speed: 6
  turn_rate: 1080 # the turret follows the mouse
  fov: 360 # players look down from above
  sight: 20
  # A reload ends on the first of the server's ticks after 0.4 s.
  weapon: {range: 15, cooldown: 0.42, damage: 3, speed: 14}

players:
  from: state.tanks
  name: it.name
  team: it.team
  x: it.x
  y: it.y
  facing: it.angle
  radius: 0.75
  hp: it.hp + it.shield
  max_hp: max(10, it.hp + it.shield)
  alive: not it.dead
  killer: it.killer

entities:
  - kind: projectile
    from: state.bullets
    owner: it.owner
    x: it.x
    y: it.y
    facing: angle(it.tx - it.x, it.ty - it.y)
    speed: it.speed * 20 # the state has it by the tick
    radius: 0.25
  - kind: pickup
    from: state.pickables
    x: it.x
    y: it.y
    radius: 0.3
    item: 'it.type == "repair" ? "health" : "power"'

movement: direction # a tank has one speed
send:
  - message: name # 4 to 8 letters, digits, - or _
    mode: once
    payload: > # bots' names differ at the start or at the end, so keep both
      let word = replace(name, " ", "_");
      len(word) > 8 ? word[:6] + word[-2:] : (word + "___")[:max(len(word), 4)]
  - {message: move, mode: held, payload: move}
  - {message: target, mode: held, payload: round(face * 10) / 10 % 360}
  - {message: shoot, mode: held, payload: attack}
