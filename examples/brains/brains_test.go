package brains_test

import (
	"slices"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/examples/internal/field"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func enter(t *testing.T, file string) *field.Field {
	t.Helper()
	def, err := behavior.Registry().Load(file)
	if err != nil {
		t.Fatal(err)
	}
	return field.New(def)
}

func TestTheAmbusherMovesWaitsAndFights(t *testing.T) {
	f := enter(t, "ambusher.yaml")
	f.Play(6.5)
	post := f.Self.Pos
	if f.Play(5); post == field.Start || f.Self.Pos != post || !slices.Equal(f.Said, []string{"In position."}) {
		t.Fatalf("it went to %v, then to %v, and said %q", post, f.Self.Pos, f.Said)
	}
	ahead := post.Add(grid.Heading(f.Self.Facing.Value).Scale(3))
	f.Seen = []protocol.Entity{{ID: 2, Kind: protocol.KindPlayer, Team: "red", Pos: ahead}}
	if f.Play(2); f.Acts[protocol.DoAttack] == 0 || !slices.Equal(f.Noted(brain.NoteGoal), []string{"ambush"}) {
		t.Errorf("acts %v, goals %v", f.Acts, f.Noted(brain.NoteGoal))
	}
}

func TestTheCarefulSoldierHealsEarlier(t *testing.T) {
	for file, heals := range map[string]bool{"soldier": false, "careful.yaml": true} {
		f := enter(t, file)
		f.Self.HP = protocol.Some(68.0)
		f.Self.Items.Set(protocol.ItemMedkit, 2)
		if f.Play(1); (f.Acts[protocol.DoHeal] > 0) != heals {
			t.Errorf("%s: acts %v", file, f.Acts)
		}
	}
}
