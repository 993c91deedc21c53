package mapfile

import (
	"math"
	"strings"

	"github.com/squadmate/squadmate/grid"
)

// shape is an outline in pixels. One point alone is a place with no area.
type shape struct {
	points []grid.Vec
	open   bool // a line, not an area
}

// outline returns an object's shape in the pixels of its layer or tile.
func (t *tiledReader) outline(o *rawObject) shape {
	s := shape{points: []grid.Vec{{}}}
	switch size := o.size(); {
	case len(o.Polygon) > 0:
		s.points = o.Polygon
	case len(o.Polyline) > 0:
		s = shape{points: o.Polyline, open: true}
	case bool(o.Point) || size == grid.Vec{}:
	case bool(o.Ellipse):
		s.points = ellipse(size)
	default:
		s.points = []grid.Vec{{}, {X: size.X}, size, {Y: size.Y}}
	}
	return t.placedAs(o, s)
}

// placedAs moves and turns a shape, measured from the top left corner of o, to where o is.
func (t *tiledReader) placedAs(o *rawObject, s shape) shape {
	if o.GID != 0 {
		anchor := anchorOf(t.tilesetOf(o.GID).Alignment)
		s = s.moved(grid.Vec{X: -anchor.X * o.Width, Y: -anchor.Y * o.Height})
	}
	along := grid.Heading(o.Rotation * math.Pi / 180)
	return s.mapped(func(p grid.Vec) grid.Vec {
		return grid.Vec(o.pixelPoint).Add(along.Scale(p.X)).Add(along.Right().Scale(p.Y))
	})
}

// tileShapesOf returns the collision shapes of a tile object, stretched with it,
// in the pixels of its layer. It stops once the objects have too many points.
func (t *tiledReader) tileShapesOf(o *rawObject) []shape {
	var shapes []shape
	info := t.tileInfo[o.GID&gidMask]
	stretch := func(p grid.Vec) grid.Vec {
		return grid.Vec{X: p.X * o.Width / info.size.X, Y: p.Y*o.Height/info.size.Y + o.Height}
	}
	for i := 0; i < len(info.shapes) && t.objectValueCount <= maxValues; i++ {
		s := t.outline(&info.shapes[i]).flipped(o.GID&^flippedDiagonally, info.size).moved(info.offset).mapped(stretch)
		shapes = append(shapes, t.placedAs(o, s))
		t.objectValueCount += len(s.points)
	}
	return shapes
}

// anchorOf returns the point of a tile object, in shares of its size, that its position names.
func anchorOf(alignment string) grid.Vec {
	if alignment == "" || alignment == "unspecified" {
		alignment = "bottomleft"
	}
	share := func(low, high string) float64 {
		switch {
		case strings.Contains(alignment, low):
			return 0
		case strings.Contains(alignment, high):
			return 1
		}
		return 0.5
	}
	return grid.Vec{X: share("left", "right"), Y: share("top", "bottom")}
}

func ellipse(size grid.Vec) []grid.Vec {
	const corners = 32
	outline := make([]grid.Vec, corners)
	for i := range outline {
		at := grid.Heading(2 * math.Pi * float64(i) / corners)
		outline[i] = grid.Vec{X: (1 + at.X) * size.X / 2, Y: (1 + at.Y) * size.Y / 2}
	}
	return outline
}

func (s shape) mapped(move func(grid.Vec) grid.Vec) shape {
	moved := make([]grid.Vec, len(s.points))
	for i, p := range s.points {
		moved[i] = move(p)
	}
	return shape{points: moved, open: s.open}
}

func (s shape) moved(by grid.Vec) shape { return s.mapped(by.Add) }

// flipped turns a shape within a tile of that size as the tile's value says.
// The result is measured from the bottom left corner, by which Tiled places a tile.
func (s shape) flipped(value uint32, size grid.Vec) shape {
	if value&flippedDiagonally != 0 {
		s = s.mapped(func(p grid.Vec) grid.Vec { return grid.Vec{X: p.Y, Y: p.X} })
		size = grid.Vec{X: size.Y, Y: size.X}
	}
	return s.mapped(func(p grid.Vec) grid.Vec {
		if value&flippedHorizontally != 0 {
			p.X = size.X - p.X
		}
		if value&flippedVertically != 0 {
			p.Y = size.Y - p.Y
		}
		return grid.Vec{X: p.X, Y: p.Y - size.Y}
	})
}
