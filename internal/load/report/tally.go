package report

// Tally is what was measured over some time. Tallies add up.
type Tally struct {
	Joins        int64  `json:"joins"`
	JoinFailures Causes `json:"join_failures"`
	Disconnects  Causes `json:"disconnects"` // connections lost, not those that a bot chose to leave

	Ticks    int64 `json:"ticks"`         // perceptions received
	Missed   int64 `json:"missed_ticks"`  // passed over because a bot was behind
	Bunched  int64 `json:"bunched_ticks"` // passed over because a newer one came with them
	Commands int64 `json:"commands"`
	BytesIn  int64 `json:"bytes_in"`
	BytesOut int64 `json:"bytes_out"`

	Ack      Histogram `json:"ack_latency"` // from sending a command to the perception that acknowledges it
	Ping     Histogram `json:"ping_latency"`
	Jitter   Histogram `json:"tick_jitter"` // how far the gap between two perceptions is from what their ticks say
	JoinTime Histogram `json:"join_time"`   // from dialling to the welcome
	Lag      Histogram `json:"process_lag"` // how late the bots' own process woke from a sleep

	Play Play `json:"play"`
}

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
	if t.Ack.Count() == 0 && t.Ping.Count() > 0 {
		return &t.Ping, true
	}
	return &t.Ack, false
}

// AnsweredShare returns the share of ticks that got a command.
func (t *Tally) AnsweredShare() float64 { return float64(t.Commands) / float64(max(t.Ticks, 1)) }

// MissedShare returns the share of ticks that the bots were too slow to answer.
func (t *Tally) MissedShare() float64 { return float64(t.Missed) / float64(max(t.Ticks, 1)) }

// Add takes in other, and shares no memory with it.
func (t *Tally) Add(other *Tally) {
	t.Joins += other.Joins
	for cause, count := range other.JoinFailures {
		t.JoinFailures.Count(cause, count)
	}
	for cause, count := range other.Disconnects {
		t.Disconnects.Count(cause, count)
	}
	t.Ticks += other.Ticks
	t.Missed += other.Missed
	t.Bunched += other.Bunched
	t.Commands += other.Commands
	t.BytesIn += other.BytesIn
	t.BytesOut += other.BytesOut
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
	*t = Tally{Ack: t.Ack, Ping: t.Ping, Jitter: t.Jitter, JoinTime: t.JoinTime, Lag: t.Lag}
}

func (t *Tally) histograms() [5]*Histogram {
	return [...]*Histogram{&t.Ack, &t.Ping, &t.Jitter, &t.JoinTime, &t.Lag}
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
