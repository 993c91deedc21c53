package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/squadmate/squadmate/internal/arena"
)

// The metrics that trials read.
const (
	playingMetric     = "squadmate_bots_playing"
	commandsMetric    = "squadmate_commands_total"
	ticksMetric       = "squadmate_ticks_total"
	shotsMetric       = "squadmate_shots_total"
	disconnectsMetric = "squadmate_disconnects_total"
	panicsMetric      = "squadmate_panics_total"
	cpuMetric         = "process_cpu_seconds_total"
	collectionsMetric = "go_gc_duration_seconds_count"
	mallocsMetric     = "go_memstats_mallocs_total"
)

const (
	joinsPerSecond = 250

	// The arena gets the second core, and the clients the first.
	clientCore, arenaCore = 0, 1
)

// trial is a run of clients in one process against a new server in another.
type trial struct {
	name           string // for profiles
	role           string
	bots           int
	arenaMap       string // the built-in maps if empty
	warmUp, window time.Duration

	nodeServer, nodeClients []string // if given, the arguments of node in place of the arena, or of the role
	variables               []string // for the clients, over the usual ones
}

// outcome is the clients' metrics at both ends of a trial's window.
type outcome struct {
	bots          int
	before, after metrics
	span          time.Duration
	peakBytes     float64 // resident, since the process began
}

func (o outcome) increase(metric string) float64 { return o.after[metric] - o.before[metric] }
func (o outcome) perTick(metric string) float64 {
	return o.increase(metric) / o.increase(commandsMetric)
}

func (o outcome) tickCost() time.Duration {
	return time.Duration(o.perTick(cpuMetric) * float64(time.Second))
}

// answered is the share of ticks that got a command. It counts against the
// clock too, so that an arena that falls behind cannot flatter it.
func (o outcome) answered() float64 {
	due := float64(o.bots) * arena.TickRate * o.span.Seconds()
	return o.increase(commandsMetric) / max(due, o.increase(ticksMetric), o.increase(commandsMetric))
}

// kilobytesEach divides the whole process, its code and runtime included, among the bots.
func (o outcome) kilobytesEach() float64 { return o.peakBytes / 1000 / float64(o.bots) }

// describeLoad describes how hard the clients' process had to work.
func (o outcome) describeLoad() string {
	return fmt.Sprintf("Garbage collections: %.0f; lost connections: %.0f; share of the core used: %.0f%%.",
		o.increase(collectionsMetric), o.after[disconnectsMetric], 100*o.increase(cpuMetric)/o.span.Seconds())
}

func (t trial) run(s settings) (_ outcome, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("trial %s: %w", t.name, err)
		}
	}()
	if s.brief {
		t.bots = 4
		t.warmUp = 0
		t.window = 200 * time.Millisecond
	}
	server, err := t.startServer()
	if err != nil {
		return outcome{}, err
	}
	defer func() { err = errors.Join(err, server.stop()) }()
	clients, err := t.startClients(server, s)
	if err != nil {
		return outcome{}, err
	}
	defer func() { err = errors.Join(err, clients.stop()) }()
	if err := t.awaitJoins(clients); err != nil {
		return outcome{}, err
	}
	time.Sleep(t.warmUp)
	if s.profiles != "" {
		if _, err := fmt.Fprintln(clients.input); err != nil {
			return outcome{}, err
		}
		time.Sleep(time.Second) // for the first heap profile
	}
	return t.watch(clients)
}

func (t trial) startServer() (*process, error) {
	if t.nodeServer != nil {
		return startProgram("node", arenaCore, []string{"SELF_HOSTNAME=127.0.0.1"}, t.nodeServer...)
	}
	return startProcess(roleBot, arenaCore, []string{"ARENA_ADDR=127.0.0.1:0", "ARENA_SEED=1", "ARENA_MAP=" + t.arenaMap}, "arena")
}

func (t trial) startClients(server *process, s settings) (*process, error) {
	url := "ws" + server.url[len("http"):]
	if t.nodeServer == nil {
		url += "ws"
	}
	variables := append([]string{
		"BOT_SERVER_URL=" + url, "BOT_HTTP_ADDR=127.0.0.1:0", "BOT_BRAIN=soldier", "BOT_SEED=1",
		fmt.Sprint("BOT_COUNT=", t.bots), fmt.Sprint("BOT_RAMP=", joinsPerSecond), profileVariable + "=" + filepath.Join(s.profiles, t.name),
	}, t.variables...)
	if t.nodeClients != nil {
		return startProgram("node", clientCore, variables, t.nodeClients...)
	}
	return startProcess(t.role, clientCore, variables)
}

func (t trial) awaitJoins(clients *process) error {
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		now, err := clients.scrape()
		switch {
		case err != nil || int(now[playingMetric]) == t.bots:
			return err
		case time.Since(began) > processTimeout:
			return fmt.Errorf("only %.0f of %d clients joined in %v", now[playingMetric], t.bots, processTimeout)
		}
	}
}

func (t trial) watch(clients *process) (o outcome, err error) {
	o.bots = t.bots
	if o.before, err = clients.scrape(); err != nil {
		return o, err
	}
	// On a busy machine a short window may pass without a tick.
	for began := time.Now(); o.after == nil || o.increase(commandsMetric) == 0; o.span = time.Since(began) {
		if o.span > processTimeout {
			return o, fmt.Errorf("no tick was answered in %v", processTimeout)
		}
		time.Sleep(t.window)
		if o.after, err = clients.scrape(); err != nil {
			return o, err
		}
	}
	if panics := o.after[panicsMetric]; panics > 0 {
		return o, fmt.Errorf("the bots had %.0f panics", panics)
	}
	o.peakBytes, err = peakResidentBytes(clients.command.Process.Pid)
	return o, err
}
