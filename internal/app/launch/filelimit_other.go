//go:build !unix

package launch

import "math"

func fileLimit() uint64 { return math.MaxUint64 }
