package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/gorilla/websocket"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// bareFleet gives the cost of a tick's traffic alone: clients that read each frame
// into a reused buffer and write one ready-made command. They decode nothing,
// set no deadline and have one goroutine each.
type bareFleet struct {
	url      string
	command  []byte
	playing  prometheus.Gauge
	commands prometheus.Counter
}

// runBareClients takes a fleet's settings and serves its metrics, as far as the
// bench uses them. It returns only if something fails.
func runBareClients() error {
	count, err := strconv.Atoi(os.Getenv("BOT_COUNT"))
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", os.Getenv("BOT_HTTP_ADDR"))
	if err != nil {
		return err
	}
	fleet := bareFleet{
		url:      os.Getenv("BOT_SERVER_URL"),
		playing:  promauto.NewGauge(prometheus.GaugeOpts{Name: playingMetric}),
		commands: promauto.NewCounter(prometheus.CounterOpts{Name: commandsMetric}),
	}
	walk := &protocol.Command{Tick: 1, Move: grid.Vec{X: 0.6, Y: 0.8}, Face: protocol.Some(0.9)}
	if fleet.command, err = new(protocol.Encoder).Append(nil, protocol.MessagePack, walk); err != nil {
		return err
	}
	fmt.Printf("http://%s/\n", listener.Addr())
	failed := make(chan error, count+1)
	go func() { failed <- http.Serve(listener, promhttp.Handler()) }()
	for i := range count {
		go func() { failed <- fleet.play(fmt.Sprint("bare-", i)) }()
		time.Sleep(time.Second / joinsPerSecond)
	}
	return <-failed
}

func (f *bareFleet) play(name string) error {
	hello, err := new(protocol.Encoder).Append(nil, protocol.MessagePack,
		&protocol.Hello{Version: protocol.Version, Kind: protocol.RoleBot, Name: name})
	if err != nil {
		return err
	}
	socket, response, err := new(websocket.Dialer).Dial(f.url, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	defer socket.Close()
	f.playing.Inc()
	buffer := make([]byte, 4096)
	for reply := hello; ; reply = f.command {
		if err := socket.WriteMessage(websocket.BinaryMessage, reply); err != nil {
			return err
		}
		f.commands.Inc()
		_, frame, err := socket.NextReader()
		for err == nil {
			_, err = frame.Read(buffer)
		}
		if err != io.EOF { //nolint:errorlint // a Reader returns it bare
			return err
		}
	}
}
