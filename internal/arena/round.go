package arena

import "github.com/squadmate/squadmate/protocol"

// Round is the state of play. In the break after a round its phase is
// PhaseWait, and the scores and every player's [Stats] are final.
type Round struct {
	Number int // from 1
	Phase  protocol.Phase
	Scores [2]int // in the order of Teams
	Winner string // empty during play and after a draw
}

// Over reports whether the round has ended.
func (r Round) Over() bool { return r.Phase == protocol.PhaseWait }

// Round returns the state of play.
func (g *Game) Round() Round { return g.round }

func (g *Game) runRound() {
	scores := g.round.Scores
	switch {
	case g.round.Over() && g.tick >= g.phaseEnds:
		g.startRound()
	case g.round.Over():
	case g.tick >= g.phaseEnds || max(scores[0], scores[1]) >= g.options.ScoreLimit:
		g.endRound()
	}
}

func (g *Game) startRound() {
	g.round = Round{Number: g.round.Number + 1, Phase: protocol.PhasePlay}
	g.roundBegan = g.tick
	g.phaseEnds = g.tick + int64(g.options.RoundSeconds*TickRate)
	g.scoresChanged = true
	for i, entity := range g.level.fixtures {
		g.fixtures[i] = fixture{Entity: entity}
	}
	copy(g.objectives, g.objectivesAtStart)
	for _, p := range g.turnOrder {
		p.HP.Value = 0 // so that its old position does not affect the choice of spawns
	}
	for _, p := range g.turnOrder {
		p.stats = Stats{}
		g.spawn(p)
	}
}

func (g *Game) endRound() {
	g.round.Phase = protocol.PhaseWait
	for side, team := range Teams {
		if g.round.Scores[side] > g.round.Scores[1-side] {
			g.round.Winner = team
		}
	}
	g.phaseEnds = g.tick + breakTicks
	g.scoresChanged = true
	g.shots = g.shots[:0]
	g.grenades = g.grenades[:0]
}

// publishScores sends the round's state to everyone, and each player's
// tally to people, if any of that changed.
func (g *Game) publishScores() {
	if !g.scoresChanged {
		return
	}
	g.scoresChanged = false
	state := protocol.Data{
		"number": float64(g.round.Number), "ends": float64(g.phaseEnds), "limit": float64(g.options.ScoreLimit),
		Blue: float64(g.round.Scores[0]), Red: float64(g.round.Scores[1]), "winner": g.round.Winner,
	}
	if g.options.Mode != Deathmatch {
		state["mode"] = string(g.options.Mode)
	}
	g.emit(addressedEvent{audience: everyone, event: protocol.Event{Type: eventRound, Data: state}})
	rows := make([]any, len(g.players))
	for i, p := range g.players {
		row := []any{float64(p.ID), float64(p.stats.Kills), float64(p.stats.Deaths)}
		if g.options.Mode != Deathmatch {
			row = append(row, float64(p.stats.Captures))
		}
		rows[i] = row
	}
	g.emit(addressedEvent{audience: people, event: protocol.Event{Type: eventTally, Data: protocol.Data{"players": rows}}})
}
