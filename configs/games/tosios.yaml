# TOSIOS: github.com/halftheopposite/TOSIOS
# The server sends only the name of its map. Give BOT_MAP, or the bots learn it.
# To join a person, set BOT_ROOM to the id at the end of their browser's address.
version: 1
colyseus: 0.14
join:
  room: game
  options: >
    {playerName: name[-16:], roomName: "Squadmate", roomMap: "small",
    roomMaxPlayers: 16, mode: "team deathmatch"}

units: {metre: 32} # pixels; one tile
world:
  name: state.game.mapName
  width: '32 * (state.game.mapName == "small" ? 16 : 32)'
  height: '32 * (state.game.mapName == "small" ? 16 : 48)'
seats: state.game.maxPlayers
playing: state.game.state == "game"

rules:
  radius: 16
  speed: 60
  turn_rate: 720
  fov: 360 # players look down from above
  sight: 480
  # The server goes by the client's clock, and wants 0.8 s between shots.
  weapon: {range: 400, cooldown: 0.81, damage: 1, speed: 240}

self:
  ack: self.ack

players:
  from: state.players
  name: it.name
  team: it.team
  x: it.x
  y: it.y
  facing: it.rotation
  radius: it.radius
  hp: it.lives
  max_hp: it.maxLives
  alive: it.lives > 0 or not playing # between rounds nobody has a life, yet all can walk

entities:
  - kind: monster
    from: state.monsters
    x: it.x
    y: it.y
    facing: it.rotation
    radius: it.radius
  - kind: projectile
    from: state.bullets
    where: it.active
    id: it.playerId + string(it.shotAt) # the entries are used again
    owner: it.playerId
    x: it.x
    y: it.y
    facing: it.rotation
    speed: 240
    radius: it.radius
  - kind: pickup
    from: state.props
    where: it.active
    x: it.x
    y: it.y
    radius: it.radius
    item: '"health"'

movement: axes # a step is a whole pixel along each axis
send:
  - message: move
    mode: stepped
    rate: 60 # as the game's page does; the server would take more
    when: moving
    payload: '{type: "move", ts: now, value: move}'
    stamp: now
  - message: rotate
    mode: held
    payload: '{type: "rotate", value: {rotation: round(face * 100) / 100}}'
  - message: shoot
    mode: act
    when: attack
    payload: '{type: "shoot", ts: now, value: {angle: face}}'
