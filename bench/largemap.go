package main

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/protocol"
)

const (
	largestMapBots = 200
	roomSide       = 16 // cells
)

// largestRooms returns a map of rooms with the most cells that the protocol allows.
func largestRooms(s settings) *grid.Map {
	return navtest.Rooms(seeded(1), s.workSize(grid.MaxSide, 65), roomSide)
}

func largestMapMemory(s settings) (section, error) {
	const mostMegabytes = 300
	terrain := largestRooms(s)
	path, remove, err := saveMap(terrain)
	if err != nil {
		return section{}, err
	}
	defer remove()
	o, err := trial{name: "largestmap", role: roleBot, bots: largestMapBots, arenaMap: path, warmUp: warmUp, window: window / 2}.run(s)
	if err != nil {
		return section{}, err
	}
	r := row{work: fmt.Sprintf("Resident memory, %d bots each sent a %d by %[2]d map", o.bots, terrain.Width()), ours: figure(o.peakBytes/1e6) + " MB"}
	return section{
		rows: []row{r.withTarget(fmt.Sprintf("at most %d MB", mostMegabytes), o.peakBytes <= mostMegabytes*1e6)},
		notes: []string{fmt.Sprintf("Largest map: the peak of the whole process, while soldiers join at %d a second and then play in generated rooms. "+
			"They answered %s of their ticks. %s", joinsPerSecond, percent(o.answered()), o.describeLoad())},
	}, nil
}

func mapChanges(s settings) (section, error) {
	cell, cellErr := changedCellRow(s)
	door, doorErr := fineDoorRow(s)
	return section{
		rows: []row{cell, door},
		notes: []string{
			fmt.Sprintf("Changed cell: the growth of the live heap when a wall appears before each of %d soldiers, which then plans round it. "+
				"The pooled copy of the map's bits that a search borrows, 1 MB, is not counted: there is one for each search that runs at that moment.", largestMapBots),
			"Door: 4,000 cells open in a wall 20 cm thick, on a map of 20 by 20 m. The time is that of the whole tick, " +
				"in which a soldier 80 cm wide takes in the change, plans through the door and moves.",
		},
	}, errors.Join(cellErr, doorErr)
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // a pool keeps its memory for one collection
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func changedCellRow(s settings) (row, error) {
	const mostKilobytes = 20
	terrain := largestRooms(s)
	from, wall, to := grid.Vec{X: 4.5, Y: 8.5}, grid.Cell{X: 8, Y: 8}, grid.Vec{X: 12.5, Y: 8.5}
	bots := make([]*seat, s.workSize(largestMapBots, 4))
	for i := range bots {
		var err error
		if bots[i], err = newSeat("soldier", welcomeTo(terrain), from); err != nil {
			return row{}, err
		}
		bots[i].think(goTo(to))
	}
	before := liveBytes()
	for _, b := range bots {
		b.think(protocol.Event{Type: protocol.EventCells, Changes: []protocol.CellChange{{Cell: wall, Terrain: grid.Solid}}})
		if route := b.mind.Bot().Route(); len(route) < 2 {
			return row{}, fmt.Errorf("the route %v does not lead round the new wall", route)
		}
	}
	kilobytes := (liveBytes() - before) / 1000 / float64(len(bots))
	runtime.KeepAlive(bots)
	r := row{work: fmt.Sprintf("Memory a bot for one changed cell, %d by %[1]d map", terrain.Width()), ours: figure(kilobytes) + " KB"}
	return r.withTarget(fmt.Sprintf("at most %d KB", mostKilobytes), kilobytes <= mostKilobytes), nil
}

func fineDoorRow(s settings) (row, error) {
	const (
		cellSize             = 0.01
		doorWidth, wallWidth = 200, 20 // cells
		target               = 50 * time.Millisecond
	)
	side := s.workSize(2000, 600)
	terrain := navtest.Draw(side, side, cellSize, func(x, _ int) bool { return x >= side/2 && x < side/2+wallWidth })
	opening := protocol.Event{Type: protocol.EventCells}
	for i := range doorWidth * wallWidth {
		cell := grid.Cell{X: side/2 + i%wallWidth, Y: side/2 + i/wallWidth}
		opening.Changes = append(opening.Changes, protocol.CellChange{Cell: cell, Terrain: grid.Empty})
	}
	quarter := float64(side) * cellSize / 4
	least := time.Hour
	for range s.rounds {
		b, err := newSeat("soldier", welcomeTo(terrain), grid.Vec{X: quarter, Y: quarter})
		if err != nil {
			return row{}, err
		}
		b.think()
		runtime.GC()
		start := cpuTime()
		command := b.think(opening, goTo(grid.Vec{X: 3 * quarter, Y: quarter}))
		least = min(least, cpuTime()-start)
		if command.Move.Y <= 0 || len(b.mind.Bot().Route()) < 2 {
			return row{}, fmt.Errorf("the move %v does not lead through the door", command.Move)
		}
	}
	r := row{work: "A door of 2 m opens on a grid of 1 cm", ours: duration(least)}
	return r.withTarget("at most "+duration(target), least <= target), nil
}
