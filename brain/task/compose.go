package task

// Func is a task that needs no Start or Stop.
type Func[C any] func(c C) Status

// Start does nothing.
func (Func[C]) Start(C) {}

// Step calls the function.
func (f Func[C]) Step(c C) Status { return f(c) }

// Stop does nothing.
func (Func[C]) Stop(C) {}

// Slot holds a task and keeps the contract of [Task] for its owner.
// The zero Slot is ready once Task is set. Change Task only while it is not started.
type Slot[C any] struct {
	Task    Task[C]
	started bool
}

// Started reports whether the task has been started and not yet stopped.
func (s *Slot[C]) Started() bool { return s.started }

// Step steps the task. It starts the task first if need be, and stops it if
// that step ends it.
func (s *Slot[C]) Step(c C) Status {
	if !s.started {
		s.started = true
		s.Task.Start(c)
	}
	status := s.Task.Step(c)
	if status != Running {
		s.Stop(c)
	}
	return status
}

// Stop stops the task if it is started.
func (s *Slot[C]) Stop(c C) {
	if s.started {
		s.started = false
		s.Task.Stop(c)
	}
}

// Together returns a task that steps first and then each of others, every
// tick. Its status is that of first. One of the others that ends is started
// again on the next tick.
func Together[C any](first Task[C], others ...Task[C]) Task[C] {
	if len(others) == 0 {
		return first
	}
	t := &together[C]{first: first, others: make([]Slot[C], len(others))}
	for i, other := range others {
		t.others[i].Task = other
	}
	return t
}

type together[C any] struct {
	first  Task[C]
	others []Slot[C]
}

func (t *together[C]) Start(c C) { t.first.Start(c) }

func (t *together[C]) Step(c C) Status {
	status := t.first.Step(c)
	for i := range t.others {
		t.others[i].Step(c)
	}
	return status
}

func (t *together[C]) Stop(c C) {
	t.first.Stop(c)
	for i := range t.others {
		t.others[i].Stop(c)
	}
}
