package launch

import (
	"errors"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/client/binding"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/protocol"
)

// loadGame returns the program's own game, or else the one in the settings,
// with the map of BOT_MAP.
func (p *Plan) loadGame(own func(Server) (client.Game, error)) (client.Game, error) {
	game, err := p.chooseGame(own)
	if bound, ok := game.(*binding.Game); ok && err == nil {
		p.gameFigures = bound.Figures()
	}
	if p.settings.Map == "" {
		return game, err
	}
	known, mapErr := mapfile.Load(string(p.settings.Map))
	if err = errors.Join(err, config.Blame("BOT_MAP", mapErr)); err != nil {
		return nil, err
	}
	p.known = known
	return client.WithMap(game, known.Terrain, known.Origin), nil
}

func (p *Plan) chooseGame(own func(Server) (client.Game, error)) (client.Game, error) {
	server := p.server
	switch {
	case own != nil && p.settings.Game != "":
		return nil, errors.New("BOT_GAME: this program has a game of its own; leave the variable unset")
	case p.settings.Game != "":
		return p.boundGame()
	case server.URL == nil: // already reported
		return nil, nil
	case own != nil:
		return ownGame(server, own)
	}
	codec := protocol.MessagePack
	if p.settings.Codec == "json" {
		codec = protocol.JSON
	}
	game, err := client.NewNative(client.NativeOptions{URL: server.URL.String(), Codec: codec, Header: server.Header, TLS: server.TLS})
	return game, config.Blame("BOT_SERVER_URL", err)
}

func (p *Plan) boundGame() (client.Game, error) {
	bound, err := binding.Load(string(p.settings.Game))
	if err == nil {
		err = bound.Playable()
	}
	if err != nil || p.server.URL == nil {
		return nil, config.Blame("BOT_GAME", err)
	}
	game, err := binding.NewGame(bound, binding.Options{URL: p.server.URL.String(), Header: p.server.Header, TLS: p.server.TLS, Logger: p.log})
	if err == nil && p.settings.Fill > 0 && !game.CountsAllPlayers() {
		p.log.Warn(`the binding has "limited_view" and no "player_count", so BOT_FILL counts only the people whom its bots have lately seen`)
	}
	return game, config.Blame("BOT_SERVER_URL", err)
}

func ownGame(server Server, own func(Server) (client.Game, error)) (client.Game, error) {
	game, err := own(server)
	switch {
	case err != nil:
		return nil, errors.New(server.Redact(err.Error()))
	case game == nil:
		return nil, errors.New("the program's own game is nil")
	}
	return game, nil
}
