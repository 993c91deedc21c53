package match

import (
	"strings"
	"testing"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

// rush walks straight to a zone that its team lacks, to the other team's flag, or home with it.
var rush script = func(p *protocol.Perception) protocol.Command {
	carrying := false
	for _, e := range p.Seen { // flags come before bases
		carrying = carrying || e.Carrier == p.Self.ID
		own := e.Team == p.Self.Team
		if e.Kind == protocol.KindBase && own || (e.Kind == protocol.KindFlag || e.Kind == protocol.KindZone) && !own && !carrying {
			return protocol.Command{Move: e.Pos.Sub(p.Self.Pos).Limit(1)}
		}
	}
	return protocol.Command{}
}

func TestTheResultSaysWhatTheModeScored(t *testing.T) {
	for mode, want := range map[arena.Mode]string{
		arena.CaptureTheFlag: "team captures flags taken returns blue 0 0 0 red 6 6 0",
		arena.Zones:          "team points zones taken blue 154 2 red 302 4", // blue spawns inside one of the three
	} {
		options := duel(t, north, rush)
		options.Rounds = 2
		options.Arena.Mode = mode
		got := mustRun(t, options)
		text := strings.Join(strings.Fields(got.String()), " ")
		if got.Red.Wins != 2 || got.Mode != mode || !got.Signals || !strings.Contains(text, "mode "+string(mode)) || !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}
