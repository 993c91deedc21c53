package protocol

import (
	"encoding/binary"
	"math"

	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/squadmate/squadmate/grid"
)

// quickReader reads a perception in one pass, checking as it goes. A bot gets
// one every tick, when the caches hold other bots' work, so what counts is to
// touch little code. It knows the keys that most frames are made of and hands
// the others to the schema.
//
// It explains nothing. At a mistake, or a form too rare to be worth code, it
// gives up, and the frame is read again by the schema alone. FuzzQuickRead
// holds the two to the same result.
type quickReader struct {
	frame  []byte // nil once it has given up, so that all further reading ends
	at     int
	schema *reader // is lent the frame for the other keys
}

// How many lists and maps are around a value of each record.
const perceptionDepth, selfDepth, listedDepth = 2, 3, 4

const perceptionHead = "\x92\xaaperception"

// quickPerception reports whether it could read frame into p, which it may spoil if not.
func quickPerception(schema *reader, frame []byte, p *Perception) bool {
	if len(frame) < len(perceptionHead) || string(frame[:len(perceptionHead)]) != perceptionHead {
		return false
	}
	schema.start(frame)
	schema.misspelt = nil
	q := quickReader{frame: frame, at: len(perceptionHead), schema: schema}
	q.perception(p)
	return q.frame != nil && q.at == len(frame)
}

func (q *quickReader) perception(p *Perception) {
	resetPerception(p)
	var hasTick, hasAck bool
	for range q.open(classMap) {
		switch key := q.text(); string(key) {
		case "tick":
			p.Tick, hasTick = q.whole(), true
		case "ack":
			p.Ack, hasAck = q.whole(), true
		case "self":
			resetSelf(&p.Self)
			q.entity(&p.Self.Entity, &p.Self)
		case "seen":
			p.Seen = resize(p.Seen, q.open(classList))
			for i := range p.Seen {
				resetEntity(&p.Seen[i])
				q.entity(&p.Seen[i], nil)
			}
		case "rays":
			p.Rays = resize(p.Rays, q.open(classList))
			for i := range p.Rays {
				q.ray(&p.Rays[i])
			}
		case "phase":
			p.Phase = Phase(q.word())
		default:
			readBySchema(q, key, perceptionRecord, p, perceptionDepth)
		}
	}
	q.require(hasTick && hasAck)
}

// entity reads into e, which is part of self unless self is nil.
func (q *quickReader) entity(e *Entity, self *Self) {
	var hasID, hasKind, hasPos bool
	for range q.open(classMap) {
		switch key := q.text(); string(key) {
		case "id":
			e.ID, hasID = ID(q.whole()), true
		case "kind":
			e.Kind, hasKind = Kind(q.word()), true
		case "pos":
			e.Pos, hasPos = q.vector(maxCoordinate), true
		case "team":
			e.Team = q.word()
		case "vel":
			e.Vel = Some(q.vector(maxMotion))
		case "facing":
			e.Facing = Some(q.number(-maxAngle, maxAngle))
		case "hp":
			e.HP = Some(q.number(-maxWhole, maxWhole))
		case "max_hp":
			e.MaxHP = q.number(-maxWhole, maxWhole)
		case "item":
			e.Item = q.word()
		case "amount":
			e.Amount = Some(q.number(-maxWhole, maxWhole))
		case "radius":
			e.Radius = q.number(0, maxExtent)
		case "range":
			e.Range = q.number(0, maxExtent)
		case "effects":
			q.quantities(&e.Effects)
		default:
			if self != nil {
				q.restOfSelf(key, self)
			} else {
				readBySchema(q, key, entityRecord, e, listedDepth)
			}
		}
	}
	q.require(hasID && hasKind && hasPos)
}

func (q *quickReader) restOfSelf(key []byte, self *Self) {
	switch string(key) {
	case "items":
		q.quantities(&self.Items)
	case "cooldown":
		self.Cooldown = q.number(-maxSeconds, maxSeconds)
	default:
		readBySchema(q, key, selfRecord, self, selfDepth)
	}
}

func (q *quickReader) ray(r *Ray) {
	q.require(q.open(classList) == 3)
	*r = Ray{Angle: q.number(-maxAngle, maxAngle), Distance: q.number(0, maxExtent)}
	if letter := q.text(); len(letter) > 0 {
		r.Hit = grid.Terrain(letter[0])
		q.require(len(letter) == 1 && r.Hit.Valid())
	}
}

func (q *quickReader) quantities(into *Quantities) {
	*into = (*into)[:0]
	for range q.open(classMap) {
		into.add(q.word(), q.number(-maxWhole, maxWhole))
	}
	into.tidy()
}

// readBySchema reads the value of key, which may be unknown, into its field of value.
func readBySchema[T any](q *quickReader, key []byte, rec *record[T], value *T, depth int) {
	end, err := checkValue(q.frame, q.at, depth)
	if err == nil {
		q.schema.cursor = cursor{q.frame, q.at}
		if i := rec.find(key); i >= 0 && q.schema.next() != classNil {
			err = rec.fields[i].read(q.schema, value)
		}
	}
	q.at = end
	q.require(err == nil)
}

func (q *quickReader) require(ok bool) {
	if !ok {
		q.frame = nil
	}
}

// code reads the first byte of a value. Past the end, it is one that no value has.
func (q *quickReader) code() byte {
	const unused = 0xc1
	if uint(q.at) >= uint(len(q.frame)) {
		return unused
	}
	q.at++
	return q.frame[q.at-1]
}

// take reads count bytes, or gives up and returns none.
func (q *quickReader) take(count int) []byte {
	if q.at += count; q.at > len(q.frame) {
		q.frame = nil
		return nil
	}
	return q.frame[q.at-count : q.at]
}

// unsigned reads a big-endian number of up to eight bytes.
func (q *quickReader) unsigned(size uint8) (n uint64) {
	for _, b := range q.take(int(size)) {
		n = n<<8 | uint64(b)
	}
	return n
}

// open returns the number of entries in a list or a map. It is never more than
// the bytes that are left, so a false header cannot take much memory.
func (q *quickReader) open(want class) int {
	l := layouts[q.code()]
	count := uint64(l.length) + q.unsigned(l.prefix)
	if l.class != want || count > MaxEntries || int(count) > len(q.frame)-q.at {
		q.frame = nil
		return 0
	}
	return int(count)
}

// text reads a string of up to 31 bytes. The result is part of the frame.
func (q *quickReader) text() []byte {
	length := q.code() - msgpcode.FixedStrLow
	q.require(length <= msgpcode.FixedStrMask)
	return q.take(int(length))
}

func (q *quickReader) word() string { return q.schema.word(q.text()) }

func (q *quickReader) number(least, most float64) float64 {
	x := math.NaN()
	switch code := q.code(); {
	case code == msgpcode.Double && len(q.frame)-q.at >= 8:
		x = math.Float64frombits(binary.BigEndian.Uint64(q.frame[q.at:]))
		q.at += 8
	case int8(code) >= -32:
		x = float64(int8(code))
	case code >= msgpcode.Uint8 && code <= msgpcode.Uint32:
		x = float64(q.unsigned(layouts[code].length))
	case code >= msgpcode.Int8 && code <= msgpcode.Int32:
		spare := 64 - 8*layouts[code].length // bits, to be filled with the sign
		x = float64(int64(q.unsigned(layouts[code].length)<<spare) >> spare)
	case code == msgpcode.Float:
		x = float64(math.Float32frombits(uint32(q.unsigned(4))))
	case code == msgpcode.Uint64:
		if n := q.unsigned(8); n <= maxWhole {
			x = float64(n)
		}
	}
	q.require(x >= least && x <= most)
	return x
}

// whole reads an id or a tick.
func (q *quickReader) whole() int64 {
	x := q.number(0, maxWhole)
	q.require(float64(int64(x)) == x)
	return int64(x)
}

func (q *quickReader) vector(limit float64) grid.Vec {
	q.require(q.code() == msgpcode.FixedArrayLow|2)
	return grid.Vec{X: q.number(-limit, limit), Y: q.number(-limit, limit)}
}
