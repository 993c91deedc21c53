package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/internal/app/config"
)

// invocation is what a command works with. Results go to Stdout, and logs and
// progress to Stderr.
type invocation struct {
	Process
	env     config.Environment // with the env files; env.Parse(&group) reads settings
	console *console           // nil until a command makes one
}

// libraryVariables are read by Go's own libraries, from the real environment.
var libraryVariables = []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"}

func newInvocation(process Process, envFiles []string) (*invocation, error) {
	var files config.Environment
	for _, path := range envFiles {
		file, err := config.ReadEnvFile(path)
		if err != nil {
			return nil, err
		}
		files = file.Over(files)
	}
	own := config.NewEnvironment(process.Environ)
	for _, name := range libraryVariables {
		if process.Setenv != nil && own[name] == "" && files[name] != "" {
			if err := process.Setenv(name, files[name]); err != nil {
				return nil, config.Blame(name, err)
			}
		}
	}
	return &invocation{Process: process, env: own.Over(files)}, nil
}

// printResult writes to Stdout, after the log so far.
func (in *invocation) printResult(text []byte) error {
	in.console.flush()
	_, err := in.Stdout.Write(text)
	return err
}

// registry returns the stock conditions, actions and schemes, with the
// program's own. Its error is a bad input.
func (in *invocation) registry() (*brain.Registry, error) {
	registry, err := in.Additions.Registry()
	return registry, badInput(err)
}

// terminalWidth returns the columns of the terminal that w writes to, or 0 if
// it writes elsewhere.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}
