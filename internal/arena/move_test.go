package arena

import (
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func (s scene) walk(p *player, direction grid.Vec, ticks int) {
	for range ticks {
		s.send(p, protocol.Command{Move: direction})
		s.Step()
	}
}

func TestSlidesAlongAWallWithoutCatching(t *testing.T) {
	s := newScene(t, Options{}, "###~~~###~~~", "............", "............")
	p := s.bot(Blue, at(1, 1.4), 0)
	s.walk(p, at(0.8, -0.6), 40)
	wantNear(t, "x", p.Pos.X, 9)
	wantNear(t, "y", p.Pos.Y, 1.4)
}

func TestSlipsIntoADoorThatItClips(t *testing.T) {
	s := newScene(t, Options{}, "...#....", "........", "...#....")
	p := s.bot(Blue, at(1, 1.2), 0)
	s.walk(p, at(1, 0), 30)
	if p.Pos.X < 5 {
		t.Errorf("stopped at %v", p.Pos)
	}
}

func TestCannotPassWhereCornersTouch(t *testing.T) {
	s := newScene(t, Options{}, "..~.", "..~.", "##..", "....")
	p := s.bot(Blue, at(0.5, 0.5), 0)
	s.walk(p, at(1, 1), 40)
	wantNear(t, "distance from the corner's resting place", p.Pos.Dist(at(1.6, 1.6)), 0)
}

func TestOnlyLivingBodiesBlock(t *testing.T) {
	s := newScene(t, Options{}, "..........")
	p, other := s.bot(Blue, at(1, 0.5), 0), s.bot(Red, at(4, 0.5), 0)
	s.walk(p, at(1, 0), 30)
	wantNear(t, "x behind the living", p.Pos.X, 3.2)
	want(t, "the other's place", other.Pos, at(4, 0.5))
	s.hurt(other, fullHealth, 0, 0)
	s.walk(p, at(1, 0), 8)
	wantNear(t, "x past the dead", p.Pos.X, 5.2)
}

func TestOverlappingBodiesCanPart(t *testing.T) {
	s := newScene(t, Options{}, open(9, 9)...)
	p, other := s.bot(Blue, at(4, 4), 0), s.bot(Blue, at(4, 4), 0)
	s.walk(p, at(1, 0), 8)
	wantNear(t, "distance", p.Pos.Dist(other.Pos), 2)
}

func TestACrowdNeverEntersWallsOrItself(t *testing.T) {
	s := newScene(t, Options{}, "B.B.#..R", ".#.~..R.", "B..#.#..", ".B...R.R")
	for range 8 {
		s.Join(Entrant{})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for tick := range 2000 {
		for _, p := range s.players {
			if random.IntN(10) == 0 {
				s.send(p, protocol.Command{Move: grid.Heading(random.Float64() * 7)})
			}
		}
		s.Step()
		for i, p := range s.players {
			if !s.terrain.Fits(p.Pos, bodyRadius) || p.Vel.Value.Len() > bodySpeed+1e-6 {
				t.Fatalf("tick %d: a body is at %v with velocity %v", tick, p.Pos, p.Vel.Value)
			}
			for _, other := range s.players[:i] {
				if p.Pos.Dist(other.Pos) < 2*bodyRadius-1e-6 {
					t.Fatalf("tick %d: bodies overlap at %v and %v", tick, p.Pos, other.Pos)
				}
			}
		}
	}
}
