package influence

import (
	"flag"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/picture"
)

var update = flag.Bool("update", false, "write the picture in the docs again")

func TestThePictureIsCurrent(t *testing.T) {
	m := textMap(t,
		"................................",
		"................................",
		"...................#............",
		"...................#............",
		"...........#.......#............",
		"...........#.......#............",
		"...........#....................",
		"................................",
		"..................~~............",
		"..................~~............",
		"..................~~............",
		"..................~~............",
		".......####.......~~............",
		"..................~~............",
		"................................",
		"................................",
	)
	f, enemies, friend := fieldWith(m, false), []grid.Vec{at(22.5, 8.5), at(26.5, 12.5)}, at(3.5, 13.5)
	for i, pos := range enemies {
		f.Hostile.Set(int64(i), pos, Profile{Strength: 1, Radius: 9, Range: 11, RangeShare: 0.2})
	}
	f.Friendly.Set(9, friend, Profile{Strength: 1, Radius: 7})
	f.Update(0, nil)

	p := picture.New(m)
	for level := 0; level < 2*Unit; level += Unit / 8 {
		p.Shade("#d93636", 0.07, 1, func(pos grid.Vec) bool { return f.Hostile.At(m.CellAt(pos)) > level })
		p.Shade("#2f6fde", 0.07, 1, func(pos grid.Vec) bool { return f.Friendly.At(m.CellAt(pos)) > level })
	}
	q := Query{From: at(13.5, 7.5), Radius: 0.4, Within: 12}
	safest, _ := f.Safest(q, enemies...)
	cover, _ := f.Cover(q, enemies...)
	attack, _ := f.Weakest(q, 7, enemies...)
	p.Dot(q.From, 0.4, "#2f6fde", "bot")
	p.Dot(friend, 0.4, "#2f6fde", "friend")
	for _, pos := range enemies {
		p.Dot(pos, 0.4, "#d93636", "enemy")
	}
	p.Dot(safest, 0.25, "#fff", "safest")
	p.Dot(cover, 0.25, "#fff", "cover")
	p.Dot(attack.From, 0.25, "#fff", "attack from")
	p.Check(t, "../docs/images/influence.svg", *update)
}
