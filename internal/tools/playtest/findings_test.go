package playtest

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/protocol"
)

func TestReachAgreesWithRelaxingEveryCell(t *testing.T) {
	const width, height = 13, 9
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		var rows strings.Builder
		for range height {
			for range width {
				rows.WriteByte("#~#,...."[random.IntN(8)])
			}
			rows.WriteByte('\n')
		}
		var survey Survey
		welcome := welcomeTo(rows.String())
		p, steps := newPuppet(&survey, "a", welcome), map[grid.Cell]int{}
		for range 2 {
			cell := grid.Cell{X: random.IntN(width), Y: random.IntN(height)}
			p.stand(welcome.Map.Terrain.Centre(cell))
			steps[cell] = 1
		}
		for i := range width * height * width * height {
			c := grid.Cell{X: i % width, Y: i / width % height}
			for _, next := range []grid.Cell{{X: c.X - 1, Y: c.Y}, {X: c.X + 1, Y: c.Y}, {X: c.X, Y: c.Y - 1}, {X: c.X, Y: c.Y + 1}} {
				if steps[c] > 0 && !welcome.Map.Terrain.At(next).StopsBodies() && (steps[next] == 0 || steps[next] > steps[c]+1) {
					steps[next] = steps[c] + 1
				}
			}
		}
		for i, got := range p.data.reachOfCells() {
			c, want := grid.Cell{X: i % width, Y: i / width}, cutOff
			switch {
			case steps[c] > 1+reachMetres:
				want = missed
			case steps[c] > 0:
				want = reached
			case welcome.Map.Terrain.At(c).StopsBodies():
				want = blocked
			}
			if got != want {
				t.Fatalf("seed %d: %v is %d, want %d in\n%s", seed, c, got, want, &rows)
			}
		}
	}
}

func TestPlacesNeverReachedAreFoundAndToldFromThoseWithNoWayIn(t *testing.T) {
	var survey Survey
	p := newPuppet(&survey, "a", welcomeTo(`
		...#########.....#...#..
		.................#...#..
		...#########.....#...###`))
	p.stand(at(1.5, 1.5))
	p.stand(at(22.5, 0.5))
	s := survey.analyses()[0]
	if shutIn := wantOne(t, s, kindShutIn, at(23, 1), 1); !strings.HasPrefix(shutIn.detail, "4 m²") {
		t.Errorf("got %+v", shutIn)
	}
	areas := ofKind(s, kindMissed)
	if len(areas) != 2 || areas[0].pos != at(19.5, 1.5) || areas[0].detail != "9 m² with no way in." ||
		areas[1].pos != at(12.5, 1.5) || areas[1].detail != "22 m² that no bot went near." {
		t.Errorf("got %+v", areas)
	}
}

func TestATrapStandsOutFromABiggerFight(t *testing.T) {
	var survey Survey
	p := newPuppet(&survey, "a", welcomeTo(field(40, 10), protocol.Entity{ID: 7, Kind: protocol.KindTurret}))
	for i := range 30 {
		p.die(at(5+float64(i%3), 5), 0)
	}
	p.die(at(29.5, 2.5), 7)
	p.die(at(31.5, 2.5), 7)
	p.die(at(15, 8), 7) // one is no pattern
	s := survey.analyses()[0]
	if trap := wantOne(t, s, kindTrap, at(30.5, 2.5), 0); trap.detail != "2 of 33 deaths." || s.findings()[0] != trap {
		t.Errorf("got %+v", s.findings())
	}
	wantOne(t, s, kindDeaths, at(6.5, 5.5), 0)
}

func TestAStuckSpotNamesItsEarliestCase(t *testing.T) {
	var survey Survey
	for i, name := range []string{"late", "early"} {
		p := newPuppet(&survey, name, welcomeTo(field(9, 9)))
		p.batch.Perception.Tick = int64(99 - 50*i)
		p.Note(brain.Note{Kind: brain.NoteStuck, Pos: at(4.2, 6.7)})
		p.stand(at(4.2, 6.7))
		p.stand(at(4.2, 6.7))
	}
	if spot := wantOne(t, survey.analyses()[0], kindStuck, at(4.5, 6.5), 0); spot.example != (occurrence{50, "early"}) || spot.detail != "2 of 2 times." {
		t.Errorf("got %+v", spot)
	}
}

func TestAMapsFileAddsThePickupsThatNoBotWasShown(t *testing.T) {
	file := must(mapfile.Parse("cellar.txt", "version: 1\nlegend: {a: pickup item=ammo, p: pickup item=power}\nmap:\n..a........#p#\n"))
	file.Origin = at(100, -50)
	var survey Survey
	survey.Describe(file)
	newPuppet(&survey, "a", welcomeTo("...........#.#")).stand(at(0.5, 0.5), pickup("ammo", at(2.9, 0.5)), pickup("health", at(9.5, 0.5)))

	view := survey.analyses()[0].view(1, survey.redact)
	var got []string
	for _, f := range view.Findings {
		got = append(got, f.Title+": "+f.Name+" at "+f.Place+". "+f.Detail)
	}
	want := `Walled-off pickup: power at 12.5, 0.5. No way leads to it from where the bots were. With the map's origin it is at 112.5, -49.5.
Never picked up: ammo at 2.9, 0.5. Bots came near and left it. With the map's origin it is at 102.9, -49.5.
Never picked up: health at 9.5, 0.5. No bot went near. With the map's origin it is at 109.5, -49.5.`
	if strings.Join(got, "\n") != want || view.Name != "cellar" {
		t.Errorf("%s has\n%s", view.Name, strings.Join(got, "\n"))
	}
}
