package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
)

const (
	manyBots, fewBots = 1000, 100

	// Half as many bots share the process's own memory, which counts against us.
	bigMapSide = 512
	bigMapBots = manyBots / 2

	// By the end of the warm-up the teams have met.
	warmUp = 15 * time.Second
	window = 30 * time.Second
)

func onLinux(name string, measure func(settings) (section, error)) func(settings) (section, error) {
	if canPin {
		return measure
	}
	return func(settings) (section, error) {
		return section{rows: []row{{work: "The group " + name, ours: "not measured: it needs Linux"}}}, nil
	}
}

func fleetCosts(s settings) (section, error) {
	var outcomes [3]outcome
	for i, t := range [3]trial{
		{name: "soldiers", role: roleBot, bots: manyBots, warmUp: warmUp, window: window},
		{name: "bare", role: roleBare, bots: manyBots, warmUp: warmUp / 5, window: window / 2},
		{name: "few-soldiers", role: roleBot, bots: fewBots, warmUp: warmUp, window: window / 2},
	} {
		var err error
		if outcomes[i], err = t.run(s); err != nil {
			return section{}, err
		}
	}
	many := outcomes[0]
	bare := outcomes[1]
	few := outcomes[2]
	if !s.brief && many.increase(shotsMetric) == 0 {
		return section{}, errors.New("the soldiers did not fight")
	}
	answered := row{work: fmt.Sprintf("Ticks answered, %d soldiers on one core", many.bots), ours: percent(many.answered()),
		peer: "read and write only", theirs: percent(bare.answered())}
	allocations := row{work: "Allocations a tick, whole process", ours: fmt.Sprintf("%.2f", many.perTick(mallocsMetric)),
		peer: "read and write only", theirs: fmt.Sprintf("%.2f", bare.perTick(mallocsMetric))}
	return section{
		rows: []row{
			costRow("CPU a tick of a fighting soldier, with its socket", many, "read and write only", bare, 2.3),
			answered.withTarget("99%", many.answered() >= 0.99),
			costRow(fmt.Sprintf("CPU a tick with %d bots", many.bots), many, fmt.Sprintf("with %d", few.bots), few, 1.3),
			allocations.withTarget("none in most ticks", many.perTick(mallocsMetric) < 0.5),
			memoryRow("Resident memory a bot, arena maps", many, 150),
		},
		notes: []string{fmt.Sprintf("Fleet: `bot` on one core and `bot arena` on another, over loopback at %d ticks a second, with metrics and the inspector on. "+
			"The figures are of one window of %v, in which a soldier fired %.1f times a second. "+
			"CPU is user and system time. Memory is the whole process's peak, divided by the bots. %s",
			arena.TickRate, many.span.Round(time.Second), many.perTick(shotsMetric)*arena.TickRate, many.describeLoad())},
	}, nil
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

func costRow(work string, ours outcome, peer string, theirs outcome, most float64) row {
	r := comparisonRow(work, ours.tickCost(), peer, theirs.tickCost())
	cost := ratio(ours.tickCost(), theirs.tickCost())
	r.result = fmt.Sprintf("%.2f× the cost", cost)
	return r.withTarget(fmt.Sprintf("at most %g×", most), cost <= most)
}

func memoryRow(work string, o outcome, mostKilobytes float64) row {
	r := row{work: work, ours: figure(o.kilobytesEach()) + " KB"}
	return r.withTarget("at most "+figure(mostKilobytes)+" KB", o.kilobytesEach() <= mostKilobytes)
}

func bigMapMemory(s settings) (section, error) {
	name := "Aftershock"
	path := filepath.Join(s.shared, "data", "movingai", "sc1", "Aftershock.map")
	if s.shared == "" {
		saved, remove, err := saveMap(navtest.Rooms(seeded(1), s.workSize(bigMapSide, 65), roomSide))
		if err != nil {
			return section{}, err
		}
		defer remove()
		name, path = "generated rooms", saved
	}
	o, err := trial{name: "bigmap", role: roleBot, bots: bigMapBots, arenaMap: path, warmUp: warmUp, window: window}.run(s)
	if err != nil {
		return section{}, err
	}
	return section{
		rows: []row{memoryRow(fmt.Sprintf("Resident memory a bot, %d by %[1]d map", bigMapSide), o, 400)},
		notes: []string{fmt.Sprintf("Large map: %d soldiers on %s. They answered %s of their ticks, at %s each. %s",
			o.bots, name, percent(o.answered()), duration(o.tickCost()), o.describeLoad())},
	}, nil
}

// saveMap writes terrain to a temporary file, for an arena to load.
func saveMap(terrain *grid.Map) (path string, remove func(), err error) {
	return saveTemporary("rooms.txt", strings.Join(terrain.Rows(), "\n")+"\n")
}

func saveTemporary(name, text string) (path string, remove func(), err error) {
	folder, err := os.MkdirTemp("", "bench")
	if err != nil {
		return "", nil, err
	}
	remove = func() { _ = os.RemoveAll(folder) }
	path = filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		remove()
		return "", nil, err
	}
	return path, remove, nil
}
