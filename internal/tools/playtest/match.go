package playtest

import (
	"fmt"
	"strings"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/tools/match"
)

// spellTicks is how long after a bot was stuck the match's own watch is taken to mean the same spell.
const spellTicks = 5 * arena.TickRate

// WatchRound is the Observe hook of a match. It sees all pickups, as a spectator does.
func (s *Survey) WatchRound(round match.Round) match.Observer {
	s.Describe(round.Level.Map)
	var seats []seatScout
	return func(tick *match.Tick) {
		first := seats == nil
		for i := range tick.Participants {
			seat := &tick.Participants[i]
			if first {
				seats = append(seats, seatScout{Scout: s.Scout("", seat.Mind)}) // a match has no recording for a name to lead to
			}
			seats[i].observe(seat)
		}
		if first && seats[0].sheet != nil {
			seats[0].sheet.listItems(tick.World.Seen)
		}
	}
}

type seatScout struct {
	*Scout
	spellEnds int64 // tick
}

// observe counts as stuck what the brain says is, and also what only the match
// sees: a body that steers itself has no navigator to notice.
func (s *seatScout) observe(seat *match.Participant) {
	for _, note := range seat.Notes {
		s.Note(note)
	}
	p := &seat.Input.Perception
	if seat.Stuck > 0 && len(s.stuck) == 0 && p.Tick >= s.spellEnds {
		s.Note(brain.Note{Kind: brain.NoteStuck, Pos: p.Self.Pos})
	}
	if seat.Stuck > 0 || len(s.stuck) > 0 {
		s.spellEnds = p.Tick + spellTicks
	}
	s.Observe(&seat.Input)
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
	for i, team := range []match.TeamResult{r.Blue, r.Red} {
		name := []string{"Blue", "Red"}[i]
		if r.Stronger() == i {
			v.Verdict, v.Tone = name+" is stronger", strings.ToLower(name)
		}
		v.Table = append(v.Table, []string{
			name, textfile.Printable(team.Brain), textfile.Printable(team.Skill), fmt.Sprintf("%d (%.0f%%)", team.Wins, 100*team.WinShare),
			fmt.Sprintf("%.0f to %.0f%%", 100*team.WinInterval[0], 100*team.WinInterval[1]), fmt.Sprint(team.Kills), fmt.Sprint(team.Deaths),
			fmt.Sprintf("%.1f%%", 100*team.Accuracy), fmt.Sprintf("%.2f%%", 100*team.StuckShare),
		})
	}
	for _, m := range r.Problems {
		v.Reasons = append(v.Reasons, reasonView{toneWarning, textfile.Printable(fmt.Sprintf("A %s in %s, %s: %s", m.Kind, m.Brain, m.Subject, m.Reason))})
	}
	return v.render(survey)
}
