package goap_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain/goap"
)

func TestHysteresisFollowsTheMeasureWhileNobodyAsks(t *testing.T) {
	for _, test := range []struct {
		healths   []float64
		hurt, fit bool
	}{
		{[]float64{45}, false, false},
		{[]float64{30}, false, false},
		{[]float64{29, 45}, true, false},
		{[]float64{29, 60, 45}, false, false},
		{[]float64{29, math.NaN(), 45}, false, false},
		{[]float64{80}, false, false},
		{[]float64{91, 80}, false, true},
		{[]float64{91, 70, 80}, false, false},
	} {
		a := newAgent(t, config{}) // a planner with no use for either condition
		for _, a.health = range test.healths {
			a.tick()
		}
		if hurt, fit := a.holds("hurt"), a.holds("fit"); hurt != test.hurt || fit != test.fit {
			t.Errorf("%+v: got hurt %v, fit %v", test, hurt, fit)
		}
	}
}

func TestAllAndAny(t *testing.T) {
	a := newAgent(t, config{})
	for i := range 4 {
		x, y := i&1 != 0, i&2 != 0
		a.facts = map[string]bool{"a": x, "b": y}
		a.tick()
		if a.holds("both") != (x && !y) || a.holds("not either") == (x || y) || a.asked["a"] != 1 {
			t.Errorf("a %v, b %v: both %v, either %v, asked %v", x, y, a.holds("both"), a.holds("either"), a.asked)
		}
	}
}

func TestAReplacedEvaluatorAppliesAtOnceAndToOneAgent(t *testing.T) {
	a, other := newAgent(t, config{}), newAgent(t, config{})
	fact, _ := conditions.Fact("a")
	before := a.holds("either")
	a.table.Replace(fact, func(*agent) bool { return true })
	if before || !a.holds("either") || other.holds("either") {
		t.Errorf("before %v, after %v, for the other agent %v", before, a.holds("either"), other.holds("either"))
	}
	if a.table.Replace(fact, nil); a.holds("either") {
		t.Error("nil did not bring back the original")
	}
}

func TestManyConditionsKeepTheirOwnValues(t *testing.T) {
	var many []goap.Condition[int]
	for i := range 200 {
		many = append(many, goap.Test(strconv.Itoa(i), func(divisor int) bool { return i%divisor == 0 }))
	}
	set, err := goap.NewConditions(many...)
	if err != nil {
		t.Fatal(err)
	}
	table := set.NewTable()
	for _, divisor := range []int{3, 7} {
		table.Forget()
		for i := range many {
			fact, _ := set.Fact(strconv.Itoa(i))
			if _, known := table.Peek(fact); known || table.Holds(divisor, fact) != (i%divisor == 0) {
				t.Fatalf("condition %d of %d: known before it was asked (%v), or wrong", i, divisor, known)
			}
		}
	}
}

func TestFaultyConditionsAreRefused(t *testing.T) {
	zero := func(int) float64 { return 0 }
	for want, set := range map[string][]goap.Condition[int]{
		"no evaluator":      {goap.Test[int]("a", nil)},
		"cannot name":       {goap.Constant[int]("not a", true)},
		"two conditions":    {goap.Constant[int]("a", true), goap.Constant[int]("a", true)},
		"wrong side":        {goap.Below("a", zero, 5, 4)},
		"unknown condition": {goap.All[int]("a", "b")},
		"depends on itself": {goap.All[int]("a", "b"), goap.Any[int]("b", "not a")},
	} {
		if _, err := goap.NewConditions(set...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
