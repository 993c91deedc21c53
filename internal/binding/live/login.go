package live

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/squadmate/squadmate/internal/binding/engine"
	"github.com/squadmate/squadmate/internal/transport/login"
)

// usableShare is how much of a login's life it is used for, so that a token does
// not expire on its way to the server.
const usableShare = 0.9

// logIn takes the binding's steps, and reports the time to the fleet.
func (p *player) logIn(ctx context.Context, options engine.Options) (*loginResult, error) {
	began := time.Now()
	result := &loginResult{replies: map[string]any{}}
	options.Login = result.replies
	if err := p.takeLoginSteps(ctx, values{Machine: engine.NewMachine(p.game.binding, &options)}, result); err != nil {
		err = p.explain(err)
		if !errors.Is(ctx.Err(), context.Canceled) { // a bot that is stopped has not failed
			p.bot.LoggedIn(time.Since(began), err)
		}
		return nil, err
	}
	p.bot.LoggedIn(time.Since(began), nil)
	p.account.setLogin(result)
	return result, nil
}

func (p *player) takeLoginSteps(ctx context.Context, v values, result *loginResult) error {
	for _, step := range p.game.binding.Login {
		request := login.Step{
			Method: step.Method, URL: cmp.Or(step.Path, v.text(step.URL)),
			Query: v.texts(step.Query), Header: v.header(step.Headers), JSON: v.plain(step.JSON), Form: v.texts(step.Form),
		}
		if v.err != nil {
			return blame(v.err)
		}
		sent := time.Now()
		reply, err := p.game.login.Do(ctx, request, p.account.cookies)
		if err != nil {
			return step.Pos.Errorf("login: %w", err)
		}
		if step.As != "" {
			result.replies[step.As] = reply
			p.account.setSecrets(result.replies)
		}
		if step.Expires == nil {
			continue
		}
		expires := sent.Add(time.Duration(usableShare * v.seconds(step.Expires) * float64(time.Second)))
		if v.err != nil {
			return blame(v.err)
		}
		if result.expires.IsZero() || expires.Before(result.expires) {
			result.expires = expires
		}
	}
	return nil
}
