package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// dealBudget is how many nodes the path searches of one deal may expand.
	// Once they are spent, straight distances stand in for walks.
	dealBudget = 20000
	// sameWalk is the seconds of walking within which two distances count as
	// equal, so that bots which see slightly different positions still agree.
	sameWalk = 0.6
	// atWork is the metres from a job within which a person is taken to be doing it.
	atWork = 12
)

// dealer shares out jobs: again and again it gives the job that is worth most,
// less the walk there, to the player who is nearest. Ties go to the lower id.
// It keeps only memory for reuse between deals.
type dealer struct {
	jobs    []job
	takers  []int  // of each job
	walks   []walk // of each player to each job
	players []member
	search  nav.Search
	budget  int
}

// walk starts as the straight distance, and is measured only if that would win.
type walk struct {
	metres   float64
	measured bool
}

// deal returns the bot's job, or none if it can get to none. If the team is
// blind, all count as standing in one place, which leaves only their ids.
func (d *dealer) deal(b *brain.Bot, jobs []job, members []member, blind bool) job {
	d.jobs = jobs
	d.budget = dealBudget
	d.takers = append(d.takers[:0], make([]int, len(jobs))...)
	d.players = d.players[:0]
	d.walks = d.walks[:0]
	for _, m := range members {
		if m.state == memberIndependent {
			d.countAtWork(b, m.pos)
		} else if m.state != memberCarrying {
			d.addPlayer(b, m, blind)
		}
	}
	for {
		player, j, found := d.best(b)
		if !found {
			return job{}
		}
		walks := d.walks[player*len(jobs):][:len(jobs)]
		switch {
		case !walks[j].measured:
			walks[j] = walk{d.measure(b, d.players[player].pos, &jobs[j]), true}
		case d.players[player].id == b.Self().ID:
			return jobs[j]
		default:
			d.takers[j]++
			for i := range walks {
				walks[i].metres = math.Inf(1)
			}
		}
	}
}

// countAtWork gives a player who takes no part in the deal the job that it is at.
func (d *dealer) countAtWork(b *brain.Bot, pos grid.Vec) {
	nearest, least := -1, float64(atWork)
	for i := range d.jobs {
		if distance := d.jobs[i].place(b).Dist(pos); distance < least {
			nearest, least = i, distance
		}
	}
	if nearest >= 0 {
		d.takers[nearest]++
	}
}

func (d *dealer) addPlayer(b *brain.Bot, m member, blind bool) {
	d.players = append(d.players, m)
	for i := range d.jobs {
		j := &d.jobs[i]
		w := walk{j.place(b).Dist(m.pos), b.World().Learning()} // bots that learn the map know different ones
		switch {
		case m.state == memberRespawning && j.role == roleDefend && b.World().Recall(j.objective).Kind == protocol.KindFlag:
			w = walk{respawnWait * b.Rules().Speed, true} // most games put it back near its flag
		case m.state == memberRespawning:
			w = walk{math.Inf(1), true}
		case blind:
			w = walk{j.place(b).Dist(homeOf(b)), true}
		}
		d.walks = append(d.walks, w)
	}
}

// homeOf returns a place that is the same for the whole team: where it scores, if it can.
func homeOf(b *brain.Bot) grid.Vec {
	for j := range scoringJobs(b) {
		return j.place(b)
	}
	return b.World().Objectives()[0].Pos
}

// best returns the player and the job whose pairing is worth most.
func (d *dealer) best(b *brain.Bot) (player, job int, found bool) {
	band := sameWalk * b.Rules().Speed
	most := math.Inf(-1)
	for i, w := range d.walks {
		j := i % len(d.jobs)
		worth := d.jobs[j].worth
		if extra := d.takers[j] - d.jobs[j].places; extra >= 0 {
			worth = d.jobs[j].spare - d.jobs[j].crowding*float64(extra)
		}
		if worth -= band * math.Floor(w.metres/band); worth > most {
			most, player, job = worth, i/len(d.jobs), j
		}
	}
	return player, job, !math.IsInf(most, -1)
}

// measure returns the metres of the shortest walk to a job. It is infinite if there is none.
func (d *dealer) measure(b *brain.Bot, from grid.Vec, j *job) float64 {
	to := j.place(b)
	d.search.Start(b.Graph(), nav.Query{From: from, To: to, Within: j.reach(b)})
	defer d.search.Stop()
	outcome := d.search.Run(d.budget)
	d.budget -= d.search.Nodes()
	if outcome == nav.NoPath && !j.follows {
		return math.Inf(1)
	}
	if outcome == nav.Found {
		return max(d.search.Path().Cost, from.Dist(to))
	}
	return from.Dist(to)
}
