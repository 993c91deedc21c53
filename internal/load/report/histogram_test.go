package report

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestMergedPercentilesMatchASortOfAllSamples(t *testing.T) {
	for seed := range uint64(50) {
		dice := rand.New(rand.NewPCG(seed, 1))
		var merged Histogram
		var samples []time.Duration
		for range 1 + dice.IntN(4) {
			var part, reread Histogram
			scale := math.Pow(10, 1+5*dice.Float64())
			for range 1 + dice.IntN(500) {
				sample := time.Duration(scale*dice.ExpFloat64()) * time.Microsecond
				samples = append(samples, sample)
				part.Record(sample)
			}
			saved, _ := json.Marshal(part)
			if err := json.Unmarshal(saved, &reread); err != nil {
				t.Fatal(err)
			}
			merged.Add(&reread)
		}
		slices.Sort(samples)
		for _, share := range []float64{0.5, 0.95, 0.99, 1} {
			want := samples[int(math.Ceil(share*float64(len(samples))))-1]
			if got := merged.Quantile(share); (got - want).Abs() > want/125 {
				t.Errorf("seed %d, share %v: got %v, want %v", seed, share, got, want)
			}
		}
	}
}

func TestBucketsCoverEveryDurationOnce(t *testing.T) {
	next := int64(0)
	for bucket := 0; next <= maxMicros; bucket++ {
		low, high := bucketRange(bucket)
		if low != next || bucketOf(low) != bucket || bucketOf(high) != bucket {
			t.Fatalf("bucket %d is %d to %d, and should start at %d", bucket, low, high, next)
		}
		next = high + 1
	}
}

func TestSamplesOutOfRangeAreClamped(t *testing.T) {
	var h Histogram
	h.Record(-time.Second)
	h.Record(1000 * time.Hour)
	if h.Quantile(0.5) != 0 || h.Max() != maxMicros*time.Microsecond || h.CountUpTo(time.Second) != 1 {
		t.Errorf("p50 %v, max %v, %d up to a second", h.Quantile(0.5), h.Max(), h.CountUpTo(time.Second))
	}
}
