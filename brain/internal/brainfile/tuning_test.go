package brainfile

import (
	"testing"

	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/protocol"
)

func TestAClassHasItsOwnProfileOrElseThatOfItsKind(t *testing.T) {
	rifleman, tank := influence.Profile{Strength: 1}, influence.Profile{Strength: 3}
	p := ClassProfiles{"player": rifleman, "player/tank": tank}
	for _, c := range []struct {
		kind  protocol.Kind
		class string
		want  influence.Profile
	}{{"player", "tank", tank}, {"player", "scout", rifleman}, {"turret", "tank", influence.Profile{}}} {
		if got, listed := p.Of(c.kind, c.class); got != c.want || listed != (c.kind == "player") {
			t.Errorf("%s/%s: got %v, %v", c.kind, c.class, got, listed)
		}
	}
}
