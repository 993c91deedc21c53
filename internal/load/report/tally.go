package report

import (
	"maps"
	"slices"
)

// Tally is what was measured over some time. Tallies add up.
type Tally struct {
	Joins        int64  `json:"joins"`
	JoinFailures Causes `json:"join_failures"`
	Disconnects  Causes `json:"disconnects"` // connections lost, not those that a bot chose to leave

	DroppedArrivals int64 `json:"dropped_arrivals,omitempty"` // newcomers who found no free place

	LoginFailures Causes    `json:"login_failures,omitempty"`
	LoginTime     Histogram `json:"login_time"` // of the logins that worked

	Ticks    int64 `json:"ticks"`         // perceptions received
	Missed   int64 `json:"missed_ticks"`  // passed over because a bot was behind
	Bunched  int64 `json:"bunched_ticks"` // passed over because a newer one came with them
	Commands int64 `json:"commands"`
	BytesIn  int64 `json:"bytes_in"`
	BytesOut int64 `json:"bytes_out"`

	// These count only while the game is in play.
	PlayTicks    int64 `json:"play_ticks"`
	AliveTicks   int64 `json:"alive_ticks"`       // of those, the ones in which the bot lived
	MissingTicks int64 `json:"missing_ticks"`     // due, and never received
	Starvations  int64 `json:"starvations"`       // silences of LongWait or more
	Unanswered   int64 `json:"unanswered_inputs"` // still waiting when play ended, the oldest for LongWait or more

	Ack      Histogram `json:"ack_latency"` // from a player's input to the perception that acknowledges it
	Ping     Histogram `json:"ping_latency"`
	Jitter   Histogram `json:"tick_jitter"` // how far the gap between two perceptions is from what their ticks say
	JoinTime Histogram `json:"join_time"`   // from dialling to the welcome
	Lag      Histogram `json:"process_lag"` // how late the bots' own process woke from a sleep

	Play Play                  `json:"play"`
	Game map[string]GameFigure `json:"game,omitempty"` // the game's own figures, by name
}

// GameFigure is a figure that a binding defines, such as a score, over all bots.
type GameFigure struct {
	Bots int64   `json:"bots"` // that had a value
	Sum  float64 `json:"sum"`  // of each one's latest value
	Max  float64 `json:"max"`  // the highest that any ever had
}

// Mean returns the mean of the bots' latest values.
func (g GameFigure) Mean() float64 { return g.Sum / float64(max(g.Bots, 1)) }

// AddGameFigures takes in the figures of other bots.
func (t *Tally) AddGameFigures(figures map[string]GameFigure) {
	for name, theirs := range figures {
		if ours, known := t.Game[name]; known {
			theirs = GameFigure{ours.Bots + theirs.Bots, ours.Sum + theirs.Sum, max(ours.Max, theirs.Max)}
		} else if t.Game == nil {
			t.Game = map[string]GameFigure{}
		}
		t.Game[name] = theirs
	}
}

func (t *Tally) gameFigureNames() []string { return slices.Sorted(maps.Keys(t.Game)) }

// Play counts what the bots did in the game.
type Play struct {
	Kills       int64   `json:"kills"`
	Deaths      int64   `json:"deaths"`
	Shots       int64   `json:"shots"`
	Heals       int64   `json:"heals"`
	DamageTaken float64 `json:"damage_taken"`
	Metres      float64 `json:"metres"`
	Stuck       int64   `json:"stuck"`
	Panics      int64   `json:"panics"`
}

// Causes counts failures by a short name, such as "timeout".
type Causes map[string]int64

// Count adds n failures of one cause.
func (c *Causes) Count(cause string, n int64) {
	if *c == nil {
		*c = Causes{}
	}
	(*c)[cause] += n
}

func (c *Causes) add(other Causes) {
	for cause, count := range other {
		c.Count(cause, count)
	}
}

// Total returns the number of failures of any cause.
func (c Causes) Total() (total int64) {
	for _, count := range c {
		total += count
	}
	return total
}

// Latency returns the round trips to the server: command to ack, or ping to
// pong in a game that acknowledges nothing.
func (t *Tally) Latency() (latency *Histogram, isPing bool) {
	isPing = t.Ack.Count() == 0 && t.Ping.Count() > 0
	return t.LatencyOf(isPing), isPing
}

// LatencyOf returns the round trips of one kind.
func (t *Tally) LatencyOf(isPing bool) *Histogram {
	if isPing {
		return &t.Ping
	}
	return &t.Ack
}

// DueTicks returns the ticks that came in play, and those that should have.
func (t *Tally) DueTicks() int64 { return t.PlayTicks + t.MissingTicks }

// TickShare returns the share of the due ticks that came.
func (t *Tally) TickShare() float64 { return ratio(t.PlayTicks, t.DueTicks()) }

// AliveShare returns the share of the time in play for which the bots lived.
func (t *Tally) AliveShare() float64 { return ratio(t.AliveTicks, t.PlayTicks) }

// AnsweredShare returns the share of ticks that got a command.
func (t *Tally) AnsweredShare() float64 { return ratio(t.Commands, t.Ticks) }

// MissedShare returns the share of ticks that the bots were too slow to answer.
func (t *Tally) MissedShare() float64 { return ratio(t.Missed, t.Ticks) }

func ratio(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }

// Add takes in other, and shares no memory with it.
func (t *Tally) Add(other *Tally) {
	t.Joins += other.Joins
	t.JoinFailures.add(other.JoinFailures)
	t.Disconnects.add(other.Disconnects)
	t.DroppedArrivals += other.DroppedArrivals
	t.LoginFailures.add(other.LoginFailures)
	t.Ticks += other.Ticks
	t.Missed += other.Missed
	t.Bunched += other.Bunched
	t.Commands += other.Commands
	t.BytesIn += other.BytesIn
	t.BytesOut += other.BytesOut
	t.PlayTicks += other.PlayTicks
	t.AliveTicks += other.AliveTicks
	t.MissingTicks += other.MissingTicks
	t.Starvations += other.Starvations
	t.Unanswered += other.Unanswered
	t.AddGameFigures(other.Game)
	theirs := other.histograms()
	for i, histogram := range t.histograms() {
		histogram.Add(theirs[i])
	}
	t.Play.add(&other.Play)
}

// Reset empties t and keeps the memory of its histograms.
func (t *Tally) Reset() {
	for _, histogram := range t.histograms() {
		histogram.Reset()
	}
	*t = Tally{Ack: t.Ack, Ping: t.Ping, Jitter: t.Jitter, JoinTime: t.JoinTime, LoginTime: t.LoginTime, Lag: t.Lag}
}

func (t *Tally) histograms() [6]*Histogram {
	return [...]*Histogram{&t.Ack, &t.Ping, &t.Jitter, &t.JoinTime, &t.LoginTime, &t.Lag}
}

func (p *Play) add(other *Play) {
	p.Kills += other.Kills
	p.Deaths += other.Deaths
	p.Shots += other.Shots
	p.Heals += other.Heals
	p.DamageTaken += other.DamageTaken
	p.Metres += other.Metres
	p.Stuck += other.Stuck
	p.Panics += other.Panics
}
