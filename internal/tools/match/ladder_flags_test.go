//go:build e2e

package match_test

import (
	"testing"

	"github.com/squadmate/squadmate/internal/arena"
)

// A round has few captures, so the sample is long. Carriers that turned back
// and bots that stopped to duel scored about 0.4 of the points.
func TestE2ELadderFlags(t *testing.T) {
	climb(t, []rung{{"flags rushed", normalSoldier, rusher, inMode(arena.CaptureTheFlag, 36), 0.7, 0.46}})
}
