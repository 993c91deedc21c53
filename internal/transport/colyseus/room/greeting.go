package room

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/transport/colyseus/schema"
)

// The versions of Colyseus that can be joined, by their minor number.
const (
	oldestVersion = 14
	newestVersion = 18
)

// VersionError says that the server is not the version that it was taken for.
type VersionError struct {
	Given  int
	Likely []int // those that can read its greeting
	Cause  error // why the given one cannot, if none can
}

// Error says which version to try.
func (e *VersionError) Error() string {
	if e.Likely == nil {
		return fmt.Sprintf("the server's greeting cannot be read as Colyseus 0.%d (%v), nor as any other from 0.%d to 0.%d",
			e.Given, e.Cause, oldestVersion, newestVersion)
	}
	var names []string
	for _, version := range e.Likely {
		names = append(names, "0."+strconv.Itoa(version))
	}
	return fmt.Sprintf("the server is not Colyseus 0.%d; it answers like %s", e.Given, strings.Join(names, " or "))
}

// versionRange is the versions that a server may be, by how it has answered so far.
type versionRange struct{ oldest, newest int }

var allVersions = versionRange{oldestVersion, newestVersion}

// reading returns those that can read a greeting, oldest first.
func (possible versionRange) reading(body []byte) (versions []int) {
	for version := possible.oldest; version <= possible.newest; version++ {
		if _, err := readGreeting(version, body); err == nil {
			versions = append(versions, version)
		}
	}
	return versions
}

// takeGreeting gives the room its state and its key.
func (r *Room) takeGreeting(body []byte, possible versionRange) error {
	g, err := readGreeting(r.Version, body)
	if r.Version < possible.oldest || r.Version > possible.newest {
		err = errors.New("matchmaking replied in another form")
	}
	if err != nil {
		return &VersionError{Given: r.Version, Likely: possible.reading(body), Cause: err}
	}
	r.State = g.state
	r.reconnectionKey = g.token
	if r.Version == 14 {
		r.reconnectionKey = r.Session
	}
	return nil
}

// Recorded returns a room with no socket, or nil if frame is not a greeting. A
// version of 0 is the newest that fits the greeting and matchmaking's reply, which may be nil.
func Recorded(version int, frame, reply []byte) (*Room, error) {
	if len(frame) == 0 || frame[0] != codeJoin {
		return nil, nil
	}
	r, body, possible := &Room{Version: version}, frame[1:], allVersions
	var seat reservation
	if json.Unmarshal(reply, &seat) == nil && seat.complete() {
		r.ID, r.Session = seat.listed().RoomID, seat.SessionID
		possible = seat.versions()
	}
	if version == 0 {
		r.Version = possible.newest
		if likely := possible.reading(body); likely != nil {
			r.Version = likely[len(likely)-1]
		}
	}
	if err := r.takeGreeting(body, possible); err != nil {
		return nil, err
	}
	return r, nil
}

type greeting struct {
	token string
	state *schema.State // nil in a room without one
}

func readGreeting(version int, body []byte) (g greeting, err error) {
	r := schema.NewReader(body)
	if version >= 15 {
		g.token = string(r.Bytes(int(r.Byte())))
	}
	serializer := string(r.Bytes(int(r.Byte())))
	switch {
	case r.Err() != nil || serializer == "none":
		return g, r.Err()
	case serializer != "schema":
		return g, errors.New("its state is not encoded by @colyseus/schema")
	}
	reflection := r.Rest()
	if version >= 18 {
		reflection = r.Bytes(r.Index())
	}
	if r.Err() != nil {
		return g, r.Err()
	}
	g.state, err = schema.New(version-13, reflection)
	return g, err
}
