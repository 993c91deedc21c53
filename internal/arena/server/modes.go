package server

import (
	"cmp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/arena"
)

// offeredModes returns the arena's own mode and, with OtherModes, the rest that its maps allow.
func offeredModes(options Options, levels []*arena.Level) []arena.Mode {
	modes := []arena.Mode{cmp.Or(options.Mode, arena.Deathmatch)}
	for _, mode := range arena.Modes {
		unfit := func(level *arena.Level) bool { return level.Check(mode) != nil }
		if options.OtherModes && mode != modes[0] && !slices.ContainsFunc(levels, unfit) {
			modes = append(modes, mode)
		}
	}
	return modes
}

// modeOf returns what a room plays: one named ctf-2 plays ctf, if that is offered.
func (l *lobby) modeOf(room string) arena.Mode {
	if word, _, _ := strings.Cut(room, "-"); slices.Contains(l.modes, arena.Mode(word)) {
		return arena.Mode(word)
	}
	return l.modes[0]
}

// prefixOf returns how the numbered rooms of a mode begin.
func (l *lobby) prefixOf(mode arena.Mode) string {
	if mode == l.modes[0] {
		return publicPrefix
	}
	return string(mode) + "-"
}

// leavesChoice reports whether a hello's room leaves the choice to the lobby: it is empty, or the name of another mode.
func (l *lobby) leavesChoice(room string) bool {
	return room == "" || slices.Contains(l.modes[1:], arena.Mode(room))
}
