// Package mix deals out brains or skills in given proportions.
package mix

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const (
	maxShares = 64
	maxWeight = 1000
)

// Mix is a list of names with weights, written as "soldier:3,medic:1".
type Mix []Share

// Share is one entry of a [Mix].
type Share struct {
	Name   string // of a built-in, or a file
	Weight int
}

// weighted matches an entry that ends in a weight, which C:\brains\a.yaml does not.
var weighted = regexp.MustCompile(`^(.*?)\s*[:=]\s*([^:=/\\]*)$`)

// UnmarshalText reads a mix. A name without a weight has the weight 1, and one
// with the weight 0 is left out.
func (m *Mix) UnmarshalText(text []byte) error {
	*m = nil
	var shares Mix
	for entry := range strings.SplitSeq(string(text), ",") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		share := Share{entry, 1}
		if parts := weighted.FindStringSubmatch(entry); parts != nil {
			weight, err := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(parts[2], "%")))
			if err != nil || weight < 0 || weight > maxWeight || parts[1] == "" {
				return fmt.Errorf("%q: write a name and a whole weight up to %d, such as soldier:3 or easy:2", entry, maxWeight)
			}
			share = Share{parts[1], weight}
		}
		if share.Weight > 0 {
			shares = append(shares, share)
		}
	}
	switch {
	case len(shares) == 0:
		return errors.New("nothing is named; write a name, or a mix such as soldier:3,medic:1")
	case len(shares) > maxShares:
		return fmt.Errorf("a mix has at most %d names", maxShares)
	}
	*m = shares
	return nil
}

// String returns the mix as it is written.
func (m Mix) String() string {
	if len(m) == 1 {
		return m[0].Name
	}
	entries := make([]string, len(m))
	for i, share := range m {
		entries[i] = fmt.Sprintf("%s:%d", share.Name, share.Weight)
	}
	return strings.Join(entries, ",")
}

// Deal returns one round of indices into m, with each as often as its weight.
// Bot i plays m[round[i%len(round)]]. The names are interleaved, so that any
// number of bots is close to the proportions.
func (m Mix) Deal() (round []int) {
	total := 0
	for _, share := range m {
		total += share.Weight
	}
	owed := make([]int, len(m))
	for range total {
		next := 0
		for i, share := range m {
			owed[i] += share.Weight
		}
		for i := range m {
			if owed[i] > owed[next] {
				next = i
			}
		}
		owed[next] -= total
		round = append(round, next)
	}
	return round
}
