// Package nav moves a round body across a [grid.Map].
//
// It has three layers, each usable without those after it. A file's name starts
// with its layer:
//
//   - A [Graph] is a map as one body can walk it. It answers cheap questions,
//     and finds the shortest or the safest path, at once ([Graph.Find]) or a
//     little each tick ([Search]).
//   - A [Tracker] follows the commands that are still on their way to a server.
//     It predicts where the next one will take effect, and notices walls that
//     the map does not show.
//   - A [Navigator] turns a goal into one move a tick. It plans, avoids other
//     bodies, gives way, gets unstuck, and in the end gives up with a reason.
//
// A tick goes in this order: [Graph.Update], [Tracker.Observe], [Navigator.Go]
// or [Navigator.Idle], and [Tracker.Sent].
//
// Each of these values belongs to one goroutine at a time. What they derive
// from a base map is immutable and shared, and search memory is pooled. Results
// depend only on the calls made and the seed. Lengths are metres, and times are
// seconds of game time.
package nav
