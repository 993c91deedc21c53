package protocol

import "slices"

// readList reuses the slice's memory, and with it whatever its old entries hold.
func readList[T any](r *reader, entries *[]T, read func(*reader, *T) *FormatError) *FormatError {
	count, err := r.open(classList)
	*entries = resize(*entries, count)
	r.depth++
	for i := range *entries {
		if err := read(r, &(*entries)[i]); err != nil {
			return err.at(i)
		}
	}
	r.depth--
	return err
}

func checkList[T any](c *checker, entries *[]T, check func(*checker, *T) *FormatError) *FormatError {
	if len(*entries) > MaxEntries {
		return tooManyEntries(len(*entries))
	}
	c.depth++
	for i := range *entries {
		if err := check(c, &(*entries)[i]); err != nil {
			return err.at(i)
		}
	}
	c.depth--
	return nil
}

func writeList[T any](w *writer, entries *[]T, write func(*writer, *T)) {
	w.list(len(*entries))
	for i := range *entries {
		write(w, &(*entries)[i])
	}
}

// appendCopies appends a deep copy of each entry of from, reusing what to's spare entries hold.
func appendCopies[T any](to, from []T, copyEntry func(to, from *T)) []T {
	start := len(to)
	to = resize(to, start+len(from))
	for i := range from {
		copyEntry(&to[start+i], &from[i])
	}
	return to
}

// resize returns s at length n, keeping every entry up to its capacity.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func readQuantities(r *reader, q *Quantities) *FormatError {
	count, err := r.open(classMap)
	*q = (*q)[:0]
	for range count {
		key, err := r.key()
		if err != nil {
			return err
		}
		if r.next() == classNil {
			if err := r.skip(); err != nil {
				return err
			}
			continue
		}
		value, err := r.number()
		if err == nil {
			err = checkQuantity(len(key), value)
		}
		if err != nil {
			return err.under(string(key))
		}
		*q = append(*q, Quantity{r.word(key), value})
	}
	q.sortAndDeduplicate()
	return err
}

func checkQuantities(_ *checker, q *Quantities) *FormatError {
	if len(*q) > MaxEntries {
		return tooManyEntries(len(*q))
	}
	for _, entry := range *q {
		if err := checkQuantity(len(entry.Name), entry.Value); err != nil {
			return err.under(entry.Name)
		}
	}
	return nil
}

func checkQuantity(nameBytes int, value float64) *FormatError {
	if nameBytes > MaxName {
		return problem("has a name of %d bytes; the limit is %d", nameBytes, MaxName)
	}
	return amountRange.check(value)
}

func writeQuantities(w *writer, q *Quantities) {
	w.mapHeader(len(*q))
	for _, entry := range *q {
		w.string(validText(entry.Name))
		w.number(entry.Value)
	}
}
