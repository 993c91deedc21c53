package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/squadmate/squadmate/internal/binding/draft"
	"github.com/squadmate/squadmate/internal/binding/har"
)

type draftCommand struct {
	File   string `arg:"" help:"A browser's HAR export of a person playing."`
	Socket int    `help:"Which of several WebSockets in the file, from 1."`
}

func (c *draftCommand) run(_ context.Context, in *invocation) error {
	visit, err := har.Open(c.File, c.Socket)
	if err != nil {
		return badInput(err)
	}
	text, err := draft.Write(visit)
	if err != nil {
		return badInput(fmt.Errorf("%s: %w", c.File, err))
	}
	_, err = io.WriteString(in.Stdout, text)
	return err
}
