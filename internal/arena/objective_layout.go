package arena

import (
	"fmt"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/protocol"
)

const maxZones = 16

// layOutFlags returns the flags and then the bases, each in the order of Teams.
// They stand at the map's own flags, or in fair places if it has none.
func (l *Level) layOutFlags(objects []mapfile.Object) ([]protocol.Entity, error) {
	var homes [2]grid.Vec
	var sources [2]string
	var given [2]bool
	for _, object := range objectsNamed(objects, protocol.KindFlag) {
		flag, err := readObject(l.terrain, object, protocol.Entity{Kind: protocol.KindFlag})
		if err != nil {
			return nil, err
		}
		side := slices.Index(Teams[:], flag.Team)
		switch {
		case side < 0:
			return nil, fmt.Errorf("%s: flag: it has no team; give it team=blue or team=red", object.Source)
		case given[side]:
			return nil, fmt.Errorf("%s: flag: %s already has one, at %s", object.Source, flag.Team, sources[side])
		}
		homes[side] = flag.Pos
		sources[side] = object.Source
		given[side] = true
	}
	for side := range Teams {
		if given[side] && !given[1-side] {
			return nil, fmt.Errorf("%s: flag: %s has none; give each team one, or neither", sources[side], Teams[1-side])
		}
	}
	if !given[0] {
		homes = newSurvey(l).twins(flagSite)
	}
	var flags, bases []protocol.Entity
	for side, home := range homes {
		flags = append(flags, protocol.Entity{
			Kind: protocol.KindFlag, Team: Teams[side], Pos: home, Home: protocol.Some(home), Radius: protocol.DefaultFlagRadius,
		})
		bases = append(bases, protocol.Entity{Kind: protocol.KindBase, Team: Teams[side], Pos: home, Radius: baseRadius})
	}
	return append(flags, bases...), nil
}

// layOutZones returns the map's own zones. Without any, it places one halfway and one in each half.
func (l *Level) layOutZones(objects []mapfile.Object) ([]protocol.Entity, error) {
	usual := protocol.Entity{Kind: protocol.KindZone, Radius: zoneRadius}
	var zones []protocol.Entity
	for _, object := range objectsNamed(objects, protocol.KindZone) {
		if len(zones) == maxZones {
			return nil, fmt.Errorf("%s: the limit is %d zones", object.Source, maxZones)
		}
		zone, err := readObject(l.terrain, object, usual)
		if err != nil {
			return nil, err
		}
		zones = append(zones, zone)
	}
	if len(zones) > 0 {
		return zones, nil
	}
	survey := newSurvey(l)
	if survey.connected {
		survey.halfway(middleZoneSite)
	}
	survey.twins(sideZoneSite)
	for _, pos := range survey.chosen {
		usual.Pos = pos
		zones = append(zones, usual)
	}
	return zones, nil
}

func objectsNamed(objects []mapfile.Object, kind protocol.Kind) []mapfile.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o mapfile.Object) bool { return o.Name != string(kind) })
}
