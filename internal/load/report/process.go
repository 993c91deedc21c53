package report

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// MaxProcesses bounds a fleet's shares, and the reports that one log may hold.
const MaxProcesses = 10_000

// Process describes one process of a run. It holds no secret.
type Process struct {
	ID      string    `json:"id"` // random, to tell a report from a copy of it
	Host    string    `json:"host"`
	Share   Share     `json:"share,omitzero"`
	Server  string    `json:"server"`
	Brain   string    `json:"brain"`
	Skill   string    `json:"skill"`
	Seed    uint64    `json:"seed"`
	Wanted  int       `json:"wanted_bots,omitempty"` // the most that were asked for; 0 if no number was
	Bots    int       `json:"bots"`                  // the most that played at once
	Spare   bool      `json:"spare,omitempty"`       // it was to fill a room, which never had a seat for it
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	Ending  Ending    `json:"ending,omitempty"`
	TooSlow string    `json:"too_slow,omitempty"` // why its figures do not count
	Failure string    `json:"failure,omitempty"`  // why it failed, whatever the thresholds
	Playing Headcount `json:"playing,omitzero"`
}

// Ending says how a process ended, if it did not finish.
type Ending string

// The endings.
const (
	Finished     Ending = ""              // it ran for all its time, or had no time set and was stopped
	StoppedEarly Ending = "stopped_early" // by a signal, before its time was over
	Aborted      Ending = "aborted"       // by itself, for the reason in its Failure
	Unfinished   Ending = "unfinished"    // it was still running, or never started
)

// name tells a process from the others of its fleet.
func (p *Process) name() string {
	if p.Share.Of > 0 {
		return fmt.Sprintf("%s (share %v)", p.Host, p.Share)
	}
	return p.Host
}

// Share is a process's place in a fleet, written as "2/4". The zero value is none.
type Share struct {
	Index int // from 0
	Of    int
}

// UnmarshalText reads a share.
func (s *Share) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	of, ofErr := strconv.Atoi(strings.TrimSpace(after))
	switch {
	case indexErr != nil || ofErr != nil:
		return errors.New("write this process's number and how many there are, such as 0/4")
	case of < 1 || of > MaxProcesses:
		return fmt.Errorf("there can be from 1 to %d shares", MaxProcesses)
	case index < 0 || index >= of:
		return fmt.Errorf("shares count from 0, so they are 0/%d to %d/%d", of, of-1, of)
	}
	*s = Share{index, of}
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (s Share) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// String returns the share as it is written.
func (s Share) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// Number returns the number in the whole fleet of this share's nth bot, from 0.
func (s Share) Number(n int) int { return n*max(s.Of, 1) + s.Index }

// Part returns the items whose numbers belong to this share.
func (s Share) Part(items []string) (part []string) {
	for n := 0; s.Number(n) < len(items); n++ {
		part = append(part, items[s.Number(n)])
	}
	return part
}

// shareFailures says why the processes are not one whole fleet, if any has a share.
func (r *Report) shareFailures() (failures []string) {
	seen, of := map[Share]int{}, 0
	for i := range r.Processes {
		seen[r.Processes[i].Share]++
		of = max(of, r.Processes[i].Share.Of)
	}
	if of == 0 {
		return nil
	}
	for i := range r.Processes {
		if process := &r.Processes[i]; process.Share.Of != of {
			failures = append(failures, fmt.Sprintf("%s is not one of the fleet's %d shares", process.name(), of))
		}
	}
	for index := range of {
		switch share := (Share{index, of}); {
		case seen[share] == 0:
			failures = append(failures, fmt.Sprintf("share %v has no report", share))
		case seen[share] > 1:
			failures = append(failures, fmt.Sprintf("share %v ran %d times", share, seen[share]))
		}
	}
	return failures
}

func (r *Report) countProcesses(counts func(*Process) bool) (count int64) {
	for i := range r.Processes {
		if counts(&r.Processes[i]) {
			count++
		}
	}
	return count
}

func (r *Report) slowProcesses() int64 {
	return r.countProcesses(func(p *Process) bool { return p.TooSlow != "" })
}

func (r *Report) finishedProcesses() int64 {
	return r.countProcesses(func(p *Process) bool { return p.Ending == Finished })
}

func (r *Report) allSpare() bool {
	return len(r.Processes) > 0 && r.countProcesses(func(p *Process) bool { return !p.Spare }) == 0
}

// prefix names a process at the start of a sentence, if there are several.
func (r *Report) prefix(process *Process) string {
	if len(r.Processes) == 1 {
		return ""
	}
	return process.name() + ": "
}
