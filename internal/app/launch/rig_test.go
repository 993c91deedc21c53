package launch

import (
	"context"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/internal/testkit/faultproxy"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// startArena serves on a free loopback port until stop or the end of the test.
func startArena(t *testing.T, options server.Options) (address string, stop func()) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	arena := must(server.New(options))
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := arena.Serve(ctx, listener); err != nil {
			t.Error(err)
		}
	})
	stop = func() { cancel(); serving.Wait() }
	t.Cleanup(stop)
	return listener.Addr().String(), stop
}

func startProxy(t *testing.T, target string) *faultproxy.Proxy {
	proxy := must(faultproxy.Start(target))
	t.Cleanup(proxy.Close)
	return proxy
}

func prepare(additions Additions, entries ...string) (*Plan, error) {
	var settings config.Bots
	if err := config.NewEnvironment(entries).Parse(&settings); err != nil {
		return nil, err
	}
	return Prepare(settings, additions, slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})))
}

type mindFunc func(*protocol.Batch) protocol.Command

func (f mindFunc) Think(batch *protocol.Batch) protocol.Command { return f(batch) }

// rig is a fleet that plays until it is stopped or its test ends.
type rig struct {
	*Run
	stop  func() *report.Report
	moved sync.Map // by bot: *atomic.Int64, when its latest world began, once it has moved in that world
}

func play(t *testing.T, plan *Plan) *rig {
	r := &rig{}
	plan.Attach(r.watchMoves)
	r.Run = must(plan.Start(StartOptions{}))
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan *report.Report, 1)
	go func() { result <- must(r.Play(ctx)) }()
	r.stop = sync.OnceValue(func() *report.Report { cancel(); return <-result })
	t.Cleanup(func() { r.stop() })
	return r
}

func (r *rig) watchMoves(bot Bot) Tap {
	var began time.Time
	var start protocol.Self
	moved := new(atomic.Int64)
	r.moved.Store(bot.Name, moved)
	forget := func() error {
		r.moved.Delete(bot.Name)
		return nil
	}
	return Tap{Close: forget, Wrap: func(next client.Mind) client.Mind {
		return mindFunc(func(batch *protocol.Batch) protocol.Command {
			if self := batch.Perception.Self; batch.Welcome != nil {
				began, start = time.Now(), self
			} else if self.Pos != start.Pos {
				moved.Store(began.UnixNano())
			}
			return next.Think(batch)
		})
	}}
}

// awaitPlay waits until count bots have joined after since, and moved.
func (r *rig) awaitPlay(t *testing.T, count int, since time.Time) {
	t.Helper()
	await(t, "all bots play", func() bool {
		moving := 0
		for _, moved := range r.moved.Range {
			if moved.(*atomic.Int64).Load() >= since.UnixNano() {
				moving++
			}
		}
		playing, _ := r.Fleet.Bots()
		return moving == count && playing == count
	})
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}
