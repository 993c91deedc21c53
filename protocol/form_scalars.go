package protocol

import "math"

// A form is a way in which a value appears on the wire. Each has a function
// that reads it, replacing all that the value held; one that checks a value by
// the same limits; and one that writes a checked value. codec_gen.go calls them.

func readFlag(r *reader, b *bool) (err *FormatError) {
	*b, err = r.bool()
	return err
}

func writeFlag(w *writer, b *bool) { w.bool(*b) }

func readNumber(r *reader, x *float64, limit *numberRange) (err *FormatError) {
	if *x, err = r.number(); err != nil {
		return err
	}
	return limit.check(*x)
}

func checkNumber(_ *checker, x *float64, limit *numberRange) *FormatError { return limit.check(*x) }

func writeNumber(w *writer, x *float64) { w.number(*x) }

// isZero is false for -0, which must survive a round trip: atan2 tells it from 0.
func isZero(x float64) bool { return math.Float64bits(x) == 0 }

func readWhole[T ~int | ~int64](r *reader, n *T, limit *numberRange) *FormatError {
	var x float64
	if err := readNumber(r, &x, limit); err != nil {
		return err
	}
	*n = T(x)
	if float64(*n) != x {
		return problem("is %v; it must be a whole number", x)
	}
	return nil
}

func checkWhole[T ~int | ~int64](_ *checker, n *T, limit *numberRange) *FormatError {
	if int64(*n) > maxWhole {
		return problem("is %d; the limit is 2^53", *n)
	}
	return limit.check(float64(*n))
}

func writeWhole[T ~int | ~int64](w *writer, n *T) { w.whole(int64(*n)) }

// readWord reads a short string that is likely to come again.
func readWord[T ~string](r *reader, s *T) *FormatError {
	raw, err := r.bytes()
	if len(raw) > MaxName {
		return tooManyBytes(len(raw), MaxName)
	}
	*s = T(r.word(raw))
	return err
}

func checkWord[T ~string](c *checker, s *T) *FormatError { return checkText(c, s, MaxName) }

// writeWord also writes a text.
func writeWord[T ~string](w *writer, s *T) { w.string(validText(string(*s))) }

func readText(r *reader, s *string, limit int) *FormatError {
	raw, err := r.bytes()
	if len(raw) > limit {
		return tooManyBytes(len(raw), limit)
	}
	*s = validText(string(raw))
	return err
}

func checkText[T ~string](_ *checker, s *T, limit int) *FormatError {
	if len(*s) > limit {
		return tooManyBytes(len(*s), limit)
	}
	return nil
}
