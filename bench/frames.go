package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

const (
	// frameFactor is how many times longer the longest lists are than those that they are compared with.
	frameFactor = 8
	frameTicks  = 20
	// slowestTick is the most that a tick on any valid frames should take.
	slowestTick = 50 * time.Millisecond
)

// largestFrames times minds on frames whose lists are as long as the protocol allows.
func largestFrames(s settings) (section, error) {
	var rows []row
	most := s.workSize(protocol.MaxEntries, 4*frameFactor)
	for _, kind := range frameKinds {
		long, err := kind.slowestTick(s, most)
		if err != nil {
			return section{}, fmt.Errorf("%s: %w", kind.name, err)
		}
		short, err := kind.slowestTick(s, most/frameFactor)
		if err != nil {
			return section{}, fmt.Errorf("%s: %w", kind.name, err)
		}
		r := row{
			work: fmt.Sprintf("Slowest tick, %d %s", most, kind.name), ours: duration(long),
			peer: fmt.Sprint("with ", most/frameFactor), theirs: duration(short), result: times(ratio(long, short)) + " the cost",
		}
		rows = append(rows, r.withTarget("at most "+duration(slowestTick), long <= slowestTick))
	}
	return section{rows: rows, notes: []string{fmt.Sprintf("Largest frames: the slowest of a mind's first %d ticks, the one with the welcome included, "+
		"without decoding and what is prepared once for a map. Ids fall, and what moves has new ids in every tick.", frameTicks)}}, nil
}

func (k frameKind) slowestTick(s settings, count int) (time.Duration, error) {
	least := time.Hour
	for range s.rounds {
		game := newFrameGame(count)
		if k.prepare != nil {
			k.prepare(game)
		}
		b, err := newSeat(cmp.Or(k.brain, "soldier"), game.welcome, game.centre())
		if err != nil {
			return 0, err
		}
		first, err := newSeat(cmp.Or(k.brain, "soldier"), game.welcome, game.centre())
		if err != nil {
			return 0, err
		}
		first.think() // it prepares what all bots on the map share
		game.seat = b
		slowest := time.Duration(0)
		for range s.workSize(frameTicks, 2) {
			events := k.tick(game)
			start := cpuTime()
			b.think(events...)
			slowest = max(slowest, cpuTime()-start)
		}
		if first.mind.Bot() == nil {
			return 0, errors.New("the mind refused the welcome")
		}
		least = min(least, slowest)
	}
	return least, nil
}
