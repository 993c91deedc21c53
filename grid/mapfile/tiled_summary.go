package mapfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

func (t *tiledReader) describeWalls(walls wallRule) string {
	parts := []string{walls.String()}
	if len(walls.objectLayers) > 0 {
		parts = append(parts, "the objects of "+describeLayers(walls.objectLayers))
	}
	if len(t.desc.Tiles) > 0 {
		parts = append(parts, "the tiles that the description lists")
	}
	if t.desc.BlockEmpty {
		parts = append(parts, "cells with no tile")
	}
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; "), "none")
}

func (w wallRule) String() string {
	var tests []string
	if w.property != "" {
		tests = append(tests, "the property "+textfile.Quote(w.property))
	}
	if w.tileShapes {
		tests = append(tests, "the collision shapes of tiles")
	}
	if w.byClass {
		tests = append(tests, "objects named as walls")
	}
	text := strings.Join(tests, " and ")
	if len(w.layers) > 0 && text != "" {
		text += " in "
	}
	return text + describeLayers(w.layers)
}

func describeLayers(layers []*layer) string {
	const maxNamed = 12
	var names []string
	for _, l := range layers[:min(len(layers), maxNamed)] {
		names = append(names, "the "+l.String())
	}
	if len(layers) > maxNamed {
		names = append(names, fmt.Sprintf("%d more", len(layers)-maxNamed))
	}
	return strings.Join(names, ", ")
}

// wallNotes warns of where the game's walls may differ from those that were read.
func (t *tiledReader) wallNotes(walls wallRule) (notes []string) {
	note := func(format string, matches func(*layer) bool) {
		if layers := t.outermost(matches); len(layers) > 0 {
			notes = append(notes, fmt.Sprintf(format, describeLayers(layers)))
		}
	}
	note("parallax is ignored in %s", func(l *layer) bool { return l.used && l.parallax })
	note("wall tiles in %s are drawn at another size or place than their squares; only the squares are blocked",
		func(l *layer) bool { return l.misfitTiles })
	note(`no wall comes from %s; to make all its objects walls, name it in "object_layers"`, func(l *layer) bool {
		meantAsWalls := l.among(walls.layers) || mentionsCollision(strings.ToLower(l.name))
		return meantAsWalls && len(l.objects) > 0 && !l.used && !l.among(walls.objectLayers)
	})
	if names := t.collideProperties(); t.desc.root == nil && walls.property == "" && len(names) > 0 {
		notes = append(notes, fmt.Sprintf(`the property %s makes no walls; a description can combine "property" with "object_layers"`, textfile.Quote(names[0])))
	}
	return notes
}
