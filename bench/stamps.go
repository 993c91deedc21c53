package main

import (
	"fmt"
	"math"
	"path/filepath"
	"time"

	"codeberg.org/anaseto/gruid"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
)

const (
	stampRadius = 12 // cells
	stampPlaces = 1000

	// A layer counts walking distance in these steps, and sums tiles of this side.
	straightSteps, diagonalSteps = 5, 7
	layerTileSide                = 8
)

// walkingBoard prices a board's steps as a layer does.
type walkingBoard struct{ *board }

// Cost implements gruid's Dijkstra interface.
func (walkingBoard) Cost(from, to gruid.Point) int {
	if from.X != to.X && from.Y != to.Y {
		return diagonalSteps
	}
	return straightSteps
}

// stamper moves the one source of a layer.
type stamper struct {
	terrain *grid.Map
	field   *influence.Field
}

func newStamper(terrain *grid.Map) stamper {
	return stamper{terrain, influence.NewField(terrain, influence.DefaultOptions())}
}

func (s stamper) place(c grid.Cell) {
	s.field.Hostile.Set(1, s.terrain.Centre(c), influence.Profile{Strength: 1, Radius: stampRadius})
	s.field.Hostile.Update(math.MaxInt)
}

// placeAndSum reads the danger in every tile under the stamp, which sums all of it.
func (s stamper) placeAndSum(c grid.Cell) {
	s.place(c)
	for y := -stampRadius; y <= stampRadius; y += layerTileSide {
		for x := -stampRadius; x <= stampRadius; x += layerTileSide {
			s.field.Danger(grid.Cell{X: c.X + x, Y: c.Y + y})
		}
	}
}

// check compares the square round a stamp with a linear falloff over distance.
func (s stamper) check(centre grid.Cell, distance func(gruid.Point) int) error {
	const rounding = 2 // a stamp holds 128ths
	s.place(centre)
	for y := centre.Y - stampRadius - 1; y <= centre.Y+stampRadius+1; y++ {
		for x := centre.X - stampRadius - 1; x <= centre.X+stampRadius+1; x++ {
			c := grid.Cell{X: x, Y: y}
			want := 0.0
			if s.terrain.Contains(c) {
				want = influence.Unit * max(0, 1-float64(distance(gruid.Point(c)))/(stampRadius*straightSteps))
			}
			if got := s.field.Danger(c); math.Abs(float64(got)-want) >= rounding {
				return fmt.Errorf("a stamp at %v gives %d in %v, and gruid's distances give %.1f", centre, got, c, want)
			}
		}
	}
	return nil
}

func stampTerrain(s settings) (name string, terrain *grid.Map, err error) {
	if s.shared == "" {
		return "a generated cave", navtest.Cave(seeded(1), 256), nil
	}
	terrain, _, err = navtest.LoadScenario(filepath.Join(s.shared, "data", "movingai", "dao", "den520d.map"))
	return "den520d", terrain, err
}

func stamps(s settings) (section, error) {
	name, terrain, err := stampTerrain(s)
	if err != nil {
		return section{}, err
	}
	places := make([]grid.Cell, s.workSize(stampPlaces, 20))
	random := seeded(4)
	for i := range places {
		places[i] = navtest.OpenCell(random, terrain)
	}
	board := walkingBoard{newBoard(terrain, nil)}
	searcher := board.pathRange()
	source := make([]gruid.Point, 1)
	dijkstra := func(c grid.Cell) {
		source[0] = gruid.Point(c)
		searcher.DijkstraMap(board, source, stampRadius*straightSteps)
	}

	// Only layers on forks of a map share its cache. The check fills that.
	drawn, cached := newStamper(terrain), newStamper(terrain.Fork())
	for _, c := range places {
		dijkstra(c)
		for _, ours := range []stamper{drawn, newStamper(terrain.Fork()), cached} {
			if err := ours.check(c, searcher.DijkstraMapAt); err != nil {
				return section{}, err
			}
		}
	}

	spent := timeJobs(s, each(places, dijkstra),
		each(places, drawn.place), each(places, drawn.placeAndSum), each(places, cached.place), each(places, cached.placeAndSum))
	var out section
	for i, r := range []struct {
		work   string
		target float64
	}{{"placed", 5}, {"placed and summed", 5}, {"cached, placed", 50}, {"cached, placed and summed", 50}} {
		ours := spent[i+1] / time.Duration(len(places))
		theirs := spent[0] / time.Duration(len(places))
		out.rows = append(out.rows, comparisonRow("Influence stamp, "+r.work, ours, "gruid Dijkstra map", theirs).
			withTarget(times(r.target), ratio(theirs, ours) >= r.target))
	}
	out.notes = []string{fmt.Sprintf("Stamps: radius %d, at %d open cells of %s. Every cell is checked against gruid's distances. "+
		"A layer sums a tile when it is first read; the summed rows read every tile under the stamp. "+
		"gruid only finds the distances, and adds them to nothing.", stampRadius, len(places), name)}
	return out, nil
}
