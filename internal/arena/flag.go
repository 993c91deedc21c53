package arena

import "github.com/squadmate/squadmate/protocol"

// What an x-flag event says happened. A zone is only ever captured.
const (
	whatTaken    = "taken"
	whatDropped  = "dropped"
	whatReturned = "returned"
	whatCaptured = "captured"
)

// runFlags plays a tick of capture the flag, whose objectives are the flags and
// then the bases, each in the order of Teams.
func (g *Game) runFlags() {
	if len(g.objectives) == 0 {
		return
	}
	flags, bases := g.objectives[:len(Teams)], g.objectives[len(Teams):]
	for side := range flags {
		g.moveFlag(&flags[side])
	}
	if g.round.Over() {
		return
	}
	for _, p := range g.turnOrder {
		if !p.Alive() {
			continue
		}
		own, theirs, base := &flags[p.side], &flags[1-p.side], &bases[p.side]
		if !own.atHome() && g.touches(p, own) {
			p.stats.Returns++
			g.sendHome(own, whatReturned, p.ID)
		}
		if g.touches(p, theirs) {
			p.stats.FlagsTaken++
			theirs.Carrier = p.ID
			theirs.Pos = p.Pos
			g.announce(eventFlag, theirs, whatTaken, p.ID)
		}
		if theirs.Carrier == p.ID && own.atHome() && within(p.Pos, base.Pos, base.Radius) {
			p.stats.Captures++
			g.score(p.side)
			g.sendHome(theirs, whatCaptured, p.ID)
		}
	}
}

// moveFlag keeps a flag with its carrier, drops it when they die or leave, and returns one that has lain too long.
func (g *Game) moveFlag(flag *objective) {
	if flag.Carrier == 0 {
		if !flag.atHome() && g.tick >= flag.returnsAt {
			g.sendHome(flag, whatReturned, 0)
		}
		return
	}
	carrier := g.player(flag.Carrier)
	if carrier != nil {
		flag.Pos = carrier.Pos
	}
	if carrier == nil || !carrier.Alive() {
		g.announce(eventFlag, flag, whatDropped, flag.Carrier)
		flag.Carrier = 0
		flag.returnsAt = g.tick + flagReturnTicks
	}
}

func (g *Game) sendHome(flag *objective, what string, by protocol.ID) {
	g.announce(eventFlag, flag, what, by)
	flag.Carrier = 0
	flag.Pos = flag.Home.Value
}

// touches reports whether p's body touches a flag that nobody carries.
func (g *Game) touches(p *player, flag *objective) bool {
	return flag.Carrier == 0 && within(p.Pos, flag.Pos, bodyRadius+flag.Radius) && g.terrain.ClearShot(p.Pos, flag.Pos)
}

func (o *objective) atHome() bool { return o.Carrier == 0 && o.Pos == o.Home.Value }
