package task_test

import (
	"fmt"

	"github.com/squadmate/squadmate/brain/task"
)

type robot struct{ x int }

// walk is a task with state of its own.
type walk struct{ goal int }

func (w *walk) Start(r *robot) { w.goal = r.x + 2; fmt.Println("sets off") }
func (w *walk) Stop(*robot)    { fmt.Println("halts") }

func (w *walk) Step(r *robot) task.Status {
	if r.x++; r.x < w.goal {
		return task.Running
	}
	return task.Done
}

func Example() {
	hum := task.Func[*robot](func(r *robot) task.Status {
		fmt.Println("hums at", r.x)
		return task.Running
	})
	r, slot := new(robot), task.Slot[*robot]{Task: task.Together(new(walk), hum)}
	for status := task.Running; status == task.Running; {
		status = slot.Step(r)
	}
	// Output:
	// sets off
	// hums at 1
	// hums at 2
	// halts
}
