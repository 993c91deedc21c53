package socket

import (
	"net"
	"testing"
	"time"
)

type deadlineSpy struct {
	net.Conn
	deadline time.Time
	moves    int
}

func (c *deadlineSpy) SetWriteDeadline(deadline time.Time) error {
	c.deadline = deadline
	c.moves++
	return nil
}

func TestAWriteDeadlineSeldomMovesAndIsNeverFarOff(t *testing.T) {
	spy, start := &deadlineSpy{}, time.Unix(1e9, 0)
	conn := &meteredConn{Conn: spy}
	var deadlines []time.Time
	for frame := range 100 {
		deadlines = append(deadlines, start.Add(time.Duration(frame)*50*time.Millisecond))
	}
	for _, want := range append(deadlines, start, time.Time{}, start) { // an earlier one, none, and one again
		if err := conn.SetWriteDeadline(want); err != nil || want.Sub(spy.deadline).Abs() >= deadlineSlack {
			t.Fatalf("asked for %v, it is %v; %v", want, spy.deadline, err)
		}
	}
	if spy.moves != 10+3 {
		t.Errorf("it moved %d times", spy.moves)
	}
}
