//go:build amd64 || arm64

package prefetch

import "unsafe"

// lines asks for the cache lines of size bytes from start. No address can make it fault.
//
//go:noescape
func lines(start unsafe.Pointer, size uintptr)
