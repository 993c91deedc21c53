package colyseus

import (
	"errors"
	"fmt"
	"strings"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// Close codes of Colyseus.
const (
	closeShutdown  = 4001
	closeWithError = 4002
)

// explainJoin says what a failure to join means, and whether to try again.
func (d *Dialer) explainJoin(err error, request transport.Request, secrets []string) error {
	if wrong, ok := errors.AsType[*room.VersionError](err); ok {
		return &transport.Mistake{Key: []string{"colyseus"}, Code: protocol.CodeBadVersion, Err: wrong}
	}
	refusal, ok := errors.AsType[*room.Refusal](err)
	if !ok {
		transport.RedactClose(err, secrets)
		return err
	}
	reason := refusal.Reason()
	refusal.Words = transport.Redact(refusal.Words, secrets...)
	withReply := func(meaning string) error { return fmt.Errorf("%s; the server says %w", meaning, refusal) }
	code, meaning := protocol.ErrorCode("refused"), "the game refused the bot"
	switch reason {
	case room.ReasonNoRoomType:
		return transport.Blame(withReply(fmt.Sprintf("the server has no room type %q", d.settings.RoomType)), "join", "room")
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
			return transport.Blame(withReply("check the join options and the token, since "+meaning), "join")
		}
	case room.ReasonTemporary:
	}
	return &protocol.Error{Code: code, Message: withReply(meaning).Error()}
}

// withPublicAddress adds to the explanation of a failure if the room is at another address.
func withPublicAddress(explanation, failure error) error {
	elsewhere, ok := errors.AsType[*room.ElsewhereError](failure)
	if !ok {
		return explanation
	}
	advice := "matchmaking says that the room is at " + elsewhere.Address + "; set join.public_address to true to go there"
	if refusal, ok := errors.AsType[*protocol.Error](explanation); ok {
		refusal.Message += "; " + advice
		return refusal
	}
	return fmt.Errorf("%w; %s", explanation, advice)
}

// explainEnd says what the end of a connection means. lastRefusal may be nil.
func explainEnd(err error, lastRefusal *room.Refusal, secrets []string) error {
	closed, ok := errors.AsType[*socket.CloseError](err)
	if !ok {
		return err
	}
	lacksHandler := strings.Contains(closed.Reason, "onMessage for")
	err = transport.ExplainClose(err, secrets)
	if lastRefusal != nil {
		lastRefusal.Words = transport.Redact(lastRefusal.Words, secrets...)
		err = fmt.Errorf("%w, after saying %w", err, lastRefusal)
	}
	switch {
	case closed.Code == closeWithError && lacksHandler:
		return transport.Blame(fmt.Errorf("check these message types, since a room hangs up on one that it has no handler for: %w", err), "send")
	case closed.Code == closeWithError:
		return fmt.Errorf("%w; a room does that for a kick, for a payload that fails its validation, and for more messages than its maxMessagesPerSecond", err)
	case closed.Code == closeShutdown:
		return &protocol.Error{Code: protocol.CodeShutdown, Message: err.Error()}
	}
	return err
}
