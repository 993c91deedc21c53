package protocol

import (
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/squadmate/squadmate/grid"
)

// A tuple is a list with a fixed meaning for each place.

func readVector(r *reader, v *grid.Vec, limit *numberRange) *FormatError {
	if err := r.openTuple(2, "[x, y]"); err != nil {
		return err
	}
	return firstInTuple(readNumber(r, &v.X, limit), readNumber(r, &v.Y, limit))
}

func checkVector(_ *checker, v *grid.Vec, limit *numberRange) *FormatError {
	return firstInTuple(limit.check(v.X), limit.check(v.Y))
}

func writeVector(w *writer, v *grid.Vec) {
	w.list(2)
	w.number(v.X)
	w.number(v.Y)
}

func readRay(r *reader, ray *Ray) *FormatError {
	if err := r.openTuple(3, "[angle, distance, letter]"); err != nil {
		return err
	}
	return firstInTuple(readNumber(r, &ray.Angle, &angleRange), readNumber(r, &ray.Distance, &extentRange), readLetter(r, &ray.Hit, true))
}

func checkRay(_ *checker, ray *Ray) *FormatError {
	return firstInTuple(angleRange.check(ray.Angle), extentRange.check(ray.Distance), checkLetter(ray.Hit, true))
}

func writeRay(w *writer, ray *Ray) {
	w.list(3)
	w.number(ray.Angle)
	w.number(ray.Distance)
	writeLetter(w, ray.Hit)
}

func readCellChange(r *reader, change *CellChange) *FormatError {
	if err := r.openTuple(3, "[column, row, letter]"); err != nil {
		return err
	}
	cell := &change.Cell
	return firstInTuple(readWhole(r, &cell.X, &indexRange), readWhole(r, &cell.Y, &indexRange), readLetter(r, &change.Terrain, false))
}

func checkCellChange(c *checker, change *CellChange) *FormatError {
	cell := &change.Cell
	return firstInTuple(checkWhole(c, &cell.X, &indexRange), checkWhole(c, &cell.Y, &indexRange), checkLetter(change.Terrain, false))
}

func writeCellChange(w *writer, change *CellChange) {
	w.list(3)
	writeWhole(w, &change.Cell.X)
	writeWhole(w, &change.Cell.Y)
	writeLetter(w, change.Terrain)
}

// firstInTuple takes the outcome at each place of a tuple, and returns the first error with its index.
func firstInTuple(errs ...*FormatError) *FormatError {
	for i, err := range errs {
		if err != nil {
			return err.at(i)
		}
	}
	return nil
}

// readLetter reads a kind of cell. If it may be empty, the empty string stands for 0.
func readLetter(r *reader, t *grid.Terrain, mayBeEmpty bool) *FormatError {
	switch raw, err := r.bytes(); {
	case err != nil:
		return err
	case len(raw) == 0 && mayBeEmpty:
		*t = 0
	case len(raw) == 1 && grid.Terrain(raw[0]).Valid():
		*t = grid.Terrain(raw[0])
	default:
		return notALetter(string(raw))
	}
	return nil
}

func checkLetter(t grid.Terrain, mayBeEmpty bool) *FormatError {
	if t.Valid() || t == 0 && mayBeEmpty {
		return nil
	}
	return notALetter(t.String())
}

func writeLetter(w *writer, t grid.Terrain) {
	if t == 0 {
		w.string("")
	} else {
		w.frame = append(w.frame, msgpcode.FixedStrLow|1, byte(t))
	}
}

func notALetter(got string) *FormatError {
	return problem("is %.16q; it must be one of the letters . # ~ ,", got)
}
