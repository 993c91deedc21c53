package playtest

import (
	"fmt"
	"strings"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/tools/match"
)

// stuckMergeTicks is how long after a bot was stuck a new detection by the match counts as the same incident.
const stuckMergeTicks = 5 * arena.TickRate

// WatchRound is the Observe hook of a match. It sees all pickups, as a spectator
// does. A round counts only once it is over, as it does in the match's result.
func (s *Survey) WatchRound(round match.Round) match.Observer {
	s.Describe(round.Level.Map)
	var ofRound Survey
	var trackers []matchTracker
	return func(tick *match.Tick) {
		first := trackers == nil
		for i := range tick.Participants {
			player := &tick.Participants[i]
			if first {
				trackers = append(trackers, matchTracker{Tracker: ofRound.Tracker("", player.Mind)}) // no name, since a match has no recording to look up
			}
			trackers[i].observe(player)
		}
		data := trackers[0].data
		if first {
			data.listItems(tick.World.Seen)
		}
		if !tick.Last {
			return
		}
		data.sideOf(tick.Game.Round().Winner).wins.Add(1)
		if total := s.dataFor(&trackers[0].welcome.Map); total != nil {
			total.add(data)
		}
	}
}

type matchTracker struct {
	*Tracker
	mergeUntil int64 // tick
}

// observe counts the times that the brain reports being stuck, and those that only the
// match detects: a behaviour that steers without the navigator reports none.
func (s *matchTracker) observe(player *match.Participant) {
	for _, note := range player.Notes {
		s.Note(note)
	}
	p := &player.Input.Perception
	if player.Stuck > 0 && len(s.stuck) == 0 && p.Tick >= s.mergeUntil {
		s.Note(brain.Note{Kind: brain.NoteStuck, Pos: p.Self.Pos})
	}
	if player.Stuck > 0 || len(s.stuck) > 0 {
		s.mergeUntil = p.Tick + stuckMergeTicks
	}
	s.Observe(&player.Input)
}

// MatchPage returns the page of a match, which has no network and so no latency.
func MatchPage(r match.Result, survey *Survey) ([]byte, error) {
	v := pageView{
		Subject: textfile.Printable(fmt.Sprintf("%s against %s, %d a side, seed %d", r.Blue.Brain, r.Red.Brain, r.Size, r.Seed)),
		Verdict: "No clear winner", Tone: toneWarning, Summary: r.String(),
		Table: [][]string{{"Team", "Brain", "Skill", "Wins", "95% interval", "Kills", "Deaths", "Accuracy", "Stuck"}},
		Figures: []figureView{
			{fmt.Sprint(r.Rounds), "rounds"}, {fmt.Sprintf("%d : %d", r.Blue.Wins, r.Red.Wins), "blue to red"}, {fmt.Sprint(r.Draws), "draws"},
			{formatSeconds(r.Seconds), "game time"}, {fmt.Sprint(r.Blue.Deaths + r.Red.Deaths), "deaths"},
			{fmt.Sprintf("%.0f ms", float64(r.Delay)*1000/arena.TickRate), "fixed delay"},
		},
	}
	if r.Mode != "" {
		v.Subject += ", mode " + string(r.Mode)
		v.Figures = append(v.Figures, figureView{fmt.Sprintf("%d : %d", r.Blue.Captures, r.Red.Captures), "captures"})
	}
	for i, team := range []match.TeamResult{r.Blue, r.Red} {
		name := []string{"Blue", "Red"}[i]
		if r.Stronger() == i {
			v.Verdict = name + " is stronger"
			v.Tone = strings.ToLower(name)
		}
		v.Table = append(v.Table, []string{
			name, textfile.Printable(team.Brain), textfile.Printable(team.Skill), fmt.Sprintf("%d (%.0f%%)", team.Wins, 100*team.WinShare),
			fmt.Sprintf("%.0f to %.0f%%", 100*team.WinInterval[0], 100*team.WinInterval[1]), fmt.Sprint(team.Kills), fmt.Sprint(team.Deaths),
			fmt.Sprintf("%.1f%%", 100*team.Accuracy), fmt.Sprintf("%.2f%%", 100*team.StuckShare),
		})
	}
	if r.PlannedRounds > 0 {
		v.Reasons = append(v.Reasons, reasonView{toneWarning, r.DescribeStop()})
	}
	for _, m := range r.Problems {
		v.Reasons = append(v.Reasons, reasonView{toneWarning, textfile.Printable(fmt.Sprintf("A %s in %s, %s: %s", m.Kind, m.Brain, m.Subject, m.Reason))})
	}
	return v.render(survey)
}
