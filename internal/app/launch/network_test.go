package launch

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

func botsAt(address string, count int) *Plan {
	return must(prepare(Additions{}, "BOT_SERVER_URL="+address, fmt.Sprint("BOT_COUNT=", count), "BOT_RAMP=200"))
}

func TestBotsLiveThroughRestartsOnABadNetwork(t *testing.T) {
	bots, restarts := sharedtest.Size(8, 200), sharedtest.Size(2, 20)
	address, stopArena := startArena(t, server.Options{})
	proxy, since := startProxy(t, address), time.Now()
	r := play(t, botsAt(proxy.Addr(), bots))
	r.awaitPlay(t, bots, since)

	var slowest time.Duration
	for i := range restarts {
		proxy.SetDelay(time.Duration(i%3) * 40 * time.Millisecond)
		proxy.Stall(200 * time.Millisecond)
		proxy.Cut(0.25)
		if i%4 == 3 { // these take the 15 s of silence to notice
			proxy.HalfOpen(0.25)
		}
		proxy.SetTarget("")
		stopArena()
		since = time.Now()
		address, stopArena = startArena(t, server.Options{Seed: uint64(i)})
		proxy.SetTarget(address)
		r.awaitPlay(t, bots, since)
		slowest = max(slowest, time.Since(since))
	}

	result := r.stop()
	t.Logf("all played again within %v\n%s", slowest.Round(time.Millisecond), result.Summary())
	if !result.Verdict.Passed || result.Play.Panics > 0 || result.Disconnects.Total() < int64(bots*restarts) || sharedtest.Full() && result.Disconnects["silent"] == 0 {
		t.Error("the run failed, or the faults were not counted")
	}
}

func TestAddedDelayShowsInTheLatency(t *testing.T) {
	const added, tick, bots = 50 * time.Millisecond, 50 * time.Millisecond, 4
	address, _ := startArena(t, server.Options{})
	tooSlow := ""
	median := func(delay time.Duration) time.Duration {
		proxy := startProxy(t, address)
		proxy.SetDelay(delay)
		r := play(t, botsAt(proxy.Addr(), bots))
		await(t, "there are enough samples", func() bool { return r.Fleet.Report(report.Process{}).Ack.Count() >= int64(sharedtest.Size(60, 1000)) })
		result := r.stop()
		tooSlow += result.Processes[0].TooSlow
		return result.Ack.Quantile(0.5)
	}
	direct, delayed := median(0), median(added)
	t.Logf("the median latency rose from %v to %v; too slow: %q", direct, delayed, tooSlow)

	// A starved process says so, and then promises only the lower bound.
	if rise := delayed - direct; delayed < added || tooSlow == "" && (rise < added/2 || rise > added+tick) {
		t.Errorf("a rise of %v", rise)
	}
}

type footprint struct {
	goroutines int
	heap       int64 // live bytes
}

func measureFootprint() footprint {
	runtime.GC()
	runtime.GC() // pools are emptied over two collections
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return footprint{runtime.NumGoroutine(), int64(memory.HeapAlloc)}
}

func TestReconnectsLeaveNothingBehind(t *testing.T) {
	bots, cuts := sharedtest.Size(8, 50), sharedtest.Size(1, 10)
	address, _ := startArena(t, server.Options{})
	proxy, since := startProxy(t, address), time.Now()
	r := play(t, botsAt(proxy.Addr(), bots))
	r.awaitPlay(t, bots, since)
	time.Sleep(time.Duration(sharedtest.Size(0, 30)) * time.Second) // for the maps' caches to fill
	before := measureFootprint()
	for range cuts {
		since = time.Now()
		proxy.Cut(1)
		r.awaitPlay(t, bots, since)
	}
	await(t, "the goroutines are back at their baseline", func() bool { return runtime.NumGoroutine() <= before.goroutines })
	after := measureFootprint()
	t.Logf("%d reconnects: %+v became %+v", r.Fleet.Report(report.Process{}).Joins-int64(bots), before, after)
	if after.heap > before.heap+before.heap/10+1<<20 {
		t.Error("the heap has grown")
	}
}
