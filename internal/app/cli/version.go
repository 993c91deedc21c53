package cli

import (
	"context"
	"fmt"
	"runtime"

	"github.com/squadmate/squadmate/internal/build"
)

type versionCommand struct{}

func (*versionCommand) run(_ context.Context, in *invocation) error {
	_, err := fmt.Fprintf(in.Stdout, "Squadmate %s (%s, %s/%s)\n", build.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
