// Command bench measures Squadmate beside its Go peers, checks that their
// answers agree, and prints the results as a Markdown table.
//
//	go -C bench run . [-rounds N] [-profiles FOLDER] [GROUP...]
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
)

// group is some rows of the table that are measured together.
type group struct {
	name    string // for the command line
	measure func(s settings) (section, error)
}

// settings are what every group is told.
type settings struct {
	shared string // the folder of public data; empty if there is none
	rounds int    // of each measurement, of which the quickest counts
	brief  bool   // do little work, to check answers and not to measure

	profiles string // the folder for profiles of the fleets; empty for none
}

// workSize returns the full amount of work, or the brief one in a brief run.
func (s settings) workSize(full, brief int) int {
	if s.brief {
		return brief
	}
	return full
}

// groups are in the order of the table.
var groups = []group{
	{"shortest", shortestPaths},
	{"safest", safestPaths},
	{"stamps", stamps},
	{"plans", plans},
	{"fleet", onLinux("fleet", fleetCosts)},
	{"colyseus", onLinux("colyseus", colyseusGame.costs)},
	{"socketio", onLinux("socketio", socketIOGame.costs)},
	{"bigmap", onLinux("bigmap", bigMapMemory)},
	{"largestmap", onLinux("largestmap", largestMapMemory)},
	{"changes", mapChanges},
	{"allocations", allocations},
	{"crowd", crowdGrowth},
	{"frames", largestFrames},
	{"match", matchSpeed},
}

func main() {
	runRole()
	s := settings{shared: os.Getenv("SQUADMATE_SHARED")}
	flag.IntVar(&s.rounds, "rounds", 5, "how often to repeat each measurement; the quickest counts")
	flag.StringVar(&s.profiles, "profiles", "", "an existing `folder` for CPU and heap profiles of the fleets")
	flag.Parse()
	chosen, err := choose(flag.Args())
	if err == nil && s.rounds < 1 {
		err = fmt.Errorf("-rounds is %d; it must be 1 or more", s.rounds)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if err := run(os.Stdout, chosen, s); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// choose returns the named groups, or all if none is named.
func choose(names []string) ([]group, error) {
	var known []string
	for _, g := range groups {
		known = append(known, g.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no group %q; the groups are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(groups), func(g group) bool {
		return len(names) > 0 && !slices.Contains(names, g.name)
	}), nil
}

// run prints the table even if a group fails, so that the other rows are not lost.
func run(out io.Writer, chosen []group, s settings) error {
	var all section
	var failures []error
	for _, g := range chosen {
		measured, err := g.measure(s)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", g.name, err))
			measured = section{rows: []row{{work: "The group " + g.name, ours: "failed"}}}
		}
		all.rows = append(all.rows, measured.rows...)
		all.notes = append(all.notes, measured.notes...)
	}
	all.notes = append(all.notes, fmt.Sprintf("Times are the process's CPU time, and outside the fleets the least of %d rounds.", s.rounds),
		fmt.Sprintf("Hardware: %d cores of %s; %s on %s/%s.",
			runtime.NumCPU(), cmp.Or(processorName(), "an unnamed processor"), runtime.Version(), runtime.GOOS, runtime.GOARCH))
	return errors.Join(append(failures, all.write(out))...)
}
