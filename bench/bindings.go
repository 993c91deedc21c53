package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	boundBots = 200

	// One Node.js server has to keep up with the joins, and their rooms to tick out of step.
	boundJoinsPerSecond = 37

	colyseusServers = "../client/colyseus/testdata/servers"
)

// boundGame is a game in Node.js, which our bots play through a binding.
type boundGame struct {
	name      string // as clients.js knows it
	transport string
	peer      string   // the official client
	server    []string // the arguments of node
	binding   string
}

var (
	colyseusGame = boundGame{"colyseus", "Colyseus", "@colyseus/sdk", []string{colyseusServers + "/server.js", "0.18"}, colyseusServers + "/skirmish.yaml"}
	socketIOGame = boundGame{"socketio", "Socket.IO", "socket.io-client", []string{"testdata/server.js"}, "testdata/socketio.yaml"}
)

// costs lets our bots and the official clients take turns, each against a new server.
func (g boundGame) costs(s settings) (section, error) {
	if !nodeIsReady() {
		return section{rows: []row{{work: "The group " + g.name, ours: "not measured: it needs Node.js and `npm ci`"}}}, nil
	}
	binding, remove, err := g.copyBinding()
	if err != nil {
		return section{}, err
	}
	defer remove()
	var least [2]outcome
	for range s.rounds {
		for i, clients := range [2][]string{nil, {"testdata/clients.js", g.name}} {
			o, err := trial{
				name: g.name, role: roleBot, bots: boundBots, warmUp: 5 * time.Second, window: 10 * time.Second,
				nodeServer: g.server, nodeClients: clients,
				variables: []string{"BOT_GAME=" + binding, fmt.Sprint("BOT_RAMP=", boundJoinsPerSecond)},
			}.run(s)
			if err != nil {
				return section{}, err
			}
			if least[i].bots == 0 || o.tickCost() < least[i].tickCost() {
				least[i] = o
			}
		}
	}
	if !s.brief && least[0].increase(shotsMetric) == 0 {
		return section{}, fmt.Errorf("the soldiers did not fight through %s", g.transport)
	}
	return g.describe(least[0], least[1]), nil
}

func nodeIsReady() bool {
	_, noNode := exec.LookPath("node")
	_, noPeers := os.Stat("testdata/node_modules")
	_, noServer := os.Stat(colyseusServers + "/0.18/node_modules")
	return noNode == nil && noPeers == nil && noServer == nil
}

// copyBinding lets bots share rooms, where the tests give each its own.
func (g boundGame) copyBinding() (path string, remove func(), err error) {
	text, err := os.ReadFile(g.binding)
	if err != nil {
		return "", nil, err
	}
	return saveTemporary(filepath.Base(g.binding), strings.Replace(string(text), "method: create", "method: joinOrCreate", 1))
}

func (g boundGame) describe(ours, theirs outcome) section {
	peer := "`" + g.peer + "`, random inputs"
	return section{
		rows: []row{
			costRow("CPU a tick of a soldier through "+g.transport, ours, peer, theirs, 0.75),
			{work: "Resident memory a bot, " + g.transport, ours: figure(ours.kilobytesEach()) + " KB", peer: peer, theirs: figure(theirs.kilobytesEach()) + " KB"},
		},
		notes: []string{fmt.Sprintf("%s: %d clients in rooms of 8. Ours answered %s of their ticks with %.0f allocations each, and the peers sent %s of their inputs. %s",
			g.transport, ours.bots, percent(ours.answered()), ours.perTick(mallocsMetric), percent(theirs.answered()), ours.describeLoad())},
	}
}
