package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/transport/socket"
)

const healthTimeout = 3 * time.Second

var errNothingToAsk = errors.New("there is nothing to ask: give a URL, or set BOT_HTTP_ADDR or ARENA_ADDR")

type healthCommand struct {
	IfServed bool   `help:"Pass if no address is set, as the process then serves nothing."`
	URL      string `arg:"" optional:"" help:"What to ask. The default is BOT_HTTP_ADDR, or else ARENA_ADDR; the default path is /healthz."`
}

func (c *healthCommand) run(ctx context.Context, in *invocation) error {
	target, err := c.target(in)
	if c.IfServed && errors.Is(err, errNothingToAsk) {
		_, err = fmt.Fprintln(in.Stdout, err)
		return err
	}
	if err != nil {
		return badInput(err)
	}
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return badInput(err)
	}
	// A bare transport uses no proxy and follows no redirect.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return fmt.Errorf("%s does not answer: %w", target.Host, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", target.Host, response.Status)
	}
	_, err = fmt.Fprintln(in.Stdout, "ok")
	return err
}

func (c *healthCommand) target(in *invocation) (*url.URL, error) {
	address := config.PortOnLoopback(c.URL)
	if address == "" {
		var bots config.Bots
		var arena config.Arena
		if err := in.env.Only("BOT_HTTP_ADDR", "ARENA_ADDR").Parse(&bots, &arena); err != nil {
			return nil, err
		}
		switch {
		case bots.HTTPAddr != "":
			address = bots.HTTPAddr.Local()
		case in.env["ARENA_ADDR"] != "":
			address = arena.Addr.Local()
		default:
			return nil, errNothingToAsk
		}
	}
	target, err := socket.ParseURL(address)
	if err != nil {
		return nil, errors.New("the URL must be such as http://127.0.0.1:9090/readyz or 127.0.0.1:9090")
	}
	target.Scheme = map[string]string{"ws": "http", "wss": "https"}[target.Scheme]
	if target.Path == "" || target.Path == "/" {
		target.Path = "/healthz"
	}
	return target, nil
}
