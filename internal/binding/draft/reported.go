package draft

import (
	"fmt"
	"slices"
)

// findReportedPlace returns the steering of a game that trusts the client with its own
// position, or nil. Such positions run along the obeying body, or start where the server put one.
func (s *study) findReportedPlace(obeying *steering) *steering {
	points := filter(s.inputs.pointers, (*pointer).isPoint)
	slices.SortStableFunc(points, func(a, b *pointer) int { return len(b.kind().messages) - len(a.kind().messages) })
	for _, p := range points {
		t := s.tableOf(p.kind())
		reported := source{table: t, place: axes{p.fields[0].at, p.fields[1].at}}.tracks()
		if len(reported) == 0 || len(reported[0].points) < minPoints || p.isKeys() {
			continue
		}
		own := reported[0]
		body := own.motion(s.steps, 0)
		var strides []float64
		for i, p := range own.points[1:] {
			strides = append(strides, p.at.Dist(own.points[i].at))
		}
		stride := median(filter(strides, func(d float64) bool { return d > 0 }))
		extent := quantile(mapped(own.points, func(p point) float64 { return p.at.Dist(own.first().at) }), 1)
		smooth := quantile(strides, 0.9) < 3*stride && (own.gap < 0.3 || stride < extent/3)
		if !body.roams() || !smooth && obeying.score() > minAgreement {
			continue
		}
		if obeying.score() > 0.6 {
			behind := mapped(own.points, func(p point) float64 { return p.at.Dist(obeying.body.at(p.time + 2*stepSeconds)) })
			if median(behind) > 0.15*obeying.body.speed || own.gap > 0.3 {
				continue
			}
			own.source, own.id = obeying.body.source, obeying.body.id
		} else if !s.findSpawn(own, 2*stride) {
			continue
		}
		return s.byReporting(body, p)
	}
	return nil
}

// findSpawn makes a track that of the body which the server had put nearest to its
// start and then told little of, if that is within reach.
func (s *study) findSpawn(own *track, reach float64) (found bool) {
	for _, from := range mapped(s.sources, source.introducing) {
		for _, body := range from.tracks() {
			if distance := body.at(own.first().time).Dist(own.first().at); distance < reach && body.first().time <= own.first().time && len(body.points) < len(own.points)/2 {
				own.source, own.id = from, body.id
				reach = distance
				found = true
			}
		}
	}
	return found
}

func (s *study) byReporting(body *motion, p *pointer) *steering {
	return &steering{
		body: body, agreement: 1, plainness: 1, movement: "direction", kinds: []*kind{p.kind()}, reports: p, fields: p.fields,
		what: "the client's own position in " + p.kind().String(),
		bind: func(out *outbox) {
			o := out.entry(p.kind())
			o.repeatWhile("alive")
			if news := body.source.kind; news.isState() { // each step starts from the last patch
				o.rate = min(o.rate, news.repeatRate())
			}
			for i, axis := range []string{"x", "y"} {
				value := fmt.Sprintf("%s + move.%s * %s", s.players.position[i], axis, literal(rounded(s.speed/o.rate)))
				if all(numbers(p.fields[i].values), isWhole) {
					value = "round(" + value + ")"
				}
				o.set(p.fields[i].at, value)
				o.kept = append(o.kept, pair{axis, expr(p.fields[i].at.fromArguments())})
			}
		},
	}
}
