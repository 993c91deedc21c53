package protocol

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/squadmate/squadmate/grid"
)

// packed translates JSON with the libraries alone, as a reference.
func packed(t testing.TB, text string) []byte {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	frame, _ := msgpack.Marshal(value)
	return frame
}

func TestKeysOnTheWireAreTheProtocols(t *testing.T) {
	const data = `"data":{"a":[1.5,"two",null,true],"b":{"c":-3}}`
	const entity = `"id":9007199254740992,"kind":"player","pos":[0.1,-1e-300],"team":"Сидор","vel":[-0,0],"facing":0,"hp":0,"max_hp":100,` +
		`"item":"wood","amount":5000000000000000,"radius":0.4,"range":9,"effects":{"power":1.25,"slow":3},"class":"tank","neutral":true,"z":2,` + data +
		`,"home":[0,0],"carrier":6,"progress":0.25`
	for i, want := range []string{
		`["hello",{"version":1,"name":"a\"b\\c\u000a<\u0001>","kind":"bot","team":"red","room":"lobby","token":"token","resume":"resume"}]`,
		`["command",{"tick":1099511627776,"move":[0.6,-0.8],"face":3.141592653589793,"act":{"do":"heal","with":"kit","target":7,"pos":[1,2],` + data +
			`},"say":{"text":"hi","to":3,"intent":"accept"},"pair":0,"signal":{"foe":8},"assignment":{"role":"defend","reason":"why"}}]`,
		`["order",{"to":4,"order":"goto","pos":[0,0],"target":5,` + data + `}]`,
		`["welcome",{"version":1,"id":2,"team":"red","room":"lobby","tick_rate":20,"resume":"resume","map":{"width":2,"height":3,"cell":0.5,` +
			`"rows":[".#","~,",".."],"landmarks":[{` + entity + `}]},"rules":{"radius":1,"speed":2,"turn_rate":3,"fov":4,"vertical_fov":5,"sight":6,` +
			`"reach":7,"carry":8,"friendly_fire":true,"actions":["heal","x-jump"],"weapon":{"range":9,"cooldown":10,"damage":11,"speed":12,"spread":0.1},` +
			`"motion":{"acceleration":5,"braking":6,"strafe":0,"reverse":0.5},"abilities":[{"name":"bomb","type":"blast","range":1,"cooldown":2,"damage":3,` +
			`"speed":4,"spread":5,"arc":6,"radius":7,"fuse":8,"ammo":"powder","magazine":9,"reload":10}],"flag_must_be_home":false,"signals":true}}]`,
		`["perception",{"tick":300,"ack":299,"self":{` + entity + `,"items":{"ammo":0},"cooldown":0.25,"cooldowns":{"bomb":1.5},"loaded":{"bomb":2}},"seen":[{` + entity +
			`},{"id":2,"kind":"x-crate","pos":[0,0]}],"rays":[[0.5,10,""],[-1,2.5,"~"]],"events":[{"type":"x-all","from":1,"order":"hold","pos":[3,4],` +
			`"what":"shot","team":"red","damage":10,"angle":1,"id":2,"by":3,"changes":[[1,2,"#"]],"text":"hi","intent":"notice","target":4,` + data +
			`},{"type":"order","from":0,"order":"hold"},{"type":"hit","damage":0},{"type":"cells","changes":[]}],"phase":"wait"}]`,
		`["roster",{"players":[{"id":1,"name":"ann","kind":"human","team":"red"},{"id":2,"name":"bot","kind":"bot","partner":1,"assignment":{"role":"escort"}}],"seats":8}]`,
		`["error",{"code":"full","message":"no seat","retry_after":2.5}]`,
	} {
		message := fullMessages()[i]
		if diff := cmp.Diff(want, string(encode(t, JSON, message))); diff != "" {
			t.Errorf("%T:\n%s", message, diff)
		}
		var generic any
		err := msgpack.Unmarshal(encode(t, MessagePack, message), &generic)
		text, _ := json.Marshal(generic)
		var viaLibrary, direct any
		_, _ = json.Unmarshal(text, &viaLibrary), json.Unmarshal([]byte(want), &direct)
		if diff := cmp.Diff(direct, viaLibrary); err != nil || diff != "" {
			t.Errorf("%T, as the library reads it: %v\n%s", message, err, diff)
		}
	}
}

func TestIntegersAreShortAndAppendKeepsWhatWasThere(t *testing.T) {
	got, err := new(Encoder).Append([]byte("x"), MessagePack, &Command{Tick: 300, Move: vec(1, -1)})
	if want := "x\x92\xa7command\x82\xa4tick\xcd\x01\x2c\xa4move\x92\x01\xff"; err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatCouldNotBeReadIsNotWritten(t *testing.T) {
	loop := Data{}
	loop["self"] = loop
	for want, message := range map[string]Message{
		"command.move[1] is NaN":                 &Command{Move: vec(0, math.NaN())},
		"the frame has no message":               nil,
		"pass the message itself":                struct{ *Command }{steadyCommand},
		"order.data.a has 70000 entries":         &Order{Data: Data{"a": make([]any, 70000)}},
		"command.tick is -1":                     &Command{Tick: -1},
		"command.say.text has 513 bytes":         &Command{Say: Say{Text: strings.Repeat("a", 513)}},
		"order.data.a is a chan int":             &Order{Data: Data{"a": make(chan int)}},
		"the limit is 16 levels":                 &Order{Data: loop},
		"the limit is 65536":                     &Order{Data: Data{"a": strings.Repeat("a", MaxClientFrame)}},
		"perception.seen has 4097 entries":       &Perception{Seen: make([]Entity, 4097)},
		"perception.events[0].pos is missing":    &Perception{Events: []Event{{Type: EventSound}}},
		"welcome.map.width is 0; the limit is 1": &Welcome{TickRate: 20},
	} {
		for _, codec := range codecs {
			if got, err := new(Encoder).Append([]byte("x"), codec, message); err == nil || !strings.Contains(err.Error(), want) || string(got) != "x" {
				t.Errorf("%v: got %.40q, %v; want %q", codec, got, err, want)
			}
		}
	}
}

func TestAServersWordsStayOneLineOfText(t *testing.T) {
	if got := (&Error{Code: CodeFull, Message: "a\nb\x1b[2J"}).Error(); got != `"full: a\nb\x1b[2J"` {
		t.Errorf("got %s", got)
	}
}

// steadyPerception has a body, 8 others, 16 rays and 3 events.
func steadyPerception() *Perception {
	body := func(i int) Entity {
		x := float64(i) + math.Sqrt2
		return Entity{ID: ID(i + 1), Kind: KindPlayer, Team: "red", Pos: vec(x, 2*x), Vel: Some(vec(x/7, -x/9)), Facing: Some(x / 3), HP: Some(80.0), MaxHP: 100}
	}
	p := &Perception{Tick: 12345, Ack: 12344, Self: Self{Entity: body(0), Items: Quantities{{"ammo", 20}, {"medkit", 1}}, Cooldown: 0.35}}
	for i := range 8 {
		p.Seen = append(p.Seen, body(i+1))
	}
	p.Seen[0].Effects = Quantities{{"power", 2.5}}
	for i := range 16 {
		p.Rays = append(p.Rays, Ray{float64(i) * math.Pi / 8, math.E, grid.Solid})
	}
	for range 3 {
		p.Events = append(p.Events, Event{Type: EventSound, What: "shot", Pos: Some(vec(math.E, math.Pi))})
	}
	return p
}

var steadyCommand = &Command{Tick: 12345, Move: vec(0.6, 0.8), Face: Some(1.25), Act: Act{Do: DoAttack}}

func TestASteadyStreamAllocatesNothing(t *testing.T) {
	for _, codec := range codecs {
		for _, message := range []Message{steadyPerception(), steadyCommand} {
			var e Encoder
			var d Decoder
			var frame []byte
			if allocations := testing.AllocsPerRun(100, func() {
				frame, _ = e.Append(frame[:0], codec, message)
				if got, err := decode(&d, codec, frame); got == nil {
					t.Fatal(err)
				}
			}); allocations != 0 && (codec != JSON || !raceDetector) {
				t.Errorf("%v %T: %v allocations", codec, message, allocations)
			}
		}
	}
}

func BenchmarkCodec(b *testing.B) {
	for _, codec := range codecs {
		for _, message := range []Message{steadyPerception(), steadyCommand} {
			frame := encode(b, codec, message)
			b.Run(codec.String()+"/encode/"+message.wireType(), func(b *testing.B) {
				var e Encoder
				for b.Loop() {
					frame, _ = e.Append(frame[:0], codec, message)
				}
			})
			b.Run(codec.String()+"/decode/"+message.wireType(), func(b *testing.B) {
				var d Decoder
				read := d.FromServer
				if message == steadyCommand {
					read = d.FromClient
				}
				for b.Loop() {
					_, _ = read(codec, frame)
				}
			})
		}
	}
}

func FuzzMessagePack(f *testing.F) { fuzz(f, MessagePack) }
func FuzzJSON(f *testing.F)        { fuzz(f, JSON) }

// fuzz checks that whatever is read can be written in both codecs, and read back the same.
func fuzz(f *testing.F, codec Codec) {
	for _, message := range fullMessages() {
		f.Add(encode(f, codec, message))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		message, _ := decode(&Decoder{OnMisspelt: func(string, string) {}}, codec, frame)
		if message == nil || len(frame) > 4096 { // a larger one may outgrow the limit when rewritten
			return
		}
		want := encode(t, MessagePack, message)
		for _, other := range codecs {
			again, err := decode(new(Decoder), other, encode(t, other, message))
			if err != nil {
				t.Fatalf("%v: %v", other, err)
			}
			if got := encode(t, MessagePack, again); !bytes.Equal(got, want) {
				t.Fatalf("through %v, %q became %q", other, want, got)
			}
		}
	})
}
