package live

import (
	"cmp"
	"context"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/squadmate/squadmate/internal/binding/engine"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/internal/transport/trace"
	"github.com/squadmate/squadmate/protocol"
)

// player is a bot from one call of [Game.Join] until its connection is closed.
type player struct {
	game     *Game
	hello    protocol.Hello
	listener Listener
	bot      trace.Bot
	account  *account
}

// secrets lists what no error, warning or line of a watch may repeat.
func (p *player) secrets() []string {
	p.account.mu.Lock()
	defer p.account.mu.Unlock()
	return append([]string{p.hello.Token}, p.account.secrets...)
}

func (p *player) explain(err error) error { return p.game.explain(err, p.secrets()) }

func (p *player) warn(err error) { p.listener.Warning(transport.Redact(err.Error(), p.secrets()...)) }

// connect logs in if need be, and opens a socket. seat is a reservation to take, or nil.
func (p *player) connect(ctx context.Context, seat any) (*link, error) {
	options := engine.Options{
		Hello: p.hello, Index: p.bot.Number, Random: p.newRandom().Float64,
		LocalBots: &p.game.localBots, Lenient: p.listener.Lenient, Warn: p.warn, Figure: p.bot.Figure,
	}
	wire, newLogin, err := p.logInAndDial(ctx, &options, seat)
	if isRefusal(err) && len(p.game.binding.Login) > 0 && !newLogin {
		wire, newLogin, err = p.logInAndDial(ctx, &options, seat)
	}
	if err != nil {
		return nil, p.explain(err)
	}
	info := wire.Info()
	options.Room, options.SessionID = info.Room, info.Session
	options.InLobby = p.isLobby(info.Room, seat != nil)
	if p.listener.Joined != nil {
		p.listener.Joined(info)
	}
	var missingFields error
	if !options.InLobby {
		missingFields = p.game.binding.CheckState(info.State)
	}
	l := newLink(p, wire, options, newLogin)
	if missingFields != nil && p.listener.Lenient {
		p.warn(missingFields)
	}
	l.start()
	if missingFields != nil && !p.listener.Lenient {
		l.close()
		return nil, p.explain(blame(missingFields))
	}
	return l, nil
}

// newRandom gives each socket of each bot its own sequence, which the bot's seed decides.
func (p *player) newRandom() *rand.Rand {
	name := fnv.New64a() // tells bots apart outside a fleet, where they have no seeds
	name.Write([]byte(p.hello.Name))
	p.account.mu.Lock()
	defer p.account.mu.Unlock()
	p.account.links++
	return rand.New(rand.NewPCG(cmp.Or(p.bot.Seed, name.Sum64()), uint64(p.bot.Number)<<32+p.account.links))
}

// logInAndDial sets options.Login, and reports whether that login is a new one.
func (p *player) logInAndDial(ctx context.Context, options *engine.Options, seat any) (wire transport.Conn, newLogin bool, err error) {
	b := p.game.binding
	if len(b.Login) > 0 {
		result := p.account.validLogin(time.Now())
		newLogin = result == nil
		if newLogin {
			result, err = p.logIn(ctx, *options)
		}
		if err != nil {
			return nil, newLogin, err
		}
		options.Login = result.replies
	}
	v := values{Machine: engine.NewMachine(b, options)}
	request := transport.Request{
		Room: p.hello.Room, Resume: p.hello.Resume, Token: cmp.Or(v.text(b.Join.Token), p.hello.Token),
		Options: v.record(cmp.Or(b.Join.Options, b.Join.Auth)),
		URL:     v.text(b.Join.URL), Query: v.texts(b.Join.Query), Header: v.header(b.Join.Headers),
		Cookies: p.account.cookies, Seat: seat,
	}
	if v.err != nil {
		p.account.setLogin(nil)
		return nil, newLogin, blame(v.err)
	}
	wire, err = p.game.dialer.Dial(ctx, request)
	// A matchmaker's address may have gone with its server.
	if isRefusal(err) || err != nil && request.URL != "" {
		p.account.setLogin(nil)
	}
	return wire, newLogin, err
}

// isRefusal reports whether the server answered, and may have turned down the credentials.
func isRefusal(err error) bool {
	if status, ok := errors.AsType[*socket.StatusError](err); ok {
		return status.Status >= http.StatusBadRequest && !status.Busy()
	}
	if refusal, ok := errors.AsType[*protocol.Error](err); ok {
		return refusal.Code != protocol.CodeFull && refusal.Code != protocol.CodeShutdown
	}
	_, isMistake := errors.AsType[*transport.Mistake](err)
	return isMistake
}

// isLobby reports whether a room is one that only gives out seats. Any that the
// bot asked for by id, or was given a seat in, is a game.
func (p *player) isLobby(room string, seated bool) bool {
	p.account.mu.Lock()
	defer p.account.mu.Unlock()
	if seated {
		p.account.gameRoom = room
	}
	return p.game.binding.HasLobby() && room != p.hello.Room && room != p.account.gameRoom
}
