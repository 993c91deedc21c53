package behavior

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

type patrol struct {
	noStop
	elsewhere roam
	post      hold
	failures  int     // waypoints in a row that it could not get to
	retryAt   float64 // when it tries them again, after failing at every one
}

func (p *patrol) Start(b *brain.Bot) {
	p.elsewhere.Start(b)
	p.post.gaze.Start(b)
	p.failures, p.retryAt = 0, never
}

func isWaypoint(m *perception.Memory) bool { return m.Kind == protocol.KindWaypoint }

func (p *patrol) Step(b *brain.Bot) task.Status {
	const retryAfter = 5 // seconds
	t := brain.Storage[travel](b)
	current := b.World().Recall(t.waypoint)
	if current == nil {
		current = nearest(b, isWaypoint)
	}
	next, count := waypointAfter(b, current)
	if count == 0 || b.Now() < p.retryAt {
		return p.elsewhere.Step(b)
	}
	t.waypoint = current.ID
	status := task.Failed
	if count == 1 {
		status = p.post.keep(b, current.Pos)
	} else if !inHazard(b, current.Pos) {
		status = tripStatus(b.GoTo(brain.Trip{To: current.Pos, Within: 2.5 * b.Rules().Radius}))
	}
	switch status {
	case task.Done:
		t.waypoint = next
		p.failures = 0
	case task.Failed:
		t.waypoint = next
		p.failures++
	}
	if p.failures >= count {
		p.failures = 0
		p.retryAt = b.Now() + retryAfter
	}
	return task.Running
}

// waypointAfter returns the next waypoint in order of id, and how many there are.
func waypointAfter(b *brain.Bot, current *perception.Memory) (next protocol.ID, count int) {
	for _, m := range b.World().Memories() {
		if isWaypoint(m) {
			count++
			if count == 1 || m.ID > current.ID && next <= current.ID {
				next = m.ID
			}
		}
	}
	return next, count
}
