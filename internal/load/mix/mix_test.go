package mix

import (
	"math"
	"slices"
	"testing"
)

func TestMixesAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]Mix{
		"soldier":                    {{"soldier", 1}},
		" Soldier : 3 , medic=1,":    {{"Soldier", 3}, {"medic", 1}},
		"soldier:75%,medic:25%,a:0":  {{"soldier", 75}, {"medic", 25}},
		`C:\my brains\a.yaml,D:/b:2`: {{`C:\my brains\a.yaml`, 1}, {"D:/b", 2}},
		"soldier:-1":                 nil,
		"soldier:0.5":                nil,
		"soldier:":                   nil,
		"soldier:0":                  nil,
		":3":                         nil,
		" , ":                        nil,
	} {
		var got Mix
		if err := got.UnmarshalText([]byte(text)); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestAnyNumberOfBotsIsCloseToTheProportions(t *testing.T) {
	m := Mix{{"a", 70}, {"b", 20}, {"c", 10}}
	round := m.Deal()
	counts := make([]float64, len(m))
	for i := range 250 {
		counts[round[i%len(round)]]++
		for j, share := range m {
			if exact := float64((i+1)*share.Weight) / 100; math.Abs(counts[j]-exact) >= 1 {
				t.Fatalf("%d bots have %v of %s, for %v", i+1, counts[j], share.Name, exact)
			}
		}
	}
}
