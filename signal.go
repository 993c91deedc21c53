package squadmate

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// signalEcho is the time in which signals count as one. timeout(1) signals both
// its child and their process group, and other wrappers pass on a Ctrl-C that
// the terminal has sent too.
const signalEcho = time.Second

// untilSignal returns a context that ends at the first SIGINT, SIGTERM or SIGHUP.
// After signalEcho, these end the process again.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		// In "bot 2>&1 | tee log" Ctrl-C also ends tee, and there are files yet to save.
		signal.Ignore(syscall.SIGPIPE)
		cancel()
		time.Sleep(signalEcho)
		signal.Stop(signals)
	}()
	return ctx
}
