//go:build e2e

package binding

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/squadmate/squadmate/internal/testkit/webgame"
	"github.com/squadmate/squadmate/internal/transport/trace"
	"github.com/squadmate/squadmate/protocol"
)

// patient ends long after any test should have, even on a busy machine.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// bindingText returns a test game's binding, with pairs of old and new text replaced.
func bindingText(t *testing.T, name string, edits ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer(edits...).Replace(string(text))
}

// logins counts those that worked.
type logins struct {
	trace.Listener
	count atomic.Int32
}

func (l *logins) LoggedIn(_ time.Duration, err error) {
	if err == nil {
		l.count.Add(1)
	}
}

// visit joins, waits for a welcome and leaves.
func visit(ctx context.Context, game *Game) error {
	conn, err := game.Join(ctx, protocol.Hello{Name: "Ada"})
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_, err = conn.Receive()
	return err
}

func TestE2ELogins(t *testing.T) {
	const tokenLife = 2 * time.Second
	meadow, harbour := webgame.Start(t, "meadow", "TOKEN_SECONDS=2"), webgame.Start(t, "harbour")
	var running sync.WaitGroup
	for name, c := range map[string]struct {
		server *webgame.Server
		text   string
	}{
		"a token that has expired is not sent": {meadow, bindingText(t, "meadow")},
		"a token that is refused is replaced":  {meadow, bindingText(t, "meadow", ", expires: login.guest.expiresIn", "")},
		"a ticket that is used up is replaced": {harbour, bindingText(t, "harbour", ", expires: 0", "")},
	} {
		running.Go(func() {
			t.Run(name, func(t *testing.T) {
				b, err := Parse("b.yaml", c.text)
				if err != nil {
					t.Fatal(err)
				}
				game, err := NewGame(b, Options{URL: c.server.Address})
				if err != nil {
					t.Fatal(err)
				}
				made := &logins{Listener: trace.From(t.Context()).Listener}
				ctx := trace.With(patient(t), trace.Bot{Listener: made})
				first := visit(ctx, game)
				time.Sleep(tokenLife + time.Second)
				if second := visit(ctx, game); first != nil || second != nil || made.count.Load() != 2 {
					t.Errorf("two visits gave %v and %v, with %d logins", first, second, made.count.Load())
				}
			})
		})
	}
	running.Wait()
}
