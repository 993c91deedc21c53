package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/squadmate/squadmate/grid"
)

const (
	cellSize         = 0.5 // metres
	maxMountainBytes = 1 << 20
	maxMountainSize  = 1024 // units of radius
)

// loadMountains makes terrain of a JSON list of circles, each [x, y, radius] in the game's units.
func loadMountains(path string) (*grid.Map, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	var circles [][]float64
	text := transform.NewReader(io.LimitReader(file, maxMountainBytes), unicode.BOMOverride(transform.Nop))
	if err := json.NewDecoder(text).Decode(&circles); err != nil {
		return nil, fmt.Errorf("%s must be a JSON list of [x, y, radius], in at most 1 MiB: %w", path, err)
	}
	terrain, err := grid.New(mapWidth/cellSize, mapHeight/cellSize, cellSize)
	if err != nil {
		return nil, err
	}
	for i, circle := range circles {
		if !isMountain(circle) {
			return nil, fmt.Errorf("%s: mountain %d is %v; it must be [x, y, radius] on the map, with a radius up to %d", path, i+1, circle, maxMountainSize)
		}
		fillCircle(terrain, toPoint(circle[0], circle[1]), circle[2]/metre)
	}
	return grid.Intern(terrain), nil
}

func isMountain(circle []float64) bool {
	return len(circle) == 3 && math.Abs(circle[0]) <= mapWidth*metre/2 && math.Abs(circle[1]) <= mapHeight*metre/2 &&
		circle[2] > 0 && circle[2] <= maxMountainSize
}

// fillCircle makes solid the cells whose centres lie in a circle.
func fillCircle(terrain *grid.Map, centre grid.Vec, radius float64) {
	extent := grid.Vec{X: radius, Y: radius}
	lo, hi := terrain.CellAt(centre.Sub(extent)), terrain.CellAt(centre.Add(extent))
	for y := lo.Y; y <= hi.Y; y++ {
		for x := lo.X; x <= hi.X; x++ {
			if cell := (grid.Cell{X: x, Y: y}); terrain.Centre(cell).Dist(centre) <= radius {
				terrain.Set(cell, grid.Solid)
			}
		}
	}
}
