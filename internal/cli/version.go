package cli

import (
	"context"
	"fmt"
	"runtime"

	"github.com/squadmate/squadmate/internal/build"
)

func init() {
	register(command{name: "version", order: 120, help: "Print the version.", new: func() runner { return &versionCommand{} }})
}

type versionCommand struct{}

func (*versionCommand) run(_ context.Context, in *invocation) error {
	_, err := fmt.Fprintf(in.Stdout, "Squadmate %s (%s, %s/%s)\n", build.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
