package inspect

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// maxSamples is the most cells along a side of a patch.
const maxSamples = 160

// The letters that a patch has beside those of [grid.Terrain].
const (
	unknownCell = '?'
	changedCell = '!' // stops bodies, though the map that the game gave had it open
)

// layers reads each influence layer that the page can show.
var layers = map[string]func(*influence.Field, grid.Cell) int{
	"danger":   (*influence.Field).Danger,
	"control":  (*influence.Field).Control,
	"tension":  (*influence.Field).Tension,
	"trend":    (*influence.Field).Trend,
	"friendly": func(f *influence.Field, c grid.Cell) int { return f.Friendly.At(c) },
	"hostile":  func(f *influence.Field, c grid.Cell) int { return f.Hostile.At(c) },
	"hazard":   func(f *influence.Field, c grid.Cell) int { return f.Hazard.At(c) },
	"harm":     func(f *influence.Field, c grid.Cell) int { return f.Harm.At(c) },
}

// view is what a browser wants to see.
type view struct {
	centre protocol.Optional[grid.Vec] // the bot if absent
	span   float64                     // metres across; 0 is as many cells as fit
	layer  string                      // a key of layers, or empty
}

// patch is a part of the known map. If it has too many cells, each sample is the
// middle one of a square of them.
type patch struct {
	Width    int     `json:"width"` // of the whole map, in cells
	Height   int     `json:"height"`
	Cell     float64 `json:"cell"` // metres
	Learning bool    `json:"learning"`

	Left    int    `json:"left"`
	Top     int    `json:"top"`
	Stride  int    `json:"stride"` // cells along the side of a sample's square
	Columns int    `json:"columns"`
	Rows    int    `json:"rows"`
	Letters string `json:"letters"` // row after row

	Layer string  `json:"layer"`
	Heat  []int32 `json:"heat"` // one for each letter, or none without a layer
	Unit  int     `json:"unit"` // the heat of a strength of 1
}

func patchOf(bot *brain.Bot, v view) patch {
	world, terrain := bot.World(), bot.World().Map()
	p := patch{
		Width: terrain.Width(), Height: terrain.Height(), Cell: terrain.CellSize(), Learning: world.Learning(),
		Layer: v.layer, Heat: []int32{}, Unit: influence.Unit,
	}
	cells := min(v.span/terrain.CellSize(), float64(max(p.Width, p.Height)))
	p.Stride = max(1, int(math.Ceil(cells/maxSamples)))
	centre := terrain.CellAt(v.centre.Value)
	p.Left, p.Columns = sampleRange(centre.X, p.Width, p.Stride)
	p.Top, p.Rows = sampleRange(centre.Y, p.Height, p.Stride)

	letters := make([]byte, 0, p.Columns*p.Rows)
	read := layers[v.layer]
	if read != nil {
		p.Heat = make([]int32, 0, cap(letters))
	}
	for row := range p.Rows {
		for column := range p.Columns {
			c := grid.Cell{
				X: min(p.Left+column*p.Stride+p.Stride/2, p.Width-1),
				Y: min(p.Top+row*p.Stride+p.Stride/2, p.Height-1),
			}
			letters = append(letters, letterOf(world, c))
			if read != nil {
				p.Heat = append(p.Heat, int32(read(bot.Influence(), c)))
			}
		}
	}
	p.Letters = string(letters)
	return p
}

// sampleRange returns the first cell and the number of samples along one axis. It
// starts on a multiple of stride, so that samples stay put as the centre moves.
func sampleRange(centre, length, stride int) (first, samples int) {
	all := (length + stride - 1) / stride
	samples = min(all, maxSamples)
	return min(max(centre/stride-samples/2, 0), all-samples) * stride, samples
}

func letterOf(world *perception.World, c grid.Cell) byte {
	t := world.Map().At(c)
	switch {
	case world.Learning() && !world.Known(c):
		return unknownCell
	case !world.Learning() && t.StopsBodies() && !world.Map().Base().At(c).StopsBodies():
		return changedCell
	}
	return byte(t)
}
