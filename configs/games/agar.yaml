# The Agar.io clone: github.com/owenashurst/agar.io-clone
version: 1
socketio: 4
name: {allow: A-Za-z0-9_, max: 25}
join:
  query: {type: '"player"'}

units: {metre: 60}
world: {width: kept.world.width, height: kept.world.height}
limited_view: true
player_count: kept.players_in_game

rules:
  radius: 23 # of a new cell
  speed: 375 # of a new cell; a heavier one is slower
  fov: 360
  sight: 1100
  actions: [x-split]

players:
  from: kept.players
  id: it.id
  name: it.name
  x: it.x
  y: it.y
  radius: max(map(it.cells, .radius))
  data: {mass: it.massTotal}

entities:
  - {kind: pickup, from: kept.food, id: it.id, x: it.x, y: it.y, radius: it.radius, item: '"food"', amount: 1}
  - {kind: pickup, from: kept.ejected, x: it.x, y: it.y, radius: it.radius, item: '"food"', amount: it.mass}
  # A virus bursts only a cell that is heavier.
  - {kind: hazard, from: kept.viruses, where: it.mass < (self.massTotal ?? 0), id: it.id, x: it.x, y: it.y, radius: it.radius}

figures: {mass: self.massTotal}

receive:
  - message: welcome
    keep: {in: world, value: 'args[1]'}
    reply: {message: gotit, payload: {name: name, screenWidth: 1920, screenHeight: 1080}}
  - {message: serverTellPlayerMove, keep: {in: players, value: 'args[1]'}}
  - {message: serverTellPlayerMove, keep: {in: food, value: 'args[2]'}}
  - {message: serverTellPlayerMove, keep: {in: ejected, value: 'args[3]'}}
  - {message: serverTellPlayerMove, keep: {in: viruses, value: 'args[4]'}}
  - {message: leaderboard, keep: {in: players_in_game, value: message.players}}
  - {message: RIP, drop: {in: players}}

movement: direction
send:
  - {message: respawn, mode: once}
  - {message: respawn, mode: stepped, rate: 0.5, when: not alive}
  # The mouse, from the cell's centre. It is the heartbeat too, and a cell slows down as it nears.
  - {message: "0", mode: stepped, rate: 30, when: alive, payload: {x: move.x * 500, y: move.y * 500}}
  - {message: "2", mode: act, when: act == "x-split"}
