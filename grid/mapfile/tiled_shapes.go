package mapfile

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/squadmate/squadmate/grid"
)

// shape is an outline in pixels. One point alone is a place with no area.
type shape struct {
	points []grid.Vec
	open   bool // a line, not an area
}

// transform moves a point.
type transform func(grid.Vec) grid.Vec

func (s shape) mapped(move transform) shape {
	moved := make([]grid.Vec, len(s.points))
	for i, p := range s.points {
		moved[i] = move(p)
	}
	return shape{points: moved, open: s.open}
}

func (s shape) moved(by grid.Vec) shape { return s.mapped(by.Add) }

func box(size grid.Vec) shape { return shape{points: []grid.Vec{{}, {X: size.X}, size, {Y: size.Y}}} }

// roundedBox returns a box whose corners are quarters of an ellipse with those radii.
func roundedBox(size, radii grid.Vec) shape {
	const stepsPerCorner = 8
	var s shape
	inner := size.Scale(0.5).Sub(radii) // from the box's centre to that of a corner's ellipse
	for corner, sign := range []grid.Vec{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}} {
		centre := size.Scale(0.5).Add(stretched(inner, sign))
		for step := range stepsPerCorner + 1 {
			if step == stepsPerCorner && inner == (grid.Vec{}) {
				break // in an ellipse, the next corner starts there
			}
			angle := (float64(corner) + float64(step)/stepsPerCorner) * math.Pi / 2
			s.points = append(s.points, centre.Add(stretched(grid.Heading(angle), radii)))
		}
	}
	return s
}

func stretched(v, factors grid.Vec) grid.Vec { return grid.Vec{X: v.X * factors.X, Y: v.Y * factors.Y} }

// outline returns an object's shape in the pixels of its layer, or of the tile that it is drawn on.
func (o *rawObject) outline() shape {
	var s shape
	switch size := o.size(); {
	case o.tile != nil:
		s = box(o.tile.size).mapped(o.tile.drawnIn(size, o.GID))
	case len(o.Polygon) > 0:
		s = shape{points: o.Polygon}
	case len(o.Polyline) > 0:
		s = shape{points: o.Polyline, open: true}
	case bool(o.Point) || size == grid.Vec{}:
		s = shape{points: []grid.Vec{{}}}
	case bool(o.Ellipse):
		s = roundedBox(size, size.Scale(0.5))
	case bool(o.Capsule):
		radius := min(math.Abs(size.X), math.Abs(size.Y)) / 2
		s = roundedBox(size, grid.Vec{X: math.Copysign(radius, size.X), Y: math.Copysign(radius, size.Y)})
	default:
		s = box(size)
	}
	return s.mapped(o.placement())
}

// placement takes points that are measured from the top left corner of o to where o is.
// An object turns about its position, which for a tile object is its anchor.
func (o *rawObject) placement() transform {
	var anchor grid.Vec
	if o.tile != nil {
		anchor = stretched(anchorOf(o.tile.set.Alignment), o.size())
	}
	along := grid.Heading(0)
	if o.Rotation != nil {
		along = grid.Heading(*o.Rotation * math.Pi / 180)
	}
	return func(p grid.Vec) grid.Vec {
		p = p.Sub(anchor)
		return grid.Vec(o.pixelPoint).Add(along.Scale(p.X)).Add(along.Right().Scale(p.Y))
	}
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

// drawnIn takes points on a tile's image to where Tiled draws them in a box of that
// size, measured from the box's top left corner. The flips are those of value.
func (t *tileInfo) drawnIn(size grid.Vec, value uint32) transform {
	scale := grid.Vec{X: size.X / t.size.X, Y: size.Y / t.size.Y}
	if t.set.FillMode == "preserve-aspect-fit" {
		scale = grid.Vec{X: 1, Y: 1}.Scale(min(scale.X, scale.Y))
	}
	centre := size.Scale(0.5)
	if value&flippedDiagonally != 0 { // the box turns too, and keeps its bottom left corner
		centre = grid.Vec{X: size.Y / 2, Y: size.Y - size.X/2}
	}
	centre = centre.Add(stretched(grid.Vec(t.set.Offset), scale))
	return func(p grid.Vec) grid.Vec {
		p = stretched(p.Sub(t.size.Scale(0.5)), scale)
		if value&flippedDiagonally != 0 {
			p.X, p.Y = p.Y, p.X
		}
		if value&flippedHorizontally != 0 {
			p.X = -p.X
		}
		if value&flippedVertically != 0 {
			p.Y = -p.Y
		}
		return centre.Add(p)
	}
}

// sizeInLayer returns the size at which a tile layer with that grid draws the tile.
func (t *tileInfo) sizeInLayer(gridSize grid.Vec) grid.Vec {
	if t.set.RenderSize == "grid" {
		return gridSize
	}
	return t.size
}

// collisionShape returns shape i of a tile that is drawn in a box, as [tileInfo.drawnIn] measures it.
func (t *tileInfo) collisionShape(i int, size grid.Vec, value uint32) (shape, error) {
	if t.shapesErr != nil {
		return shape{}, fmt.Errorf("the template of one of its collision shapes cannot be read: %w", t.shapesErr)
	}
	if t.set.Grid.Orientation == "isometric" {
		return shape{}, errors.New("the collision shapes of its tileset are drawn on an isometric grid; only orthogonal ones can be read")
	}
	return t.shapes[i].outline().mapped(t.drawnIn(size, value)), nil
}
