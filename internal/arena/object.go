package arena

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/protocol"
)

// kindSpawn exists only while a map is read.
const kindSpawn protocol.Kind = "spawn"

const (
	maxProperty  = 10000 // the largest number in an object's properties
	maxItemBytes = 64
	nudgeRange   = 2 // metres that an object may be moved to get it out of a wall
)

var items = []string{protocol.ItemAmmo, protocol.ItemHealth, protocol.ItemMedkit, protocol.ItemPower}

// newEntity returns an entity with the defaults of its kind; it has no kind if
// the arena does not know that one.
func newEntity(kind protocol.Kind, item string) protocol.Entity {
	entity := protocol.Entity{Kind: kind}
	switch kind {
	case protocol.KindPickup:
		entity.Item = cmp.Or(item, protocol.ItemHealth)
		entity.Amount = protocol.Some(1.0)
		switch entity.Item {
		case protocol.ItemAmmo:
			entity.Amount.Value = pickupAmmo
		case protocol.ItemHealth:
			entity.Amount.Value = pickupHealth
		}
	case protocol.KindTurret:
		entity.Range = turretRange
		entity.Radius = turretRadius
		entity.Facing = protocol.Some(0.0)
	case protocol.KindHazard:
		entity.Radius = hazardRadius
	case protocol.KindResource:
		entity.Item = cmp.Or(item, "wood")
		entity.Amount = protocol.Some[float64](resourceAmount)
	case protocol.KindDepot:
		entity.Amount = protocol.Some(0.0)
	case protocol.KindSite:
		entity.Amount = protocol.Some[float64](siteWork)
	case protocol.KindCampfire, protocol.KindWaypoint, kindSpawn:
	default:
		return protocol.Entity{}
	}
	return entity
}

func normalise(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// readObject returns the entity of a map's object, starting from the defaults of its kind.
func readObject(terrain *grid.Map, object mapfile.Object, entity protocol.Entity) (_ protocol.Entity, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %s: %w", object.Source, object.Name, err)
		}
	}()
	entity.Team = normalise(object.Properties["team"])
	switch {
	case entity.Team != "" && !slices.Contains(Teams[:], entity.Team):
		return entity, fmt.Errorf("its team is %q; use blue, red or none", entity.Team)
	case entity.Kind == protocol.KindPickup && !slices.Contains(items, entity.Item):
		return entity, fmt.Errorf("its item is %q; use one of %s", entity.Item, strings.Join(items, ", "))
	case entity.Kind == protocol.KindResource && (slices.Contains(items, entity.Item) || len(entity.Item) > maxItemBytes):
		return entity, fmt.Errorf("its item must be a material such as wood, named in at most %d bytes", maxItemBytes)
	}
	if err := readNumbers(&entity, object.Properties); err != nil {
		return entity, err
	}
	entity.Pos, err = nudge(terrain, entity.Kind, object.Pos)
	if entity.Facing.Present { // towards the middle, which favours neither side
		size := grid.Vec{X: float64(terrain.Width()), Y: float64(terrain.Height())}
		entity.Facing.Value = size.Scale(terrain.CellSize() / 2).Sub(entity.Pos).Angle()
	}
	return entity, err
}

// readNumbers sets those properties that the entity's kind has.
func readNumbers(entity *protocol.Entity, properties map[string]string) error {
	turret := entity.Kind == protocol.KindTurret
	for _, number := range []struct {
		name    string
		applies bool
		into    *float64
	}{
		{"amount", entity.Amount.Present && entity.Kind != protocol.KindDepot, &entity.Amount.Value},
		{"radius", entity.Kind == protocol.KindHazard || entity.Kind == protocol.KindZone, &entity.Radius},
		{"range", turret, &entity.Range},
		{"hp", turret, &entity.MaxHP},
	} {
		text, given := properties[number.name]
		if !given || !number.applies {
			continue
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || !(value > 0 && value <= maxProperty) {
			return fmt.Errorf("its %s is %q; use a number above 0, at most %d", number.name, text, maxProperty)
		}
		*number.into = value
	}
	if entity.MaxHP > 0 {
		entity.HP = protocol.Some(entity.MaxHP)
	}
	return nil
}

// nudge returns pos, or the nearest place to it that suits that kind of entity.
// Editors make it easy to leave a point on the edge of a wall.
func nudge(terrain *grid.Map, kind protocol.Kind, pos grid.Vec) (grid.Vec, error) {
	suits := func(p grid.Vec) bool {
		if kind == protocol.KindTurret || kind == protocol.KindHazard || kind == protocol.KindResource {
			return terrain.At(terrain.CellAt(p)) != grid.Solid
		}
		return terrain.Fits(p, bodyRadius)
	}
	if suits(pos) {
		return pos, nil
	}
	distance := max(nudgeRange, terrain.CellSize())
	extent := grid.Vec{X: distance, Y: distance}
	lo, hi := terrain.CellAt(pos.Sub(extent)), terrain.CellAt(pos.Add(extent))
	var best protocol.Optional[grid.Vec]
	for y := max(lo.Y, 0); y <= min(hi.Y, terrain.Height()-1); y++ {
		for x := max(lo.X, 0); x <= min(hi.X, terrain.Width()-1); x++ {
			if centre := terrain.Centre(grid.Cell{X: x, Y: y}); centre.Dist(pos) <= distance && suits(centre) {
				best = protocol.Some(centre)
				distance = centre.Dist(pos)
			}
		}
	}
	if !best.Present {
		return pos, errors.New("it is in a wall or off the map, with no open ground within 2 m")
	}
	return best.Value, nil
}
