package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"

	"github.com/squadmate/squadmate"
)

// The variables by which this program tells a copy of itself what to be.
const (
	roleVariable    = "BENCH_ROLE"
	profileVariable = "BENCH_PROFILE" // the start of its profiles' paths
)

// The roles.
const (
	roleBot  = "bot" // the whole `bot` command
	roleBare = "bare"
)

// runRole returns at once unless this process was started in a role. Such a
// process ends when its standard input does, so it cannot outlive its parent.
func runRole() {
	role := os.Getenv(roleVariable)
	if role == "" {
		return
	}
	go func() { exit(profileOnRequest(os.Getenv(profileVariable))) }()
	if role == roleBare {
		exit(runBareClients())
	}
	squadmate.Main(squadmate.Options{})
}

func exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// profileOnRequest profiles from the first line of standard input to its end.
func profileOnRequest(stem string) error {
	lines := bufio.NewScanner(os.Stdin)
	if !lines.Scan() {
		return nil
	}
	cpu, err := os.Create(stem + "-cpu.pprof")
	if err != nil {
		return err
	}
	if err := errors.Join(writeHeapProfile(stem+"-heap-before.pprof"), pprof.StartCPUProfile(cpu)); err != nil {
		return err
	}
	lines.Scan()
	pprof.StopCPUProfile()
	return errors.Join(cpu.Close(), writeHeapProfile(stem+"-heap.pprof"))
}

func writeHeapProfile(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	runtime.GC() // a heap profile is as of the last collection
	return errors.Join(pprof.WriteHeapProfile(file), file.Close())
}
