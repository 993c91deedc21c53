//go:build !linux

package main

import (
	"errors"
	"os/exec"
)

// canPin says whether a process can be confined to a core.
const canPin = false

func startOnCore(*exec.Cmd, int) error { return errors.ErrUnsupported }

func peakResidentBytes(int) (float64, error) { return 0, errors.ErrUnsupported }

func processorName() string { return "" }
