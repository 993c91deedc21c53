// Package match plays two teams of minds against each other on the arena's
// rules, with no sockets and as fast as the processors allow.
package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/internal/arena"
)

// Limits of a match.
const (
	MaxSize   = 32 // players a side
	MaxRounds = 100000
	MaxDelay  = 20 // ticks
)

// Options describe a match. The result depends on all but Workers and the hooks.
type Options struct {
	// Blue plays on the arena's blue side in rounds 0, 2, 4... and on its red side in the others.
	Blue, Red Team
	Size      int // players a side
	Rounds    int
	Levels    []Level // rounds use them in turn; see LoadLevels
	Seed      uint64
	Delay     int // ticks by which every command is late

	// Arena can set the mode and the length of a round, hide the map or add the extras. Its Seed and Seats are ignored.
	Arena arena.Options
	// Workers is how many rounds are played at once; 0 is one for each processor.
	Workers int

	// Observe, if set, is called before each round for its observer, and may
	// return nil. Rounds run concurrently, each on one goroutine.
	Observe func(Round) Observer
	// OnRound, if set, is called for each finished round, one call at a time and in no fixed order.
	OnRound func(RoundResult)
}

// Level is a map made ready to play on.
type Level struct {
	Map   *mapfile.Map
	Arena *arena.Level
}

// LoadLevels reads the named maps, or the arena's own if none is named. The
// seed places the spawns and pickups that a map lacks.
func LoadLevels(seed uint64, namesOrPaths ...string) ([]Level, error) {
	if len(namesOrPaths) == 0 {
		namesOrPaths = arena.Maps
	}
	var levels []Level
	for _, name := range namesOrPaths {
		m, err := mapfile.Load(name)
		if err != nil {
			return nil, err
		}
		level, err := arena.NewLevel(m, seed)
		if err != nil {
			return nil, err
		}
		levels = append(levels, Level{Map: m, Arena: level})
	}
	return levels, nil
}

// Run plays a match. If ctx ends first, it returns the result of the rounds
// that were finished, with the context's error.
func Run(ctx context.Context, options Options) (Result, error) {
	if err := options.check(); err != nil {
		return Result{}, err
	}
	finished := make([]*RoundResult, options.Rounds)
	var reporting sync.Mutex
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(options.Workers, runtime.GOMAXPROCS(0)))
	for index := 0; index < options.Rounds && groupCtx.Err() == nil; index++ {
		group.Go(func() error {
			result, err := options.play(groupCtx, index)
			if err != nil {
				return err
			}
			finished[index] = &result
			if options.OnRound != nil {
				reporting.Lock()
				defer reporting.Unlock()
				options.OnRound(result)
			}
			return nil
		})
	}
	err := group.Wait()
	result := options.total(finished)
	if err == nil && result.Rounds < options.Rounds {
		err = ctx.Err()
	}
	return result, err
}

// CheckLimits returns an error if the size, the number of rounds or the delay is out of range.
func (o *Options) CheckLimits() error {
	within := func(name string, value, least, most int) error {
		if value < least || value > most {
			return fmt.Errorf("%s is %d; it must be from %d to %d", name, value, least, most)
		}
		return nil
	}
	return errors.Join(within("--size", o.Size, 1, MaxSize), within("--rounds", o.Rounds, 1, MaxRounds), within("--delay", o.Delay, 0, MaxDelay))
}

func (o *Options) check() error {
	if len(o.Blue.Players) == 0 || len(o.Red.Players) == 0 || len(o.Levels) == 0 {
		return errors.New("a match needs two teams and a level")
	}
	return errors.Join(o.CheckLimits(), o.CheckLevels())
}

// CheckLevels returns an error if a level cannot be played in the match's mode.
func (o *Options) CheckLevels() error {
	for _, level := range o.Levels {
		if err := level.Arena.Check(o.Arena.Mode); err != nil {
			return err
		}
	}
	return nil
}
