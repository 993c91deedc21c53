package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// rectanglesFile is the JSON format. A bare list stands for its Rectangles.
type rectanglesFile struct {
	placement
	rectangleUnits
	Width      float64     `above:"0" max:"1e9"`
	Height     float64     `above:"0" max:"1e9"`
	Rectangles []rectangle `yaml:"rectangles,required"`
}

// rectangle is [x, y, width, height], or the same with keys.
type rectangle struct {
	pos, size grid.Vec
	terrain   grid.Terrain
	at        textfile.Pos
}

// UnmarshalNode implements [yamlfile.Unmarshaler].
func (r *rectangle) UnmarshalNode(n *yamlfile.Node) error {
	fields := struct {
		X, Y                float64 `yaml:",required" min:"-1e9" max:"1e9"`
		Width, Height, W, H float64 `above:"0" max:"1e9"`
		Rotation, Angle     float64
		Terrain             string
		Others              *yamlfile.Node `yaml:",rest"` // games export ids, colours and the like
	}{Terrain: "solid"}
	if n.Kind == yamlfile.List && (len(n.Items) == 4 || len(n.Items) == 5) {
		keyed := &yamlfile.Node{Kind: yamlfile.Map, Pos: n.Pos}
		for i, key := range []string{"x", "y", "width", "height", "terrain"}[:len(n.Items)] {
			keyed.Entries = append(keyed.Entries, yamlfile.Entry{Key: key, Value: n.Items[i]})
		}
		n = keyed
	}
	if n.Kind != yamlfile.Map {
		return errors.New("a rectangle is [x, y, width, height], or an object with those keys")
	}
	if err := yamlfile.Decode(n, &fields); err != nil {
		return err
	}
	for _, other := range fields.Others.Entries {
		if nearest, ok := suggest.Nearest(other.Key, []string{"terrain", "width", "height"}); ok && n.Get(nearest) == nil && len(other.Key) > 3 {
			return other.Pos.Errorf("unknown key %s; did you mean %q?", textfile.Quote(other.Key), nearest)
		}
	}
	terrain, err := parseTerrain(fields.Terrain)
	*r = rectangle{
		pos: grid.Vec{X: fields.X, Y: fields.Y}, size: grid.Vec{X: cmp.Or(fields.Width, fields.W), Y: cmp.Or(fields.Height, fields.H)},
		terrain: terrain, at: n.Pos,
	}
	switch {
	case r.size.X == 0 || r.size.Y == 0:
		return errors.New("a rectangle needs a width and a height")
	case fields.Rotation != 0 || fields.Angle != 0:
		return errors.New("a rectangle cannot be rotated; Tiled maps can hold rotated shapes")
	}
	return err
}

func readRectangles(file textfile.File, desc *description) (*Map, error) {
	root, err := parseJSONTree(file)
	if err != nil {
		return nil, err
	}
	var f rectanglesFile
	switch {
	case root.Kind == yamlfile.List:
		err = yamlfile.DecodeAs("rectangles", root, &f.Rectangles)
	case root.Get("rectangles") == nil:
		err = root.Errorf(`this JSON has neither the "rectangles" of a list of rectangles nor the "layers" of a Tiled map`)
	default:
		err = decodeVersioned(root, &f)
	}
	if err != nil {
		return nil, err
	}
	f.toMetres(desc)
	m, err := f.blankMap()
	if err != nil {
		return nil, root.Errorf("%w", err)
	}
	if err := f.paint(m); err != nil {
		return nil, err
	}
	return m, m.addListed(f.Objects)
}

// toMetres applies a description, and leaves sizes in metres and every pos at a top left corner.
func (f *rectanglesFile) toMetres(desc *description) {
	f.placement = f.overriddenBy(desc)
	if desc.Size != nil {
		f.Width, f.Height = desc.Size[0], desc.Size[1]
	}
	scale := cmp.Or(desc.Scale, f.Scale, 1)
	moveListed(f.Objects, grid.Vec{}, grid.Vec{}, scale/cmp.Or(f.Scale, 1))
	f.Width, f.Height = f.Width*scale, f.Height*scale
	for i := range f.Rectangles {
		r := &f.Rectangles[i]
		r.pos = r.pos.Scale(scale)
		r.size = r.size.Scale(scale)
		if cmp.Or(desc.Anchor, f.Anchor, "corner") != "corner" {
			r.pos = r.pos.Sub(r.size.Scale(0.5))
		}
	}
}

// blankMap returns an empty map of the stated size, or else one that holds every rectangle.
func (f *rectanglesFile) blankMap() (*Map, error) {
	corners := []grid.Vec{f.Origin.vec()}
	for _, r := range f.Rectangles {
		corners = append(corners, r.pos, r.pos.Add(r.size))
	}
	lo, hi := bounds(corners)
	origin := f.Origin.vec()
	if f.Origin == nil && f.Width == 0 && f.Height == 0 {
		origin = lo
	}
	size := grid.Vec{X: cmp.Or(f.Width, hi.X-origin.X), Y: cmp.Or(f.Height, hi.Y-origin.Y)}
	if size.X <= 0 || size.Y <= 0 {
		return nil, errors.New("the map has no size: give a width and a height, or a rectangle")
	}
	cellSize := cmp.Or(f.CellSize, fittingCellSize(corners[1:], origin, size))
	across, down := math.Ceil(size.X/cellSize-roundoff), math.Ceil(size.Y/cellSize-roundoff)
	if max(across, down) > grid.MaxSide {
		return nil, fmt.Errorf("the map is %.0f by %.0f cells of %g m; the limit is %d a side, so set a larger cell_size or a scale",
			across, down, cellSize, grid.MaxSide)
	}
	terrain, err := grid.New(int(across), int(down), cellSize)
	return &Map{Terrain: terrain, Origin: origin}, err
}

// fittingCellSize returns the largest usual size whose grid holds every
// corner, or else half a metre. It stays at 1 m if finer cells would be too many.
func fittingCellSize(corners []grid.Vec, origin, size grid.Vec) float64 {
	fits := func(cellSize float64) bool { return max(size.X, size.Y)/cellSize <= grid.MaxSide }
	for _, cellSize := range []float64{1, 0.5, 0.25} {
		offGrid := func(p grid.Vec) bool {
			return max(math.Abs(math.Remainder(p.X-origin.X, cellSize)), math.Abs(math.Remainder(p.Y-origin.Y, cellSize))) > roundoff
		}
		if fits(cellSize) && !slices.ContainsFunc(corners, offGrid) {
			return cellSize
		}
	}
	if fits(0.5) {
		return 0.5
	}
	return 1
}

func (f *rectanglesFile) paint(m *Map) error {
	c := canvas{terrain: m.Terrain}
	outside := 0
	for _, r := range f.Rectangles {
		lo := r.pos.Sub(m.Origin).Scale(1 / m.Terrain.CellSize())
		hi := lo.Add(r.size.Scale(1 / m.Terrain.CellSize()))
		if hi.X <= 0 || hi.Y <= 0 || lo.X >= float64(m.Terrain.Width()) || lo.Y >= float64(m.Terrain.Height()) {
			outside++
		}
		if err := c.rectangle(lo, hi, r.terrain); err != nil {
			return r.at.Errorf("%w", err)
		}
	}
	if outside > 0 {
		m.notes = append(m.notes, fmt.Sprintf("rectangles outside the map: %d; check the origin and the size", outside))
	}
	return nil
}
