package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client/binding"
	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

type checkCommand struct {
	Files []string `arg:"" optional:"" name:"file" sep:"none" help:"Files or built-in names. With none, the settings and the files that they name."`
	Graph bool     `help:"Print one brain as a Mermaid diagram."`
}

func (c *checkCommand) run(_ context.Context, in *invocation) error {
	registry, err := in.registry()
	switch {
	case err != nil:
		return err
	case c.Graph:
		return c.draw(in, registry)
	case len(c.Files) == 0:
		return checkSettings(in)
	}
	var problems []error
	for _, file := range c.Files {
		kind, summary, err := checkFile(registry, file)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		indented := strings.ReplaceAll(strings.TrimSpace(summary), "\n", "\n  ")
		if _, err := io.WriteString(in.Stdout, textfile.Printable(fmt.Sprintf("%s: a valid %s\n  %s\n", file, textfile.Noun(kind), indented))); err != nil {
			return err
		}
	}
	return badInput(errors.Join(problems...))
}

func (c *checkCommand) draw(in *invocation, registry *brain.Registry) error {
	if len(c.Files) != 1 {
		return badInput(errors.New("--graph draws one brain, as in: bot check --graph soldier"))
	}
	kind, err := kindOf(c.Files[0])
	if err != nil {
		return badInput(err)
	}
	if kind != configs.Brains {
		return badInput(fmt.Errorf("%s is a %s, and --graph draws only brains", c.Files[0], textfile.Noun(kind)))
	}
	def, err := registry.Load(c.Files[0])
	if err != nil {
		return badInput(err)
	}
	_, err = io.WriteString(in.Stdout, def.Mermaid())
	return err
}

// checkFile loads a file of any kind, and says what it holds.
func checkFile(registry *brain.Registry, nameOrPath string) (kind configs.Kind, summary string, err error) {
	if kind, err = kindOf(nameOrPath); err != nil {
		return kind, "", err
	}
	switch kind {
	case configs.Brains:
		summary, err = summarize(registry.Load(nameOrPath))
	case configs.Maps:
		summary, err = summarize(mapfile.Load(nameOrPath))
	case configs.Games:
		summary, err = summarizeBinding(nameOrPath)
	case configs.Skills:
		var s brain.Skill
		s, err = brain.LoadSkill(nameOrPath)
		summary = fmt.Sprintf("reacts in %g s; its aim settles from %g° to %g°", s.Reaction, s.FirstAim, s.SettledAim)
	}
	return kind, summary, err
}

func summarize[T interface{ Summary() string }](loaded T, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return loaded.Summary(), nil
}

func summarizeBinding(nameOrPath string) (string, error) {
	bound, err := binding.Load(nameOrPath)
	if err != nil {
		return "", err
	}
	if err := bound.Playable(); err != nil {
		return fmt.Sprintf("%s\nenough for bot watch, but not to play: %v", bound.Summary(), err), nil
	}
	return bound.Summary(), nil
}

// checkSettings does all that a run does before it connects.
func checkSettings(in *invocation) error {
	var bots config.Bots
	var arena config.Arena
	var logging config.Logging
	settingsErr := in.env.Parse(&bots, &logging, &arena)
	log := in.newConsole(logging).log
	_, filesErr := launch.Prepare(bots, in.Additions, log)
	var mapErr error
	if arena.Map != "" {
		_, mapErr = server.New(arenaOptions(&arena, log))
	}
	if err := errors.Join(settingsErr, filesErr, config.Blame("ARENA_MAP", mapErr)); err != nil {
		return badInput(err)
	}
	_, err := fmt.Fprintln(in.Stdout, "The settings and the files that they name are valid.")
	return err
}
