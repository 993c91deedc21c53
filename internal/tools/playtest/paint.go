package playtest

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// Pixels along the longer side of a picture, unless the map has more cells.
const (
	terrainPixels = 960
	heatPixels    = 480
)

func dataURL(picture image.Image) template.URL {
	var data bytes.Buffer
	_ = png.Encode(&data, picture) // it fails only for an empty picture, and no map is empty
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data.Bytes()))
}

// The colours of the terrain and of the reach, which are indices of cellPalette.
const (
	colourNone = iota
	colourWall
	colourWallEdge
	colourWallFace
	colourWater
	colourFoliage
	colourMissed
	colourCutOff
)

// cellPalette is the game page's, darkened so that heat stands out.
var cellPalette = color.Palette{
	colourNone: color.NRGBA{}, colourWall: color.NRGBA{0x5b, 0x66, 0x76, 0xff}, colourWallEdge: color.NRGBA{0x7d, 0x8a, 0x9c, 0xff},
	colourWallFace: color.NRGBA{0x38, 0x41, 0x4f, 0xff}, colourWater: color.NRGBA{0x17, 0x3b, 0x4a, 0xff}, colourFoliage: color.NRGBA{0x3f, 0x9a, 0x52, 0x48},
	colourMissed: color.NRGBA{0x5c, 0xb0, 0xff, 0xd0}, colourCutOff: color.NRGBA{0xd0, 0x8b, 0xff, 0xe0},
}

// paintTerrain leaves open ground clear, to be laid over a heat map.
func (s *analysis) paintTerrain() image.Image {
	scale := max(1, min(terrainPixels/max(s.width, s.height), 16))
	picture := image.NewPaletted(image.Rect(0, 0, s.width*scale, s.height*scale), cellPalette)
	for cell := range s.reach {
		for row := range scale {
			colour := s.colourOf(cell, float64(row)/float64(scale), scale >= 4)
			start := picture.PixOffset(cell%s.width*scale, cell/s.width*scale+row)
			for i := range scale {
				picture.Pix[start+i] = colour
			}
		}
	}
	return picture
}

// colourOf returns the colour of a cell, at a height given as a share of the cell from its top.
func (s *analysis) colourOf(cell int, down float64, relief bool) uint8 {
	open := func(cell int) bool {
		return relief && cell >= 0 && cell < len(s.reach) && s.terrainAt(cell) != grid.Solid
	}
	switch s.terrainAt(cell) {
	case grid.Low:
		return colourWater
	case grid.Foliage:
		return colourFoliage
	case grid.Empty:
		return colourNone
	}
	switch {
	case down >= 0.72 && open(cell+s.width):
		return colourWallFace
	case down < 0.1 && open(cell-s.width):
		return colourWallEdge
	}
	return colourWall
}

func (s *analysis) paintReach() image.Image {
	picture := image.NewPaletted(image.Rect(0, 0, s.width, s.height), cellPalette)
	for cell, r := range s.reach {
		switch {
		case r == missed:
			picture.Pix[cell] = colourMissed
		case r == cutOff && s.terrain != nil:
			picture.Pix[cell] = colourCutOff
		}
	}
	return picture
}

// ramp is the colours of a heat map from cold to hot. The style sheet has them too, for the legends.
type ramp [4]color.NRGBA

var (
	visitRamp = ramp{{0x1f, 0x5f, 0xb0, 0}, {0x2f, 0x86, 0xe0, 0xb0}, {0x6f, 0xe0, 0x9a, 0xe8}, {0xff, 0xe6, 0x8a, 0xff}}
	deathRamp = ramp{{0xad, 0x30, 0x29, 0}, {0xd8, 0x40, 0x34, 0xc8}, {0xff, 0x75, 0x66, 0xf0}, {0xff, 0xe9, 0xd6, 0xff}}
	stuckRamp = ramp{{0x96, 0x69, 0x1a, 0}, {0xd9, 0x96, 0x22, 0xc8}, {0xff, 0xd1, 0x66, 0xf0}, {0xff, 0xfa, 0xe6, 0xff}}
)

const heatLevels = 48

func (r ramp) palette() (palette color.Palette) {
	for level := range heatLevels {
		at := float64(level) / heatLevels * float64(len(r)-1)
		from, to := r[int(at)], r[int(at)+1]
		mix := func(a, b uint8) uint8 { return uint8(lerp(float64(a), float64(b), at-math.Floor(at))) }
		palette = append(palette, color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), mix(from.A, to.A)})
	}
	return palette
}

func lerp(a, b, share float64) float64 { return a + (b-a)*share }

// paintHeat draws a value for each bin. Colour goes by the square root, so that
// a rare path still shows beside a spawn.
func (s *analysis) paintHeat(bins []float64, blurs int, colours ramp) image.Image {
	// One bin of a big map would be too small to see.
	for range blurs + max(s.binColumns, s.binRows)/96 {
		bins = s.blur(bins)
	}
	hottest := max(slices.Max(bins), math.SmallestNonzeroFloat64)
	at := func(x, y int) float64 {
		return bins[min(max(y, 0), s.binRows-1)*s.binColumns+min(max(x, 0), s.binColumns-1)] / hottest
	}
	longer := max(s.width, s.height)
	width, height := divideUp(heatPixels*s.width, longer), divideUp(heatPixels*s.height, longer)
	picture := image.NewPaletted(image.Rect(0, 0, width, height), colours.palette())
	split := func(pixel, pixels, cells int) (bin int, share float64) {
		place := (float64(pixel)+0.5)/float64(pixels)*float64(cells)/float64(s.binCells) - 0.5
		return int(math.Floor(place)), place - math.Floor(place)
	}
	for i := range picture.Pix {
		x, right := split(i%width, width, s.width)
		y, down := split(i/width, height, s.height)
		heat := lerp(lerp(at(x, y), at(x+1, y), right), lerp(at(x, y+1), at(x+1, y+1), right), down)
		picture.Pix[i] = uint8(math.Sqrt(heat) * (heatLevels - 1))
	}
	return picture
}

func (s *analysis) blur(bins []float64) []float64 {
	weights := [3]float64{0.2, 0.6, 0.2}
	blurred := make([]float64, len(bins))
	for bin, value := range bins {
		for i := range 9 {
			if x, y := bin%s.binColumns+i%3-1, bin/s.binColumns+i/3-1; x >= 0 && y >= 0 && x < s.binColumns && y < s.binRows {
				blurred[y*s.binColumns+x] += value * weights[i%3] * weights[i/3]
			}
		}
	}
	return blurred
}
