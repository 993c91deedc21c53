package binding

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/squadmate/squadmate/internal/binding/watch"
	"github.com/squadmate/squadmate/protocol"
)

// WatchOptions say where to watch, as whom, and how much to print.
type WatchOptions struct {
	Options                // its Logger is not used
	Hello   protocol.Hello // the watcher's name, team, room and token
	Every   time.Duration  // between two printings of the state; the default is 2 s
	Items   int            // printed of each collection; the default is 12
	Once    bool           // return after the first printing
}

// Watch joins as a player who stands still, and prints the game's state and
// messages with what b makes of them. For this a binding needs only to say how
// to join, and its mistakes are printed and do not end the watch.
// It returns nil when ctx ends, and an error if it cannot join, loses the
// connection or cannot write. Only the calling goroutine writes to out, in whole
// lines. The text is for people, and may change in any release.
func Watch(ctx context.Context, b *Binding, out io.Writer, options WatchOptions) error {
	if options.Every < 0 || options.Items < 0 {
		return fmt.Errorf("watch options Every (%v) and Items (%d) must not be negative", options.Every, options.Items)
	}
	game, err := options.newGame(b)
	if err != nil {
		return err
	}
	return watch.Run(ctx, game, out, watch.Options{
		Hello: options.Hello, Every: cmp.Or(options.Every, 2*time.Second), Items: cmp.Or(options.Items, 12), Once: options.Once,
	})
}
