package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/load/mix"
	"github.com/squadmate/squadmate/internal/tools/match"
	"github.com/squadmate/squadmate/protocol"
)

type matchCommand struct {
	Blue      mix.Mix    `default:"soldier" placeholder:"BRAIN" help:"A brain's name, a file, or a mix such as soldier:3,medic:1 (default: ${default})."`
	Red       mix.Mix    `default:"hunter" placeholder:"BRAIN" help:"The other team's brain (default: ${default})."`
	BlueSkill string     `default:"normal" placeholder:"SKILL" help:"easy, normal, hard, expert or a file (default: ${default})."`
	RedSkill  string     `default:"normal" placeholder:"SKILL" help:"The other team's skill (default: ${default})."`
	Size      int        `default:"4" help:"Players a side."`
	Rounds    int        `default:"30" help:"Rounds to play. The teams swap sides after each."`
	Map       string     `placeholder:"MAP" help:"A map's name or a file. Without it the built-in maps take turns."`
	Seed      *uint64    `placeholder:"N" help:"One seed gives one result (default: random, and printed)."`
	Delay     int        `default:"0" help:"Ticks by which every command is late."`
	Mode      arena.Mode `default:"deathmatch" enum:"deathmatch,ctf,zones" placeholder:"MODE" help:"What scores: deathmatch, ctf (capture the flag) or zones (default: ${default})."`
	Signals   *bool      `negatable:"" help:"Pass on the bots' team signals (default: in every mode but deathmatch)."`
	Extras    bool       `help:"Play with a magazine, a knife, grenades and a patch of ice."`
	JSON      bool       `help:"Print the result as JSON."`
	Report    string     `placeholder:"FILE" help:"Save a playtest report as .html, or the result as .json (default: BOT_REPORT)."`
}

func (c *matchCommand) run(ctx context.Context, in *invocation) error {
	options, err := c.options(in)
	output, outputErr := c.output(in)
	if err = errors.Join(err, outputErr); err != nil {
		return badInput(err)
	}
	if output != nil {
		release, err := output.Claim()
		if err != nil {
			return badInput(err)
		}
		defer release()
	}
	if output != nil && output.Survey != nil {
		options.Observe = output.Survey.WatchRound
	}
	began := time.Now()
	result, err := playWithProgress(ctx, in, options)
	switch {
	case err != nil && !errors.Is(err, ctx.Err()):
		return err
	case err != nil:
		fmt.Fprintf(in.Stderr, "Stopped after %d of %d rounds.\n", result.Rounds, options.Rounds)
	default:
		took := max(time.Since(began).Seconds(), 1e-6)
		fmt.Fprintf(in.Stderr, "Played %.0f s of game time in %.1f s (%.0f times real time).\n", result.Seconds, took, result.Seconds/took)
	}
	if err = c.print(in, result); output == nil {
		return err
	}
	if saveErr := output.SaveMatch(result); saveErr != nil {
		return errors.Join(err, saveErr)
	}
	fmt.Fprintf(in.Stderr, "Saved the report as %s.\n", output)
	return err
}

func (c *matchCommand) print(in *invocation, result match.Result) error {
	if c.JSON {
		encoder := json.NewEncoder(in.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(result)
	}
	_, err := fmt.Fprint(in.Stdout, result)
	return err
}

// output returns nil if no report is asked for.
func (c *matchCommand) output(in *invocation) (*launch.Output, error) {
	if c.Report != "" {
		output, err := launch.NewMatchOutput(c.Report)
		return output, blameFlag("--report", err)
	}
	var settings struct {
		Report string `env:"BOT_REPORT" unset:"off"`
	}
	if err := in.env.Parse(&settings); err != nil || settings.Report == "" {
		return nil, err
	}
	output, err := launch.NewMatchOutput(settings.Report)
	return output, config.Blame("BOT_REPORT", err)
}

// options loads all that the flags name, and reports every fault at once.
func (c *matchCommand) options(in *invocation) (match.Options, error) {
	options := match.Options{Size: c.Size, Rounds: c.Rounds, Delay: c.Delay, Seed: uint64(rand.Uint32())}
	options.Arena = arena.Options{Mode: c.Mode, Extras: c.Extras}
	if c.Signals != nil {
		options.Arena.Signals = protocol.Some(*c.Signals)
	}
	if c.Seed != nil {
		options.Seed = *c.Seed
	}
	registry, err := in.registry()
	if err != nil {
		return options, err
	}
	var maps []string
	if c.Map != "" {
		maps = []string{c.Map}
	}
	var blueErr, redErr, mapErr error
	options.Blue, blueErr = loadTeam(registry, "--blue", c.Blue, c.BlueSkill)
	options.Red, redErr = loadTeam(registry, "--red", c.Red, c.RedSkill)
	options.Levels, mapErr = match.LoadLevels(options.Seed, maps...)
	return options, errors.Join(blueErr, redErr, blameFlag("--map", errors.Join(mapErr, options.CheckLevels())), options.CheckLimits())
}

func loadTeam(registry *brain.Registry, flag string, brains mix.Mix, skillName string) (match.Team, error) {
	skill, skillErr := brain.LoadSkill(skillName)
	team, err := match.LoadTeam(registry, brains, skill)
	return team, errors.Join(blameFlag(flag, err), blameFlag(flag+"-skill", skillErr))
}

func blameFlag(flag string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", flag, err)
}

// playWithProgress draws a bar with the wins so far, if Stderr is a terminal.
func playWithProgress(ctx context.Context, in *invocation, options match.Options) (match.Result, error) {
	if terminalWidth(in.Stderr) == 0 {
		return match.Run(ctx, options)
	}
	bar := progressbar.NewOptions(options.Rounds,
		progressbar.OptionSetWriter(in.Stderr), progressbar.OptionSetDescription("blue 0, red 0"),
		progressbar.OptionShowCount(), progressbar.OptionSetWidth(20), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish())
	defer func() { _ = bar.Clear() }() // a bar that cannot be drawn costs no result
	wins := map[int]int{}
	options.OnRound = func(round match.RoundResult) {
		wins[round.Winner]++
		bar.Describe(fmt.Sprintf("blue %d, red %d", wins[match.Blue], wins[match.Red]))
		_ = bar.Add(1)
	}
	return match.Run(ctx, options)
}
