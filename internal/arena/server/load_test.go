package server

import (
	"context"
	"fmt"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/protocol"
)

func TestACrowdJoinsFromOneAddressWithDefaultSettings(t *testing.T) {
	bots := sharedtest.Size(30, 1000)
	s, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	var all errgroup.Group
	all.Go(func() error { return s.Serve(ctx, listener) })

	var playing sync.WaitGroup
	playing.Add(bots)
	start := time.Now()
	for i := range bots {
		time.Sleep(time.Until(start.Add(time.Duration(i) * time.Second / 500)))
		all.Go(func() error { return play(listener.Addr().String(), i, sync.OnceFunc(playing.Done)) })
	}
	playing.Wait()
	rooms, seated := s.rosters(), 0
	for _, room := range rooms {
		seated += len(room)
	}
	want(t, "bots seated", seated, bots)
	want(t, "rooms", len(rooms), (bots+11)/12)
	stop()
	if err := all.Wait(); err != nil {
		t.Error(err)
	}
}

// play answers perceptions until the server shuts down, and calls acked once
// the game has applied ten ticks of commands, or when it fails.
func play(address string, number int, acked func()) error {
	defer acked()
	socket, response, err := new(websocket.Dialer).Dial("ws://"+address+"/ws", nil)
	if err != nil {
		return err
	}
	response.Body.Close()
	defer socket.Close()
	err = write(socket, protocol.MessagePack, &protocol.Hello{Version: 1, Name: fmt.Sprint("bot", number), Kind: protocol.RoleBot})
	var decoder protocol.Decoder
	for acks := 0; err == nil; {
		var frame []byte
		var message protocol.Message
		if _, frame, err = socket.ReadMessage(); err == nil {
			message, err = decoder.FromServer(protocol.MessagePack, frame)
		}
		switch m := message.(type) {
		case *protocol.Error:
			if m.Code == protocol.CodeShutdown {
				return nil
			}
			return m
		case *protocol.Perception:
			if acks += int(min(m.Ack, 1)); acks == 10 {
				acked()
			}
			// A failed write shows in the next read, unless it only crossed the shutdown.
			_ = write(socket, protocol.MessagePack, &protocol.Command{Tick: m.Tick, Move: grid.Heading(float64(m.Tick/20) + float64(number))})
		}
	}
	return err
}
