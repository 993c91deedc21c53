package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// maxCellsPerTile bounds the square cells along one side of a tile that is not square.
const maxCellsPerTile = 8

// painter turns a Tiled map's tiles and objects into cells.
type painter struct {
	*tiledReader
	canvas
	out     *Map
	area    image.Rectangle // in tiles
	perTile image.Point     // cells along each side of a tile
	marked  map[uint32]bool // the tile values that have the wall property
}

func (t *tiledReader) newPainter(objects []placedObject) (*painter, error) {
	area := t.extent(objects)
	if area.Empty() {
		return nil, errors.New("the infinite map has no tiles")
	}
	perTile := image.Pt(t.file.TileWidth, t.file.TileHeight).Div(greatestCommonDivisor(t.file.TileWidth, t.file.TileHeight))
	if max(perTile.X, perTile.Y) > maxCellsPerTile {
		return nil, fmt.Errorf("tiles of %d by %d pixels cannot be cut into at most %d square cells a side",
			t.file.TileWidth, t.file.TileHeight, maxCellsPerTile)
	}
	perTile = perTile.Mul(cmp.Or(t.desc.Subdivide, 1))
	cellSize := cmp.Or(t.desc.CellSize, 1) / float64(perTile.X)
	terrain, err := grid.New(area.Dx()*perTile.X, area.Dy()*perTile.Y, cellSize)
	corner := grid.Vec{X: float64(area.Min.X * perTile.X), Y: float64(area.Min.Y * perTile.Y)}.Scale(cellSize)
	out := &Map{Terrain: terrain, Origin: t.desc.Origin.vec().Add(corner)}
	return &painter{tiledReader: t, canvas: canvas{terrain: terrain}, out: out, area: area, perTile: perTile}, err
}

func greatestCommonDivisor(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// toCells converts a point from Tiled's pixels.
func (p *painter) toCells(pixels grid.Vec) grid.Vec {
	return p.tilesToCells(grid.Vec{X: pixels.X / p.tile.X, Y: pixels.Y / p.tile.Y})
}

func (p *painter) tilesToCells(tiles grid.Vec) grid.Vec {
	return stretched(tiles.Sub(vecOf(p.area.Min)), vecOf(p.perTile))
}

func (p *painter) paint(walls wallRule, listed map[uint32]*legendEntry, objects []placedObject) error {
	p.marked = map[uint32]bool{}
	for value, info := range p.tileInfo {
		if walls.property != "" && info.properties.on(walls.property) {
			p.marked[value] = true
		}
	}
	for _, l := range p.layers {
		if err := p.paintTiles(l, walls, listed); err != nil {
			return err
		}
	}
	if p.desc.BlockEmpty {
		p.blockEmpty()
	}
	outside := 0
	for _, o := range objects {
		lo, hi := bounds(o.points)
		switch pos := p.toCells(lo.Add(hi).Scale(0.5)).Scale(p.terrain.CellSize()); {
		case o.entity.Name == "":
			if err := p.paintShape(o.shape); err != nil {
				return o.at.Errorf("%w", err)
			}
		case !p.terrain.Contains(p.terrain.CellAt(pos)):
			outside++
		default:
			if err := p.out.add(o.entity, pos, o.at); err != nil {
				return err
			}
		}
	}
	if outside > 0 {
		p.notes = append(p.notes, fmt.Sprintf("objects left out because they are outside the map: %d", outside))
	}
	return nil
}

func (p *painter) paintTiles(l *layer, walls wallRule, listed map[uint32]*legendEntry) error {
	all := walls.coversLayer(l)
	applies := walls.appliesTo(l)
	if !all && len(listed) == 0 && (!applies || walls.property == "" && !walls.tileShapes) {
		return nil
	}
	for at, value := range l.tiles() {
		var err error
		switch entry := listed[value&gidMask]; {
		case p.simplified && !at.In(p.area):
		case entry != nil:
			err = p.paintListed(l, at, entry)
		case all || applies && p.marked[value&gidMask]:
			p.paintWallTile(l, at, p.tileOf(value))
		case applies && walls.tileShapes:
			err = p.paintTileShapes(l, at, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *painter) placeOfTile(l *layer, at image.Point) textfile.Pos {
	return textfile.Pos{File: fmt.Sprintf("%s: %s, tile %d, %d", p.at.File, l, at.X, at.Y)}
}

// paintWallTile blocks a tile's square of the grid, as games do, however its image is drawn.
func (p *painter) paintWallTile(l *layer, at image.Point, tile *tileInfo) {
	l.used = true
	l.misfitTiles = l.misfitTiles || tile.sizeInLayer(p.tile) != p.tile || tile.set.Offset != pixelPoint{}
	p.fillTile(l.cornerOf(at), grid.Solid)
}

func (p *painter) paintListed(l *layer, at image.Point, entry *legendEntry) error {
	l.used = true
	p.fillTile(l.cornerOf(at), entry.terrain)
	centre := p.tilesToCells(l.cornerOf(at).Add(grid.Vec{X: 0.5, Y: 0.5})).Scale(p.terrain.CellSize())
	if !p.terrain.Contains(p.terrain.CellAt(centre)) {
		return nil
	}
	for _, o := range entry.objects {
		if err := p.out.add(o, centre, p.placeOfTile(l, at)); err != nil {
			return err
		}
	}
	return nil
}

// fillTile sets the cells under the square whose corner is given in tiles, unless another
// layer made them something that stops more.
func (p *painter) fillTile(corner grid.Vec, terrain grid.Terrain) {
	lo, hi := p.tilesToCells(corner), p.tilesToCells(corner.Add(grid.Vec{X: 1, Y: 1}))
	left, right := cellRange(lo.X, hi.X, maxTolerance, p.terrain.Width())
	top, bottom := cellRange(lo.Y, hi.Y, maxTolerance, p.terrain.Height())
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			cell := grid.Cell{X: x, Y: y}
			if slices.Index(terrains, terrain) > slices.Index(terrains, p.terrain.At(cell)) {
				p.terrain.Set(cell, terrain)
			}
		}
	}
}

func (p *painter) paintTileShapes(l *layer, at image.Point, value uint32) error {
	tile := p.tileOf(value)
	size := tile.sizeInLayer(p.tile)
	// A tile that is drawn at another size than its square shares the square's bottom left corner.
	topLeft := stretched(l.cornerOf(at), p.tile).Add(grid.Vec{Y: p.tile.Y - size.Y})
	for i := range tile.shapes {
		l.used = true
		s, err := tile.collisionShape(i, size, value)
		if err == nil {
			err = p.paintShape(s.moved(topLeft))
		}
		if err != nil {
			return p.placeOfTile(l, at).Errorf("%w", err)
		}
	}
	return nil
}

func (p *painter) paintShape(s shape) error {
	const fixedCost = 8 // what a shape costs apart from its cells
	if err := p.addWork(fixedCost); err != nil || len(s.points) == 1 {
		return err
	}
	s = s.mapped(p.toCells)
	if s.open {
		return p.polyline(s.points, grid.Solid)
	}
	return p.polygon(s.points, grid.Solid)
}

// blockEmpty makes solid the places where no layer has a tile.
func (p *painter) blockEmpty() {
	hasTile := make([]bool, p.area.Dx()*p.area.Dy())
	for _, l := range p.layers {
		for at := range l.tiles() {
			if at.In(p.area) {
				hasTile[(at.Y-p.area.Min.Y)*p.area.Dx()+at.X-p.area.Min.X] = true
			}
		}
	}
	for i, has := range hasTile {
		if !has {
			p.fillTile(vecOf(p.area.Min.Add(image.Pt(i%p.area.Dx(), i/p.area.Dx()))), grid.Solid)
		}
	}
}
