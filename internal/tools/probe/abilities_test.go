package probe

import (
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

// armedRoom is the arena with its extras, in lockstep, with hooks that bend it.
type armedRoom struct {
	rules      func(r *protocol.Rules)
	perception func(p *protocol.Perception)
	command    func(c *protocol.Command)
}

func (r armedRoom) serve(ws *websocket.Conn) {
	level, _ := arena.LoadLevel("grove", 1)
	game := arena.New(level, arena.Options{Extras: true})
	id := game.Join(arena.Entrant{Name: "probe"})
	kind, _, _ := ws.ReadMessage()
	codec := map[int]protocol.Codec{websocket.TextMessage: protocol.JSON}[kind]
	send := func(message protocol.Message) {
		frame, _ := new(protocol.Encoder).Append(nil, codec, message)
		_ = ws.WriteMessage(kind, frame)
	}
	send(bent(game.Welcome(id), func(w *protocol.Welcome) { bent(&w.Rules, r.rules) }))
	send(game.Roster())
	for {
		var p protocol.Perception
		game.Step()
		game.Perceive(id, &p)
		send(bent(&p, r.perception))
		_, frame, err := ws.ReadMessage()
		if err != nil {
			return
		}
		command, _ := new(protocol.Decoder).FromClient(codec, frame)
		game.Command(id, bent(command.(*protocol.Command), r.command))
	}
}

func bent[T any](value *T, bend func(*T)) *T {
	if bend != nil {
		bend(value)
	}
	return value
}

func TestTheArenasAbilitiesAllWork(t *testing.T) {
	report := probeOf(t, armedRoom{}.serve)
	if report.Faults() > 0 || !strings.Contains(report.String(), "ok     abilities  gun works and reloads; knife works; grenade works\n") {
		t.Error(report)
	}
}

func TestEachFaultOfAnAbilityIsNamed(t *testing.T) {
	const gun, knife, grenade = 0, 1, 2
	for want, r := range map[string]armedRoom{
		`"gun" needs the action reload`: {rules: func(r *protocol.Rules) { r.Actions = []protocol.Verb{protocol.DoAttack} }},
		"but its cooldown is 5 s":       {rules: func(r *protocol.Rules) { r.Abilities[knife].Cooldown = 5 }},
		"but its reload is 3 s":         {rules: func(r *protocol.Rules) { r.Abilities[gun].Reload = 3 }},
		"flies at 40 m/s":               {rules: func(r *protocol.Rules) { r.Abilities[gun].Speed = 400 }},
		"has the radius 3":              {rules: func(r *protocol.Rules) { r.Abilities[grenade].Radius = 1 }},
		"from 11 loaded and 48 spare":   {rules: func(r *protocol.Rules) { r.Abilities[gun].Magazine = 30 }},
		`self.loaded lacks "gun"`:       {perception: func(p *protocol.Perception) { p.Self.Loaded = nil }},
		"self.cooldown is not that":     {perception: func(p *protocol.Perception) { p.Self.Cooldown = 0 }},
		"took its rounds from 2 to 2":   {perception: func(p *protocol.Perception) { p.Self.Items.Set(arena.Grenade, 2) }},
		`after a use of "knife"`:        {command: func(c *protocol.Command) { c.Act.With = "" }},
		"no hazard shows": {perception: func(p *protocol.Perception) {
			p.Seen = slices.DeleteFunc(p.Seen, func(e protocol.Entity) bool { return e.Class == arena.Grenade })
		}},
	} {
		wantFault(t, probeOf(t, r.serve), Abilities, want)
	}
}

func TestADashIsHeldToItsRange(t *testing.T) {
	roll := object{"range": 3, "cooldown": 0}
	rules := object{"actions": []string{"dash"}, "weapon": roll, "abilities": []object{{"name": "roll", "type": "dash", "range": 3, "cooldown": 0}}}
	if report := probeOf(t, room{dash: 3}.stating(rules).serve); len(report.Findings) > 0 || !strings.Contains(report.String(), "roll works") {
		t.Error(report)
	}
	wantFault(t, probeOf(t, room{dash: 1}.stating(rules).serve), Abilities, "but its range is 3")
}

// affected gives the body an effect from tick 30 to tick 50, with a value of perTick for each tick that is left.
func affected(effect string, perTick float64, hurt bool) armedRoom {
	return armedRoom{perception: func(p *protocol.Perception) {
		if p.Tick >= 30 && p.Tick < 50 {
			p.Self.Effects.Set(effect, float64(50-p.Tick)*perTick)
			if hurt {
				p.Self.HP.Value -= float64(p.Tick)
			}
		}
	}}
}

func TestEffectsAreHeldToWhatTheyMean(t *testing.T) {
	wantFault(t, probeOf(t, affected("slow", 50, false).serve), Effects, `"slow" fell by 50 in 0.05 s`)
	wantFault(t, probeOf(t, affected(protocol.EffectInvulnerable, 0.05, true).serve), Effects, "while it was invulnerable")
	wantFault(t, probeOf(t, affected(protocol.EffectStun, 0.05, false).serve), Effects, "walks on while it is stunned")

	stunned := affected(protocol.EffectStun, 0.05, false)
	stunned.command = func(c *protocol.Command) {
		if c.Tick >= 30 && c.Tick < 50 {
			*c = protocol.Command{Tick: c.Tick}
		}
	}
	for want, r := range map[string]armedRoom{"ok     effects": stunned, "rename it to stun": affected("Stunned", 0.05, false)} {
		if report := probeOf(t, r.serve); report.Faults() > 0 || !strings.Contains(report.String(), want) {
			t.Errorf("want %q:\n%s", want, report)
		}
	}
}
