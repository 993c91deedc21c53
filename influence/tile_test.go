package influence

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTilesAndSingleCellsAgreeWithPlainArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 5))
	for range 300 {
		m := openMap(20, 20, 1)
		s, want := sum{}, map[[2]int]int{}
		for range 1 + r.IntN(r.IntN(2*fewStamps)+1) {
			left, top, side := r.IntN(24)-6, r.IntN(24)-6, 1+r.IntN(14)
			p := placedStamp{box: box{int16(left), int16(top), int16(left + side), int16(top + side)}, weight: math.MaxUint16 >> r.IntN(16)}
			p.weight -= uint16(r.IntN(2) * r.IntN(int(p.weight)))
			for i := range side * side {
				share := min(r.IntN(2*fullShare), fullShare)
				p.shares = append(p.shares, uint8(share))
				want[[2]int{left + i%side, top + i/side}] += (share*int(p.weight) + fullShare - 1) / fullShare
			}
			s.stamps = append(s.stamps, p)
		}
		s.stampsChanged(m)
		for i := range 400 {
			c := cell(i%20, i/20)
			if sum := min(want[[2]int{c.X, c.Y}], math.MaxUint16); s.atSingleCell(c) != sum || s.at(c) != sum {
				t.Fatalf("%v reads %d alone and %d in its tile; want %d", c, s.atSingleCell(c), s.at(c), sum)
			}
		}
	}
}
