package engine

import (
	"cmp"
	"math"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// worldKey holds, in the game's units, what starts a new world when it changes.
type worldKey struct {
	name        string
	least, size grid.Vec
	tileSize    float64
	wallGroups  int // that have come, since a game may send them after the size
}

// measureWorld places the map's corner, and reports whether the world's size is known.
func (s *Session) measureWorld(now time.Time) (worldKey, bool) {
	w, e := s.binding.World, &s.eval
	if w == nil {
		return worldKey{}, true
	}
	key := worldKey{
		name:  e.text(w.Name),
		least: grid.Vec{X: e.numberOrZero(w.X), Y: e.numberOrZero(w.Y)},
		size:  grid.Vec{X: e.numberOrZero(w.Width), Y: e.numberOrZero(w.Height)},
	}
	if w.Tiles != nil {
		tiles := s.readTiles(w.Tiles)
		if tiles.across == 0 || tiles.down == 0 || tiles.size <= 0 {
			s.giveUpAfterWait(w.Tiles.From, "a list of tiles with a size above 0", now)
			return s.world, s.welcomed
		}
		key.tileSize = tiles.size
		key.size.X = cmp.Or(key.size.X, float64(tiles.across)*tiles.size)
		key.size.Y = cmp.Or(key.size.Y, float64(tiles.down)*tiles.size)
	}
	if key.size.X <= 0 || key.size.Y <= 0 {
		s.giveUpAfterWait(cmp.Or(w.Width, w.Height), "a width and height above 0", now)
		return s.world, s.welcomed
	}
	key.wallGroups = s.countWallGroups()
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
		welcome.Map = s.worldMap(world)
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

func (s *Session) worldMap(world worldKey) protocol.WorldMap {
	w := s.binding.World
	sizedBy := w.Width
	if sizedBy == nil {
		sizedBy = w.Tiles.From
	}
	side := cmp.Or(w.Cell, world.tileSize, s.coordinates.metre)
	size := world.size
	across, down := math.Ceil(size.X/side), math.Ceil(size.Y/side)
	if across > grid.MaxSide || down > grid.MaxSide {
		s.eval.fail(sizedBy, sizedBy.Errorf(`the world is %v by %v cells and the limit is %d a side; raise "cell" here or "metre" under "units"`,
			across, down, grid.MaxSide))
		return protocol.WorldMap{}
	}
	m := protocol.WorldMap{Width: int(across), Height: int(down), Cell: side / s.coordinates.metre}
	if w.Walls == nil && w.Tiles == nil {
		return m
	}
	terrain, err := grid.New(m.Width, m.Height, m.Cell)
	if err != nil {
		s.eval.fail(sizedBy, sizedBy.Errorf("%w", err))
		return m
	}
	if w.Tiles != nil {
		s.drawTiles(terrain, world.least)
	}
	for i := range w.Walls {
		s.drawWalls(terrain, &w.Walls[i])
	}
	m.Terrain = grid.Intern(terrain)
	return m
}
