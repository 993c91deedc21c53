// Package launch turns settings into a running fleet: it loads what they name,
// serves HTTP, and judges and saves the report.
package launch

import (
	"errors"
	"log/slog"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/files/wholefile"
)

// Additions are a program's own parts and game. The zero value adds nothing.
type Additions struct {
	Parts brain.Parts
	Game  func(Server) (client.Game, error)
}

// Registry returns the stock conditions, actions and schemes, with the program's own.
func (a Additions) Registry() (*brain.Registry, error) {
	registry := behavior.Registry()
	return registry, registry.Add(a.Parts)
}

// Plan is a run whose files have all been loaded and found good.
type Plan struct {
	settings    config.Bots
	log         *slog.Logger
	registry    *brain.Registry
	server      Server
	game        client.Game
	gameFigures []string     // the names of the binding's own
	known       *mapfile.Map // nil without BOT_MAP
	minds       minds
	names       []string // of BOT_NAMES_FILE
	output      *Output
}

// Prepare loads all that the settings name, and reaches no network. Its error
// covers every fault. It passes over the settings that parsing left zero, so
// that both errors can be shown together; such a plan must not be started.
func Prepare(settings config.Bots, additions Additions, log *slog.Logger) (*Plan, error) {
	registry, err := additions.Registry()
	if err != nil {
		return nil, err
	}
	p := &Plan{settings: settings, log: log, registry: registry}
	var mindsErr, serverErr, gameErr, namesErr, outputErr, recordErr error
	p.minds, mindsErr = loadMinds(&settings, registry)
	p.server, serverErr = LoadServer(&settings)
	p.game, gameErr = p.loadGame(additions.Game)
	p.names, namesErr = settings.Names()
	p.output, outputErr = NewOutput(settings.Report)
	if settings.RecordDir != "" {
		recordErr = wholefile.CheckFolder(string(settings.RecordDir))
	}
	return p, errors.Join(
		settings.Contradictions(time.Now()), mindsErr, serverErr, gameErr, namesErr,
		config.Blame("BOT_THRESHOLDS", settings.Thresholds.Validate(p.gameFigures)),
		config.Blame("BOT_REPORT", outputErr), config.Blame("BOT_RECORD_DIR", recordErr),
	)
}

// Attach has tapper called for each bot, on the bot's own goroutine, just before
// it first thinks. A name can come again, when a bot that made way returns.
// Attach must come before [Run.Play].
func (p *Plan) Attach(tapper func(Bot) Tap) { p.minds.tappers = append(p.minds.tappers, tapper) }
