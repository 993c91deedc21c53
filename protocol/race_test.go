//go:build race

package protocol

// The race detector empties sync.Pools at random, and json.Valid uses one.
const raceDetector = true
