package colyseus

import (
	"errors"
	"fmt"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// Close codes of Colyseus.
const (
	closeTooLarge  = 1009
	closeShutdown  = 4001
	closeWithError = 4002
)

// mistake turns an error in the binding into a final refusal.
func mistake(err error, token string) error {
	return &protocol.Error{Code: protocol.CodeBadRequest, Message: withoutToken(err.Error(), token)}
}

// withoutToken leaves a very short token, which would match ordinary words.
func withoutToken(text, token string) string {
	if len(token) >= 4 {
		text = strings.ReplaceAll(text, token, "[token]")
	}
	return textfile.Printable(text)
}

// explainJoin says what a failure to join means, and whether to try again.
func (g *Game) explainJoin(err error, hello *protocol.Hello) error {
	if wrong, ok := errors.AsType[*room.VersionError](err); ok {
		return &protocol.Error{Code: protocol.CodeBadVersion, Message: g.binding.PosOf("colyseus").Errorf("%w", wrong).Error()}
	}
	refusal, ok := errors.AsType[*room.Refusal](err)
	if !ok {
		return err
	}
	refusal.Words = withoutToken(refusal.Words, hello.Token)
	code, meaning := protocol.ErrorCode("refused"), "the game refused the bot"
	switch refusal.Reason() {
	case room.ReasonNoRoomType:
		code, meaning = protocol.CodeBadRequest, fmt.Sprintf("%s: the server has no room type %q", g.binding.PosOf("join", "room"), g.binding.Join.Room)
	case room.ReasonNoRoom:
		code, meaning = protocol.CodeBadRequest, fmt.Sprintf("no room has the id %q; name no room to let the server choose", hello.Room)
	case room.ReasonFull:
		code, meaning = protocol.CodeFull, "no seat is free"
	case room.ReasonAuth:
		code, meaning = protocol.CodeBadToken, "the game refused the token"
		if hello.Token == "" {
			meaning = "the game refused a bot that has no token"
		}
	case room.ReasonGame:
		// A bot that has been in before is known to ask correctly.
		if hello.Resume == "" {
			code, meaning = protocol.CodeBadRequest, fmt.Sprintf("%s: check the join options and the token, since %s", g.binding.PosOf("join"), meaning)
		}
	case room.ReasonPassing:
	}
	return &protocol.Error{Code: code, Message: fmt.Sprintf("%s; the server says %v", meaning, refusal)}
}

// explainEnd says what the end of a connection means. lastWords may be nil.
func (g *Game) explainEnd(err error, lastWords *room.Refusal, token string) error {
	closed, ok := errors.AsType[*socket.CloseError](err)
	if !ok {
		return err
	}
	closed.Reason = withoutToken(closed.Reason, token)
	if lastWords != nil {
		lastWords.Words = withoutToken(lastWords.Words, token)
		err = fmt.Errorf("%w, after saying %w", err, lastWords)
	}
	switch closed.Code {
	case closeWithError:
		return mistake(g.binding.PosOf("send").Errorf("check these message types, since a room hangs up on one that it has no handler for: %w", err), token)
	case closeTooLarge:
		return mistake(g.binding.PosOf("send").Errorf("a payload is larger than the server takes: %w", err), token)
	case closeShutdown:
		return &protocol.Error{Code: protocol.CodeShutdown, Message: err.Error()}
	}
	return err
}
