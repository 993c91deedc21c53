package launch

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"github.com/squadmate/squadmate/internal/arena/server"
)

// The bots and the arena share this process, so the heap is that of both.
//
//	SQUADMATE_SOAK=1h go test ./internal/app/launch -run Soak -v -timeout 70m
func TestSoak(t *testing.T) {
	duration, err := time.ParseDuration(os.Getenv("SQUADMATE_SOAK"))
	if err != nil {
		t.Skip("SQUADMATE_SOAK is not a time such as 1h")
	}
	const bots, samples = 500, 20
	address, _ := startArena(t, server.Options{})
	since := time.Now()
	sessions := fmt.Sprintf("BOT_SESSION=%v..%v", duration/60, duration/12)
	r := play(t, must(prepare(Additions{}, "BOT_SERVER_URL="+address, fmt.Sprint("BOT_COUNT=", bots), sessions)))

	var heaps []int64
	for range samples {
		time.Sleep(duration / samples)
		heap := liveHeap()
		heaps = append(heaps, heap)
		t.Logf("%6v: %.1f MB of live heap, %d goroutines", time.Since(since).Round(time.Second), float64(heap)/1e6, runtime.NumGoroutine())
	}
	result := r.stop()
	t.Log("\n" + result.Summary())

	// The first half is for caches to fill.
	early, late := slices.Max(heaps[samples/2:3*samples/4]), slices.Max(heaps[3*samples/4:])
	if late > early+early/20 || result.Joins < 2*bots || !result.Verdict.Passed || result.Play.Panics > 0 {
		t.Errorf("the heap went from %d to %d bytes, or the run failed", early, late)
	}
}

// liveHeap brings about a collection, and returns the bytes that it found in use.
// runtime.GC would also wait for the sweep, which can take minutes in a saturated process.
func liveHeap() int64 {
	figures := []metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(figures)
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	for before := figures[0].Value.Uint64(); figures[0].Value.Uint64() == before; metrics.Read(figures) {
		time.Sleep(10 * time.Millisecond)
	}
	return int64(figures[1].Value.Uint64())
}
