// Package task is what the planner and the state machine have in common: work
// that takes several ticks. Both run tasks and both are tasks, so either can
// be an action or a state of the other.
package task

// Status says how a task stands after a step.
type Status uint8

// The statuses.
const (
	Running Status = iota // it wants another Step
	Done                  // it has reached its end
	Failed                // it cannot go on
)

// Task is work done on a context C, such as a bot. Start is followed by one
// Step a tick and then by exactly one Stop, whether the task finished, failed
// or was interrupted. A stopped task may be started again.
type Task[C any] interface {
	Start(c C)
	Step(c C) Status
	Stop(c C)
}
