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

	// The first half is for caches to fill.
	early, late := slices.Max(heaps[samples/2:3*samples/4]), slices.Max(heaps[3*samples/4:])
	if late > early+early/20 || result.Joins < 2*bots || !result.Verdict.Passed || result.Play.Panics > 0 {
		t.Errorf("the heap went from %d to %d bytes, or the run failed", early, late)
	}
}
