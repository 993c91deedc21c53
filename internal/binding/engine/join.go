package engine

import (
	"math"

	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/protocol"
)

// JoinOptions returns what matchmaking is told about a bot.
func JoinOptions(b *file.Binding, hello *protocol.Hello) (map[string]any, error) {
	m := formula.NewMachine(newCoordinates(b.Units), b.Variables)
	setIdentity(m, hello)
	value, err := m.Eval(b.Join.Options)
	if err != nil || value == nil {
		return map[string]any{}, err
	}
	copied, err := formula.Plain(value)
	if err != nil {
		return nil, b.Join.Options.Errorf("%w", err)
	}
	options, ok := copied.(map[string]any)
	if !ok {
		return nil, b.Join.Options.Errorf("options must be keys and values")
	}
	return options, nil
}

func setIdentity(m *formula.Machine, hello *protocol.Hello) {
	m.Set("name", hello.Name)
	m.Set("team", hello.Team)
	m.Set("token", hello.Token)
	m.Set("pi", math.Pi)
}
