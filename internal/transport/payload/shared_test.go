package payload

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// outcome builds a value whole, by fields and one level down, with room for so many values.
func outcome(value Value, room int) (results []any) {
	for _, build := range []func(*Builder) (any, error){
		func(b *Builder) (any, error) { return b.Build(value, nil) },
		func(b *Builder) (any, error) { return b.Build(value, []string{"b"}) },
		func(b *Builder) (any, error) { return b.Build(Join(List, []Part{{Value: value}}), nil) },
	} {
		built, err := build(&Builder{built: MaxValues - room})
		if err != nil {
			built = err.Error()
		}
		results = append(results, built)
	}
	return results
}

func TestASharedFrameGivesWhatItsOwnDecodingWould(t *testing.T) {
	frames := []string{"", "{", "[]", `{"a": [1, 2], "b": {"c": "d"}}`, strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1)}
	for i := range 200 {
		frames = append(frames, fmt.Sprintf(`{"b": %d}`, i))
	}
	var bots sync.WaitGroup
	for range 3 {
		bots.Go(func() {
			for _, frame := range frames {
				for _, room := range []int{100, 4} {
					if diff := cmp.Diff(outcome(JSON([]byte(frame)), room), outcome(SharedJSON([]byte(frame)), room)); diff != "" {
						t.Errorf("%s with room for %d:\n%s", frame, room, diff)
					}
				}
			}
		})
	}
	bots.Wait()
}

func TestAFrameThatAnotherBotHasDecodedCostsNoMemory(t *testing.T) {
	frame := []byte(`{"players": [{"x": 1.5, "y": 2.5}, {"x": 3.5, "y": 4.5}]}`)
	var builder Builder
	defer runtime.KeepAlive(SharedJSON(frame))
	if got := testing.AllocsPerRun(10, func() { _, _ = builder.Build(SharedJSON(frame), nil) }); got > 0 {
		t.Errorf("%v allocations", got)
	}
}
