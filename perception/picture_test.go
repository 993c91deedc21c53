package perception_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/squadmate/squadmate/internal/testkit/picture"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

var update = flag.Bool("update", false, "write the picture in the docs again")

func TestThePictureIsCurrent(t *testing.T) {
	s := newScene(t, welcomeTo(t,
		"................................",
		"................................",
		"...............#................",
		"...............#................",
		"...............#................",
		"................................",
		"................................",
		"...................~~...........",
		"...................~~...........",
		"...................~~...........",
		"................................",
		"..............,,................",
		"..............,,................",
		"................................",
		"................................",
		"................................",
	), perception.Options{}, at(7.43, 8.21))
	enemies := []protocol.Entity{enemy(2, at(24.5, 8.5)), enemy(3, at(3, 9.5)), enemy(4, at(21.5, 14)), enemy(5, at(21, 4.5))}
	s.step(enemies...)
	enemies[3].Pos = at(20, 1)
	s.run(4, enemies...)

	p := picture.New(s.Map())
	p.Shade("#f2c230", 0.3, 8, s.CanSee)
	p.Dot(s.body().Pos, 0.4, "#2f6fde", "bot")
	for _, tip := range s.WhiskerTips(s.body().Pos, 0) {
		p.Dot(tip, 0.1, "#2f6fde", "")
	}
	for _, e := range enemies {
		m := s.Recall(e.ID)
		if m != nil && m.Visible {
			p.Dot(m.Pos, 0.4, "#d93636", "seen")
			continue
		}
		p.Dot(e.Pos, 0.4, "#fff", "not sensed")
		if m != nil {
			p.Dot(m.Pos, 0.4, "#eea3a3", fmt.Sprintf("remembered, %.1f", m.Confidence))
		}
	}
	p.Check(t, "../docs/images/senses.svg", *update)
}
