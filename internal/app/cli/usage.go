package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/squadmate/squadmate/internal/app/config"
)

// withAliases understands "bot help [COMMAND]" and "bot --version".
func withAliases(args []string) []string {
	switch {
	case len(args) > 0 && args[0] == "help":
		return append(slices.Clone(args[1:]), "--help")
	case len(args) == 1 && args[0] == "--version":
		return []string{"version"}
	}
	return args
}

// printHelp follows kong's help with the variables that the command reads.
func printHelp(options kong.HelpOptions, parsed *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, parsed); err != nil {
		return err
	}
	if _, settings := helpFor(parsed); len(settings) > 0 {
		fmt.Fprintf(parsed.Stdout, "\nSettings, from the environment or --env-file:\n%s", config.Help(settings...))
	}
	return nil
}

// helpFor returns how to ask for the help of the command that was named, if any
// was, and the groups of settings that it lists.
func helpFor(parsed *kong.Context) (commandLine string, settings []any) {
	if parsed != nil && parsed.Selected() != nil {
		for _, c := range commands() {
			if c.name == parsed.Selected().Name {
				return "bot " + c.name + " --help", c.settings
			}
		}
	}
	return "bot --help", []any{config.Bots{}, config.Logging{}, config.Arena{}}
}

// These match kong's complaints about a setting that was typed after "bot".
var (
	settingAsFlag     = regexp.MustCompile(`^unknown flag --([\w-]+)`)
	settingAsArgument = regexp.MustCompile(`^unexpected argument ((?:BOT|ARENA)_\w+)=`)
	serverAsArgument  = regexp.MustCompile(`^unexpected argument \S+:(//|\d)`)
)

// usageError explains a command line that kong has refused. It leaves out the
// value of a misplaced setting, which may be a secret.
func usageError(err error) error {
	var parsed *kong.Context
	if refusal, ok := errors.AsType[*kong.ParseError](err); ok {
		parsed = refusal.Context
	}
	help, settings := helpFor(parsed)
	const hint = `settings are environment variables, so write %s=... before "bot"`
	text := err.Error()
	if flag := settingAsFlag.FindStringSubmatch(text); flag != nil {
		if variable, ok := config.VariableFor(flag[1], settings...); ok {
			text = flag[0] + "; " + fmt.Sprintf(hint, variable)
		}
	} else if argument := settingAsArgument.FindStringSubmatch(text); argument != nil {
		text = fmt.Sprintf(hint, argument[1])
	} else if variable, ok := config.VariableFor("server", settings...); ok && serverAsArgument.MatchString(text) {
		text = fmt.Sprintf(hint, variable)
	}
	return fmt.Errorf("%s\nRun %q for more", text, help)
}
