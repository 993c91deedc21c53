package influence

import (
	"fmt"
	"slices"
	"strings"
)

// Unit is what a layer holds at a source of strength 1.
const Unit = 256

// maxReach is the most cells that a source reaches.
const maxReach = 127

// Falloff says how influence weakens with walking distance.
type Falloff uint8

// The falloffs, for a distance d and a radius r.
const (
	Linear    Falloff = iota // 1 - d/r
	Constant                 // 1
	Quadratic                // 1 - (d/r)²
	Plateau                  // 1 as far as [Profile].Flat, and then linear
)

var falloffNames = []string{"linear", "constant", "quadratic", "plateau"}

// String returns the falloff's name in lower case.
func (f Falloff) String() string {
	if int(f) >= len(falloffNames) {
		return fmt.Sprintf("falloff(%d)", f)
	}
	return falloffNames[f]
}

// MarshalText returns the falloff's name.
func (f Falloff) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a falloff's name, in any case.
func (f *Falloff) UnmarshalText(text []byte) error {
	i := slices.Index(falloffNames, strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("%q is no falloff; use one of %s", text, strings.Join(falloffNames, ", "))
	}
	*f = Falloff(i)
	return nil
}

// Profile is how one sort of source makes itself felt. Lengths are metres,
// and are cut to 127 cells.
type Profile struct {
	Strength float64 `yaml:"strength" help:"Influence at the source; a rifleman is about 1" min:"0" max:"255"`
	Radius   float64 `yaml:"radius" help:"Metres of walking over which it spreads" min:"0" max:"10000"`
	Falloff  Falloff `yaml:"falloff" help:"linear, constant, quadratic or plateau"`
	Flat     float64 `yaml:"flat" help:"Metres over which a plateau keeps its full strength" min:"0" max:"10000"`

	// Range marks each cell whose centre has a clear shot from the centre of the
	// source's cell, if any parts of the two cells are that near.
	Range      float64 `yaml:"range" help:"Metres within which it marks the cells that it can shoot at; 0 marks none" min:"0" max:"10000"`
	RangeShare float64 `yaml:"range_share" help:"Least share of its strength on a marked cell; 0 means all" min:"0" max:"1"`
}

// shape is a profile without its strength, in whole numbers. Lengths are in
// the steps of which a cell has [straightStep].
type shape struct {
	radius, flat, shot uint16
	falloff            Falloff
	shotShare          uint8
}

// fullShare is a stamp's value where its source is felt at full strength.
const (
	fullShift = 7
	fullShare = 1 << fullShift
)

func (p *Profile) shape(cellSize float64) shape {
	const longest = maxReach * straightStep
	steps := straightStep / cellSize
	s := shape{radius: quantise(p.Radius*steps, longest), falloff: p.Falloff}
	if p.Falloff == Plateau {
		s.flat = quantise(p.Flat*steps, longest)
	}
	if p.Range > 0 {
		s.shot = quantise(p.Range*steps+0.499, longest-straightStep)
		s.shotShare = fullShare
		if p.RangeShare > 0 {
			s.shotShare = uint8(quantise(p.RangeShare*fullShare, fullShare))
		}
	}
	return s
}

// quantise rounds x to a whole number from 0 to most. NaN is 0.
func quantise(x float64, most uint16) uint16 {
	if !(x > 0) {
		return 0
	}
	return uint16(min(x+0.5, float64(most)))
}

// reach returns how many cells from its centre a stamp of this shape extends.
func (s shape) reach() int {
	if s.shot == 0 {
		return int(s.radius) / straightStep
	}
	return max(int(s.radius)/straightStep, int(s.shot)/straightStep+1)
}

// share returns the stamp's value at a walking distance, up to the radius.
func (s shape) share(distance int) uint8 {
	radius, flat := int(s.radius), int(s.flat)
	switch {
	case distance <= flat || s.falloff == Constant:
		return fullShare
	case s.falloff == Quadratic:
		return uint8(fullShare - fullShare*distance*distance/(radius*radius))
	}
	return uint8(fullShare - fullShare*(distance-flat)/(radius-flat))
}
