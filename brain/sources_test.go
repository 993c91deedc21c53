package brain

import (
	"testing"

	"github.com/squadmate/squadmate/influence"
)

func TestAClassHasItsOwnProfileOrElseThatOfItsKind(t *testing.T) {
	rifleman, tank := influence.Profile{Strength: 1}, influence.Profile{Strength: 3}
	p := classProfiles{"player": rifleman, "player/tank": tank}
	if p.of("player", "tank") != tank || p.of("player", "scout") != rifleman || p.of("turret", "tank") != (influence.Profile{}) {
		t.Errorf("got %v, %v and %v", p.of("player", "tank"), p.of("player", "scout"), p.of("turret", "tank"))
	}
}
