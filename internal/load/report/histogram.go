package report

import (
	"encoding/json"
	"errors"
	"iter"
	"math"
	"math/bits"
	"slices"
	"time"
)

const (
	// Each doubling of a duration is split into 2^octaveBits buckets, so the
	// middle of a bucket is within 0.8% of any value in it.
	octaveBits = 6

	// maxMicros is a little over an hour. Longer durations count as this.
	maxMicros = 1<<32 - 1
)

// Histogram counts durations in fixed buckets, so that the sum of several has
// the percentiles of all their samples together. The zero value is empty.
// It allocates only when a sample falls outside the range seen so far.
type Histogram struct {
	first     int // the bucket that counts[0] stands for
	counts    []int64
	count     int64
	sumMicros int64
	maxMicros int64
}

func bucketOf(micros int64) int {
	shift := max(0, bits.Len64(uint64(micros))-octaveBits-1)
	return shift<<octaveBits + int(micros>>shift)
}

// bucketRange returns the first and last microsecond of a bucket.
func bucketRange(bucket int) (low, high int64) {
	shift := max(0, bucket>>octaveBits-1)
	low = int64(bucket-shift<<octaveBits) << shift
	return low, low + 1<<shift - 1
}

// Record adds a sample. A negative one counts as zero.
func (h *Histogram) Record(sample time.Duration) { h.recordRange(sample, sample, 1) }

// recordRange adds count samples, spread evenly from low to high within one bucket.
func (h *Histogram) recordRange(low, high time.Duration, count int64) {
	h.addToBucket(bucketOf(clampMicros(low)), count)
	h.sumMicros += count * (clampMicros(low) + clampMicros(high)) / 2
	h.maxMicros = max(h.maxMicros, clampMicros(high))
}

func clampMicros(d time.Duration) int64 { return min(max(d.Microseconds(), 0), maxMicros) }

func (h *Histogram) addToBucket(bucket int, count int64) {
	switch {
	case len(h.counts) == 0:
		h.first, h.counts = bucket, make([]int64, 1)
	case bucket < h.first:
		h.counts = slices.Insert(h.counts, 0, make([]int64, h.first-bucket)...)
		h.first = bucket
	case bucket >= h.first+len(h.counts):
		h.counts = append(h.counts, make([]int64, bucket+1-h.first-len(h.counts))...)
	}
	h.counts[bucket-h.first] += count
	h.count += count
}

// buckets yields the buckets that hold samples, in rising order, with their counts.
func (h *Histogram) buckets() iter.Seq2[int, int64] {
	return func(yield func(int, int64) bool) {
		for i, count := range h.counts {
			if count > 0 && !yield(h.first+i, count) {
				return
			}
		}
	}
}

// Add takes in the samples of other, and shares no memory with it.
func (h *Histogram) Add(other *Histogram) {
	for bucket, count := range other.buckets() {
		h.addToBucket(bucket, count)
	}
	h.sumMicros += other.sumMicros
	h.maxMicros = max(h.maxMicros, other.maxMicros)
}

// Reset drops the samples and keeps the memory.
func (h *Histogram) Reset() {
	clear(h.counts)
	h.count, h.sumMicros, h.maxMicros = 0, 0, 0
}

// Count returns the number of samples.
func (h *Histogram) Count() int64 { return h.count }

// Seconds returns the sum of the samples, which may be too long for a Duration.
func (h *Histogram) Seconds() float64 { return float64(h.sumMicros) / 1e6 }

// Max returns the longest sample.
func (h *Histogram) Max() time.Duration { return time.Duration(h.maxMicros) * time.Microsecond }

// Quantile returns the duration that a share (0 to 1) of the samples do not
// exceed, to within 0.8%. It is 0 for an empty histogram.
func (h *Histogram) Quantile(share float64) time.Duration {
	rank := int64(math.Ceil(share * float64(h.count)))
	if rank >= h.count {
		return h.Max()
	}
	for bucket, count := range h.buckets() {
		rank -= count
		if rank <= 0 {
			low, high := bucketRange(bucket)
			return min(time.Duration((low+high)/2)*time.Microsecond, h.Max())
		}
	}
	return h.Max()
}

// CountUpTo returns the number of samples in the buckets up to that of limit.
func (h *Histogram) CountUpTo(limit time.Duration) (total int64) {
	last := bucketOf(limit.Microseconds())
	for bucket, count := range h.buckets() {
		if bucket > last {
			break
		}
		total += count
	}
	return total
}

// savedHistogram is a Histogram in a file. The percentiles are for people and
// scripts; reading works them out again.
type savedHistogram struct {
	Count     int64      `json:"count"`
	P50       float64    `json:"p50_ms"`
	P95       float64    `json:"p95_ms"`
	P99       float64    `json:"p99_ms"`
	SumMicros int64      `json:"sum_us"`
	MaxMicros int64      `json:"max_us"`
	Buckets   [][2]int64 `json:"buckets"` // first microsecond, count
}

// MarshalJSON writes the percentiles and the buckets that hold samples.
func (h Histogram) MarshalJSON() ([]byte, error) {
	millis := func(share float64) float64 { return float64(h.Quantile(share).Microseconds()) / 1000 }
	saved := savedHistogram{h.count, millis(0.5), millis(0.95), millis(0.99), h.sumMicros, h.maxMicros, [][2]int64{}}
	for bucket, count := range h.buckets() {
		low, _ := bucketRange(bucket)
		saved.Buckets = append(saved.Buckets, [2]int64{low, count})
	}
	return json.Marshal(saved)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (h *Histogram) UnmarshalJSON(data []byte) error {
	var saved savedHistogram
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	*h = Histogram{sumMicros: saved.SumMicros, maxMicros: saved.MaxMicros}
	previous := int64(-1)
	for _, bucket := range saved.Buckets {
		low, count := bucket[0], bucket[1]
		if low <= previous || low > min(saved.MaxMicros, maxMicros) || count < 0 || count > saved.Count-h.count {
			return errDamagedHistogram
		}
		h.addToBucket(bucketOf(low), count)
		previous = low
	}
	if h.count != saved.Count || h.sumMicros < 0 || h.maxMicros < 0 || h.maxMicros > maxMicros {
		return errDamagedHistogram
	}
	return nil
}

var errDamagedHistogram = errors.New("the buckets of a histogram do not add up")
