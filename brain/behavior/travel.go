package behavior

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// travel is the storage of the scheme that takes a bot about the map.
type travel struct {
	destination protocol.Optional[grid.Vec] // of `walk`, chosen by another action
	front       front
	waypoint    protocol.ID // the one that a patrol is heading for
	setback     setback
}

func travelScheme() brain.Scheme {
	return brain.Scheme{
		Name: "travel", Doc: "Roaming, patrols and walking to a chosen place.",
		New: func() any { return &travel{} },
		Conditions: []brain.Condition{
			{Name: "has_team", Doc: "It knows of a living team-mate.", Test: func(b *brain.Bot) bool {
				return slices.ContainsFunc(b.World().Active(), func(m *perception.Memory) bool {
					return m.Friendly && m.Alive() && m.Kind == protocol.KindPlayer
				})
			}},
			{Name: "support", Doc: "Friendly influence here; one team-mate close by gives 1.", Measure: func(b *brain.Bot) float64 {
				return strengthAt(b, b.Influence().Friendly, b.Pos())
			}},
			{Name: "has_destination", Doc: "An action has chosen a place for `walk_to_destination`.", Test: func(b *brain.Bot) bool {
				return brain.Storage[travel](b).destination.Present
			}},
		},
		Actions: []brain.Action{
			{Name: "roam", Doc: "Explores for ever, drawn to what it has not seen for long.", New: withDefaults(roam{Range: 25, Rethink: 6})},
			{Name: "regroup", Doc: "Goes where its team has the most control. Fails if it has none anywhere.", New: withDefaults(regroup{Range: 40})},
			{Name: "patrol", Doc: "Walks from waypoint to waypoint for ever. It holds a single waypoint as a post, and roams if there are none.", New: withDefaults(patrol{elsewhere: roam{Range: 40, Rethink: 30}, post: defaultHold})},
			{Name: "walk_to_destination", Doc: "Walks into reach of the chosen place.", New: stateless(walkToDestination)},
		},
	}
}

func walkToDestination(b *brain.Bot) task.Status {
	destination := brain.Storage[travel](b).destination
	if !destination.Present {
		return task.Failed
	}
	return persist(b, comeIntoReach(b, destination.Value, 0), orderPatience)
}

// outingRisk is the share of its health that a bot risks on a trip that it need not make.
const outingRisk = 0.4

// outing returns such a trip.
func outing(b *brain.Bot, to grid.Vec) brain.Trip {
	return brain.Trip{To: to, Within: 4 * b.Rules().Radius, Risk: outingRisk}
}

// outingCost returns the cost of an outing to p in metres. It is infinite if
// the bot cannot get there or should not stay there.
func outingCost(b *brain.Bot, p grid.Vec) float64 {
	if nearHazard(b, p) || !b.Graph().Reachable(b.Pos(), p, 2*b.Rules().Radius) {
		return math.Inf(1)
	}
	return b.TravelCost(outing(b, p))
}

type roam struct {
	noStop
	Range    float64 `help:"Metres of distance that outweigh never having seen a place" above:"0"`
	Rethink  float64 `help:"Seconds after which it chooses again, even if it has not arrived" above:"0"`
	Cohesion float64 `help:"Worth of friendly influence at a place, where never having seen it is worth 1" min:"0"`
	Drive    float64 `help:"Worth of coming one range nearer to where the enemy is likely to be" min:"0"`

	goal   protocol.Optional[grid.Vec]
	until  float64
	failed bool // the last trip did, so the next is a straight walk
}

func (r *roam) Start(*brain.Bot) { r.until = never }

func (r *roam) Step(b *brain.Bot) task.Status {
	const afterFailure = 0.5 // seconds, so that a walled-in bot does not choose in every tick
	if b.Now() >= r.until {
		r.choose(b)
	}
	if !r.goal.Present {
		r.until = min(r.until, b.Now()+afterFailure)
		return task.Running
	}
	switch tripStatus(b.GoTo(outing(b, r.goal.Value))) {
	case task.Done:
		r.goal.Present = false
		r.until = never
	case task.Failed:
		r.goal.Present, r.failed = false, true
	}
	return task.Running
}

func (r *roam) choose(b *brain.Bot) {
	const jitter = 0.35 // the most that is added at random to a place's worth
	pos, ahead := b.Pos(), grid.Heading(b.Facing())
	best := math.Inf(-1)
	r.goal.Present = false
	r.until = b.Now() + r.Rethink
	front := brain.Storage[travel](b).front.place
	drive := r.Drive + teamTactics(b).drive()
	if needsAmmo(b) {
		drive = 0
	}
	for p, seenAt := range b.World().Areas() {
		if p.Dist(pos) < 5*b.Rules().Radius {
			continue
		}
		worth := r.worth(b, p, seenAt, ahead) - drive*p.Dist(front)/r.Range
		if worth+jitter < best {
			continue
		}
		worth += jitter * b.Rand().Float64()
		if worth <= best || r.failed && !b.Graph().Clear(pos, p) {
			continue
		}
		worth -= (outingCost(b, p) - p.Dist(pos)) / r.Range
		if worth > best {
			best, r.goal = worth, protocol.Some(p)
		}
	}
	r.failed = false
}

// needsAmmo reports whether the bot should look for ammunition, and not for the enemy.
func needsAmmo(b *brain.Bot) bool { return b.Rules().Allows(protocol.DoAttack) && !armed(b) }

// worth prefers places long unseen, near, among friends, and onward rather than back.
func (r *roam) worth(b *brain.Bot, p grid.Vec, seenAt float64, ahead grid.Vec) float64 {
	const (
		staleAfter = 30   // seconds until a place is as good as never seen
		momentum   = 0.15 // worth of being straight ahead
		discovery  = 1    // more worth of a place never seen, to a bot that knows of no ammunition
	)
	to := p.Sub(b.Pos())
	distance := to.Len()
	worth := min((b.Now()-seenAt)/staleAfter, 1) - math.Abs(distance-r.Range/2)/r.Range + momentum*ahead.Dot(to)/distance
	if math.IsInf(seenAt, -1) && needsAmmo(b) {
		worth += discovery
	}
	if r.Cohesion > 0 {
		worth += (r.Cohesion + teamTactics(b).Cohesion) * math.Sqrt(strengthAt(b, b.Influence().Friendly, p))
	}
	return worth
}

type regroup struct {
	noStop
	Range float64 `help:"Metres of distance that outweigh one team-mate" above:"0"`

	place protocol.Optional[grid.Vec]
	until float64
}

func (r *regroup) Start(*brain.Bot) { r.until = never }

func (r *regroup) Step(b *brain.Bot) task.Status {
	if b.Now() >= r.until {
		r.choose(b)
	}
	if !r.place.Present || tripStatus(b.GoTo(outing(b, r.place.Value))) != task.Running {
		return task.Failed // no team-mate is there, or none is known
	}
	return task.Running
}

func (r *regroup) choose(b *brain.Bot) {
	r.place.Present = false
	r.until = b.Now() + rethinkInterval
	best := math.Inf(-1)
	for p := range b.World().Areas() {
		control := controlAt(b, p)
		if control <= 0 || control-p.Dist(b.Pos())/r.Range <= best {
			continue
		}
		if worth := control - outingCost(b, p)/r.Range; worth > best {
			best, r.place = worth, protocol.Some(p)
		}
	}
}
