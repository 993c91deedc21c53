package match

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/internal/arena"
)

const (
	resultVersion = 1
	maxProblems   = 20 // different ones, in a round or a match
)

// Draw is the winner of a round that nobody won.
const Draw = -1

// Counts are what a team's players did together.
type Counts struct {
	Score      int `json:"score"` // by mode: the other team's deaths, captures, or seconds of holding a zone
	Kills      int `json:"kills"`
	Deaths     int `json:"deaths"`
	Shots      int `json:"shots"`
	Hits       int `json:"hits"`
	TicksAlive int `json:"ticks_alive"`
	TicksStuck int `json:"ticks_stuck"`

	// These are 0 without the arena's extras.
	Reloads      int `json:"reloads,omitempty"`
	Stabs        int `json:"stabs,omitempty"`
	Throws       int `json:"throws,omitempty"`
	KnifeKills   int `json:"knife_kills,omitempty"`
	GrenadeKills int `json:"grenade_kills,omitempty"`

	// These are 0 in a deathmatch.
	Captures   int `json:"captures,omitempty"` // of flags or of zones
	FlagsTaken int `json:"flags_taken,omitempty"`
	Returns    int `json:"returns,omitempty"`
}

func (c *Counts) add(more Counts) {
	c.Score += more.Score
	c.Kills += more.Kills
	c.Deaths += more.Deaths
	c.Shots += more.Shots
	c.Hits += more.Hits
	c.TicksAlive += more.TicksAlive
	c.TicksStuck += more.TicksStuck
	c.Reloads += more.Reloads
	c.Stabs += more.Stabs
	c.Throws += more.Throws
	c.KnifeKills += more.KnifeKills
	c.GrenadeKills += more.GrenadeKills
	c.Captures += more.Captures
	c.FlagsTaken += more.FlagsTaken
	c.Returns += more.Returns
}

// RoundResult is how one round ended.
type RoundResult struct {
	Round
	Winner int // Blue, Red or Draw
	Ticks  int64
	Teams  [2]Counts // of Blue and Red

	problems []Problem
}

// Result is how a match ended. It holds nothing that differs between two runs of one seed.
type Result struct {
	Version       int         `json:"version"`
	Seed          uint64      `json:"seed"`
	Size          int         `json:"size"`
	Delay         int         `json:"delay"`
	Extras        bool        `json:"extras,omitempty"`
	Mode          arena.Mode  `json:"mode,omitempty"` // empty for a deathmatch
	Signals       bool        `json:"signals,omitempty"`
	Rounds        int         `json:"rounds"`                   // that were finished
	PlannedRounds int         `json:"planned_rounds,omitempty"` // 0 unless the match was stopped before its end
	Seconds       float64     `json:"seconds"`                  // of game time
	Blue          TeamResult  `json:"blue"`
	Red           TeamResult  `json:"red"`
	Draws         int         `json:"draws"`
	Maps          []MapResult `json:"maps"`
	Problems      []Problem   `json:"mishaps"`
}

// TeamResult is how one team did, on either side.
type TeamResult struct {
	Brain       string     `json:"brain"`
	Skill       string     `json:"skill"`
	Wins        int        `json:"wins"`
	WinShare    float64    `json:"win_share"`    // of all rounds, draws included
	WinInterval [2]float64 `json:"win_interval"` // with 95% confidence
	Accuracy    float64    `json:"accuracy"`     // hits for each shot
	StuckShare  float64    `json:"stuck_share"`  // of the time alive
	Counts
}

// MapResult counts the rounds on one map.
type MapResult struct {
	Name     string `json:"name"`
	BlueWins int    `json:"blue_wins"`
	RedWins  int    `json:"red_wins"`
	Draws    int    `json:"draws"`
}

// Problem is a panic or a warning that a brain noted, with the first reason given.
type Problem struct {
	Brain   string         `json:"brain"`
	Kind    brain.NoteKind `json:"kind"`
	Subject string         `json:"subject"`
	Reason  string         `json:"reason"`
	Round   int            `json:"first_round"` // from 1
	Count   int            `json:"count"`
}

// addProblem merges p with an equal problem, or appends it. Once the list is full,
// a panic replaces a warning and a warning is dropped.
func addProblem(list []Problem, p Problem) []Problem {
	same := func(o Problem) bool { return o.Brain == p.Brain && o.Kind == p.Kind && o.Subject == p.Subject }
	isWarning := func(o Problem) bool { return o.Kind != brain.NotePanic }
	if i := slices.IndexFunc(list, same); i >= 0 {
		list[i].Count += p.Count
	} else if len(list) < maxProblems {
		list = append(list, p)
	} else if i := slices.IndexFunc(list, isWarning); i >= 0 && !isWarning(p) {
		list[i] = p
	}
	return list
}

// total adds up rounds in their order. Those not finished are nil.
func (o *Options) total(rounds []*RoundResult) Result {
	r := Result{
		Version: resultVersion, Seed: o.Seed, Size: o.Size, Delay: o.Delay, Extras: o.Arena.Extras, Problems: []Problem{},
		Blue: TeamResult{Brain: o.Blue.Brain, Skill: o.Blue.Skill}, Red: TeamResult{Brain: o.Red.Brain, Skill: o.Red.Skill},
	}
	if o.Arena.Mode != arena.Deathmatch {
		r.Mode = o.Arena.Mode
	}
	r.Signals = o.Arena.PassesSignals()
	for _, level := range o.Levels {
		r.Maps = append(r.Maps, MapResult{Name: level.Map.Name})
	}
	var ticks int64
	for index, round := range rounds {
		if round == nil {
			continue
		}
		r.Rounds++
		ticks += round.Ticks
		r.Blue.add(round.Teams[Blue])
		r.Red.add(round.Teams[Red])
		switch onMap := &r.Maps[index%len(r.Maps)]; round.Winner {
		case Blue:
			r.Blue.Wins++
			onMap.BlueWins++
		case Red:
			r.Red.Wins++
			onMap.RedWins++
		default:
			r.Draws++
			onMap.Draws++
		}
		for _, problem := range round.problems {
			r.Problems = addProblem(r.Problems, problem)
		}
	}
	if r.Rounds < o.Rounds {
		r.PlannedRounds = o.Rounds
	}
	r.Seconds = float64(ticks) / arena.TickRate
	r.Blue.computeShares(r.Rounds)
	r.Red.computeShares(r.Rounds)
	return r
}

func (t *TeamResult) computeShares(rounds int) {
	t.WinShare = share(t.Wins, rounds)
	t.WinInterval = wilson(t.Wins, rounds)
	t.Accuracy, t.StuckShare = share(t.Hits, t.Shots), share(t.TicksStuck, t.TicksAlive)
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// wilson returns the 95% Wilson score interval of a share, which stays
// meaningful at no wins and at all wins.
func wilson(wins, rounds int) [2]float64 {
	const z = 1.959964
	w, n := float64(wins), float64(rounds)
	centre := (w + z*z/2) / (n + z*z)
	halfWidth := z / (n + z*z) * math.Sqrt(share(wins, rounds)*(n-w)+z*z/4)
	rounded := func(x float64) float64 { return max(math.Round(x*1e6)/1e6, 0) }
	return [2]float64{rounded(centre - halfWidth), rounded(centre + halfWidth)}
}
