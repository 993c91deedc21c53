package draft

import (
	"fmt"
	"math"
	"strings"

	"github.com/squadmate/squadmate/grid"
)

func num(value any, at ...any) float64 {
	n, _ := path(at).number(value)
	return n
}

func get(value any, at ...any) any { return path(at).in(value) }

func tenths(n float64) float64 { return math.Round(10*n) / 10 }

func degrees(angle float64) float64 { return angle * 180 / math.Pi }

func each[T any](items []T, show func(T) any) list { return mapped(items, show) }

func typedMap(kind any, args list) any {
	frame := dict{"type": kind}
	for _, key := range stepsInto(args) {
		frame[key.(string)] = get(args, 0, key)
	}
	return frame
}

func typedList(kind any, args list) any {
	rest, _ := get(args, 0).(list)
	return append(list{kind}, rest...)
}

// greet returns a client that sends a message as the socket opens.
func greet(kind any, args ...any) func(*world, sender, any, list) {
	return func(_ *world, send sender, heard any, _ list) {
		if heard == nil {
			send(kind, args...)
		}
	}
}

// keyChanges calls change for each of four keys, in the order of ways, that went down or up.
func keyChanges(now, before hands, names []any, change func(name any, down bool)) {
	for i, way := range ways {
		if down := now.keys.Dot(way) > 0; down != (before.keys.Dot(way) > 0) {
			change(names[i], down)
		}
	}
}

func (a *actor) press(name any, down bool, names []any) {
	a.held[name] = down
	a.move = grid.Vec{}
	for i, way := range ways {
		a.move = a.move.Add(way.Scale(weight(a.held[names[i]])))
	}
}

func (a *actor) aimAt(x, y float64) { a.angle = grid.Vec{X: x, Y: y}.Sub(a.pos).Angle() }

func fullRecord(a *actor) any {
	return dict{"id": a.id, "name": a.name, "x": tenths(a.pos.X), "y": tenths(a.pos.Y), "hp": a.health}
}

func bulletRecord(b *bullet) any { return dict{"x": tenths(b.pos.X), "y": tenths(b.pos.Y)} }

// plainSnapshots sends all players and bullets in each tick.
func plainSnapshots(w *world, event string, _ *actor) {
	if event == "tick" {
		w.send("state", dict{"players": each(w.actors, fullRecord), "bullets": each(w.bullets, bulletRecord)})
	}
}

// joining returns a server that welcomes a join, and leaves later messages to handle.
func joining(handle func(w *world, me *actor, kind any, args list)) func(*world, any, list) {
	return func(w *world, kind any, args list) {
		if kind == "join" {
			w.join(get(args, 0, "name"))
			w.send("welcome", dict{"id": w.me.id, "size": fieldSide})
		} else if w.me != nil {
			handle(w, w.me, kind, args)
		}
	}
}

var (
	joinAsAda  = greet("join", dict{"name": "Ada"})
	arrowKeys  = list{"ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"}
	wayWords   = list{"right", "down", "left", "up"}
	letterKeys = list{"d", "w", "a", "s"} // for y up
)

var styles = map[string]style{
	"key events, and one list of all entities": {
		answer: joinAsAda,
		client: func(_ *world, send sender, now, before hands) {
			keyChanges(now, before, arrowKeys, func(name any, down bool) {
				send(map[bool]string{true: "keydown", false: "keyup"}[down], dict{"key": name})
			})
			if now.mouse != before.mouse {
				send("mouse", dict{"x": math.Round(now.mouse.X), "y": math.Round(now.mouse.Y)})
			}
			if now.fire != before.fire {
				send(map[bool]string{true: "mousedown", false: "mouseup"}[now.fire])
			}
		},
		server: joining(func(_ *world, me *actor, kind any, args list) {
			switch kind {
			case "keydown", "keyup":
				me.press(get(args, 0, "key"), kind == "keydown", arrowKeys)
			case "mouse":
				me.aimAt(num(args, 0, "x"), num(args, 0, "y"))
			default:
				me.trigger = kind == "mousedown"
			}
		}),
		events: func(w *world, event string, _ *actor) {
			players := each(w.actors, func(a *actor) any { return dict{"id": a.id, "kind": "p", "x": a.pos.X, "y": a.pos.Y, "l": a.health} })
			bullets := each(w.bullets, func(b *bullet) any { return dict{"id": b.id, "kind": "b", "x": b.pos.X, "y": b.pos.Y} })
			if event == "tick" {
				w.send("world", append(players, bullets...))
			}
		},
		expects: []string{`where: 'it.kind in ["p"]'`, "hp: it.l", "kind: projectile", "width: 1000", `y: down # "keydown"`},
	},

	"one message for every input, and packs of changes": {
		answer: greet("signIn", dict{"username": "Ada", "password": "swordfish"}),
		client: func(_ *world, send sender, now, before hands) {
			keyChanges(now, before, wayWords, func(name any, down bool) { send("press", dict{"inputId": name, "state": down}) })
			if now.angle != before.angle {
				send("press", dict{"inputId": "mouseAngle", "state": degrees(now.angle)})
			}
			if now.fire != before.fire {
				send("press", dict{"inputId": "button", "state": now.fire})
			}
		},
		server: func(w *world, kind any, args list) {
			switch input := get(args, 0, "inputId"); {
			case kind == "signIn":
				w.join(get(args, 0, "username"))
				w.send("init", dict{"selfId": w.me.id, "player": each(w.actors, fullRecord)})
			case input == "mouseAngle":
				w.me.angle = num(args, 0, "state") / degrees(1)
			case input == "button":
				w.me.trigger = get(args, 0, "state") == true
			case input != nil:
				w.me.press(input, get(args, 0, "state") == true, wayWords)
			}
		},
		events: func(w *world, event string, _ *actor) {
			if event == "tick" {
				w.send("init", dict{"player": list{}})
				w.send("update", dict{"bullet": each(w.bullets, bulletRecord), "player": each(w.actors, func(a *actor) any {
					return dict{"id": a.id, "x": a.pos.X, "y": a.pos.Y, "hp": a.health}
				})})
			}
		},
		expects: []string{"password: token", "username: name", "angle: degrees"},
	},

	"tank controls in a list of keys, with bearings": {
		frame: typedMap, answer: joinAsAda,
		client: func(w *world, send sender, now, _ hands) {
			keys := filter(list{"KeyW", "KeyA", "KeyD", "Space"}, func(key any) bool {
				return map[any]bool{"KeyW": now.keys.Y != 0, "KeyA": now.keys.X < 0, "KeyD": now.keys.X > 0, "Space": now.fire}[key]
			})
			if w.frames%2 == 0 {
				send("input", dict{"n": w.frames / 2, "keys": keys})
			}
		},
		server: joining(func(_ *world, me *actor, _ any, args list) {
			clear(me.held)
			for _, key := range get(args, 0, "keys").(list) {
				me.held[key] = true
			}
			me.angle += (weight(me.held["KeyA"]) - weight(me.held["KeyD"])) * 0.1
			me.move = grid.Heading(me.angle).Scale(weight(me.held["KeyW"]))
			me.trigger = me.held["Space"]
		}),
		events: func(w *world, event string, _ *actor) {
			tanks := dict{}
			for _, a := range w.actors {
				tanks[idText(a.id)] = list{a.pos.X, a.pos.Y, math.Mod(36090-degrees(a.angle), 360), a.health}
			}
			if event == "tick" {
				w.send("tick", dict{"tanks": tanks, "shells": each(w.bullets, func(b *bullet) any { return list{b.pos.X, b.pos.Y} })})
			}
		},
		expects: []string{"zero: +y", "towards: +x", "n: seq", "rate: 30"},
	},

	"a client that is trusted with its position": {
		answer: func(*world, sender, any, list) {},
		client: func(w *world, send sender, now, before hands) {
			if now.keys != (grid.Vec{}) && w.frames%3 == 0 {
				to := w.me.pos.Add(now.keys.Unit().Scale(walkSpeed * 3 * frameSeconds))
				send("movement", dict{"x": to.X, "y": to.Y, "rotation": now.angle})
			}
			if way := grid.Heading(now.angle).Scale(bulletSpeed); now.fire && !before.fire {
				send("launch", dict{"x": w.me.pos.X, "y": w.me.pos.Y, "vx": way.X, "vy": way.Y})
			}
		},
		server: func(w *world, kind any, args list) {
			switch at := (grid.Vec{X: num(args, 0, "x"), Y: num(args, 0, "y")}); {
			case kind == nil:
				w.join("guest")
				w.send("currentPlayers", each(w.actors, fullRecord), w.me.id)
			case at.Dist(w.me.pos) > 50:
			case kind == "movement":
				w.me.pos = at
			default:
				w.me.angle = math.Atan2(num(args, 0, "vy"), num(args, 0, "vx"))
				w.fire(w.me)
			}
		},
		events: func(w *world, event string, who *actor) {
			switch event {
			case "tick":
				for _, a := range filter(w.actors[:2], func(a *actor) bool { return a.move != grid.Vec{} }) {
					w.send("playerMoved", dict{"playerId": a.id, "x": a.pos.X, "y": a.pos.Y})
				}
			case "hurt":
				w.me.health = fullHealth
				w.send("playerHit", dict{"playerId": who.id, "health": who.health})
			case "spawned":
				w.send("playerBack", dict{"playerId": who.id, "x": who.pos.X, "y": who.pos.Y})
			}
		},
		expects: []string{"max_silence: off", "x: self.x, y: self.y"},
	},

	"the mouse on a screen, with the own body apart": {
		frame: func(kind any, args list) any { return dict{kind.(string): get(args, 0)} }, answer: greet("hello", "Ada"),
		client: func(w *world, send sender, now, _ hands) {
			if mouse := now.mouse.Sub(w.me.pos).Limit(300); w.frames%3 == 0 {
				send("in", dict{"mx": math.Round(640 + mouse.X), "my": math.Round(360 + mouse.Y), "h": now.keys.X, "v": -now.keys.Y, "b": weight(now.fire)})
			}
		},
		server: func(w *world, kind any, args list) {
			if kind == "hello" {
				w.join(args[0])
			} else if w.me != nil {
				w.me.angle = math.Atan2(num(args, 0, "my")-360, num(args, 0, "mx")-640)
				w.me.move = grid.Vec{X: num(args, 0, "h"), Y: -num(args, 0, "v")}
				w.me.trigger = num(args, 0, "b") == 1
			}
		},
		events: func(w *world, event string, _ *actor) {
			if event == "tick" {
				w.send("view", dict{
					"me": dict{"x": w.me.pos.X, "y": w.me.pos.Y, "hp": w.me.health}, "near": each(w.actors[:2], fullRecord), "b": each(w.bullets, bulletRecord),
				})
			}
		},
		expects: []string{"wrapped: true"},
	},

	"an angle to walk, a byte to aim, and a flat list": {
		frame: func(kind any, args list) any { return list{kind, args[0]} }, answer: greet("sp", list{dict{"name": "Ada", "skin": 3}}),
		client: func(_ *world, send sender, now, before hands) {
			if now.keys != before.keys {
				send("33", list{map[bool]any{true: tenths(now.keys.Angle())}[now.keys != grid.Vec{}]})
			}
			if aim := math.Mod(math.Round(256+now.angle*256/radians), 256); now.angle != before.angle {
				send("2", list{aim})
			}
			if now.fire != before.fire {
				send("c", list{weight(now.fire)})
			}
		},
		server: func(w *world, kind any, args list) {
			switch value := get(args, 0, 0); kind {
			case "sp":
				w.join(get(value, "name"))
				w.send("1", list{w.me.id})
			case "33":
				w.me.move = grid.Heading(num(value)).Scale(weight(value != nil))
			case "2":
				w.me.angle = num(value) * radians / 256
			case "c":
				w.me.trigger = value == 1.0
			}
		},
		events: func(w *world, event string, who *actor) {
			var flat list
			for _, a := range w.actors {
				flat = append(flat, a.id, math.Round(a.pos.X), math.Round(a.pos.Y), tenths(a.angle))
			}
			if event == "tick" {
				w.send("a", list{flat})
			} else if event != "fired" {
				w.send("h", list{who.id, who.health})
			}
		},
		expects: []string{"key % 4 == 0", "% 256", "skin: 3"},
	},

	"named directions, and shots the way of the last": {
		answer: joinAsAda,
		client: func(_ *world, send sender, now, before hands) {
			if way, _ := best([]int{0, 1, 2, 3}, 0, func(i int) float64 { return ways[i].Dot(now.keys) }); now.keys != before.keys && now.keys.Len() > 0 {
				send("go", wayWords[way])
			} else if now.keys != before.keys {
				send("halt")
			}
			if now.fire && !before.fire {
				send("action")
			}
		},
		server: joining(func(w *world, me *actor, kind any, args list) {
			switch kind {
			case "go":
				clear(me.held)
				me.press(args[0], true, wayWords)
				me.angle = me.move.Angle()
			case "halt":
				me.move = grid.Vec{}
			default:
				w.fire(me)
			}
		}),
		events:    plainSnapshots,
		leastHits: 2, // it can shoot only along the axes
		expects:   []string{"movement: four_way", "message: halt"},
	},

	"one angle to walk and to aim, and guns that fire by themselves": {
		answer: joinAsAda,
		client: func(w *world, send sender, now, before hands) {
			if now.keys != before.keys && now.keys.Len() > 0 {
				send("input", now.keys.Angle()+math.Pi/2+w.random.Float64()/4)
			}
		},
		server: joining(func(_ *world, me *actor, _ any, args list) {
			me.angle = num(args, 0) - math.Pi/2
			me.move, me.trigger = grid.Heading(me.angle), true
		}),
		events: plainSnapshots, neverRests: true,
		expects: []string{"zero: -y", "cooldown: 0.3"},
	},

	"numbered events, a challenge, pings, and a respawn to ask for": {
		frame: typedList, waits: true,
		answer: func(_ *world, send sender, kind any, args list) {
			switch kind {
			case 9.0:
				send(0.0, list{"Ada", get(args, 0, 0)})
			case 8.0:
				send(8.0, list{get(args, 0, 0)})
			}
		},
		client: func(w *world, send sender, now, before hands) {
			if way := now.keys.Unit(); now.keys != before.keys {
				send(1.0, list{way.X, way.Y})
			}
			if now.fire && !before.fire {
				send(2.0, list{math.Mod(450-degrees(now.angle), 360)})
			}
			if w.me.health <= 0 && w.frames%40 == 0 {
				send(3.0, list{})
			}
		},
		server: func(w *world, kind any, args list) {
			switch challenge := fmt.Sprintf("c4f%x", int(w.actors[0].pos.X*1e9)); {
			case kind == nil:
				w.send(9.0, list{challenge})
			case kind == 0.0 && get(args, 0, 1) == challenge:
				w.join(get(args, 0, 0))
				w.send(0.0, list{w.me.id})
				for _, a := range w.actors {
					w.send(1.0, list{a.id, a.name, a.pos.X, a.pos.Y, a.health})
				}
			case kind == 1.0:
				w.me.move = grid.Vec{X: num(args, 0, 0), Y: num(args, 0, 1)}
			case kind == 2.0:
				w.me.angle = (90 - num(args, 0, 0)) / degrees(1)
				w.fire(w.me)
			case kind == 3.0:
				w.respawn(w.me)
			}
		},
		events: func(w *world, event string, who *actor) {
			switch event {
			case "tick":
				for _, a := range filter(w.actors, func(a *actor) bool { return a.move != grid.Vec{} && a.health > 0 }) {
					w.send(2.0, list{a.id, tenths(a.pos.X), tenths(a.pos.Y)})
				}
				if w.frames%120 == 0 {
					w.send(8.0, list{w.frames * 7})
				}
			case "hurt":
				w.send(3.0, list{who.id, who.health})
			case "spawned":
				w.send(4.0, list{who.id, who.pos.X, who.pos.Y})
			}
		},
		expects: []string{"when: not alive", "{message: 8, reply: {message: 8, payload: message}}", "payload: [name, 'message[0]']"},
	},

	"frames with no type, a player known by name, and walls": {
		frame: func(_ any, args list) any { return args[0] }, answer: greet("message", dict{"nick": "Ada"}),
		client: func(w *world, send sender, now, before hands) {
			if now.keys != before.keys {
				keys := dict{}
				keyChanges(now, hands{}, letterKeys, func(name any, _ bool) { keys[name.(string)] = true })
				send("message", dict{"keys": keys})
			}
			if way := now.mouse.Sub(w.me.pos).Unit(); now.fire && !before.fire {
				send("message", dict{"dx": way.X, "dy": way.Y})
			}
		},
		server: func(w *world, _ any, args list) {
			switch {
			case get(args, 0, "nick") != nil:
				w.join(get(args, 0, "nick"))
				w.send("message", dict{"arena": dict{"w": fieldSide, "h": fieldSide}, "blocks": list{dict{"x": 0, "y": -5, "w": 1000, "h": 10}}})
			case get(args, 0, "keys") != nil:
				for _, key := range letterKeys {
					w.me.press(key, get(args, 0, "keys", key) == true, letterKeys)
				}
			case args != nil:
				w.me.angle = math.Atan2(num(args, 0, "dy"), num(args, 0, "dx"))
				w.fire(w.me)
			}
		},
		events:  plainSnapshots,
		expects: []string{"it.name == name", "y: up", "walls:", "height: 1000"},
	},

	"text with commas, clicks to walk, and blows at a target": {
		frame: func(kind any, args list) any {
			return strings.Join(mapped(typedList(kind, args).(list), func(part any) string { return strings.Trim(literal(viaJSON(part)), `"`) }), ",")
		},
		answer: greet("j", list{"Ada"}),
		client: func(w *world, send sender, now, before hands) {
			if now.keys != before.keys {
				send("m", list{math.Round(now.mouse.X + 60*now.keys.X), math.Round(now.mouse.Y + 60*now.keys.Y)})
			}
			if near, _ := best(w.actors[:2], 0, func(a *actor) float64 { return 1 / a.pos.Dist(w.me.pos) }); now.fire && !before.fire {
				send("k", list{near.id})
			}
		},
		server: func(w *world, kind any, args list) {
			switch kind {
			case "j":
				w.join(get(args, 0, 0))
				w.send("i", list{w.me.id})
			case "m":
				w.me.held = map[any]bool{grid.Vec{X: num(args, 0, 0), Y: num(args, 0, 1)}: true}
			case "k":
				for _, a := range filter(w.actors, func(a *actor) bool { return a.id == num(args, 0, 0) && a.health > 0 && a.pos.Dist(w.me.pos) < 120 }) {
					w.hurt(a, w.me)
				}
			}
		},
		events: func(w *world, event string, _ *actor) {
			for goal := range w.me.held {
				w.me.move = goal.(grid.Vec).Sub(w.me.pos).Scale(0.1)
			}
			for _, a := range filter(w.actors, func(*actor) bool { return event == "tick" }) {
				w.send("p", list{a.id, tenths(a.pos.X), tenths(a.pos.Y), a.health})
			}
		},
		expects: []string{"codec: text", "payload: [int(target)]"},
	},
}
