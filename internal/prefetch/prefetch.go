// Package prefetch asks the processor to load memory that is about to be read.
// It changes nothing but the speed.
//
// When hundreds of minds take turns, each finds its memory out of the caches,
// and would wait for it one line at a time. Lines that are asked for together
// arrive together. Following a pointer still waits, so ask for all that can be
// reached before anything that those point to.
package prefetch

import (
	"reflect"
	"unsafe"
)

// maxBytes bounds one request. The processor follows a longer run by itself.
const maxBytes = 2048

// Value asks for what p points to.
func Value[T any](p *T) { lines(unsafe.Pointer(p), min(unsafe.Sizeof(*p), maxBytes)) }

// Slice asks for the elements of s.
func Slice[T any](s []T) {
	if len(s) > 0 {
		lines(unsafe.Pointer(&s[0]), min(uintptr(len(s))*unsafe.Sizeof(s[0]), maxBytes))
	}
}

// Any is [Value] for a pointer in an interface. It ignores anything else.
func Any(p any) {
	if v := reflect.ValueOf(p); v.Kind() == reflect.Pointer {
		lines(v.UnsafePointer(), min(v.Type().Elem().Size(), maxBytes))
	}
}
