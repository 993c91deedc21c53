package replaytest

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/tools/record"
	"github.com/squadmate/squadmate/protocol"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var pondering = brain.Parts{Actions: []brain.Action{{Name: "ponder", New: func() brain.Task {
	return task.Func[*brain.Bot](func(*brain.Bot) task.Status { return task.Running })
}}}}

// recordTwice records a soldier with a part of its own, in two worlds that have
// the same ticks. In the second it is wounded.
func recordTwice(t *testing.T) string {
	registry, dir := behavior.Registry(), t.TempDir()
	if err := registry.Add(pondering); err != nil {
		t.Fatal(err)
	}
	def := must(registry.Parse("thinker.yaml", []byte("extends: soldier\nstart: [main, ponder]\n")))
	recorder := must(record.NewRecorder(record.Options{Dir: dir}))
	defer recorder.Close()
	mind := recorder.Start(record.Header{Seed: 7, Brain: def.Name(), Source: string(def.Source())}).Wrap(brain.NewMind(def, brain.MindOptions{Seed: 7}))
	duel := must(record.Open("testdata/duel.rec"))
	for _, health := range []float64{100, 40} {
		for batch, err := range duel.Batches() {
			changed := *must(batch, err)
			changed.Perception.Self.HP = protocol.Some(health)
			if mind.Think(&changed); batch.Perception.Tick == 60 {
				break
			}
		}
	}
	return dir
}

func TestAt(t *testing.T) {
	path := must(filepath.Glob(filepath.Join(recordTwice(t), "*.rec")))[0]
	for world, health := range []float64{100, 100, 40} {
		m := must(At(path, 50, Options{Parts: pondering, World: world}))
		if m.Command.Tick != 50 || !reflect.DeepEqual(m.Command, m.Recorded) || m.Bot.Self().HP.Value != health || len(m.Notes) == 0 {
			t.Errorf("world %d: got %+v with health %v", world, m, m.Bot.Self().HP)
		}
	}
	statue := filepath.Join(t.TempDir(), "statue.yaml")
	if err := os.WriteFile(statue, []byte("start: wait\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if m := must(At(path, 50, Options{Brain: statue})); reflect.DeepEqual(m.Command, m.Recorded) {
		t.Errorf("a statue does as the soldier did: %+v", m.Command)
	}

	for want, try := range map[string]struct {
		tick    int64
		options Options
	}{
		"has no tick 70; the nearest is tick 60 in world 1": {70, Options{Parts: pondering}},
		"has no tick 50 in world 3":                         {50, Options{Parts: pondering, World: 3}},
		"ponder":                                            {50, Options{}},
		"soldier":                                           {50, Options{Brain: "soldeir"}},
	} {
		if _, err := At(path, try.tick, try.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
