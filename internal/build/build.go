// Package build tells which build of Squadmate is running.
package build

import "runtime/debug"

const module = "github.com/squadmate/squadmate"

// release is set by the linker, for builds made without the Git history.
var release string

// Version returns the version of this module, also inside another program, or
// "(devel)" if the build did not record one.
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
