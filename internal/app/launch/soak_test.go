package launch

import (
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
//	SQUADMATE_SOAK=20m go test ./internal/app/launch -run Soak -v -timeout 30m
func TestSoak(t *testing.T) {
	duration, err := time.ParseDuration(os.Getenv("SQUADMATE_SOAK"))
	if err != nil {
		t.Skip("SQUADMATE_SOAK is not a time such as 20m")
	}
	const bots, samples = 500, 20
	address, _ := startArena(t, server.Options{})
	since := time.Now()
	r := play(t, botsAt(address, bots))
	r.awaitPlay(t, bots, since)

	// A forced collection can take minutes in a saturated process. Instead, any
	// growth of 5% brings one about, and the last one's finding is read.
	defer debug.SetGCPercent(debug.SetGCPercent(5))
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var heaps []int64
	for range samples {
		time.Sleep(duration / samples)
		metrics.Read(live)
		heap := int64(live[0].Value.Uint64())
		heaps = append(heaps, heap)
		t.Logf("%6v: %.1f MB of live heap, %d goroutines", time.Since(since).Round(time.Second), float64(heap)/1e6, runtime.NumGoroutine())
	}
	result := r.stop()
	t.Log("\n" + result.Summary())

	// The first quarter is for caches to fill.
	early, late := slices.Max(heaps[samples/4:samples/2]), slices.Max(heaps[3*samples/4:])
	if late > early+early/10 || !result.Verdict.Passed || result.Play.Panics > 0 {
		t.Errorf("the heap went from %d to %d bytes, or the run failed", early, late)
	}
}
