package main

import (
	"syscall"
	"time"
)

// cpuTime returns the CPU time that the process has used, in all its threads.
func cpuTime() time.Duration {
	const self = ^syscall.Handle(0)
	var created, exited, kernel, user syscall.Filetime
	if err := syscall.GetProcessTimes(self, &created, &exited, &kernel, &user); err != nil {
		panic(err) // only bad arguments make it fail
	}
	span := func(t syscall.Filetime) time.Duration {
		return (time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)) * 100
	}
	return span(kernel) + span(user)
}
