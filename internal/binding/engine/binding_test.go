package engine

import (
	"strings"
	"testing"
	"time"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/protocol"
)

func TestTheBuiltInBindingsCanBePlayed(t *testing.T) {
	for _, name := range configs.Games.Names() {
		b, err := file.Load(name)
		if err == nil {
			err = b.Playable()
		}
		if err == nil {
			_, err = NewMachine(b, &Options{Hello: protocol.Hello{Name: "Rex"}}).Eval(b.Join.Options)
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func TestTheTanksBindingGivesBotsDistinctNamesThatTheGameTakes(t *testing.T) {
	for name, want := range map[string]string{
		"Al": "Al__", "Al B": "Al_B", "watcher": "watcher", "Ash-g6szj2": "Ash-g6j2", "Birch-g6szj2": "Birch-j2", "loadtest-12": "loadte12",
	} {
		r := newRig(t, builtIn(t, "tanks"), "me", new(LocalBots))
		r.session.eval.Set("name", name)
		r.step(`{"winnerTeam": -1}`)
		expect(t, r.sent, []string{`name "` + want + `"`})
	}
}

func TestAnEmptyListOfPlayersIsAsGoodAsNone(t *testing.T) {
	r := newRig(t, header+"players: []", "me", new(LocalBots))
	r.step("{}")
	r.now = r.now.Add(2 * worldWait)
	r.step("")
	if err := r.session.binding.Playable(); err == nil || !strings.Contains(err.Error(), `needs "players", "send"`) || r.warnings != nil {
		t.Errorf("got %v and %q", err, r.warnings)
	}
}

func FuzzBinding(f *testing.F) {
	f.Add(withPlayers+"receive: {message: m, each: message, keep: {in: a, key: key}, chat: {from: key, text: it}}\nsend: {message: 1, mode: stepped, rate: 9, payload: [goal, seq]}", 1.5)
	f.Add(withPlayers+"entities: {kind: projectile, from: state.players, x: it.x, y: 0, vx: it.x, radius: it.x}\nunits: {y: up}", 1e9)
	f.Add(withPlayers+"self: {cooldown: self.x, items: {ammo: self.x}}\nreceive: {message: m, event: {type: sound, from: name, data: {all: state}}}", 1e12)
	f.Add("socketio: 4\nlimited_view: true\nplayer_count: kept.a.me\nworld: {tiles: {from: kept.a, size: 2}, walls: {from: [1], x: it, y: 0, radius: 3}}\nreceive: {message: m, keep: {in: a, expires: 1}, reply: {message: r, args: args}}", 0.0)
	f.Add(withPlayers+"name: {allow: a-z, max: 2}\nrejoin: {when: not alive}\nfigures: {x: self.x}\nsend: {message: m, mode: heartbeat, rate: 1, keep: {in: a}}", -3.0)
	f.Fuzz(func(t *testing.T, text string, x float64) {
		if b, err := file.Parse("b.yaml", text); err != nil || b.World == nil {
			return
		}
		r := newRig(t, text, "me", new(LocalBots))
		r.session.eval.Set("state", map[string]any{"players": map[string]any{"me": map[string]any{"x": x, "y": 1.0, "hp": x, "facing": x}}})
		for range 3 {
			r.receive("m", `{"me": "hold"}`)
			r.session.Command(&protocol.Command{Act: protocol.Act{Do: protocol.DoAttack}}, r.now)
			r.flush()
			if r.now, r.next = r.now.Add(worldWait), (time.Time{}); r.tryStep("") != nil {
				return
			}
		}
	})
}
