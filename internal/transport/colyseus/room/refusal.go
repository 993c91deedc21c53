package room

import (
	"fmt"
	"net/http"
	"strings"
)

// Refusal is an error that the server reports, in matchmaking or on the socket.
type Refusal struct {
	Code  int
	Words string
}

// Error returns the server's words and its code.
func (r *Refusal) Error() string { return fmt.Sprintf("%.300q (code %d)", r.Words, r.Code) }

// Reason sorts refusals, whose codes changed with 0.17.
type Reason int

// The reasons.
const (
	ReasonGame       Reason = iota // the game's own code threw
	ReasonNoRoomType               // no such room type is defined
	ReasonNoRoom                   // no room has that id
	ReasonFull                     // no seat is free just now
	ReasonAuth
	ReasonTemporary // the seat expired, or the server is busy
)

// Reason says what kind of refusal r is.
func (r *Refusal) Reason() Reason {
	says := func(text string) bool { return strings.Contains(strings.ToLower(r.Words), text) }
	switch r.Code {
	case 4210, 520:
		return ReasonNoRoomType
	case 4211, 521:
		return ReasonFull
	case 4212, 522:
		if says("locked") || says("full") {
			return ReasonFull
		}
		return ReasonNoRoom
	case 4215, 525, http.StatusUnauthorized, http.StatusForbidden:
		return ReasonAuth
	case 4214, 524, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return ReasonTemporary
	}
	switch {
	case says("already full"):
		return ReasonFull
	case says("seat reservation expired"), says("shutting down"), says("ipc_timeout"):
		return ReasonTemporary
	}
	return ReasonGame
}
