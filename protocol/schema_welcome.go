package protocol

import (
	"cmp"
	"reflect"

	"github.com/squadmate/squadmate/grid"
)

// maxRadiusInCells bounds the cells that one test of a body's room looks at.
const maxRadiusInCells = 64

var (
	side     = whole[int](span{1, grid.MaxSide, " cells"})
	cellSize = number(span{0.01, 1000, " metres"})
	distance = number(span{0.001, 1e4, " metres"})
	cone     = number(span{0.001, 6.3, " radians"}) // a whole turn, however it was rounded
)

var welcomeShape = checked(checkScale, record[Welcome]{
	reset: func(w *Welcome) { *w = Welcome{Rules: DefaultRules()} },
	fields: []field[Welcome]{
		required("version", count, func(w *Welcome) *int { return &w.Version }),
		required("id", id, func(w *Welcome) *ID { return &w.ID }),
		optional("team", name, func(w *Welcome) *string { return &w.Team }),
		optional("room", name, func(w *Welcome) *string { return &w.Room }),
		required("tick_rate", number(span{0.1, 1000, " ticks a second"}), func(w *Welcome) *float64 { return &w.TickRate }),
		optional("resume", secret, func(w *Welcome) *string { return &w.Resume }),
		required("map", worldMapShape, func(w *Welcome) *WorldMap { return &w.Map }),
		optional("rules", rulesShape, func(w *Welcome) *Rules { return &w.Rules }),
	},
}.shape())

func checkScale(w *Welcome) *FormatError {
	if cell := cmp.Or(w.Map.Cell, 1); w.Rules.Radius > maxRadiusInCells*cell {
		return problem("is %v, with cells of %v; the limit is %d cells, and both are in metres",
			w.Rules.Radius, cell, maxRadiusInCells).under("rules.radius")
	}
	return nil
}

// checked adds a rule that concerns several keys at once.
func checked[T any](check func(*T) *FormatError, of shape[T]) shape[T] {
	return shape[T]{
		read: func(r *reader, value *T) *FormatError {
			if err := of.read(r, value); err != nil {
				return err
			}
			return check(value)
		},
		write:  func(w *writer, value *T) *FormatError { return cmp.Or(of.write(w, value), check(value)) },
		absent: of.absent,
	}
}

var rulesShape = record[Rules]{
	reset:  func(r *Rules) { *r = DefaultRules() },
	absent: func(r *Rules) bool { return reflect.ValueOf(r).Elem().IsZero() },
	fields: []field[Rules]{
		defaulted("radius", distance, func(r *Rules) *float64 { return &r.Radius }),
		defaulted("speed", number(span{0.001, 1e4, " metres a second"}), func(r *Rules) *float64 { return &r.Speed }),
		defaulted("turn_rate", number(span{0.001, 1e9, " radians a second"}), func(r *Rules) *float64 { return &r.TurnRate }),
		defaulted("fov", cone, func(r *Rules) *float64 { return &r.FOV }),
		defaulted("vertical_fov", cone, func(r *Rules) *float64 { return &r.VerticalFOV }),
		defaulted("sight", distance, func(r *Rules) *float64 { return &r.Sight }),
		defaulted("reach", extent, func(r *Rules) *float64 { return &r.Reach }),
		defaulted("carry", number(span{0, 1e9, ""}), func(r *Rules) *float64 { return &r.Carry }),
		defaulted("friendly_fire", flag, func(r *Rules) *bool { return &r.FriendlyFire }),
		defaulted("actions", list(word[Verb]()), func(r *Rules) *[]Verb { return &r.Actions }),
		defaulted("weapon", weaponShape, func(r *Rules) *Weapon { return &r.Weapon }),
	},
}.shape()

var weaponShape = record[Weapon]{
	reset: func(w *Weapon) { *w = DefaultRules().Weapon },
	fields: []field[Weapon]{
		defaulted("range", extent, func(w *Weapon) *float64 { return &w.Range }),
		defaulted("cooldown", number(span{0, 3600, " seconds"}), func(w *Weapon) *float64 { return &w.Cooldown }),
		defaulted("damage", number(span{0, 1e9, ""}), func(w *Weapon) *float64 { return &w.Damage }),
		defaulted("speed", number(span{0, 1e6, " metres a second"}), func(w *Weapon) *float64 { return &w.Speed }),
		defaulted("spread", number(span{0, 6.3, " radians"}), func(w *Weapon) *float64 { return &w.Spread }),
	},
}.shape()

// drawnMap is a WorldMap as the wire has it, with its terrain in letters.
type drawnMap struct {
	WorldMap
	rows []string
}

var drawnMapShape = checked(checkRows, record[drawnMap]{
	reset: func(m *drawnMap) { *m = drawnMap{WorldMap: WorldMap{Cell: 1}} },
	fields: []field[drawnMap]{
		required("width", side, func(m *drawnMap) *int { return &m.Width }),
		required("height", side, func(m *drawnMap) *int { return &m.Height }),
		optional("cell", cellSize, func(m *drawnMap) *float64 { return &m.Cell }),
		optional("rows", list(text[string](grid.MaxSide)), func(m *drawnMap) *[]string { return &m.rows }),
		optional("landmarks", list(entityShape), func(m *drawnMap) *[]Entity { return &m.Landmarks }),
	},
}.shape())

func checkRows(m *drawnMap) *FormatError {
	if len(m.rows) > 0 && len(m.rows) != m.Height {
		return problem("has %d rows, but the height is %d", len(m.rows), m.Height).under("rows")
	}
	for y, row := range m.rows {
		if len(row) != m.Width {
			return problem("has %d bytes, but the width is %d", len(row), m.Width).at(y).under("rows")
		}
	}
	return nil
}

var worldMapShape = shape[WorldMap]{
	read: func(r *reader, m *WorldMap) *FormatError {
		var drawn drawnMap
		if err := drawnMapShape.read(r, &drawn); err != nil {
			return err
		}
		if *m = drawn.WorldMap; len(drawn.rows) == 0 {
			return nil
		}
		terrain, err := grid.FromRows(drawn.rows, m.Cell)
		if err != nil {
			return problem("is not a map: %v", err).under("rows")
		}
		m.Terrain = grid.Intern(terrain)
		return nil
	},
	write: func(w *writer, m *WorldMap) *FormatError {
		drawn := drawnMap{WorldMap: *m}
		if m.Terrain != nil {
			drawn.rows = m.Terrain.Rows()
			if cell := cmp.Or(m.Cell, 1); cell != m.Terrain.CellSize() {
				return problem("is %v, but the terrain's cells are %v", cell, m.Terrain.CellSize()).under("cell")
			}
		}
		return drawnMapShape.write(w, &drawn)
	},
}
