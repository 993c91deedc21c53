package protocol

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/grid"
)

// shape is how values of one type appear on the wire. Reading and writing
// apply the same limits, so what one side can write the other can read.
type shape[T any] struct {
	read   func(*reader, *T) *FormatError // replaces all that the value held
	write  func(*writer, *T) *FormatError
	absent func(*T) bool // whether an optional key is left out
}

// span is the range of a number, both ends included.
type span struct {
	least, most float64
	unit        string // with its leading space
}

func (s span) check(x float64) *FormatError {
	if x >= s.least && x <= s.most {
		return nil
	}
	return s.refuse(x)
}

func (s span) refuse(x float64) *FormatError {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return problem("is %v; it must be a finite number", x)
	}
	return problem("is %.16g; the limit is %.16g to %.16g%s", x, s.least, s.most, s.unit)
}

// isZero is false for -0, which must survive a round trip: atan2 tells it from 0.
func isZero(x float64) bool { return math.Float64bits(x) == 0 }

func number(within span) shape[float64] {
	return shape[float64]{
		read: func(r *reader, x *float64) (err *FormatError) {
			if *x, err = r.number(); err != nil {
				return err
			}
			return within.check(*x)
		},
		write: func(w *writer, x *float64) *FormatError {
			w.number(*x)
			return within.check(*x)
		},
		absent: func(x *float64) bool { return isZero(*x) },
	}
}

func whole[T ~int | ~int64](within span) shape[T] {
	return shape[T]{
		read: func(r *reader, n *T) *FormatError {
			x, err := r.number()
			if err = cmp.Or(err, within.check(x)); err != nil {
				return err
			}
			if *n = T(x); float64(*n) != x {
				return problem("is %v; it must be a whole number", x)
			}
			return nil
		},
		write: func(w *writer, n *T) *FormatError {
			w.whole(int64(*n))
			if int64(*n) > maxWhole {
				return problem("is %d; the limit is 2^53", *n)
			}
			return within.check(float64(*n))
		},
		absent: func(n *T) bool { return *n == 0 },
	}
}

var flag = shape[bool]{
	read:   func(r *reader, b *bool) (err *FormatError) { *b, err = r.bool(); return err },
	write:  func(w *writer, b *bool) *FormatError { w.bool(*b); return nil },
	absent: func(b *bool) bool { return !*b },
}

// word is a short string that is likely to come again.
func word[T ~string]() shape[T] { return text[T](MaxName) }

func text[T ~string](limit int) shape[T] {
	return shape[T]{
		read: func(r *reader, s *T) *FormatError {
			switch raw, err := r.bytes(); {
			case err != nil:
				return err
			case len(raw) > limit:
				return tooManyBytes(len(raw), limit)
			case limit == MaxName:
				*s = T(r.word(raw))
			default:
				*s = T(validText(string(raw)))
			}
			return nil
		},
		write: func(w *writer, s *T) *FormatError {
			if len(*s) > limit {
				return tooManyBytes(len(*s), limit)
			}
			w.string(validText(string(*s)))
			return nil
		},
		absent: func(s *T) bool { return *s == "" },
	}
}

// letter is a kind of cell. With orNothing, the empty string stands for 0.
func letter(orNothing bool) shape[grid.Terrain] {
	refuse := func(got string) *FormatError { return problem("is %.16q; it must be one of the letters . # ~ ,", got) }
	return shape[grid.Terrain]{
		read: func(r *reader, t *grid.Terrain) *FormatError {
			switch raw, err := r.bytes(); {
			case err != nil:
				return err
			case len(raw) == 0 && orNothing:
				*t = 0
			case len(raw) == 1 && grid.Terrain(raw[0]).Valid():
				*t = grid.Terrain(raw[0])
			default:
				return refuse(string(raw))
			}
			return nil
		},
		write: func(w *writer, t *grid.Terrain) *FormatError {
			const letters = ".#~,"
			switch i := strings.IndexByte(letters, byte(*t)); {
			case i >= 0:
				w.string(letters[i : i+1])
			case *t == 0 && orNothing:
				w.string("")
			default:
				return refuse(t.String())
			}
			return nil
		},
	}
}

// vector is [x, y]. It is not a tuple of numbers only because that is slower.
func vector(within span) shape[grid.Vec] {
	check := func(v *grid.Vec) *FormatError {
		if err := within.check(v.X); err != nil {
			return err.at(0)
		}
		if err := within.check(v.Y); err != nil {
			return err.at(1)
		}
		return nil
	}
	return shape[grid.Vec]{
		read: func(r *reader, v *grid.Vec) *FormatError {
			err := openTuple(r, 2, "[x, y]")
			if err != nil {
				return err
			}
			if v.X, err = r.number(); err != nil {
				return err.at(0)
			}
			if v.Y, err = r.number(); err != nil {
				return err.at(1)
			}
			return check(v)
		},
		write: func(w *writer, v *grid.Vec) *FormatError {
			w.list(2)
			w.number(v.X)
			w.number(v.Y)
			return check(v)
		},
		absent: func(v *grid.Vec) bool { return isZero(v.X) && isZero(v.Y) },
	}
}

func maybe[T any](of shape[T]) shape[Optional[T]] {
	return shape[Optional[T]]{
		read: func(r *reader, o *Optional[T]) *FormatError {
			o.Present = true
			return of.read(r, &o.Value)
		},
		write: func(w *writer, o *Optional[T]) *FormatError {
			if !o.Present {
				return missing()
			}
			return of.write(w, &o.Value)
		},
		absent: func(o *Optional[T]) bool { return !o.Present },
	}
}

// list reuses the slice's memory, and with it whatever its old entries hold.
func list[T any](of shape[T]) shape[[]T] {
	return shape[[]T]{
		read: func(r *reader, entries *[]T) *FormatError {
			count, err := r.open(classList)
			*entries = resize(*entries, count)
			for i := range *entries {
				if err := of.read(r, &(*entries)[i]); err != nil {
					return err.at(i)
				}
			}
			return err
		},
		write: func(w *writer, entries *[]T) *FormatError {
			if len(*entries) > MaxEntries {
				return tooManyEntries(len(*entries))
			}
			w.list(len(*entries))
			for i := range *entries {
				if err := of.write(w, &(*entries)[i]); err != nil {
					return err.at(i)
				}
			}
			return nil
		},
		absent: func(entries *[]T) bool { return len(*entries) == 0 },
	}
}

// resize returns s at length n, keeping every entry up to its capacity.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

var quantities = shape[Quantities]{
	read: func(r *reader, q *Quantities) *FormatError {
		count, err := r.open(classMap)
		*q = (*q)[:0]
		for range count {
			key, err := r.key()
			if err != nil {
				return err
			}
			if r.next() == classNil {
				r.skip()
				continue
			}
			value, err := r.number()
			if err = cmp.Or(err, checkQuantity(len(key), value)); err != nil {
				return err.under(string(key))
			}
			q.add(r.word(key), value)
		}
		q.tidy()
		return err
	},
	write: func(w *writer, q *Quantities) *FormatError {
		if len(*q) > MaxEntries {
			return tooManyEntries(len(*q))
		}
		w.table(len(*q))
		for _, entry := range *q {
			if err := checkQuantity(len(entry.Name), entry.Value); err != nil {
				return err.under(entry.Name)
			}
			w.string(validText(entry.Name))
			w.number(entry.Value)
		}
		return nil
	},
	absent: func(q *Quantities) bool { return len(*q) == 0 },
}

func checkQuantity(nameBytes int, value float64) *FormatError {
	if nameBytes > MaxName {
		return problem("has a name of %d bytes; the limit is %d", nameBytes, MaxName)
	}
	return anyAmount.check(value)
}
