package behavior

import (
	"iter"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// playRole does the bot's job, whichever that is from tick to tick.
type playRole struct {
	noStop
	job       job
	post      post
	intercept interception
	failing   setback

	progress, progressAt float64 // a zone's, and when that last changed
}

func (p *playRole) Start(*brain.Bot) { p.job = job{} }

func (p *playRole) Step(b *brain.Bot) task.Status {
	const shelfLife = 10 // seconds for which an objective is left alone after a failed trip
	o := brain.Storage[objectives](b)
	if o.job.role == "" {
		return task.Done
	}
	if o.job.role != p.job.role || o.job.objective != p.job.objective {
		p.post = post{}
		p.intercept.until = never
	}
	p.job = o.job
	if p.work(b, o) == task.Failed && p.failing.lasts(b) >= patienceOnThisMap(b, orderPatience) {
		o.obstacles.shelved.add(o.job.objective, b.Now()+shelfLife)
		p.failing = setback{}
	}
	return task.Running
}

// work is Failed in a tick in which the job gets nowhere.
func (p *playRole) work(b *brain.Bot, o *objectives) task.Status {
	j, m := &o.job, b.World().Recall(o.job.objective)
	trip := brain.Trip{To: j.place(b), Within: j.reach(b), Daring: o.daring()}
	switch {
	case j.isRun(b) && j.follows:
		return p.intercept.step(b, m, trip)
	case j.isRun(b), j.role == roleCarry && !o.blockedSince.Present:
		return touch(b, trip)
	}
	trip.Within = j.ground(b)
	p.post.searching = m.Kind == protocol.KindZone && p.isContested(b, m)
	return p.post.keep(b, trip)
}

// daring returns how much safety the bot's role gives up for a short path.
func (o *objectives) daring() float64 {
	switch o.job.role {
	case roleCarry:
		return o.CarrierDaring
	case roleRetrieve:
		return 1
	}
	return o.Daring
}

// isContested reports whether the bot stands in a zone without taking it, so
// that an enemy must be there too.
func (p *playRole) isContested(b *brain.Bot, zone *perception.Memory) bool {
	const patience = 1.5 // seconds
	if zone.Friendly && zone.Progress == 0 || zone.Progress != p.progress || b.Pos().Dist(zone.Pos) > zone.Radius {
		p.progress, p.progressAt = zone.Progress, b.Now()
	}
	return b.Now()-p.progressAt > patience
}

// touch goes to something that the game should take away or change on contact.
// Standing on it counts as Failed, since the game has then not done so.
func touch(b *brain.Bot, trip brain.Trip) task.Status {
	if closer := trip.Within / 2; b.Graph().Reachable(b.Pos(), trip.To, closer) {
		trip.Within = closer
	}
	if tripStatus(b.GoTo(trip)) != task.Running {
		return task.Failed
	}
	return task.Running
}

// interception goes after an enemy carrier. One who runs is as fast as the bot,
// so the bot heads for a place on the carrier's way home where it will have a shot.
type interception struct {
	ambush protocol.Optional[grid.Vec]
	until  float64
	route  lookout
}

func (i *interception) step(b *brain.Bot, flag *perception.Memory, trip brain.Trip) task.Status {
	const standOff = 2 // body radii, so that it is first to a dropped flag
	if b.Now() >= i.until {
		i.until = b.Now() + rethinkInterval
		i.ambush = i.findAmbush(b, flag)
	}
	trip.To, trip.Within = i.ambush.Or(flag.Pos), standOff*b.Rules().Radius
	status := tripStatus(b.GoTo(trip))
	if status == task.Done || hasShot(b, b.Pos(), flag.Pos) {
		faceTowards(b, flag.Pos)
	}
	if status == task.Failed && !hasShot(b, b.Pos(), flag.Pos) {
		return task.Failed
	}
	return task.Running
}

func (i *interception) findAmbush(b *brain.Bot, flag *perception.Memory) (none protocol.Optional[grid.Vec]) {
	const headStart = 0.8 // share of its straight distance that the carrier must have to walk
	base := enemyBase(b, flag.Pos)
	if base == nil || !isRunning(b, flag) {
		return none
	}
	for walked, p := range i.route.along(b, flag.Pos, base.Home.Or(base.Pos)) {
		if headStart*b.Pos().Dist(p) <= walked {
			return protocol.Some(p)
		}
	}
	return none
}

// enemyBase returns the base or the flag of another team that is nearest to p, or nil.
func enemyBase(b *brain.Bot, p grid.Vec) *perception.Memory {
	return nearestTo(b.World().Objectives(), p, func(m *perception.Memory) bool {
		return !m.Friendly && m.Team != "" && (m.Kind == protocol.KindBase || m.Home.Present)
	})
}

func isRunning(b *brain.Bot, m *perception.Memory) bool { return m.Velocity.Len() > b.Rules().Speed/2 }

// lookout works out the way that an enemy is likely to take.
type lookout struct{ search nav.Search }

// along yields places every few metres on the shortest path, each with the
// distance walked to it. If the search runs out, it yields the part that was found.
func (l *lookout) along(b *brain.Bot, from, to grid.Vec) iter.Seq2[float64, grid.Vec] {
	const (
		budget  = 10000 // nodes
		spacing = 0.4   // seconds of walking
	)
	return func(yield func(float64, grid.Vec) bool) {
		l.search.Start(b.Graph(), nav.Query{From: from, To: to, Within: atWork})
		defer l.search.Stop()
		l.search.Run(budget)
		walked, p := 0.0, from
		for _, turn := range l.search.Path().Points {
			for p != turn {
				next := turn
				if step := spacing * b.Rules().Speed; p.Dist(turn) > step {
					next = p.Add(turn.Sub(p).Limit(step))
				}
				walked += p.Dist(next)
				p = next
				if !yield(walked, p) {
					return
				}
			}
		}
	}
}
