package draft

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// quantile returns the value that a share of the others lie below, or 0 if there are none.
func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[int(math.Round(share*float64(len(values)-1)))]
}

func median(values []float64) float64 { return quantile(values, 0.5) }

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(max(1, len(values)))
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func count[T any](items []T, test func(T) bool) int {
	n := 0
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func share[T any](items []T, test func(T) bool) float64 { return ratio(count(items, test), len(items)) }

// all is false for no items: without evidence, nothing is guessed.
func all[T any](items []T, test func(T) bool) bool { return share(items, test) == 1 }

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// best returns the first item with the highest score above least, or else the zero item and 0.
func best[T any](items []T, least float64, score func(T) float64) (winner T, highest float64) {
	for _, item := range items {
		if s := score(item); s > least {
			winner, highest, least = item, s, s
		}
	}
	return winner, highest
}

// distinct returns the scalars among values once each, in the order of their first appearance.
func distinct(values []any) []any {
	var found []any
	seen := map[any]bool{}
	for _, value := range values {
		if !isContainer(value) && !seen[value] {
			seen[value] = true
			found = append(found, value)
		}
	}
	return found
}

// commonest returns the most frequent scalar.
func commonest(values []any) any {
	counts := map[any]int{}
	for _, value := range values {
		if !isContainer(value) {
			counts[value]++
		}
	}
	winner, _ := best(distinct(values), 0, func(value any) float64 { return float64(counts[value]) })
	return winner
}

func numbers(values []any) []float64 {
	var found []float64
	for _, value := range values {
		if n, ok := value.(float64); ok {
			found = append(found, n)
		}
	}
	return found
}

func differences(values []float64) []float64 {
	var steps []float64
	for i := 1; i < len(values); i++ {
		steps = append(steps, values[i]-values[i-1])
	}
	return steps
}

// correlation is Pearson's, for two series of yes and no. It is 0 if either never changes.
func correlation(a, b []bool) float64 {
	var inA, inB, inBoth float64
	for i := range a {
		inA += weight(a[i])
		inB += weight(b[i])
		inBoth += weight(a[i] && b[i])
	}
	n := float64(len(a))
	return (n*inBoth - inA*inB) / math.Sqrt(max(1, inA*(n-inA)*inB*(n-inB)))
}

func weight(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

func isWhole(n float64) bool { return n == math.Trunc(n) }

// rounded keeps three significant digits, which is all that a measurement here has.
func rounded(n float64) float64 { return roundedTo(n, 3) }

func roundedTo(n float64, digits int) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', digits, 64), 64)
	return short
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
