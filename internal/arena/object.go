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

// newThing returns an entity with the defaults of its kind; it has no kind if
// the arena has no such thing.
func newThing(kind protocol.Kind, item string) protocol.Entity {
	thing := protocol.Entity{Kind: kind}
	switch kind {
	case protocol.KindPickup:
		thing.Item = cmp.Or(item, protocol.ItemHealth)
		switch thing.Amount = protocol.Some(1.0); thing.Item {
		case protocol.ItemAmmo:
			thing.Amount.Value = pickupAmmo
		case protocol.ItemHealth:
			thing.Amount.Value = pickupHealth
		}
	case protocol.KindTurret:
		thing.Range, thing.Radius, thing.Facing = turretRange, turretRadius, protocol.Some(0.0)
	case protocol.KindHazard:
		thing.Radius = hazardRadius
	case protocol.KindResource:
		thing.Item, thing.Amount = cmp.Or(item, "wood"), protocol.Some[float64](resourceAmount)
	case protocol.KindDepot:
		thing.Amount = protocol.Some(0.0)
	case protocol.KindSite:
		thing.Amount = protocol.Some[float64](siteWork)
	case protocol.KindCampfire, protocol.KindWaypoint, kindSpawn:
	default:
		return protocol.Entity{}
	}
	return thing
}

// entityOf reads a map's object. One that means nothing here has no kind.
func entityOf(terrain *grid.Map, object mapfile.Object) (protocol.Entity, error) {
	word := func(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
	thing := newThing(protocol.Kind(object.Name), word(object.Properties["item"]))
	if thing.Kind == "" {
		return thing, nil
	}
	thing.Team = word(object.Properties["team"])
	switch {
	case thing.Team != "" && !slices.Contains(Teams[:], thing.Team):
		return thing, fmt.Errorf("its team is %q; use blue, red or none", thing.Team)
	case thing.Kind == protocol.KindPickup && !slices.Contains(items, thing.Item):
		return thing, fmt.Errorf("its item is %q; use one of %s", thing.Item, strings.Join(items, ", "))
	case thing.Kind == protocol.KindResource && (slices.Contains(items, thing.Item) || len(thing.Item) > maxItemBytes):
		return thing, fmt.Errorf("its item must be a material such as wood, named in at most %d bytes", maxItemBytes)
	}
	if err := readNumbers(&thing, object.Properties); err != nil {
		return thing, err
	}
	var err error
	thing.Pos, err = settle(terrain, thing.Kind, object.Pos)
	if thing.Facing.Present { // towards the middle, which favours neither side
		size := grid.Vec{X: float64(terrain.Width()), Y: float64(terrain.Height())}
		thing.Facing.Value = size.Scale(terrain.CellSize() / 2).Sub(thing.Pos).Angle()
	}
	return thing, err
}

// readNumbers sets those properties that thing's kind has.
func readNumbers(thing *protocol.Entity, properties map[string]string) error {
	turret := thing.Kind == protocol.KindTurret
	for _, number := range []struct {
		name    string
		applies bool
		into    *float64
	}{
		{"amount", thing.Amount.Present && thing.Kind != protocol.KindDepot, &thing.Amount.Value},
		{"radius", thing.Kind == protocol.KindHazard, &thing.Radius},
		{"range", turret, &thing.Range},
		{"hp", turret, &thing.MaxHP},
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
	if thing.MaxHP > 0 {
		thing.HP = protocol.Some(thing.MaxHP)
	}
	return nil
}

// settle returns pos, or the nearest place to it that suits that kind of thing.
// Editors make it easy to leave a point on the edge of a wall.
func settle(terrain *grid.Map, kind protocol.Kind, pos grid.Vec) (grid.Vec, error) {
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
				best, distance = protocol.Some(centre), centre.Dist(pos)
			}
		}
	}
	if !best.Present {
		return pos, errors.New("it is in a wall or off the map, with no open ground within 2 m")
	}
	return best.Value, nil
}
