package protocol

import "github.com/squadmate/squadmate/grid"

// quickWriter writes one map of what is sent every tick, a command or an
// entity, with as little code as [quickReader] reads it. It gives the same
// bytes as the schema, which takes over at a mistake or a rare key.
type quickWriter struct {
	*writer
	header, keys int
	gaveUp       bool
}

// quickly returns of, with quick tried first for writing.
func quickly[T any](quick func(*writer, *T) bool, of shape[T]) shape[T] {
	bySchema := of.write
	of.write = func(w *writer, value *T) *FormatError {
		start := len(w.frame)
		if quick(w, value) {
			return nil
		}
		w.frame = w.frame[:start]
		return bySchema(w, value)
	}
	return of
}

func quickCommand(w *writer, c *Command) bool {
	q := quickWriter{writer: w, header: w.reserve()}
	q.require(c.Say.Text == "" && !c.Pair.Present)
	q.whole("tick", c.Tick)
	if !isZero(c.Move.X) || !isZero(c.Move.Y) {
		q.vector("move", c.Move, maxMotion)
	}
	if c.Face.Present {
		q.number("face", c.Face.Value, -maxAngle, maxAngle)
	}
	if c.Act.Do != "" {
		q.key("act")
		q.require(quickAct(w, &c.Act))
	}
	return q.finish()
}

func quickAct(w *writer, a *Act) bool {
	q := quickWriter{writer: w, header: w.reserve()}
	q.require(!a.Pos.Present && len(a.Data) == 0)
	q.word("do", string(a.Do))
	if a.Target != 0 {
		q.whole("target", int64(a.Target))
	}
	return q.finish()
}

func quickEntity(w *writer, e *Entity) bool {
	if len(e.Effects) > 0 || e.Class != "" || e.Neutral || !isZero(e.Z) || len(e.Data) > 0 {
		return false
	}
	q := quickWriter{writer: w, header: w.reserve()}
	q.whole("id", int64(e.ID))
	q.word("kind", string(e.Kind))
	q.vector("pos", e.Pos, maxCoordinate)
	if e.Team != "" {
		q.word("team", e.Team)
	}
	if e.Vel.Present {
		q.vector("vel", e.Vel.Value, maxMotion)
	}
	if e.Facing.Present {
		q.number("facing", e.Facing.Value, -maxAngle, maxAngle)
	}
	if e.HP.Present {
		q.number("hp", e.HP.Value, -maxWhole, maxWhole)
	}
	if !isZero(e.MaxHP) {
		q.number("max_hp", e.MaxHP, -maxWhole, maxWhole)
	}
	if e.Item != "" {
		q.word("item", e.Item)
	}
	if e.Amount.Present {
		q.number("amount", e.Amount.Value, -maxWhole, maxWhole)
	}
	if !isZero(e.Radius) {
		q.number("radius", e.Radius, 0, maxExtent)
	}
	if !isZero(e.Range) {
		q.number("range", e.Range, 0, maxExtent)
	}
	return q.finish()
}

func (q *quickWriter) require(ok bool) { q.gaveUp = q.gaveUp || !ok }

func (q *quickWriter) finish() bool {
	q.fill(q.header, classMap, q.keys)
	return !q.gaveUp
}

func (q *quickWriter) key(key string) {
	q.keys++
	q.string(key)
}

func (q *quickWriter) whole(key string, n int64) {
	q.require(n >= 0 && n <= maxWhole)
	q.key(key)
	q.writer.whole(n)
}

func (q *quickWriter) word(key, word string) {
	q.require(len(word) <= MaxName)
	q.key(key)
	q.string(validText(word))
}

func (q *quickWriter) number(key string, x, least, most float64) {
	q.require(x >= least && x <= most)
	q.key(key)
	q.writer.number(x)
}

func (q *quickWriter) vector(key string, v grid.Vec, limit float64) {
	q.require(v.X >= -limit && v.X <= limit && v.Y >= -limit && v.Y <= limit)
	q.key(key)
	q.list(2)
	q.writer.number(v.X)
	q.writer.number(v.Y)
}
