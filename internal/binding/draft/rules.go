package draft

import (
	"cmp"
	"math"
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

// measureSpeed also sets the metre, so that the person walked as fast as the brains expect.
func (s *study) measureSpeed() {
	straight, slanted := s.steering.body.speeds()
	s.speed = rounded(cmp.Or(median(straight), median(slanted), s.steering.body.speed))
	s.metre = rounded(s.speed / protocol.DefaultRules().Speed)
}

// chooseUnits returns the convention of the first angle that was found.
func (s *study) chooseUnits() convention {
	if facing := s.steering.facing; facing != nil {
		return facing.angle.nearestUnits()
	}
	for _, p := range append(slices.Clone(s.weapon.aims), s.steering.pointer) {
		if p != nil && p.isAngle() {
			return p.angle.nearestUnits()
		}
	}
	return mathematical
}

func (s *study) writeUnits() []line {
	units := []line{entry("metre", s.metre).because("so that you walked at %v m/s", protocol.DefaultRules().Speed)}
	axis := entry("y", "down").because("a guess; it only mirrors the map")
	for i, key := range s.steering.buttons[:min(len(s.steering.buttons), len(ways))] {
		if key != nil && s.steering.facing == nil && ways[i].Y != 0 && upWords(key.label) {
			axis = entry("y", map[float64]string{1: "up", -1: "down"}[ways[i].Y]).because("%s went towards %s", key.label, wayNames[i])
		}
	}
	units = append(units, axis)
	for _, p := range s.units.keys() {
		units = append(units, entry(p.key, p.value))
	}
	var rate []line
	if news := s.steering.body.source; news.isSnapshot(s.players.own) && news.kind.rate() >= 5 {
		const enough = 30 // ticks a second
		rate = []line{entry("tick_rate", math.Round(news.kind.rate()/math.Ceil(news.kind.rate()/enough))).because("%s came %v times a second", news.kind, news.kind.rate())}
	}
	if s.steering.reports != nil {
		rate = append(rate, entry("max_silence", "off").because("the server need not echo your moves"))
	}
	return append(rate, section("units", units...)...)
}

func (s *study) writeRules() []line {
	body, usual := s.steering.body, protocol.DefaultRules().Sight*s.metre
	farthest := 0.0
	for _, t := range s.players.others() {
		for _, p := range t.points {
			farthest = max(farthest, p.at.Dist(body.at(p.time)))
		}
	}
	rules := []line{
		entry("speed", s.speed).because("on straight stretches"),
		entry("fov", 360).because("players look down from above"),
		entry("sight", rounded(min(max(farthest, usual), 3*usual))).because("you were told of players up to %v away", rounded(farthest)),
	}
	if len(s.players.others()) == 0 {
		rules[len(rules)-1] = gap("you played alone, so nothing showed how others are told of, or how far one sees")
	}
	if !s.weapon.isArmed() {
		return section("rules", append(rules, entry("actions", []any{}).because("no attack was seen"))...)
	}
	return section("rules", append(rules, section("weapon", s.writeWeapon()...)...)...)
}

func (s *study) writeWeapon() []line {
	w, usual := s.weapon, protocol.DefaultRules()
	var lines []line
	reach, evidence := 0.0, "the longest flight"
	for _, one := range w.shots.list {
		reach = max(reach, one.distance)
	}
	if reach == 0 && len(w.hits) > 2 {
		var distances []float64
		for _, hit := range filter(w.hits, func(hit wound) bool { return s.players.track(hit.id) != nil }) {
			distances = append(distances, s.players.track(hit.id).at(hit.time).Dist(s.steering.body.at(hit.time)))
		}
		reach, evidence = quantile(distances, 0.8), "most wounds were dealt from nearer"
	}
	if reach > 0 {
		lines = append(lines, entry("range", rounded(min(reach, usual.Sight*s.metre))).because("%s, but at most %v m", evidence, usual.Sight))
	} else {
		lines = append(lines, gap("nothing showed the range"))
	}
	times := mapped(w.own, func(one shot) float64 { return one.time })
	if len(times) < minShots {
		times = mapped(w.attack.presses(), timeOf)
	}
	slices.Sort(times)
	if pauses := filter(differences(times), func(pause float64) bool { return pause > stepSeconds }); len(pauses) > 0 {
		lines = append(lines, entry("cooldown", rounded(min(quantile(pauses, 0.2), 1))).because("between your quicker attacks, but at most 1 s"))
	}
	if damage := commonestAmount(filter(s.players.wounds, func(one wound) bool { return one.amount > 0 })); damage > 0 {
		lines = append(lines, entry("damage", rounded(damage)).because("the commonest wound"))
	}
	if speed := w.shots.speed(); speed > 0 {
		lines = append(lines, entry("speed", rounded(speed)).because("of %d flights", len(w.shots.list)))
	}
	return lines
}
