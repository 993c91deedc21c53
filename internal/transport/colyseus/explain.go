package colyseus

import (
	"errors"
	"fmt"

	"github.com/squadmate/squadmate/internal/transport"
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

func blame(err error, key ...string) error {
	return &transport.Mistake{Key: key, Code: protocol.CodeBadRequest, Err: err}
}

// explainJoin says what a failure to join means, and whether to try again.
func (d *Dialer) explainJoin(err error, request transport.Request) error {
	if wrong, ok := errors.AsType[*room.VersionError](err); ok {
		return &transport.Mistake{Key: []string{"colyseus"}, Code: protocol.CodeBadVersion, Err: wrong}
	}
	refusal, ok := errors.AsType[*room.Refusal](err)
	if !ok {
		return err
	}
	refusal.Words = transport.Redact(refusal.Words, request.Token)
	withReply := func(meaning string) error { return fmt.Errorf("%s; the server says %w", meaning, refusal) }
	code, meaning := protocol.ErrorCode("refused"), "the game refused the bot"
	switch refusal.Reason() {
	case room.ReasonNoRoomType:
		return blame(withReply(fmt.Sprintf("the server has no room type %q", d.settings.RoomType)), "join", "room")
	case room.ReasonNoRoom:
		code, meaning = protocol.CodeBadRequest, fmt.Sprintf("no room has the id %q; name no room to let the server choose", request.Room)
	case room.ReasonFull:
		code, meaning = protocol.CodeFull, "no seat is free"
	case room.ReasonAuth:
		code, meaning = protocol.CodeBadToken, "the game refused the token"
		if request.Token == "" {
			meaning = "the game refused a bot that has no token"
		}
	case room.ReasonGame:
		// A bot that has been in before is known to ask correctly.
		if request.Resume == "" {
			return blame(withReply("check the join options and the token, since "+meaning), "join")
		}
	case room.ReasonTemporary:
	}
	return &protocol.Error{Code: code, Message: withReply(meaning).Error()}
}

// explainEnd says what the end of a connection means. lastRefusal may be nil.
func explainEnd(err error, lastRefusal *room.Refusal, token string) error {
	closed, ok := errors.AsType[*socket.CloseError](err)
	if !ok {
		return err
	}
	closed.Reason = transport.Redact(closed.Reason, token)
	if lastRefusal != nil {
		lastRefusal.Words = transport.Redact(lastRefusal.Words, token)
		err = fmt.Errorf("%w, after saying %w", err, lastRefusal)
	}
	switch closed.Code {
	case closeWithError:
		return blame(fmt.Errorf("check these message types, since a room hangs up on one that it has no handler for: %w", err), "send")
	case closeTooLarge:
		return blame(fmt.Errorf("a payload is larger than the server takes: %w", err), "send")
	case closeShutdown:
		return &protocol.Error{Code: protocol.CodeShutdown, Message: err.Error()}
	}
	return err
}
