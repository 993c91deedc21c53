package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

type showCommand struct {
	Name      string `arg:"" optional:"" help:"What to print, such as soldier."`
	Reference bool   `help:"Print every condition, action, scheme and number that a brain file can name, as Markdown."`
}

func (c *showCommand) run(_ context.Context, in *invocation) error {
	text, err := c.text(in)
	if err != nil {
		return badInput(err)
	}
	_, err = io.WriteString(in.Stdout, text)
	return err
}

func (c *showCommand) text(in *invocation) (string, error) {
	switch {
	case c.Reference && c.Name != "":
		return "", errors.New("--reference takes no name")
	case c.Reference:
		registry, err := in.registry()
		if err != nil {
			return "", err
		}
		return registry.Reference(), nil
	case c.Name == "":
		return listBuiltIn(), nil
	}
	kinds := builtInKinds(c.Name)
	if len(kinds) == 0 {
		return "", fmt.Errorf("nothing built in is called %s%s", textfile.Quote(c.Name), suggest.Hint(c.Name, builtInNames()))
	}
	_, content, _ := kinds[0].Read(c.Name)
	return string(content), nil
}

func listBuiltIn() string {
	var list strings.Builder
	for _, kind := range configs.Kinds() {
		fmt.Fprintf(&list, "%-15s %s\n", textfile.Noun(kind)+"s:", strings.Join(kind.Names(), ", "))
	}
	return list.String() + "\nTo start from one: bot show soldier > mine.yaml\n"
}
