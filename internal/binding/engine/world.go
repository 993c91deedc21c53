package engine

import (
	"cmp"
	"math"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/protocol"
)

// maxWallCells bounds the work of drawing walls, which may overlap.
const maxWallCells = 4 * grid.MaxSide * grid.MaxSide

// worldKey holds, in the game's units, what starts a new world when it changes.
type worldKey struct {
	name        string
	least, size grid.Vec
}

// measureWorld places the map's corner, and reports whether the world's size is known.
func (s *Session) measureWorld(now time.Time) (worldKey, bool) {
	w, e := s.binding.World, &s.eval
	if w == nil {
		return worldKey{}, true
	}
	key := worldKey{
		name:  e.text(w.Name),
		least: grid.Vec{X: e.number(w.X).Value, Y: e.number(w.Y).Value},
		size:  grid.Vec{X: e.number(w.Width).Value, Y: e.number(w.Height).Value},
	}
	if key.size.X <= 0 || key.size.Y <= 0 {
		s.giveUpAfterWait(w.Width, "a width and height above 0", now)
		return s.world, s.welcomed
	}
	s.coordinates.corner = key.least
	if s.coordinates.down < 0 {
		s.coordinates.corner.Y += key.size.Y
	}
	return key, true
}

func (s *Session) welcome(world worldKey) *protocol.Welcome {
	welcome := &protocol.Welcome{
		Version: protocol.Version, ID: s.id, Team: s.scene.self.Team, Room: s.options.Room,
		TickRate: s.binding.TickRate, Rules: s.binding.MetricRules,
	}
	if s.binding.World != nil {
		welcome.Map = s.worldMap(world.size)
	}
	for i := range s.scene.bodies {
		if body := &s.scene.bodies[i]; body.Kind == protocol.KindWaypoint || body.Kind == protocol.KindDepot || body.Kind == protocol.KindCampfire {
			var landmark protocol.Entity
			landmark.CopyFrom(&body.Entity)
			welcome.Map.Landmarks = append(welcome.Map.Landmarks, landmark)
		}
	}
	s.dropOversizedData(welcome)
	return welcome
}

func (s *Session) worldMap(size grid.Vec) protocol.WorldMap {
	w := s.binding.World
	side := cmp.Or(w.Cell, s.coordinates.metre)
	across, down := math.Ceil(size.X/side), math.Ceil(size.Y/side)
	if across > grid.MaxSide || down > grid.MaxSide {
		s.eval.fail(w.Width, w.Width.Errorf(`the world is %v by %v cells and the limit is %d a side; raise "cell" here or "metre" under "units"`,
			across, down, grid.MaxSide))
		return protocol.WorldMap{}
	}
	m := protocol.WorldMap{Width: int(across), Height: int(down), Cell: side / s.coordinates.metre}
	if w.Walls == nil {
		return m
	}
	terrain, err := grid.New(m.Width, m.Height, m.Cell)
	if err != nil {
		s.eval.fail(w.Width, w.Width.Errorf("%w", err))
		return m
	}
	for i := range w.Walls {
		s.drawWalls(terrain, &w.Walls[i])
	}
	m.Terrain = grid.Intern(terrain)
	return m
}

// drawWalls fills every cell that one of the rectangles reaches into.
func (s *Session) drawWalls(terrain *grid.Map, w *file.Walls) {
	fill := cmp.Or(map[string]grid.Terrain{"low": grid.Low, "foliage": grid.Foliage}[w.Terrain], grid.Solid)
	inset, cells := terrain.CellSize()/1000, 0 // so that an edge on a border stays out of the next cell
	for range s.eval.items(w.Source.From, w.Source.Where) {
		least, placed := s.eval.point(w.Source.X, w.Source.Y)
		size, sized := s.eval.point(w.Width, w.Height)
		if !placed || !sized {
			continue
		}
		a, b := s.coordinates.pointIn(least), s.coordinates.pointIn(least.Add(size))
		first := terrain.CellAt(grid.Vec{X: min(a.X, b.X) + inset, Y: min(a.Y, b.Y) + inset})
		last := terrain.CellAt(grid.Vec{X: max(a.X, b.X) - inset, Y: max(a.Y, b.Y) - inset})
		for y := max(first.Y, 0); y <= min(last.Y, terrain.Height()-1); y++ {
			cells++
			for x := max(first.X, 0); x <= min(last.X, terrain.Width()-1); x++ {
				terrain.Set(grid.Cell{X: x, Y: y}, fill)
				cells++
			}
		}
		if cells > maxWallCells {
			s.eval.fail(w.Source.From, w.Source.From.Errorf("the walls cover more than the limit of %d cells", maxWallCells))
		}
	}
}
