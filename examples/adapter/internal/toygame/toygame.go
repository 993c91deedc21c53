// Package toygame stands for a game that knows nothing of bots: two teams on an
// open field, over TCP, in lines of text.
//
// Lengths are centimetres from the bottom left corner, with y up. Directions
// are compass degrees: 0 is up, 90 is right. A client sends
//
//	JOIN "name"
//	INPUT serial course throttle aim fire    (throttle in percent; fire is true or false)
//
// and gets FULL, or else FIELD and then, 20 times a second, UNITs and a FRAME:
//
//	FIELD yourID width height
//	UNIT id team x y aim health
//	FRAME number serialOfLastInput
package toygame

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"net"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	width, height = 2000, 1200
	radius        = 40
	step          = 20 // centimetres a frame at full throttle
	shotRange     = 1000
	damage        = 25
	reloadFrames  = 10
	deadFrames    = 40
	seats         = 8
	frameTime     = 50 * time.Millisecond
)

type unit struct {
	conn             net.Conn
	id, team         int
	x, y, aim        float64
	health, wait     int // wait is the frames until it may shoot, or live again
	serial           int
	course, throttle float64
	fire             bool
}

type game struct {
	mutex         sync.Mutex
	units         []*unit
	frame, lastID int
}

// Serve runs the game until ctx ends, and closes the listener.
func Serve(ctx context.Context, listener net.Listener) {
	var g game
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			running.Go(func() { g.serve(ctx, conn) })
		}
	})
	defer listener.Close()
	for frames := time.Tick(frameTime); ; {
		select {
		case <-ctx.Done():
			return
		case <-frames:
			g.advance()
		}
	}
}

func (g *game) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	lines := bufio.NewScanner(conn)
	if !lines.Scan() || !strings.HasPrefix(lines.Text(), "JOIN ") {
		return
	}
	u := g.join(conn)
	if u == nil {
		fmt.Fprintln(conn, "FULL")
		return
	}
	for lines.Scan() {
		g.mutex.Lock()
		var course, throttle, aim int
		if _, err := fmt.Sscanf(lines.Text(), "INPUT %d %d %d %d %t", &u.serial, &course, &throttle, &aim, &u.fire); err == nil {
			u.course = float64(course % 360)
			u.throttle = float64(min(max(throttle, 0), 100))
			u.aim = float64(aim % 360)
		}
		g.mutex.Unlock()
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.units = slices.DeleteFunc(g.units, func(other *unit) bool { return other == u })
}

func (g *game) join(conn net.Conn) *unit {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if len(g.units) == seats {
		return nil
	}
	g.lastID++
	u := &unit{conn: conn, id: g.lastID, team: g.lastID % 2}
	u.spawn()
	g.units = append(g.units, u)
	fmt.Fprintln(conn, "FIELD", u.id, width, height)
	return u
}

func (u *unit) spawn() {
	u.x, u.y = float64(600+800*u.team), float64(300+200*(u.id/2%4))
	u.aim = float64(90 + 180*u.team)
	u.health = 100
}

func (g *game) advance() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for _, u := range g.units {
		u.wait = max(u.wait-1, 0)
		if u.health > 0 {
			east, north := math.Sincos(u.course * math.Pi / 180)
			u.x = min(max(u.x+east*step*u.throttle/100, radius), width-radius)
			u.y = min(max(u.y+north*step*u.throttle/100, radius), height-radius)
			g.shoot(u)
		} else if u.wait == 0 {
			u.spawn()
		}
	}
	var units []byte
	for _, u := range g.units {
		units = fmt.Appendf(units, "UNIT %d %d %.0f %.0f %.0f %d\n", u.id, u.team, u.x, u.y, u.aim, u.health)
	}
	g.frame++
	for _, u := range g.units {
		_ = u.conn.SetWriteDeadline(time.Now().Add(time.Second))
		if _, err := fmt.Fprintf(u.conn, "%sFRAME %d %d\n", units, g.frame, u.serial); err != nil {
			_ = u.conn.Close()
		}
	}
}

// shoot hurts every enemy along the shooter's aim.
func (g *game) shoot(shooter *unit) {
	if !shooter.fire || shooter.wait > 0 {
		return
	}
	shooter.fire = false
	shooter.wait = reloadFrames
	east, north := math.Sincos(shooter.aim * math.Pi / 180)
	for _, u := range g.units {
		dx, dy := u.x-shooter.x, u.y-shooter.y
		ahead := dx*east + dy*north
		aside := dx*north - dy*east
		if u.team != shooter.team && u.health > 0 && ahead > 0 && ahead < shotRange && math.Abs(aside) < radius {
			u.health -= damage
			if u.health <= 0 {
				u.wait = deadFrames
			}
		}
	}
}
