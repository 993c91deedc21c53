package client

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

// checker keeps from a mind the messages that break the protocol's promises,
// whichever Game they come from.
type checker struct {
	spectator bool
	decoded   bool // the messages have passed a Decoder, and so are within its limits
	welcomed  bool
	tick      int64
	encoder   protocol.Encoder // only checks
}

func newChecker(conn Conn, role protocol.Role) checker {
	if mapped, ok := conn.(*mappedConn); ok {
		conn = mapped.Conn
	}
	_, decoded := conn.(*nativeConn)
	return checker{spectator: role == protocol.RoleSpectator, decoded: decoded}
}

// admit returns message, or for a Welcome a copy with its defaults filled in.
func (c *checker) admit(message protocol.Message) (protocol.Message, error) {
	switch m := message.(type) {
	case *protocol.Welcome:
		return c.admitWelcome(*m)
	case *protocol.Roster:
		if !c.welcomed {
			return nil, broken("roster", "came before the welcome")
		}
	case *protocol.Perception:
		switch {
		case !c.welcomed:
			return nil, broken("perception", "came before the welcome")
		case m.Self.ID == 0 && !c.spectator:
			return nil, broken("perception.self", "is missing, or has the id 0")
		case m.Tick < c.tick:
			return nil, broken("perception.tick", fmt.Sprintf("fell from %d to %d with no new welcome", c.tick, m.Tick))
		}
		c.tick = m.Tick
	case *protocol.Error:
		return nil, m
	default:
		return nil, nil
	}
	return message, c.checkLimits(message)
}

func (c *checker) admitWelcome(welcome protocol.Welcome) (protocol.Message, error) {
	welcome.Version = cmp.Or(welcome.Version, protocol.Version)
	if welcome.Version != protocol.Version {
		return nil, &protocol.Error{Code: protocol.CodeBadVersion, Message: fmt.Sprintf(
			"the server speaks version %d of the protocol, and this bot version %d", welcome.Version, protocol.Version)}
	}
	if welcome.ID == 0 && !c.spectator {
		return nil, broken("welcome.id", "is 0, which only a spectator's may be")
	}
	if reflect.ValueOf(welcome.Rules).IsZero() {
		welcome.Rules = protocol.DefaultRules()
	}
	welcome.Rules.Abilities = withDefaults(welcome.Rules.Abilities)
	if world := &welcome.Map; world.Terrain != nil {
		world.Width, world.Height, world.Cell = world.Terrain.Width(), world.Terrain.Height(), world.Terrain.CellSize()
	}
	welcome.Map.Cell = cmp.Or(welcome.Map.Cell, 1)
	c.welcomed = true
	c.tick = 0
	return &welcome, c.checkLimits(&welcome)
}

// withDefaults returns a copy of abilities, filled in as a Decoder would.
func withDefaults(abilities []protocol.Ability) []protocol.Ability {
	filled, defaults := slices.Clone(abilities), protocol.DefaultAbility()
	for i := range filled {
		ability := &filled[i]
		ability.Type = cmp.Or(ability.Type, defaults.Type)
		ability.Arc = cmp.Or(ability.Arc, defaults.Arc)
		ability.Radius = cmp.Or(ability.Radius, defaults.Radius)
	}
	return filled
}

func (c *checker) checkLimits(message protocol.Message) error {
	if c.decoded {
		return nil
	}
	return c.encoder.Check(message)
}

func broken(path, problem string) error { return &protocol.FormatError{Path: path, Problem: problem} }
