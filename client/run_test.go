package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

func failing(err error) Game {
	return gameFunc(func(context.Context, protocol.Hello) (Conn, error) { return nil, err })
}

func TestALostConnectionIsResumedUnderTheSameName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Options{Hello: protocol.Hello{Team: "red"}})
		first := <-s.joins
		first.tell(welcome("key"))
		close(first.toBot)
		want := protocol.Hello{Version: 1, Name: "ann", Kind: protocol.RoleBot, Team: "red", Resume: "key"}
		if f, got := <-s.failures, (<-s.joins).hello; f.Cause != CauseLost || !f.Joined || got != want {
			t.Errorf("after %+v the hello was %+v", f, got)
		}
	})
}

func waits(t *testing.T, options Options, count int) (retries []time.Duration) {
	s := start(t, options)
	defer s.stop()
	for range count {
		retries = append(retries, (<-s.failures).Retry)
	}
	return retries
}

func TestBackoffDoublesToTenSecondsWithJitterFromTheSeedAndName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		down := failing(io.EOF)
		got := waits(t, Options{Game: down, Seed: 1}, 9)
		for i, wait := range got {
			if base := min(500*time.Millisecond<<i, 10*time.Second); !within(wait, base/2, base*3/2) {
				t.Errorf("wait %d is %v", i, wait)
			}
		}
		if !slices.Equal(got, waits(t, Options{Game: down, Seed: 1}, 9)) {
			t.Error("the same seed gave other waits")
		}
		for _, other := range []Options{{Game: down, Seed: 2}, {Game: down, Seed: 1, Hello: protocol.Hello{Name: "bob"}}} {
			if slices.Equal(got, waits(t, other, 9)) {
				t.Errorf("%+v gave the same waits", other)
			}
		}
	})
}

func TestBackoffStartsOverOnlyAfterTenSecondsOfPlay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Options{})
		play := func(d time.Duration) time.Duration {
			p := <-s.joins
			p.tell(welcome(""))
			time.Sleep(d)
			close(p.toBot)
			return (<-s.failures).Retry
		}
		for range 3 {
			play(9 * time.Second)
		}
		if short, long := play(9*time.Second), play(10*time.Second); short < 2*time.Second || long > 750*time.Millisecond {
			t.Errorf("waited %v after 9 s of play, and %v after 10 s", short, long)
		}
	})
}

func TestABotWaitsAsLongAsItIsAskedWithinReason(t *testing.T) {
	for err, least := range map[error]time.Duration{
		&protocol.Error{Code: protocol.CodeFull, RetryAfter: 30}:       30 * time.Second,
		&protocol.Error{Code: "x-nap", RetryAfter: 1e9}:                time.Hour,
		&socket.StatusError{Status: 429, RetryAfter: 40 * time.Second}: 40 * time.Second,
	} {
		synctest.Test(t, func(t *testing.T) {
			s, began := start(t, Options{Game: failing(fmt.Errorf("wrapped: %w", err))}), time.Now()
			<-s.failures
			<-s.failures
			if waited := time.Since(began); !within(waited, least, least+10*time.Second) {
				t.Errorf("%v: waited %v", err, waited)
			}
		})
	}
}

func TestAFinalRefusalEndsTheBot(t *testing.T) {
	for _, refusal := range []error{
		&protocol.Error{Code: protocol.CodeBadToken}, &protocol.Error{Code: protocol.CodeBadVersion},
		&protocol.Error{Code: protocol.CodeBadRequest}, &protocol.Error{Code: protocol.CodeKicked},
		&socket.StatusError{Status: 401}, &socket.StatusError{Status: 403},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := start(t, Options{Game: failing(refusal)})
			if f := <-s.failures; !f.Final || !errors.Is(<-s.ended, refusal) {
				t.Errorf("%v: got %+v", refusal, f)
			}
		})
	}
}

func TestAKickIsHeardEvenIfASendFailsFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Options{})
		p := <-s.joins
		p.sendErr = io.ErrClosedPipe
		kick := &protocol.Error{Code: protocol.CodeKicked}
		p.tell(welcome(""), perception(1), kick)
		if f := <-s.failures; !errors.Is(f.Err, kick) {
			t.Errorf("got %+v", f)
		}
	})
}

func TestATakenNameLeadsToAnotherThatFits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, names := start(t, Options{Hello: protocol.Hello{Name: strings.Repeat("я", 32)}}), map[string]bool{}
		for range 5 {
			p := <-s.joins
			if name := p.hello.Name; names[name] || len(name) > protocol.MaxName || !utf8.ValidString(name) {
				t.Errorf("it came back as %q", name)
			}
			names[p.hello.Name] = true
			p.tell(&protocol.Error{Code: protocol.CodeNameTaken})
		}
	})
}

func TestAWelcomeThatNeverComesIsATimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := start(t, Options{}), time.Now()
		if f := <-s.failures; f.Cause != CauseTimeout || f.Joined || time.Since(began) != 30*time.Second {
			t.Errorf("got %+v after %v", f, time.Since(began))
		}
	})
}

func TestStoppingDuringAWaitIsImmediate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := start(t, Options{Game: failing(io.EOF)}), time.Now()
		<-s.failures
		s.stop()
		if err := <-s.ended; err != nil || time.Since(began) != 0 {
			t.Errorf("got %v after %v", err, time.Since(began))
		}
	})
}

func TestAPanicInAGameCostsOnlyTheAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Options{Game: gameFunc(func(context.Context, protocol.Hello) (Conn, error) { panic("oops") })})
		if first, second := <-s.failures, <-s.failures; first.Cause != CausePanic || second.Final {
			t.Errorf("got %+v, then %+v", first, second)
		}
	})
}

func TestBadOptionsAreRefusedBeforeJoining(t *testing.T) {
	for want, options := range map[string]Options{
		"needs a game": {Mind: idle, Hello: protocol.Hello{Name: "ann"}},
		"join timeout": {Game: failing(io.EOF), Mind: idle, Hello: protocol.Hello{Name: "ann"}, JoinTimeout: -1},
		"hello.name":   {Game: failing(io.EOF), Mind: idle, Hello: protocol.Hello{Name: strings.Repeat("a", 65)}},
	} {
		if err := Run(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestAFleetThatIsDroppedDoesNotReturnAllAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const bots, outage = 200, 5 * time.Second
		var mutex sync.Mutex
		var pipes []*pipe
		var dropped, lastBack time.Time
		attempts, windows := 0, map[time.Duration]int{}
		game := gameFunc(func(_ context.Context, hello protocol.Hello) (Conn, error) {
			mutex.Lock()
			defer mutex.Unlock()
			if !dropped.IsZero() {
				attempts++
				for back := range 10 { // every window of 100 ms that holds this attempt, in steps of 10 ms
					windows[time.Since(dropped)/(10*time.Millisecond)-time.Duration(back)]++
				}
				if lastBack = time.Now(); time.Since(dropped) < outage {
					return nil, io.EOF
				}
			}
			p := newPipe(hello)
			pipes = append(pipes, p)
			go func() { p.toBot <- welcome("") }()
			return p, nil
		})
		for i := range bots {
			start(t, Options{Game: game, Seed: 1, Hello: protocol.Hello{Name: fmt.Sprint("bot", i)}})
		}
		time.Sleep(time.Minute)
		mutex.Lock()
		for _, p := range pipes {
			close(p.toBot)
		}
		pipes, dropped = nil, time.Now()
		mutex.Unlock()
		time.Sleep(time.Minute)

		mutex.Lock()
		defer mutex.Unlock()
		for start, count := range windows {
			if count > min(attempts/5, bots/3) {
				t.Errorf("%d of %d attempts came in the 100 ms from %v", count, attempts, start*10*time.Millisecond)
			}
		}
		if late := lastBack.Sub(dropped) - outage; len(pipes) != bots || late > maxBackoff*3/2 {
			t.Errorf("%d bots were back, the last after %v", len(pipes), late)
		}
	})
}

func TestReconnectsLeaveNoGoroutineBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, baseline := start(t, Options{}), 0
		for i := range 500 {
			p := <-s.joins
			p.tell(welcome(""), perception(1))
			<-p.commands
			if i == 0 {
				baseline = runtime.NumGoroutine()
			} else if now := runtime.NumGoroutine(); now > baseline+10 {
				t.Fatalf("%d goroutines after %d reconnects; %d at first", now, i, baseline)
			}
			close(p.toBot)
			<-s.failures
		}
	})
}
